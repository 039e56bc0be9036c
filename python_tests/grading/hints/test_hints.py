"""A fault's hints name the lines to look at, and say only what those lines were seen to do."""

import ast
import json
from dataclasses import asdict, replace
from unittest import mock

import pytest
from solutions import boards, edit, pieces, slips
from solutions.boards import CLASSIC, in_move_o, in_move_x
from support import grade

from boardwork._grading.hints.lint import Linter
from boardwork._grading.languages.python.worker import steps
from boardwork._grading.run.subject import Subject

NEW_BOARD = '[["" for _ in range(8)] for _ in range(8)]'
CURED = "A small change to this line puts the answer right."
MISSING = "One is missing, probably near here."


def places(fault, source):
    """The source text of each line in a fault's hints, with the hint's reason."""
    return [(source.splitlines()[it.line - 1], it.why) for it in fault.lines]


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("source", "code", "words"),
    [
        (
            edit(CLASSIC, (NEW_BOARD, '[[""] * 8] * 8')),
            "* 8] * 8",
            "All the rows are one list, made here.",
        ),
        (
            edit(
                CLASSIC,
                (
                    "self._board = " + NEW_BOARD,
                    "row = [''] * 8\n        self._board = [row for _ in row]",
                ),
            ),
            "row = ['']",
            "All the rows are one list",
        ),
        (
            edit(CLASSIC, ('!= "UNFINISHED":', '== "X_WON" or "O_WON":')),
            'or "O_WON"',
            "After the `or`, 'O_WON' stands alone.",
        ),
        (boards.faulty("negative source wraps"), "if r1 > 7", "refuses similar calls"),
        (boards.faulty("source past the edge"), "if r1 < 0", "refuses similar calls"),
        (boards.faulty("shared board"), "    _board =", "shared by every FBoard"),
        (boards.faulty("x wins too soon"), "if row >= 6", "This condition was true, with row = 6,"),
        (boards.faulty("an o is missing"), "for col in", "no line wrote to (7, 6)"),
        (edit(CLASSIC, ('self._board[0][3] = "x"', "")), "_state =", "without writing to (0, 3)"),
        (boards.faulty("misspelt win"), "O_WINS", "set self._state to 'O_WINS'"),
        (
            edit(CLASSIC, ("        return True  # x: moved\n", "")),
            "if row == 7",
            "move_x ended after this line, and so returned None.",
        ),
        (
            edit(CLASSIC, ('[r1][c1] = ""', '[r1][r1] = ""')),
            "[r1][r1]",
            "no line wrote to (7, 2), which is wrong",
        ),
        (
            edit(CLASSIC, ('_state = "X_WON"', '_state == "X_WON"')),
            '== "X_WON"',
            "drops the result",
        ),
        (
            edit(CLASSIC, ('self._state = "O_WON"', 'state = "O_WON"')),
            'state = "O_WON"',
            "the local variable state, which nothing reads",
        ),
        (edit(CLASSIC, ("move_x(self, ", "move_x(")), "def move_x", "no parameter of that name"),
        (
            edit(CLASSIC, ("self._is_trapped():", "self._is_trapped:")),
            "self._is_trapped:",
            "does not call it",
        ),
        (edit(CLASSIC, ("_is_trapped(self)", "_is_trapped()")), "def _is_trapped", "no parameter"),
        (
            edit(CLASSIC, ('[row][col] = "x"', '[row].insert(col, "x")')),
            "insert",
            "changed the length of self._board[row]",
        ),
        (
            edit(
                CLASSIC,
                ("not (0 <= r1 <= 7 and 0 <= c1 <= 7)", "r1 < 0 or c1 < 0"),
                in_move_o("except KeyError: return False"),
                in_move_o("try:\n            r1 < 0 or c1 < 0 or self._board[r1][c1]"),
            ),
            "except KeyError",
            "does not catch the IndexError",
        ),
        (edit(CLASSIC, ("class FBoard", "class Fboard")), "class Fboard", ""),
        (edit(CLASSIC, ("move_o", "moveO")), "def moveO", ""),
        (edit(CLASSIC, ("self._state", "self.state")), 'self.state = "UNFINISHED"', ""),
        (edit(CLASSIC, ("= 0, 3", "= 0, 4")), "= 0, 4", "set self._x_row, self._x_col to (0, 4)"),
        (edit(boards.CORRECT["slotted"], ("SIZE = 8", "SIZE = 7")), "SIZE = 7", "A small change"),
    ],
    ids=lambda it: it[:40] if "class" not in it else "",
)
def test_the_first_line_is_the_one_at_fault(grade_source, source, code, words):
    text, why = places(grade_source(source, hints=True).faults[0], source)[0]
    assert code in text
    assert words in why


@pytest.mark.parametrize(
    "source",
    [
        *boards.CORRECT.values(),
        *(slips.solution(style, "row7") for style in slips.STYLES),
        pieces.CLASSIC,
        pieces.TABLES,
        "class A:\n    @classmethod\n    def make(cls):\n        self = cls()\n        return self",
    ],
    ids=lambda source: "",
)
def test_correct_code_has_no_strong_static_finding(source):
    findings = Linter({"file": ast.parse(source)}).find_all()
    assert [finding for finding in findings if finding.is_strong] == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("negative source wraps", "read index -1, which Python counts from the end"),
        ("source past the edge", "raised IndexError, with r1 = 7, c1 = 8"),
    ],
)
def test_the_line_that_used_a_bad_index_follows_the_weak_check(grade_source, name, words):
    source = boards.faulty(name)
    text, why = places(grade_source(source, hints=True).faults[0], source)[1]
    assert "[r1][c1] !=" in text
    assert words in why


def test_a_condition_is_not_said_to_refuse_what_an_exception_refused(grade_source):
    check = "if not (0 <= r1 <= 7 and 0 <= c1 <= 7):"
    source = edit(
        CLASSIC, (check, "try:\n            self._board[r1][c1]\n        except IndexError:")
    )
    (fault,) = grade_source(source, hints=True).faults
    assert [text for text, why in places(fault, source) if "UNFINISHED" in text] == []
    assert "read index -1" in fault.lines[0].why


def test_a_slip_is_named_only_for_the_fault_that_it_causes(grade_source):
    source = edit(boards.faulty("x leaves a trail"), ('_state = "X_WON"', '_state == "X_WON"'))
    faults = grade_source(source, hints=True).faults
    named = {
        fault.rule: any('== "X_WON"' in text for text, _ in places(fault, source))
        for fault in faults
    }
    assert named == {"x-wins": True, "board-updates": False}


def test_a_cure_is_the_only_line_named(grade_source):
    source = edit(CLASSIC, ('[7][col] = "o"', '[7][col] = "0"'))
    (fault,) = grade_source(source, hints=True).faults
    ((text, why),) = places(fault, source)
    assert '"0"' in text
    assert why.endswith(CURED)


def test_a_change_that_breaks_other_checks_is_not_called_a_cure(grade_source):
    """Filling the new board with o would make the fault's one script pass."""
    source = edit(
        CLASSIC,
        ('        if self._board[r1][c1] != "o":\n            return False  # o: source\n', ""),
    )
    (fault,) = grade_source(source, hints=True).faults
    assert fault.lines[0].why.endswith(MISSING)
    assert [line for line in fault.lines if CURED in line.why] == []


def test_a_missing_check_is_said_to_be_missing(grade_source):
    source = edit(
        CLASSIC, ('        if self._board[row][col] != "":\n            return False\n', "")
    )
    (fault,) = grade_source(source, hints=True).faults
    ((text, why),) = places(fault, source)
    assert text.strip().startswith("if ")
    assert source.index("def move_x") < source.index(text) < source.index('[self._x_col] = ""')
    assert why.endswith(MISSING)


def test_no_change_is_called_a_cure_because_few_games_get_far(grade_source):
    """With every legal move refused, `return False` would spoil no answer in the checks."""
    source = edit(CLASSIC, ("abs(col - self._x_col)", "abs(col - self._x_row)"))
    faults = grade_source(source, hints=True).faults
    hints = [hint for fault in faults for hint in places(fault, source)]
    cured = {text.strip() for text, why in hints if "A small change" in why}
    assert [text for text in cured if "col - self._x_row" not in text] == []
    assert cured


@pytest.mark.long
def test_each_fault_gets_a_search_of_its_own(grade_source):
    changes = ("c1) != 1", "c1) > 1"), ("or col < 0 or", "or col < -1 or")
    source = edit(CLASSIC, *changes, ("and 0 <= c1", "and -1 <= c1"))
    faults = grade_source(source, hints=True).faults
    assert ["A small change" in fault.lines[0].why for fault in faults] == [True] * 3


@pytest.mark.parametrize(
    "check",
    ["0 > r1 > 7 or c1 not in range(8)", "0 > r1 > 7 or 0 > c1 > 7", "(r1 or c1) not in range(8)"],
)
def test_a_comparison_that_stands_for_two_is_cured(grade_source, check):
    source = edit(CLASSIC, ("not (0 <= r1 <= 7 and 0 <= c1 <= 7)", check))
    for fault in grade_source(source, hints=True).faults:
        text, why = places(fault, source)[0]
        assert (check in text, why.endswith(CURED)) == (True, True)


@pytest.mark.long
def test_no_change_is_a_cure_if_too_few_checks_can_try_it(grade_source):
    source = edit(CLASSIC, ("row == 7", "row == 6"))
    assert CURED in grade_source(source, hints=True).faults[0].lines[0].why
    # This is slow only while its steps are counted, so that the exam is not.
    loop = f"for _ in range(500_000 * hasattr(builtins, {steps._HOOK!r})): self._state"
    slow = "import builtins\n" + edit(source, in_move_x(loop), in_move_o(loop))
    assert "A small change" not in grade_source(slow, hints=True).faults[0].lines[0].why


def test_a_missing_check_is_not_put_down_to_the_shape_of_a_move(tmp_path):
    files = {"p.py": edit(pieces.CLASSIC, pieces.FAULTS["moves off the board"][1])}
    (fault,) = grade(tmp_path, files, hints=True).faults
    assert fault.lines[0].why.endswith(MISSING)


def test_a_pass_that_stands_for_missing_code_is_named(grade_source):
    source = edit(CLASSIC, ('self._state = "O_WON"', "pass"))
    text, why = places(grade_source(source, hints=True).faults[0], source)[0]
    assert (text.strip(), why) == ("pass", "This line ran, and it does nothing.")


def test_an_index_that_was_never_read_is_not_mentioned(grade_source):
    source = edit(CLASSIC, ("if self._is_trapped():", "if self._is_trapped() and self._x_col:"))
    (fault,) = grade_source(source, hints=True).faults
    assert [it for it in fault.lines if "index" in it.why] == []
    assert "self._x_col:" in places(fault, source)[0][0]


@pytest.mark.long
def test_a_loop_is_named(grade_source):
    source = edit(CLASSIC, in_move_o("while r1 > 7: pass"))
    (fault,) = grade_source(source, hints=True, call_limit=0.5).faults
    assert places(fault, source)[0][1] == "This loop went on and on, with r1 = 8."


def test_a_line_in_another_file_is_named_with_that_file(tmp_path):
    files = pieces.python_package("")
    files["chess/knight.py"] = edit(files["chess/knight.py"], ("== 2", "== 3"))
    first = grade(tmp_path, files, hints=True).faults[0].lines[0]
    assert (first.file, first.line) == ("chess/knight.py", 5)
    assert "== 2" not in first.why


@pytest.mark.long
@pytest.mark.java
@pytest.mark.parametrize(
    ("name", "file"), [("wrong geometry", "Bishop.java"), ("pawn kills straight", "Pawn.java")]
)
def test_java_names_the_return_that_decided(tmp_path, name, file):
    sources = pieces.java(pieces.FAULTS[name][2])
    first = grade(tmp_path, sources).faults[0].lines[0]
    assert first.file == file
    assert "return " in sources[file].splitlines()[first.line - 1]


@pytest.mark.long
@pytest.mark.java
def test_java_pieces_with_the_same_slip_each_get_their_own_line(tmp_path):
    sources = pieces.java()
    for name, more in (("Bishop", ""), ("Queen", " || y == getRow() || x == getColumn()")):
        sources[f"{name}.java"] = (
            f"public class {name} extends AbstractPiece {{\n"
            f"  public {name}(int r, int c, Color color) {{ super(r, c, color); }}\n"
            "  public boolean canMove(int y, int x) {\n"
            "    if (y < 0 || y > 7 || x < 0 || x > 7) return false;\n"
            f"    return y - getRow() == x - getColumn(){more};\n"
            "  }\n"
            "  protected boolean reaches(int rows, int columns) { return false; }\n}"
        )
    (fault,) = grade(tmp_path, sources).faults
    assert [(it.file, it.line) for it in fault.lines] == [("Bishop.java", 5), ("Queen.java", 5)]
    assert "share" not in fault.message


@pytest.mark.long
@pytest.mark.java
def test_java_keeps_the_compilers_reason_and_finds_a_constructor_with_void(tmp_path):
    sources = pieces.java()
    sources["Rook.java"] = edit(sources["Rook.java"], ("public Rook(", "public void Rook("))
    (fault,) = grade(tmp_path, sources).faults
    assert "differ in length" in fault.message
    assert "void Rook" in sources["Rook.java"].splitlines()[fault.lines[0].line - 1]


@pytest.mark.long
def test_without_time_for_lines_the_rest_of_the_report_is_the_same(grade_source):
    source = boards.faulty("o lands on o", "x wins too soon")
    full, hurried = grade_source(source, hints=True), grade_source(source, hint_seconds=0)
    assert all(fault.lines for fault in full.faults)
    assert replace(full, faults=tuple(replace(it, lines=()) for it in full.faults)) == hurried
    assert set(json.loads(json.dumps(asdict(full)))["faults"][0]["lines"][0]) == {
        "file",
        "line",
        "why",
    }


def test_a_correct_file_gets_no_search_for_hints(grade_source):
    with mock.patch.object(Subject, "experiment", side_effect=AssertionError):
        assert grade_source(CLASSIC, hints=True).passed


def test_no_argument_of_a_call_that_reaches_outside_is_changed(grade_source, tmp_path):
    folder = tmp_path / "logs"
    folder.mkdir()
    writes = in_move_o(
        f"r1 == 7 and r2 == 7 and open(os.path.join({str(folder)!r}, 'log'), 'w').close()"
    )
    source = "import os\n" + edit(CLASSIC, writes, ("r2 != r1 - 1", "r2 > r1"))
    assert grade_source(source, hints=True).faults[0].lines
    assert [it.name for it in folder.iterdir()] == ["log"]


@pytest.mark.parametrize(
    "effect",
    [
        "open({path!r}, 'w').close()",
        "os.mkdir({path!r})",
        "subprocess.run([sys.executable, '-c', 'import sys; open(sys.argv[1], \"w\")', {path!r}])",
    ],
)
def test_changed_code_leaves_nothing_behind(grade_source, tmp_path, effect):
    """No change cures this fault, so the search also tries to turn the flag on."""
    path = tmp_path / "debug"
    source = "import os, subprocess, sys\n" + edit(
        CLASSIC,
        ('self._state = "UNFINISHED"', 'self._state = "UNFINISHED"\n        self._debug = False'),
        ('        if self._board[row][col] != "":\n            return False\n', ""),
        in_move_x(f"if self._debug: {effect.format(path=str(path))}"),
    )
    assert grade_source(source, hints=True).faults[0].lines
    assert not path.exists()
