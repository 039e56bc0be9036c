"""A slip of form is charged once, and the behaviour is still graded. One cause gives one fault."""

import pytest
from solutions import boards, edit, pieces, write
from solutions.boards import CLASSIC
from solutions.pieces import JAVA, java
from support import bad_scripts, broken, command, fails, grade, statuses

import boardwork
from boardwork._grading.assignments import names

needs_java = pytest.mark.java


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("class FBoard", "class Fboard"), "with Fboard in its place"),
        (("def move_o", "def moveO"), "with moveO in its place"),
        (("def get_game_state", "def get_state"), "with get_state in its place"),
        (("        return True\n", "        return True\nFBoard = FBoard()\n"), "given to a board"),
    ],
)
def test_a_slip_in_a_name_costs_only_the_import(grade_source, tmp_path, change, words):
    report = grade_source(edit(CLASSIC, change))
    assert (broken(report), report.score, report.passed) == (["import"], 97, False)
    assert words in report.faults[0].message
    assert report.faults[0].reproduce
    assert bad_scripts(report, tmp_path / "FBoard.py") == []


@pytest.mark.parametrize("name", ["_init_", "__int__", "__init", "init", "__innit__"])
def test_a_mistyped_constructor_costs_only_the_import(grade_source, name):
    report = grade_source(edit(CLASSIC, ("__init__", name)))
    assert (broken(report), report.score) == (["import"], 97)
    assert f"with {name} in its place" in report.faults[0].message


def test_a_method_that_is_called_is_no_mistyped_constructor(grade_source):
    new = (
        "def __new__(cls):\n        it = object.__new__(cls)\n        it._init()\n        return it"
    )
    assert grade_source(edit(CLASSIC, ("def __init__", f"{new}\n\n    def _init"))).passed


def test_the_behaviour_behind_a_name_is_graded(grade_source):
    source = edit(
        boards.faulty("o lands on o"), ("class FBoard", "class Board"), ("move_o", "move_0")
    )
    assert broken(grade_source(source)) == ["import", "import", "occupied"]


def test_a_missing_class_is_named_before_the_code_that_stopped_the_import(grade_source):
    first, second = grade_source("name = input()").faults
    assert ("defines no class FBoard" in first.message, "input()" in second.message) == (True, True)


@pytest.mark.parametrize(
    ("wanted", "offered", "meant"),
    [
        ("getColumn", ["getCol", "setColumn"], "getCol"),
        ("getColumn", ["setColumn"], None),
        ("get_game_state", ["reset_game_state", "update_game_state"], None),
        ("getColumn", ["get_column", "getColumns"], "get_column"),
        ("Rook", ["Rock", "RookTest"], "Rock"),
        ("Rook", ["Rock", "Rool"], None),
        ("King", ["Token", "Thing"], None),
        ("move_x", ["can_move_x", "is_legal"], None),
    ],
)
def test_only_a_name_that_is_plainly_meant_is_taken(wanted, offered, meant):
    assert names.find_alias(wanted, offered) == meant


def python(*changes):
    return {"pieces.py": edit(pieces.CLASSIC, *changes)}


LOWER = [("BLACK", "black"), ("WHITE", "white")]
NO_ENUM = 'class Color(Enum):\n    BLACK = "black"\n    WHITE = "white"\n'
JAVA_STRINGS = java(
    ("Color color", "String color"), ("Color get", "String get"), ("Color.WHITE", '"white"')
)
del JAVA_STRINGS["Color.java"]


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("files", "words"),
    [
        (python(*LOWER), "with black and white"),
        (python((NO_ENUM, ""), ("is Color.WHITE", "== 'White'")), 'with "Black" and "White"'),
        (
            python(("Color(", "Colour("), ("Color.", "Colour."), ("getColour", "getColor")),
            "with Colour",
        ),
        (
            python(("(self, row, column, color)", "(self, color, row, column)")),
            "(colour, row, column)",
        ),
        (
            python(("(self, row, column, color)", "(self, column, row, color)")),
            "(column, row, colour)",
        ),
        (
            python(("(self, row, column, color)", "(self, row, color, column)")),
            "(row, colour, column)",
        ),
        (
            python(
                (
                    "(self, row, column, color):",
                    "(self, c, x, y):\n        row, column, color = x, y, c",
                )
            ),
            "(colour, row, column)",
        ),
        (python(("__init__", "_init_")), "ChessPiece has no __init__"),
        (python(("canMove", "can_move")), "with can_move in its place"),
        (python(("class Rook", "class Rock")), "with Rock in its place"),
        pytest.param(java(*LOWER), "with black and white", marks=needs_java),
        pytest.param(JAVA_STRINGS, 'with "black" and "white"', marks=needs_java),
        pytest.param(
            java(
                (
                    "(int row, int column, Color color) { super",
                    "(Color color, int row, int column) { super",
                )
            ),
            "(colour, row, column)",
            marks=needs_java,
        ),
        pytest.param(
            java(
                ("getColumn", "getCol"),
                ("  abstract", "  public void setColumn(int c) {}\n  abstract"),
            ),
            "with getCol in its place",
            marks=needs_java,
        ),
    ],
)
def test_a_slip_in_the_pieces_costs_only_the_interface(tmp_path, files, words):
    report = grade(tmp_path, files)
    assert (broken(report), report.score, report.passed) == (["interface"], 96, False)
    assert words in report.faults[0].message
    if "pieces.py" in files and (script := report.faults[0].reproduce):
        exec(script, vars(boardwork).copy())
        assert fails(script, tmp_path / "pieces.py")


def test_a_wrong_colour_in_the_base_class_is_not_charged_again_to_the_pawn(tmp_path):
    assert broken(grade(tmp_path, python(("= row, column, color", "= row, column, None")))) == [
        "bishop-class"
    ]


def test_the_behaviour_behind_the_colours_is_graded(tmp_path):
    files = python(*LOWER, pieces.FAULTS["wrong geometry"][1])
    assert broken(grade(tmp_path, files)) == ["interface", "bishop-moves"]


def test_parameters_that_are_only_misnamed_cost_nothing(tmp_path):
    changes = [
        ("(self, row, column, color)", "(self, column, row, color)"),
        ("= row, column, color", "= column, row, color"),
    ]
    assert grade(tmp_path, python(*changes)).passed


def test_a_word_in_a_comment_is_never_suggested(tmp_path):
    files = python(("class Rook", "# class Rooks\nclass Castle"))
    assert grade(tmp_path, files).faults[0].message == "There is no class Rook."


ALL = "Bishop, Knight, Queen, Rook and Pawn"


@pytest.mark.parametrize(
    ("change", "part", "touched"),
    [
        (("piece.getColor() != self._color", "self._color != self._color"), "kills", ALL),
        (("return self._column", "return self._row"), "class", ALL),
        (("0 <= col <= 7", "0 <= col < 7"), "moves", ALL),
        (("abs(rows) == columns", "rows == columns"), "moves", "Bishop and Queen"),
        (("rows, columns = row -", "rows, columns = 1 // row * 0 + row -"), "moves", ALL),
    ],
)
def test_a_slip_in_shared_code_is_one_fault(tmp_path, change, part, touched):
    report = grade(tmp_path, python(change))
    (fault,) = report.faults
    assert fault.message.startswith(f"In {touched},")
    failed = [rule for rule, status in statuses(report).items() if status == "failed"]
    assert failed == [f"{it.strip(',').lower()}-{part}" for it in touched.split() if it != "and"]


def test_slips_in_two_pieces_are_two_faults(tmp_path):
    files = python(pieces.FAULTS["wrong geometry"][1], ("* columns == 2", "+ columns == 3"))
    assert broken(grade(tmp_path, files)) == ["bishop-moves", "knight-moves"]


@pytest.mark.long
@needs_java
def test_a_missing_file_is_one_fault(tmp_path):
    files = {name: it for name, it in JAVA.items() if name != "AbstractPiece.java"}
    (fault,) = grade(tmp_path, files).faults
    assert "no class AbstractPiece" in fault.message
    assert "pawn." in fault.message.lower()


def test_a_missing_module_leaves_the_work_untried(tmp_path):
    files = {name: it for name, it in pieces.python_package("").items() if name != "chess/base.py"}
    report = grade(tmp_path, files)
    assert set(statuses(report).values()) == {"untried"}
    assert "imports base, which is neither handed in nor installed" in report.notes[0]


def test_a_kill_that_follows_a_wrong_move_is_not_shown_as_simply_passed(tmp_path):
    report = grade(tmp_path, python(("* columns == 2", "+ columns == 3")))
    (kills,) = [it for it in report.rules if it.rule == "knight-kills"]
    assert (broken(report), kills.status) == (["knight-moves"], "passed")
    assert "Wrong only through canMove" in kills.notes[0]


def test_the_notice_about_another_edition_hides_no_fault(tmp_path):
    source = edit(
        pieces.DOUBLE_STEP,
        ("return columns == 0 and", "return (columns == 0 or abs(rows) == 2) and"),
    )
    notice, slip = grade(tmp_path, {"pieces.py": source}).faults
    assert "--rules double-step" in notice.message
    assert "canMove(3, 1)" in slip.reproduce


def test_a_class_is_told_which_edition_its_students_implemented(tmp_path):
    write(tmp_path, {"ann.py": boards.CORNER, "bo.py": boards.CORNER})
    assert "2 of 2 implement the corner edition" in command("grade", "--class", tmp_path).stdout


@pytest.mark.long
@needs_java
def test_a_colour_that_is_returned_by_name_costs_only_the_interface(tmp_path):
    files = java(
        ("Color getColor() { return color; }", "String getColor() { return color.name(); }"),
        ("Color getColor();", "String getColor();"),
        ("piece.getColor() != color", "!piece.getColor().equals(getColor())"),
        ("piece.getColor() != getColor()", "!piece.getColor().equals(getColor())"),
        ("getColor() == Color.WHITE", 'getColor().equals("WHITE")'),
    )
    report = grade(tmp_path, files)
    assert (broken(report), report.score) == (["interface"], 96)


def test_a_wrong_colour_getter_does_not_hide_a_wrong_move(tmp_path):
    files = python(("return self._color", "return None"), ("* columns == 2", "+ columns == 3"))
    assert "knight-moves" in broken(grade(tmp_path, files))
