"""A reference may have objects, printed output, a set-up, defaults, floats and sets."""

import json
import re

import pytest
from solutions import HERE, edit, write
from support import ROOT, blocked, broken, command, fails, grade, python, statuses

from boardwork import load_rules
from boardwork._grading.model.settings import Settings
from boardwork._grading.reference.machine import Machine, Position

SHOP = (HERE / "Shop.py").read_text("utf-8")
STUDENT = re.sub(r" +# (rule|open):.*", "", SHOP).partition("\n\ndef setup")[0]
RECEIPT = 'print(f"{self._clerk.get_name()} sold {name}")'
TAKINGS = "sum(item.get_price() for item in sold)"
NEEDED_FOR = {"price": {"takings"}, "clerk": {"receipt"}}


def build(folder, source, name="Shop"):
    write(folder, {f"solution/{name}.py": source, "a.toml": f'reference = "solution/{name}.py"'})
    load_rules(folder / "a.toml")
    return folder


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    return build(tmp_path_factory.mktemp("term"), SHOP)


def grade_shop(term, folder, *changes):
    return grade(folder, {"Shop.py": edit(STUDENT, *changes)}, rules=term / "a.toml")


@pytest.mark.long
def test_harmless_differences_cost_nothing(term, tmp_path):
    report = grade_shop(
        term,
        tmp_path,
        (TAKINGS, f"-0.0 if not sold else round(float({TAKINGS}), 2)"),
        ("list(self._sold)", "sorted(self._sold, reverse=True)"),
        ('print("Looking for", name)', 'print("Welcome\\n")'),
        (RECEIPT, f'print("  ", end=""); {RECEIPT}; print("Thanks")'),
        ("class Clerk:", "class Clerk(Exception):"),
    )
    assert (report.faults, report.score) == ((), 100)


@pytest.mark.long
@pytest.mark.parametrize(
    ("rule", "change", "words"),
    [
        ("price", ("return self._price", "return self._price + 1"), "Item.get_price() returns"),
        ("clerk", ("Clerk(name)", 'Clerk("Bo")'), "Clerk with get_name() == 'Ada'"),
        ("clerk", ("        return self._clerk\n", ""), "hire() returns None"),
        ("once", ("if item in self._stock:", "if False:"), "stock() returns True"),
        ("receipt", (RECEIPT, "pass"), "sell does not print the line 'Ada sold"),
        ("receipt", ('"Looking for"', '"Ada sold"'), "sell prints the"),
        ("takings", (TAKINGS, f"{TAKINGS} * 1.001"), "get_takings() returns"),
        ("sell", ("list(self._sold)", "list(self._sold)[:1]"), "list_sold() returns"),
    ],
)
def test_a_slip_fails_its_rule_and_blocks_only_what_needs_it(term, tmp_path, rule, change, words):
    report = grade_shop(term, tmp_path, change)
    assert broken(report) == [rule]
    assert blocked(report).keys() <= NEEDED_FOR.get(rule, set())
    fault = report.faults[0]
    assert words in fault.message
    assert not re.search(r"\b(game|move)\b", fault.message + fault.reproduce)
    assert fails(fault.reproduce, tmp_path / "Shop.py")
    assert not fails(fault.reproduce, term / "solution/Shop.py")


@pytest.mark.long
def test_a_missing_default_costs_only_the_interface(term, tmp_path):
    report = grade_shop(term, tmp_path, (' = "tea"):', "):"))
    assert (broken(report), blocked(report)) == (["import"], {})
    assert "(self, name='tea')" in report.faults[0].message
    assert not grade_shop(term, tmp_path, (' = "tea"):', ' = "jam"):')).passed


@pytest.mark.long
def test_a_missing_class_blocks_only_what_needs_it(term, tmp_path):
    source = STUDENT.replace("Item", "Product")
    report = grade(tmp_path, {"Shop.py": source}, rules=term / "a.toml")
    assert "There is no class Item." in report.faults[0].message
    assert (statuses(report)["clerk"], blocked(report)["price"]) == ("passed", "import")


@pytest.mark.long
def test_the_handout_has_every_class_that_is_judged(term, tmp_path):
    assert command("handout", "--rules", term / "a.toml", "-o", tmp_path).returncode == 0
    starter = (tmp_path / "Shop.py").read_text("utf-8")
    assert re.findall(r"(?:class|def) (\w+)", starter)[:7] == [
        *("Item", "__init__", "get_price", "Clerk", "__init__", "get_name", "Shop"),
    ]
    result = command(
        "grade", "Shop.py", "--rules", "student.toml", "--format", "json", cwd=tmp_path
    )
    assert "import" not in [
        it["rule"] for it in json.loads(result.stdout)["submissions"][0]["faults"]
    ]
    example = re.search(r"(?s)```python(.*?)```", (tmp_path / "assignment.md").read_text("utf-8"))
    assert python("-c", example[1], cwd=term / "solution").returncode == 0


@pytest.mark.long
def test_rules_lists_no_change_to_what_is_not_judged(term):
    listing = command("rules", "--rules", term / "a.toml").stdout
    assert "small changes" in listing
    assert not re.search("Looking for|if .*self._clerk", listing)


def test_a_stored_suite_with_objects_still_grades(tmp_path):
    write(tmp_path, {"a.toml": f"suite = '{ROOT / 'python_tests/stored/suite-2.json'}'"})
    assert grade_shop(tmp_path, tmp_path / "ann").score == 100
    assert broken(grade_shop(tmp_path, tmp_path / "bo", (RECEIPT, "pass"))) == ["receipt"]


LAMPS = """
from typing import Literal

class Lamps:
    def __init__(self):
        self._colors, self._color = bytearray(3), 1

    def get_color(self, lamp: Literal[0, 1, 2]):
        return self._colors[lamp]

    def light(self, lamp: Literal[0, 1, 2]):
        if all(self._colors):
            return "all lit"  # rule: end
        if self._colors[lamp]:
            return "lit"  # open: twice
        self._colors[lamp] = self._color  # rule: light
        self._color = 3 - self._color  # rule: alternate
        return "done"
"""


@pytest.mark.long
def test_an_array_a_delayed_effect_and_a_rule_that_is_always_on_an_open_point(tmp_path):
    build(tmp_path, LAMPS, "Lamps")

    def grade_lamps(*changes):
        files = {"Lamps.py": edit(LAMPS, *changes)}
        return grade(tmp_path / "work", files, rules=tmp_path / "a.toml")

    assert grade_lamps(('"lit"', "None")).passed
    assert broken(grade_lamps(('"all lit"', '"done"'))) == ["end"]
    # The next check still refuses the call, so only its message is wrong.
    assert broken(grade_lamps(("if all(self._colors):", "if False:"))) == ["return-values"]
    assert len(grade_lamps(("3 - self._color", "1")).faults) == 1


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (
            ('return "done"', "return next(iter({0, 1, 2} - {lamp}))"),
            "line 18: the answer to light.* depends on the order of a set",
        ),
        (
            ('return "done"', 'return "done"  # open: done'),
            "rule light is also on the open point done",
        ),
    ],
)
def test_a_refusal_names_its_cause(tmp_path, change, words):
    source = edit(LAMPS, change, ("  # rule: end", ""))
    with pytest.raises(ValueError, match=words):
        build(tmp_path, source, "Lamps")


MINES = """
from typing import Annotated

class Field:
    def __init__(self, mines: Annotated[list, [[1], [2], [3, 5], [4], [6], [7]]]):
        self._mines, self._dug = mines, [0] * 120

    def get_dug(self):
        return list(self._dug)

    def dig(self, spot: Annotated[int, range(120)]):
        if any(self._dug):
            return False  # rule: once
        self._dug[spot] = 1  # rule: dig
        if len({spot - 1, spot + 1} & set(self._mines)) == 2:
            self._dug[spot] = 2  # rule: between
        return True
"""


@pytest.mark.long
def test_a_rule_that_only_one_start_reaches_and_answers_that_differ_late(tmp_path):
    build(tmp_path, MINES, "Field")

    def find_fault(change):
        files = {"Field.py": edit(MINES, change)}
        (fault,) = grade(tmp_path / "work", files, rules=tmp_path / "a.toml").faults
        return fault

    assert find_fault(("= 2  #", "= 1  #")).rule == "between"
    message = find_fault(("list(self._dug)", "self._dug[:30] + [7] + self._dug[31:]")).message
    assert "answer[30] is 7 where it should be 0" in message
    message = find_fault(("list(self._dug)", "self._dug[:-1]")).message
    assert re.search(r"answer\[\d{3}\] is missing where it should be 0", message)


RAY = """
class Ray:
    def shoot(self):
        square = 0
        while True:
            square += 1
            if square == 9:
                return square  # rule: exit
"""


def test_a_loop_whose_exit_is_switched_off_does_not_fill_the_memory():
    machine = Machine(RAY, "Ray.py", "Ray", lambda _steps: None)
    (new,), shots = (list(method.list_calls()) for method in machine.methods)
    _, start = machine.play(Position(setup_left=1), new)
    exits = [number for number, event in enumerate(machine.events) if event.label]
    (endless,) = machine.find_moves(start, shots, exits)
    assert endless.work > 1_000_000
    assert len(endless.events) < 10


@pytest.mark.long
def test_a_reference_that_is_too_slow_is_refused_by_its_work(tmp_path):
    slow = "if sum(range(4_000_000)) == lamp: return 0  # rule: never"
    source = edit(LAMPS, ("if all(", f"{slow}\n        if all("))
    with pytest.raises(ValueError, match="The reference is slow, so there was time for only"):
        build(tmp_path, source, "Lamps")


@pytest.mark.long
def test_a_solution_with_no_time_for_the_core_checks_still_earns_every_rule(
    term, tmp_path, monkeypatch
):
    monkeypatch.setattr("boardwork._grading.run.subject._CORE_SECONDS", 0)
    monkeypatch.setattr(Settings, "search_seconds", 0)
    report = grade_shop(term, tmp_path)
    assert (report.score, report.complete) == (100, False)
    assert report.calls < 200
