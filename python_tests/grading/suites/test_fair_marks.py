"""A student's tests get credit for a fault if that mistake in their own code would fail them."""

import zipfile
from pathlib import Path

import pytest
from solutions import edit, pieces, write
from solutions.boards import CLASSIC
from support import command, grade, statuses

from boardwork._grading.suites import junit

java = [pytest.mark.java, pytest.mark.junit]
OWN_COLOR = "can kill a piece of its own colour"
GETTERS = [
    "getRow and getColumn give each other's answer",
    "a piece says that it has the other colour",
]
JUNIT_4 = "import static org.junit.Assert.*;\nimport org.junit.*;\npublic class MenTest {\n%s\n}"
JUNIT_5 = """import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
class MenTest {
%s
}"""


def in_python(tests, code=pieces.CLASSIC):
    return {"pieces.py": code, "test_it.py": f"import pytest\nfrom pieces import *\n{tests}"}


def in_java(tests, *changes, frame=JUNIT_4):
    return pieces.java(*changes) | {"MenTest.java": frame % tests}


def both(python, java_tests):
    """Runs a test once for each language, with the files of that submission."""
    return pytest.mark.parametrize(
        "files",
        [pytest.param(python, id="python"), pytest.param(java_tests, marks=java, id="java")],
    )


def caught(folder, files, **choices):
    return [fault for fault, _ in grade(folder, files, tests=True, **choices).tests.caught_by]


def noted(report, words):
    return [note for note in report.notes if words in note]


@pytest.mark.long
@both(
    in_python("def test(): assert not Rook(2, 5, Color.WHITE).canKill(Rook(2, 7, Color.WHITE))"),
    in_java(
        "@Test public void t() { assertFalse("
        "new Rook(2, 5, Color.WHITE).canKill(new Rook(2, 7, Color.WHITE))); }"
    ),
)
def test_a_colour_check_in_the_base_class_needs_testing_once(tmp_path, files):
    """In these solutions the pawn has a check of its own."""
    found = [fault.split()[1] for fault in caught(tmp_path, files) if OWN_COLOR in fault]
    assert found == ["bishop", "knight", "rook", "queen"]


def test_a_colour_check_in_a_shared_helper_needs_testing_once(tmp_path):
    code = pieces.CLASSIC + (
        "\nclass Base(ChessPiece):\n"
        "    def _is_enemy(self, other): return other.getColor() != self.getColor()\n"
    )
    for piece, check in [
        ("Rook", "self._is_enemy(it)"),
        ("Queen", "self._is_enemy(it)"),
        ("Bishop", "it.getColor() != self.getColor()"),
    ]:
        code = code.replace(f"class {piece}(", f"class Old{piece}(") + (
            f"class {piece}(Base, Old{piece}):\n    def canKill(self, it):\n"
            f"        return {check} and self.canMove(it.getRow(), it.getColumn())\n"
        )
    test = "def test(): assert not Rook(2, 5, Color.WHITE).canKill(Rook(2, 7, Color.WHITE))"
    found = [it.split()[1] for it in caught(tmp_path, in_python(test, code)) if OWN_COLOR in it]
    assert found == ["rook", "queen"]


@pytest.mark.long
@both(
    in_python(
        "def test():\n    with pytest.raises(ValueError): Rook(2, 5, Color.WHITE).canMove(-3, -1)",
        pieces.CLASSIC.replace(
            "def canMove(self, row, col):",
            "def canMove(self, row, col):\n        range(8).index(row)",
        ),
    ),
    in_java(
        "@Test(expected = IllegalStateException.class) "
        "public void t() { new Rook(2, 5, Color.WHITE).canMove(-3, -1); }",
        (
            "canMove(int r, int c) {",
            "canMove(int r, int c) { if (r < 0) throw new IllegalStateException();",
        ),
    ),
)
def test_expecting_an_exception_off_the_board_tests_the_bounds_check(tmp_path, files):
    assert caught(tmp_path, files) == ["a piece can make its usual move to a row or column below 0"]


@pytest.mark.long
@both(
    in_python(
        "class Dummy(ChessPiece):\n    def _reaches(self, rows, columns): return True\n"
        "def test():\n    it = Dummy(2, 5, Color.BLACK)\n"
        "    assert (it.getRow(), it.getColor(), it.canMove(7, 7)) == (2, Color.BLACK, True)"
    ),
    in_java(
        "@Test public void t() { ChessPiece it = new AbstractPiece(2, 5, Color.BLACK) {"
        "  boolean reaches(int rows, int columns) { return true; } };"
        "assertEquals(2, it.getRow()); assertEquals(Color.BLACK, it.getColor());"
        "assertTrue(it.canMove(7, 7)); }"
    ),
)
def test_a_base_class_may_be_tested_through_a_stub(tmp_path, files):
    assert caught(tmp_path, files) == GETTERS


@pytest.mark.long
@both(
    in_python("def test(): assert Rook(2, 5, Color.WHITE).canKill(Rook(2, 7, Color.BLACK))"),
    in_java(
        "@Test public void t() { assertTrue("
        "new Rook(2, 5, Color.WHITE).canKill(new Rook(2, 7, Color.BLACK))); }"
    ),
)
def test_a_wrong_getter_shows_through_the_method_that_calls_it(tmp_path, files):
    assert GETTERS[0] in caught(tmp_path, files)


@pytest.mark.long
@both(
    in_python(
        "def test():\n    Knight(4, 4, Color.BLACK)\n"
        "    assert not Rook(2, 5, Color.WHITE).canMove(3, 6)",
        pieces.CLASSIC + "\nKnight.__init__ = lambda self, row, col, color: 1 / 0",
    ),
    in_java(
        "@Test public void t() { new Knight(4, 4, Color.BLACK); "
        "assertFalse(new Rook(2, 5, Color.WHITE).canMove(3, 6)); }",
        (
            "class Knight extends AbstractPiece {",
            "class Knight extends AbstractPiece { Knight k = new Knight(1, 1, Color.WHITE);",
        ),
    ),
)
def test_a_constructor_that_always_crashes_is_a_bug_that_the_test_found(tmp_path, files):
    report = grade(tmp_path, files, tests=True)
    assert "a rook can move diagonally" in dict(report.tests.caught_by)
    assert noted(report, "has found a bug")


@pytest.mark.long
@both(
    in_python("""
def refuses(piece): assert not piece.canMove(2, 5)
def test_constructor():
    with pytest.raises(Exception): Rook(0, 8, Color.BLACK)
def test_helper(): refuses(Rook(2, 5, Color.WHITE))
def test_idle(): Rook(2, 5, Color.WHITE).canMove(2, 6)
"""),
    in_java("""
  void refuses(Rook piece) { assertFalse(piece.canMove(2, 5)); }
  @Test(expected = Exception.class) public void constructor() { new Rook(0, 8, Color.BLACK); }
  @Test public void helper() { this.refuses(new Rook(2, 5, Color.WHITE)); }
  public @Test void test_idle() { new Rook(2, 5, Color.WHITE).canMove(2, 6); }
"""),
)
def test_only_a_test_without_an_assertion_is_said_to_have_none(tmp_path, files):
    report = grade(tmp_path, files, tests=True)
    (note,) = noted(report, "nothing")
    assert report.tests.passed == 3
    assert note.partition(" asserts nothing.")[0] in ("test_it.py::test_idle", "MenTest.test_idle")


def test_a_test_that_expects_the_students_wrong_answer_is_named_as_that(tmp_path):
    code = edit(CLASSIC, ("= 0, 3", "= 0, 5"), ("[0][3]", "[0][5]"))
    test = "from FBoard import FBoard\ndef test_start(): assert FBoard().move_x(1, 6)"
    report = grade(tmp_path, {"FBoard.py": code, "test_it.py": test}, tests=True)
    assert noted(report, "test_start expects a wrong answer")
    assert not noted(report, "asserts nothing")


@pytest.mark.long
@both(
    in_python(
        "def test():\n    import os; os.mkdir('out')\n"
        "    assert not Rook(0, 0, Color.WHITE).canMove(1, 1)"
    ),
    in_java(
        '@Test public void t() { assertTrue(new java.io.File("out").mkdir()); '
        "assertFalse(new Rook(0, 0, Color.WHITE).canMove(1, 1)); }"
    ),
)
def test_each_run_has_a_clean_folder(tmp_path, files):
    assert caught(tmp_path, files) == ["a rook can move diagonally"]


@pytest.mark.long
@pytest.mark.java
@pytest.mark.junit
def test_junit_finds_data_files_and_tells_overloads_apart(tmp_path):
    tests = """
  @Test void moves() { fail(); }
  @ParameterizedTest @CsvFileSource(resources = "/moves.csv")
  void moves(int row, int column) {
    assertTrue(new Rook(0, 0, Color.WHITE).canMove(new int[] {row, column}));
  }
  @Test void file() { assertTrue(new java.io.File("src/test/resources/moves.csv").exists()); }
"""
    overload = "boolean canMove(int[] at) { return canMove(at[0], at[1]); } abstract boolean"
    files = pieces.under("lab/src/main/java", pieces.java(("abstract boolean", overload)))
    files["lab/src/test/java/MenTest.java"] = JUNIT_5 % tests
    files["lab/src/test/resources/moves.csv"] = "5,0\n"
    result = grade(tmp_path, files, tests=True).tests
    assert (result.ran, result.passed) == (3, 2)
    assert result.caught_by == (("a rook cannot move along its column", "MenTest.moves(int, int)"),)


@pytest.mark.long
def test_the_time_that_our_hooks_add_does_not_count_against_the_call_limit(tmp_path):
    """The test is slow only when it finds our wrapper, and then it takes twice the limit."""
    test = """
import time
def test():
    start = time.process_time()
    while hasattr(Rook.canMove, "__wrapped__") and time.process_time() < start + 1: pass
    assert not Rook(0, 0, Color.WHITE).canMove(1, 1)
"""
    assert caught(tmp_path, in_python(test), call_limit=0.5) == ["a rook can move diagonally"]


@pytest.mark.parametrize(("percentage", "score"), [(100, 1), (50, 2), (3, 26)])
def test_a_percentage_of_the_faults_can_earn_full_marks(tmp_path, percentage, score):
    text = f'based_on = "single-step"\n[grading]\ntests_for_full_marks = {percentage}'
    rules = write(tmp_path, {"term.toml": text}) / "term.toml"
    files = in_python("def test(): assert not Rook(0, 0, Color.WHITE).canMove(1, 1)")
    report = grade(tmp_path / "it", files, rules=rules, points={"tests": 26})
    assert (report.rules[-1].score, report.passed) == (score, score == 26)


@pytest.mark.parametrize(
    ("files", "why"),
    [
        ({"pieces.py": pieces.CLASSIC}, "No tests were handed in"),
        (in_python("import nowhere"), "ModuleNotFoundError"),
        ({"pieces.py": "class Rook(:"}, "could not be loaded"),
    ],
)
def test_without_a_test_that_runs_the_report_says_why_and_lists_no_fault(tmp_path, files, why):
    output = command("grade", write(tmp_path, files), "--points", "tests=20", "--verbose").stdout
    assert why in " ".join(output.split())
    assert "No test notices" not in output


@pytest.mark.long
@pytest.mark.java
@pytest.mark.junit
@pytest.mark.parametrize(
    ("annotation", "status"), [("@Order(1)", "untried"), ("@Odrer(1)", "failed")]
)
def test_a_test_that_our_junit_is_too_old_for_is_untried(tmp_path, annotation, status):
    (tmp_path / "old").mkdir()
    for jar in junit.find(junit.FRAMEWORKS[1], None, []):
        with (
            zipfile.ZipFile(jar) as new,
            zipfile.ZipFile(tmp_path / "old" / Path(jar).name, "w") as old,
        ):
            # Debian's manifests put the installed jars on the class path.
            dropped = {"org/junit/jupiter/api/Order.class", "META-INF/MANIFEST.MF"}
            for name in set(new.namelist()) - dropped:
                old.writestr(name, new.read(name))
    files = in_java(f"@Test {annotation} void t() {{ }}", frame=JUNIT_5)
    report = grade(tmp_path / "it", files, points={"tests": 20}, junit=str(tmp_path / "old"))
    assert statuses(report)["tests"] == status
    assert bool(noted(report, "our JUnit is too old for Order")) == (status == "untried")
