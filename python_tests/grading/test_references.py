"""Any game can be graded from the instructor's own solution."""

import json
import pickle
import re
import shutil
import zipfile
from unittest import mock

import pytest
from solutions import HERE, edit, write
from support import FITS, ROOT, blocked, broken, command, fails, grade, python, statuses, wheel

from boardwork import Fault, load_rules
from boardwork._grading.assignments import choose_edition
from boardwork._grading.model import suite as suites
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.settings import Settings

NIM = (HERE / "Nim.py").read_text("utf-8")
STUDENT = re.sub(r" +# (rule|open):.*", "", NIM).replace('"too few"', '"taken"')
"""It differs from the reference on the open point."""
EDITION = 'reference = "solution/Nim.py"\n[points]\nwin = 20\n'
TOTAL = 109
STORED = ROOT / "python_tests/stored"


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("term"), {"solution/Nim.py": NIM, "nim.toml": EDITION})
    load_rules(folder / "nim.toml")
    return folder


def grade_nim(term, folder, *changes, **choices):
    return grade(folder, {"Nim.py": edit(STUDENT, *changes)}, rules=term / "nim.toml", **choices)


@pytest.mark.parametrize(
    ("rule", "change"),
    [
        ("game-over", ("if self._winner:", "if False:")),
        ("turn", ("if player != self._turn:", "if False:")),
        ("heap", ('not in (0, 1):\n            return "bad', '> 1:\n            return "bad')),
        ("count", ("min(2, ", "min(3, ")),
        ("take", ("-= count", "-= 1")),
        ("win", ("self._winner = player", "self._winner = self._turn")),
        ("no-such-heap", ("raise NoSuchHeap", "raise IndexError")),
        ("start", ("list(sizes)", "[3, 4]")),
        ("return-values", ("return list(self._heaps)", "return tuple(self._heaps)")),
        ("return-values", ("return self._heaps[heap]", "return float(self._heaps[heap])")),
        ("no-side-effects", ('return "bad move"', 'self._turn = "b"; return "bad move"')),
        ("independent-boards", ("self._winner = ", "Nim._winner = ")),
        ("private-data", ('return "taken"', 'self.last = heap; return "taken"')),
        ("take", ("self._heaps[heap] -= count", "raise SystemExit")),
        ("import", ("get_winner", "getWinner")),
    ],
)
@pytest.mark.sampled
def test_a_slip_fails_its_rule_with_a_script_that_shows_it(term, tmp_path, rule, change):
    report = grade_nim(term, tmp_path, change)
    assert broken(report) == [rule]
    assert fails(report.faults[0].reproduce, tmp_path / "Nim.py")
    assert not fails(report.faults[0].reproduce, term / "solution/Nim.py")


def test_correct_work_passes_whatever_it_does_on_an_open_point(term, tmp_path):
    report = grade_nim(term, tmp_path)
    assert (report.passed, report.score, report.max_score) == (True, TOTAL, TOTAL)


def test_an_answer_that_has_no_literal_is_only_a_wrong_answer(term, tmp_path):
    report = grade_nim(term, tmp_path, ("list(self._heaps)", "{(0, frozenset(self._heaps))}"))
    assert broken(report) == ["return-values"]
    assert "an object of type set" in report.faults[0].message


def test_a_hint_names_the_line(term, tmp_path):
    (fault,) = grade_nim(term, tmp_path, ("count > min", "count >= min"), hints=True).faults
    assert "count >= min" in (tmp_path / "Nim.py").read_text().split("\n")[fault.lines[0].line - 1]


def test_a_hint_claims_nothing_that_did_not_happen(term, tmp_path):
    change = ("self._winner = player", 'self._winner = player; return "won"')
    with mock.patch("boardwork._grading.hints.python._search_cures", return_value=[]):
        (fault,) = grade_nim(term, tmp_path, change, hints=True).faults
    assert [line.why for line in fault.lines] == ["This line returned the wrong answer."]


def test_an_exception_that_never_leaves_the_method_is_pointed_out(term, tmp_path):
    lines = "try:", "    raise NoSuchHeap", "except NoSuchHeap:", "    print('No such heap')"
    change = "raise NoSuchHeap(heap)", "\n            ".join([*lines, "return 0"])
    (fault,) = grade_nim(term, tmp_path, change, hints=True).faults
    assert "except" in (tmp_path / "Nim.py").read_text().split("\n")[fault.lines[0].line - 1]
    assert "so the caller never got it" in fault.lines[0].why


def test_a_bug_that_was_copied_for_each_player_is_found_in_one_copy(term, tmp_path):
    check = 'if player == "{}" and count >= 2:\n            return "bad move"\n        '
    take = "self._heaps[heap] -= count"
    change = take, check.format("a") + check.format("b") + take
    (fault,) = grade_nim(term, tmp_path, change, hints=True).faults
    assert "count >= 2" in (tmp_path / "Nim.py").read_text().split("\n")[fault.lines[0].line - 1]
    assert fault.lines[0].why.endswith("though it may not be the whole fix.")


def test_a_crash_on_none_is_followed_back_to_the_helper_that_has_no_return(term, tmp_path):
    helper = 'return "taken"\n\n    def _count(self, heap):\n        left = self._heaps[heap]'
    changes = ("min(2, self._heaps[heap])", "min(2, self._count(heap))"), ('return "taken"', helper)
    source = edit(NIM, *changes)
    fault = grade(tmp_path, {"Nim.py": source}, rules=term / "nim.toml", hints=True).faults[0]
    assert "left = " in source.split("\n")[fault.lines[0].line - 1]
    assert fault.lines[0].why.startswith("_count ended after this line, and so returned None.")


def test_a_missed_win_points_at_its_condition(term, tmp_path):
    change = ("not any(self._heaps)", "sum(self._heaps) > 50")
    with mock.patch("boardwork._grading.hints.python._search_cures", return_value=[]):
        (fault,) = grade_nim(term, tmp_path, change, hints=True).faults
    assert "> 50" in (tmp_path / "Nim.py").read_text().split("\n")[fault.lines[0].line - 1]
    assert fault.lines[0].why.startswith("This condition was false")


def test_a_helper_is_not_said_to_return_the_answer_where_a_trace_ends_early(term, tmp_path):
    busy = "[self._count(n) for n in range(30_000 * bool(self._winner))]"
    helper = "\n\n    def _count(self, n):\n        return n + 1"
    wrong = "return (tuple if self._winner else list)(self._heaps)"
    change = "return list(self._heaps)", f"{busy}\n        {wrong}{helper}"
    with mock.patch("boardwork._grading.hints.python._search_cures", return_value=[]):
        (fault,) = grade_nim(term, tmp_path, change, hints=True).faults
    assert fault.lines == ()


def test_a_move_that_does_damage_gets_no_hint_from_a_later_call(term, tmp_path):
    change = ('self._turn = "b" if player == "a" else "a"', 'self._turn = "b"')
    with mock.patch("boardwork._grading.hints.python._search_cures", return_value=[]):
        (fault,) = grade_nim(term, tmp_path, change, hints=True).faults
    assert (fault.message.startswith("After take("), fault.lines) == (True, ())


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("def get_winner", "def champion"), "Nim has no method get_winner."),
        (("def get_winner(self", "def get_winner(self, who"), "must take the parameters (self)"),
    ],
)
def test_a_wrong_interface_blocks_what_only_it_could_show(term, tmp_path, change, words):
    report = grade_nim(term, tmp_path, change, ("if self._winner:", "if False:"))
    assert sorted(broken(report)) == ["game-over", "import"]
    assert words in report.faults[0].message
    assert statuses(report)["count"] == "passed"


def test_a_class_that_refuses_everything_earns_no_rule_of_the_game(term, tmp_path):
    report = grade_nim(term, tmp_path, ("if count == 0:", 'return "bad move"\n        if 0:'))
    passed = {rule for rule, status in statuses(report).items() if status == "passed"}
    assert not passed & {"game-over", "turn", "heap", "count", "take", "win"}
    assert "win" in blocked(report)


@pytest.mark.long
def test_a_solution_whose_every_move_is_slow_gets_full_marks(term, tmp_path, monkeypatch):
    monkeypatch.setattr("boardwork._grading.run.subject._CORE_SECONDS", 1)
    wait = "end = process_time() + 0.3\n        while process_time() < end: pass\n        "
    changes = [
        ("from typing", "from time import process_time\nfrom typing"),
        ("if count == 0:", f"{wait}if count == 0:"),
    ]
    assert grade_nim(term, tmp_path, *changes, call_limit=3, time_limit=1).score == TOTAL


@pytest.mark.long
def test_an_endless_call_is_a_fault(term, tmp_path):
    report = grade_nim(term, tmp_path, ("self._winner = player", "while 1: pass"), call_limit=0.5)
    assert broken(report) == ["win"]
    assert "never finishes" in report.faults[0].message


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("count: Annotated[int, range(5)]", "count"), "line 32: the parameter count of take has"),
        (("range(5)", "range(10**12)"), "line 32: the methods have more than 200,000 combinations"),
        (("  # rule: no-such-heap", ""), "line 26: it raises NoSuchHeap, and has no label"),
        (("self._heaps[heap] -= count", "while True: count += 1"), "line 44: a call never ends"),
        (("if self._winner:", "if self._winner == 1:"), "line 37: .* rule game-over.*example"),
        (("rule: win", "rule: start"), "line 47: the name start is taken"),
        (("return self._winner", "return __import__('os').getpid()"), "line 29: its answers vary"),
        (("return self._winner", "return {'p', 'q', 'r', 's', 't'}.pop()"), "its answers vary"),
        (("return self._winner", "return self"), "line 29: it returns an object of type Nim"),
        (("return self._winner", "return {frozenset()}"), "line 29: it returns a set inside a set"),
        (("    def get_winner", "    @property\n    def winner"), "line 29: winner is a property"),
        (("class Nim:", "class Nim"), "syntax error in Nim.py, line 12"),
        (("class Nim:", "class Game:"), "it must define a class Nim"),
    ],
)
def test_a_reference_that_cannot_serve_is_refused(tmp_path, change, words):
    write(tmp_path, {"solution/Nim.py": edit(NIM, change), "nim.toml": EDITION})
    with pytest.raises(ValueError, match=words):
        load_rules(tmp_path / "nim.toml")
    assert not (tmp_path / "nim.suite.json").exists()


@pytest.mark.long
def test_a_labelled_statement_that_no_answer_shows_gets_a_warning(tmp_path):
    source = edit(
        NIM, ('return "taken"', 'self._last = heap  # rule: memory\n        return "taken"')
    )
    write(tmp_path, {"solution/Nim.py": source, "nim.toml": EDITION})
    listing = command("rules", "--rules", "nim.toml", cwd=tmp_path).stdout
    assert re.findall(r"no answer shows .* (\w+)", listing) == ["memory"]


@pytest.mark.long
def test_an_example_reaches_a_rule_that_the_search_cannot(tmp_path):
    source = edit(
        NIM,
        (
            "        if count == 0:",
            "        if count == 99: return 'cheat'  # rule: cheat\n        if count == 0:",
        ),
    )
    example = "\n\ndef example():\n    Nim((2, 4)).take('a', 0, 99)\n"
    write(tmp_path, {"solution/Nim.py": source + example, "nim.toml": EDITION})
    report = grade(tmp_path / "ann", {"Nim.py": STUDENT}, rules=tmp_path / "nim.toml")
    assert broken(report) == ["cheat"]


@pytest.mark.long
def test_the_suite_is_kept_and_is_the_same_however_the_reference_is_saved(term, tmp_path):
    saved = NIM.replace("\n", "\r\n").encode("utf-8-sig")
    write(tmp_path, {"solution/Nim.py": saved, "nim.toml": EDITION, "nim.suite.json": ""})
    runs = [command("rules", "--rules", "nim.toml", cwd=tmp_path) for _ in range(2)]
    assert ["Building" in run.stderr for run in runs] == [True, False]
    assert (tmp_path / "nim.suite.json").read_bytes() == (term / "nim.suite.json").read_bytes()
    assert re.search(r"(?m)^game-over +\d+ +\d+ +3\b", runs[1].stdout)
    assert "line 25: if heap not in (1, 0):" in runs[1].stdout
    write(tmp_path, {"solution/Nim.py": edit(NIM, ("min(2, ", "min(1, "))})
    assert broken(grade_nim(tmp_path, tmp_path / "ann")) == ["count"]


@pytest.mark.long
def test_the_handout_works_without_the_reference(term, tmp_path):
    assert command("handout", "--rules", term / "nim.toml", "-o", tmp_path).returncode == 0
    assert not any(b"_heaps[" in file.read_bytes() for file in tmp_path.iterdir())
    text = (tmp_path / "assignment.md").read_text("utf-8")
    assert 'Returns "taken", or the reason' in text
    assert "Taking no counter" in text
    check = re.search(r"boardwork (grade .*)", text)[1].split()
    starter = json.loads(command(*check, "--format", "json", cwd=tmp_path).stdout)["submissions"][0]
    passed = {it["rule"] for it in starter["rules"] if it["status"] == "passed"}
    assert passed <= {"import", "private-data", "file-name"}
    write(tmp_path, {"Nim.py": STUDENT})
    assert f"PASSED: {TOTAL} of {TOTAL}" in command(*check, cwd=tmp_path).stdout
    at_home = grade_nim(term, tmp_path / "ann", ("-= count", "-= 1"))
    assert grade(tmp_path / "ann", {}, rules=tmp_path / "student.toml").rules == at_home.rules
    assert python("-c", re.search(r"(?s)```python(.*?)```", text)[1], cwd=tmp_path).returncode == 0


def test_the_gradescope_zip_works_without_the_reference(term, tmp_path):
    options = ["--wheel", wheel(tmp_path, FITS), "--rules", term / "nim.toml"]
    assert command("gradescope", *options, cwd=tmp_path).returncode == 0
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        assert not any(b"_heaps[" in archive.read(name) for name in archive.namelist())
        archive.extractall(tmp_path / "source")
    write(tmp_path, {"submission/Nim.py": STUDENT, "results/results.json": ""})
    code = (
        "import os, pathlib, boardwork._grading.integrations.gradescope.__main__ as it\n"
        "os.geteuid = lambda: 1000; it.main(pathlib.Path.cwd())"
    )
    assert python("-c", code, cwd=tmp_path).stderr == ""
    assert json.loads((tmp_path / "results/results.json").read_text("utf-8"))["score"] == TOTAL


def test_a_class_is_graded_with_extra_tests_adjustments_and_a_cache(term, tmp_path):
    test = "from Nim import Nim\n\ndef test_it():\n    assert Nim((1, 9)).get_size(1) == 9\n"
    files = {
        "class/ann.py": STUDENT,
        "class/bo/Nim.py": edit(STUDENT, ("if self._winner:", "if False:")),
        "test_more.py": test,
        "marks.csv": "student,rule,points\nbo,game-over,1",
    }
    options = ["--extra-tests", "test_more.py=1", "--adjustments", "marks.csv", "--cache", "kept"]
    options += ["--class", "class", "--rules", term / "nim.toml", "--format", "json"]
    first, second = (command("grade", *options, cwd=write(tmp_path, files)) for _ in range(2))
    assert [it["score"] for it in json.loads(first.stdout)["submissions"]] == [110, 100]
    assert second.stdout == first.stdout


def test_pytest_grades_such_a_game(term, tmp_path):
    write(tmp_path, {"Nim.py": edit(STUDENT, ("if self._winner:", "if False:"))})
    result = python("-m", "pytest", "--grade", "Nim.py", "--rules", term / "nim.toml", cwd=tmp_path)
    assert "1 failed, 13 passed" in result.stdout


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["grade", "solution", "--tests"], "students' own tests cannot be graded"),
        (["play"], "not an edition of FBoard"),
        (["analyze"], "not an edition of FBoard"),
    ],
)
def test_what_needs_a_built_in_game_is_refused(term, arguments, words):
    result = command(*arguments, "--rules", "nim.toml", cwd=term)
    assert (result.returncode, words in result.stderr) == (2, True)


def test_the_printed_edition_file_and_a_pickle_give_the_same_rules(term, tmp_path):
    printed = command("rules", "--rules", term / "nim.toml", "--format", "toml").stdout
    write(tmp_path, {"nim.toml": printed})
    shutil.copy(term / "nim.suite.json", tmp_path)
    rules = pickle.loads(pickle.dumps(load_rules(tmp_path / "nim.toml")))
    assert grade(tmp_path / "ann", {"Nim.py": STUDENT}, rules=rules).score == TOTAL


def test_a_stored_suite_still_grades_and_a_damaged_one_is_refused(tmp_path):
    stored = (STORED / "suite-1.json").read_bytes()
    write(tmp_path, {"nim.toml": 'suite = "suite.json"', "suite.json": stored})
    assert grade_nim(tmp_path, tmp_path / "ann").score == 100
    assert broken(grade_nim(tmp_path, tmp_path / "bo", ("-= count", "-= 1"))) == ["take"]
    assert suites.decode(suites.encode(suites.decode(stored))).games == suites.decode(stored).games
    for damaged in (stored[:-9], stored.replace(b"taken", b"given")):
        with pytest.raises(ValueError, match="suite is wrong: it"):
            load_rules(write(tmp_path, {"suite.json": damaged}) / "nim.toml")


def test_a_stored_suite_with_the_references_data_still_grades(tmp_path):
    write(tmp_path, {"nim.toml": f"suite = '{STORED / 'suite-1-data.json'}'"})
    assert grade_nim(tmp_path, tmp_path / "ann").score == 100
    assert broken(grade_nim(tmp_path, tmp_path / "bo", ("-= count", "-= 1"))) == ["take"]


@pytest.mark.parametrize(
    ("name", "is_older"), [("suite-1.json", True), ("suite-1-data.json", False)]
)
def test_rules_says_when_a_suite_would_gain_from_being_built_again(tmp_path, name, is_older):
    write(tmp_path, {"nim.toml": f"suite = '{STORED / name}'"})
    assert (
        "build it again" in command("rules", "--rules", tmp_path / "nim.toml").stdout
    ) == is_older


def test_a_fault_that_fits_several_rules_costs_the_cheapest(term):
    edition = choose_edition(
        Settings(rules=load_rules(term / "nim.toml"), points={"win": 20, "take": 6})
    )
    fault = Fault("win", "", _also_fits=("take",))
    report = Findings([fault], tested=set(edition.rule_names)).build_report(edition, "")
    assert (report.max_score - report.score, statuses(report)["win"]) == (6, "failed")
