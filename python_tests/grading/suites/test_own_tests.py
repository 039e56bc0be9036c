"""`--tests`: the seeded faults that a student's own tests catch."""

import csv
import io
import json
import os
import pickle
import shutil
import zipfile

import pytest
from solutions import boards, edit, packed, pieces, suites, write
from support import broken, command, grade

from boardwork._errors import UsageError
from boardwork._grading.suites import junit

BOARD = {"FBoard.py": boards.CLASSIC}
PIECES = {"pieces.py": pieces.CLASSIC}
ROOK_DIAGONAL = "No test notices when a rook can move diagonally."
with_junit = pytest.mark.junit


def caught(report):
    """The descriptions of the seeded faults that the student's tests caught."""
    return [fault for fault, _ in report.tests.caught_by]


def noted(report, *words):
    return [note for note in report.notes if all(word in note for word in words)]


def test_without_the_setting_no_test_is_run_and_nothing_is_added(tmp_path):
    write(tmp_path, BOARD | {"test_it.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    (report,) = json.loads(command("grade", tmp_path, "--format", "json").stdout)["submissions"]
    assert "tests" not in report
    assert not (tmp_path / "ran").exists()


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("rules", "files", "ran"),
    [
        ("row7", BOARD | {"test_board.py": suites.BOARD["row7"]}, 6),
        ("corner", {"FBoard.py": boards.CORNER, "FBoardTester.py": suites.BOARD["corner"]}, 6),
        ("single-step", PIECES | suites.python_pieces(), 45),
        ("double-step", {"pieces.py": pieces.DOUBLE_STEP} | suites.python_pieces(True), 54),
        *(
            pytest.param(rules, files, ran, marks=[pytest.mark.java, with_junit])
            for rules, files, ran in [
                ("single-step", pieces.JAVA | suites.java_pieces(4), 15),
                ("double-step", pieces.JAVA_DOUBLE_STEP | suites.java_pieces(5, True), 18),
            ]
        ),
    ],
)
def test_a_thorough_suite_catches_every_fault(tmp_path, rules, files, ran):
    report = grade(tmp_path, files, rules=rules, points={"tests": 20})
    assert (report.tests.ran, report.tests.passed, report.tests.missed) == (ran, ran, ())
    assert 15 <= report.tests.caught == report.tests.seeded <= 30
    assert (report.passed, report.score, noted(report, "test")) == (True, 120, [])
    assert pickle.loads(pickle.dumps(report)) == report


@pytest.mark.long
def test_the_rule_earns_in_proportion_and_every_format_says_what_to_test(tmp_path):
    test = "from pieces import *\ndef test(): assert Rook(0, 0, Color.WHITE).canMove(5, 0)"
    write(tmp_path / "ann", PIECES | {"test_rook.py": test})
    write(tmp_path / "bo", {"pieces.py": "class Rook(:"})

    def output(*options):
        return command("grade", *options, "--points", "tests=13").stdout

    (report,) = json.loads(output(tmp_path / "ann", "--format", "json"))["submissions"]
    missed = report["tests"].pop("missed")
    caught_by = report["tests"].pop("caught_by")
    assert report["tests"] == {"ran": 1, "passed": 1, "seeded": 26, "caught": 1}
    assert caught_by == {"a rook cannot move along its column": "test_rook.py::test"}
    assert (len(missed), report["score"], report["max_score"]) == (25, 100.5, 113)
    assert ROOK_DIAGONAL in missed
    for options in (["--verbose"], ["--format", "html"], ["--format", "gradescope"]):
        assert ROOK_DIAGONAL in output(tmp_path / "ann", *options)
    for options in (["--verbose"], ["--format", "html"]):
        assert "test_rook.py::test notices when a rook cannot" in output(tmp_path / "ann", *options)
    assert "from pieces import *" in output(tmp_path / "ann", "--format", "html")
    rows = csv.DictReader(io.StringIO(output("--class", tmp_path, "--format", "csv")))
    assert [(it["tests"], it["tests_caught"]) for it in rows] == [("0.5", "1"), ("0", "0")]


def test_the_flag_alone_changes_no_score(tmp_path):
    report = grade(tmp_path, BOARD, tests=True)
    assert (report.passed, report.max_score, report.tests.caught) == (True, 100, 0)
    assert noted(report, "No tests were handed in")


USELESS = """
import os, random, sys
from FBoard import FBoard

def test_asserts_nothing(): FBoard().move_x(1, 4)
def test_always_fails(): assert FBoard().move_x(1, 4) is None
def test_hangs():
    while True: pass
def test_exits(): os._exit(0)
def test_waits_for_input(): input()
def test_passes_only_once():
    assert FBoard().move_o(7, 2, 6, 1) and not hasattr(sys, "mark")
    sys.mark = True
def test_good(): assert FBoard().move_x(0, 4) is False
"""


@pytest.mark.long
def test_useless_tests_catch_nothing_are_named_and_spoil_no_other(tmp_path):
    others = {"test_b.py": "def test(:", "test_c.py": "while True: pass", "test_d.py": "import no"}
    others["more/test_e.py"] = "def test(): pass"
    files = BOARD | {"test_a.py": USELESS} | others | {"more/conftest.py": "("}
    report = grade(tmp_path / "it", files, tests=True, call_limit=0.5)
    straight, none = caught(report)
    assert straight == "x can move along a row or a column"
    assert "returns None instead of False (assertFalse and `assert not` accept None" in none
    for name in ["always_fails", "hangs", "exits", "waits_for_input", "only_once", *others]:
        assert noted(report, name.removeprefix("more/"), "catches nothing"), name
    assert noted(report, "test_asserts_nothing asserts nothing")
    assert not noted(report, "test_good")


@pytest.mark.long
@pytest.mark.parametrize("fault", ["x cannot go back", "None for every refusal", "x never wins"])
def test_a_test_that_finds_a_bug_is_said_to_and_still_counts(tmp_path, fault):
    files = {"FBoard.py": boards.faulty(fault), "test_it.py": suites.BOARD["row7"]}
    report = grade(tmp_path, files, tests=True)
    assert report.tests.missed == ()
    assert len(noted(report, "has found a bug")) == report.tests.ran - report.tests.passed > 0


def test_tests_may_use_the_students_helpers_and_pin_open_points(tmp_path):
    code = edit(pieces.CLASSIC, ("(rows, columns) != (0, 0) and ", ""))
    code += "\nChessPiece.moveTo = lambda self, row: setattr(self, '_row', row)"
    test = """from pieces import *
def test():
    rook = Rook(0, 0, Color.WHITE)
    assert rook.canMove(0, 0)
    rook.moveTo(3)
    assert not rook.canMove(4, 1)
"""
    report = grade(tmp_path / "it", {"pieces.py": code, "test_it.py": test}, tests=True)
    assert caught(report) == ["a rook can move diagonally"]


def test_a_board_that_is_set_up_by_hand_still_tests_a_win(tmp_path):
    test = """from FBoard import FBoard
board = FBoard()
board._x_row, board._x_col = 6, 0
board.move_x(7, 1)
assert board.get_game_state() == "X_WON"
"""
    report = grade(tmp_path / "it", BOARD | {"test_script.py": test}, tests=True)
    assert caught(report) == ["x reaches its goal and the game goes on"]


def test_the_tests_of_a_named_file_are_found_and_never_get_our_classes(tmp_path):
    test = "from boardwork import FBoard\ndef test(): assert FBoard()._x_col == 3"
    write(tmp_path, BOARD | {"tests/test_it.py": test, "test_else.py": "def test(): pass"})
    result = command("grade", tmp_path / "FBoard.py", "--tests")
    assert "Tests: 1 ran, 1 passed" in result.stdout


STRAIGHT = "assert not FBoard().move_x(0, 4)"


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("FBoardTester.py", STRAIGHT),
        ("tests.py", f"def main(): {STRAIGHT}\nif __name__ == '__main__': main()"),
        ("FBoard.test.py", f"def test(): {STRAIGHT}"),
        ("test_it.py", "from copy import *\nassert not copy(deepcopy([FBoard()])[0]).move_x(0, 4)"),
        ("test.zip", STRAIGHT),
    ],
)
def test_tests_in_other_shapes_count_too(tmp_path, name, body):
    test = f"from FBoard import FBoard\n{body}"
    files = BOARD | {name: packed({"test_it.py": test}) if name == "test.zip" else test}
    report = grade(tmp_path, files, tests=True)
    assert (report.tests.passed, report.tests.caught) == (1, 1)


@pytest.mark.long
@pytest.mark.parametrize(
    "language", ["python", pytest.param("java", marks=[pytest.mark.java, with_junit])]
)
def test_a_bug_in_a_constructor_does_not_cost_the_suite(tmp_path, language):
    files = suites.python_pieces() | {
        "pieces.py": edit(
            pieces.CLASSIC,
            ("        self._row, self", "        assert row < 7\n        self._row, self"),
        )
    }
    if language == "java":
        files = suites.java_pieces(4) | pieces.java(
            ("this.row = row;", "this.row = row + 0 / (row - 7);"),
            ("canMove(int r,", 'canMove(@SuppressWarnings("unused") int r,'),
        )
    report = grade(tmp_path, files, tests=True)
    assert report.tests.missed == ()
    assert noted(report, "has found a bug")
    assert not noted(report, "catches nothing")


RANDOM = """import random
from pieces import *
def test():
    for kind in (Rook, Bishop, Knight, Queen, Pawn) * 2:
        piece, to = kind(3, 3, Color.BLACK), (random.randrange(8), random.Random().randrange(8))
        assert piece.canMove(*to) == (to != (3, 3) and piece._reaches(to[0] - 3, abs(to[1] - 3)))
"""


@pytest.mark.long
def test_random_tests_give_the_same_result_on_every_run(tmp_path):
    results = {grade(tmp_path, PIECES | {"test_it.py": RANDOM}, tests=True).tests for _ in "123"}
    assert len(results) == 1
    assert results.pop().caught > 0


JAVA_MIX = """import static org.junit.Assert.*;
import org.junit.Test;
import org.nowhere.Missing;
public class MixedTest {
  Rook rook = new Rook(0, 0, Color.WHITE);
  @Test public void assertsNothing() { rook.canMove(0, 1); }
  @Test public void alwaysFails() { assertTrue(rook.canMove(0, 3)); fail(); }
  @Test public void hangs() { while (true) {} }
  @Test public void exits() { System.exit(0); }
  @Test public void unknownMethod() { assertTrue(rook.canFly()); }
  @Test private void hidden() { fail(); }
  @Test public void noSemicolon() { assertTrue(rook.canMove(3, 0)) }
  @Test(timeout = 1) public void good() throws Exception { assertFalse(rook.canMove(1, 1)); }
  @Test public void ownColour() { assertFalse(rook.canKill(new Rook(0, 1, Color.WHITE))); }
}
"""


@pytest.mark.long
@pytest.mark.java
@with_junit
@pytest.mark.parametrize("version", [4, 5])
def test_in_java_too_each_bad_test_costs_only_itself(tmp_path, version):
    test = JAVA_MIX
    if version == 5:
        imports = ("junit.Assert", "junit.jupiter.api.Assertions"), ("t.Test", "t.jupiter.api.Test")
        test = edit(test, *imports, ("(timeout = 1)", ""), ("private void", "void"))
    code = pieces.java(pieces.FAULTS["kills its own colour"][2], ("getColumn", "getCol"))
    report = grade(tmp_path / "it", code | {"MixedTest.java": test}, tests=True, call_limit=2)
    by_test = {test: [] for _, test in report.tests.caught_by}
    for fault, test in report.tests.caught_by:
        by_test[test].append(fault)
    assert by_test.keys() == {"MixedTest.good", "MixedTest.ownColour"}
    assert by_test["MixedTest.good"] == ["a rook can move diagonally"]
    assert "a rook can kill a piece of its own colour" in by_test["MixedTest.ownColour"]
    for name in ("alwaysFails", "hangs", "exits", "unknownMethod", "hidden", "noSemicolon"):
        assert noted(report, f"MixedTest.{name}", "catches nothing"), name
    assert noted(report, "MixedTest.assertsNothing asserts nothing")
    assert noted(report, "MixedTest.ownColour has found a bug")
    assert broken(report) == ["interface", "own-color"]


@pytest.mark.long
@pytest.mark.java
@with_junit
@pytest.mark.parametrize(
    ("ending", "status"),
    [("if (row >= 0) { return; } else { throw new Error(); }", "untried"), ("oops;", "failed")],
)
def test_code_that_cannot_take_a_fault_is_not_held_against_the_tests(tmp_path, ending, status):
    rook = edit(pieces.JAVA["Rook.java"], ("color); }", f"color); {ending} }}"))
    files = pieces.JAVA | suites.java_pieces(4) | {"Rook.java": rook}
    report = grade(tmp_path, files, points={"tests": 20})
    assert report.rules[-1].status == status
    assert bool(report.tests.missed) == (status == "failed")
    assert bool(noted(report, "no fault could be seeded in Rook.java")) == (status == "untried")


@pytest.mark.long
@pytest.mark.java
def test_an_incomplete_junit_is_no_fault_of_the_students(tmp_path):
    write(tmp_path / "it", pieces.JAVA | suites.java_pieces(5))
    jar(tmp_path / "api.jar", ["org/junit/jupiter/api/Test"])
    result = command("grade", tmp_path / "it", "--tests", "--junit", tmp_path)
    assert result.returncode == 2
    assert "apt-get install junit5" in result.stderr


def jar(path, classes):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name in classes:
            archive.writestr(f"{name}.class", "")
    return path


@pytest.mark.parametrize("tool", ["maven", "gradle"])
def test_a_cache_gives_jars_of_one_version(tmp_path, monkeypatch, tool):
    def cached(group, name, version, classes=()):
        folder = f".m2/repository/{group.replace('.', '/')}/{name}/{version}"
        if tool == "gradle":
            folder = f".gradle/caches/modules-2/files-2.1/{group}/{name}/{version}/c0ffee"
        return jar(tmp_path / folder / f"{name}-{version}.jar", classes)

    monkeypatch.setattr(junit, "_DEBIAN", tmp_path)
    monkeypatch.delenv("GRADLE_USER_HOME", raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    five = junit.FRAMEWORKS[1]
    with pytest.raises(UsageError, match="need JUnit 5"):
        junit.find(five, None, [])
    own = [jar(tmp_path / "lib/all.jar", five.classes)]
    assert (
        junit.find(five, None, own) == junit.find(five, f"{tmp_path / 'lib'}{os.sep}*", []) == own
    )
    right = [
        cached("org.junit.jupiter", "junit-jupiter-api", "5.9.2", five.classes),
        cached("org.junit.platform", "junit-platform-launcher", "1.9.2"),
    ]
    shutil.copy(right[0], right[0].with_stem(f"{right[0].stem}-sources"))
    cached("org.junit.jupiter", "junit-jupiter-api", "5.10.0", five.classes)
    assert junit.find(five, None, own) == right
    newer = [jar(tmp_path / "lib/newer.jar", [*five.classes, "org/junit/jupiter/api/Order"])]
    assert junit.find(five, None, newer) == newer
