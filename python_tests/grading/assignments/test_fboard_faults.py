"""The grader finds each fault of an FBoard, charges it to the right rule, and shows it."""

import re

import pytest
from solutions import boards, edit
from solutions.boards import CLASSIC, FAULTS, in_move_o, in_move_x
from support import blocked, broken, fails

import boardwork


@pytest.mark.parametrize("style", boards.CORRECT)
def test_a_correct_solution_passes_in_any_style(grade_source, style):
    report = grade_source(boards.CORRECT[style])
    assert (report.passed, report.score, report.max_score) == (True, 100, 100)
    assert (report.faults, report.notes, report.complete) == ((), (), True)


@pytest.mark.sampled
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_breaks_its_own_rule_and_its_script_shows_it(grade_source, tmp_path, name):
    report = grade_source(boards.faulty(name))
    assert set(broken(report)) == set(FAULTS[name][0].split())
    assert len({fault.message for fault in report.faults}) == len(report.faults) <= 2
    assert set(blocked(report).values()) <= set(broken(report))
    assert not report.passed
    for fault in report.faults:
        assert (fault.reproduce is None) == (fault.rule == "list-of-lists")
        if fault.reproduce:
            assert len(fault.reproduce.splitlines()) <= 20
            exec(fault.reproduce, {"FBoard": boardwork.FBoard})
            assert fails(fault.reproduce, tmp_path / "FBoard.py")


@pytest.mark.long
@pytest.mark.parametrize(
    "names",
    [
        ("negative source wraps", "None for a refusal", "x lands on o", "trap declared too soon"),
        ("x leaves a trail", "negative target wraps", "moves after a win", "o moves straight"),
        ("shared board", "source past the edge", "x wins too soon", "o lands on o"),
        ("takes turns", "negative target wraps", "x never wins", "trap declared too soon"),
        ("trap test reads past the edge", "x cannot go back", "o moves the x", "public member"),
        ("refused but made", "source never checked", "trap not noticed at an edge"),
        ("x starts elsewhere", "negative target wraps", "o lands on o"),
    ],
)
def test_one_fault_does_not_hide_another(grade_source, names):
    assert set(broken(grade_source(boards.faulty(*names)))) == {FAULTS[it][0] for it in names}


def test_constants_and_cached_properties_are_no_public_data(grade_source):
    members = "class FBoard:\n    GOALS = [lambda: 7]\n    size = functools.cached_property(id)\n"
    source = edit(CLASSIC, ("class FBoard:\n", members), in_move_x("self.size"))
    assert grade_source(f"import functools\n{source}").passed


def test_a_broken_repr_in_a_constant_is_no_fault(grade_source):
    odd = "class Odd:\n    def __repr__(self): pass\nODDS = [Odd()]\n"
    assert grade_source(odd + CLASSIC).passed


@pytest.mark.long
def test_a_board_shared_through_a_default_argument(grade_source):
    rows = '[["" for _ in range(8)] for _ in range(8)]'
    source = edit(CLASSIC, (rows, "rows"), ("__init__(self)", f"__init__(self, rows={rows})"))
    assert broken(grade_source(f"import asyncio\n{source}")) == ["independent-boards"]


def test_a_wrong_start_lists_the_pieces(grade_source):
    assert grade_source(boards.faulty("an o is missing")).faults[0].message == (
        "A new board has x on (0, 3), and o on (7, 0), (7, 2) and (7, 4), "
        "which is not the starting position."
    )


@pytest.mark.parametrize(
    ("source", "left_out"),
    [
        (boards.faulty("shared board"), "several live boards"),
        (edit(CLASSIC, in_move_x("return False"), in_move_o("return False")), "the wider search"),
    ],
    ids=["shared board", "no moves"],
)
def test_the_coverage_names_what_was_not_run(grade_source, source, left_out):
    not_run = [line for line in grade_source(source).coverage if "not run" in line]
    assert not_run == [f"{left_out}: not run, because the faults leave no way"]


def test_a_public_board_on_the_class_is_public_data(grade_source):
    source = boards.faulty("shared board").replace("_board", "board")
    assert broken(grade_source(source)) == ["independent-boards", "private-data"]


@pytest.mark.long
def test_the_same_file_gets_the_same_report(grade_source):
    source = boards.faulty("x leaves a trail", "o moves backwards")
    report = grade_source(source)
    assert set(broken(report)) == {"board-updates", "o-moves"}
    assert grade_source(source) == report


def test_an_exception_comes_with_its_type_and_its_line(grade_source):
    (fault,) = grade_source(boards.faulty("source past the edge")).faults
    assert (fault.expected, fault.actual) == ("False", "IndexError: list index out of range")
    assert fault.location == 'FBoard.py, line 39: if self._board[r1][c1] != "o":'


def test_a_fault_that_depends_on_the_position_comes_with_the_board(grade_source):
    (fault,) = grade_source(boards.faulty("trap test reads past the edge")).faults
    model = {"FBoard": boardwork.FBoard}
    exec(fault.reproduce, model)
    rows = [re.findall(r"[^][ ]", line) for line in fault.diagram.splitlines()[1:-1]]
    assert rows == [line.split() for line in str(model["fb"]).splitlines()]


def test_each_edition_passes_its_own_rules_and_is_told_first_about_the_other(grade_source):
    assert grade_source(boards.CORNER, rules="corner").passed
    assert "--rules corner" in grade_source(boards.CORNER + "\ninput()").faults[0].message
    assert "--rules row7" in grade_source(CLASSIC, rules="corner").faults[0].message


def test_points_can_be_changed_and_a_rule_worth_nothing_is_a_note(grade_source):
    report = grade_source(boards.faulty("public member"), points={"private-data": 0, "start": 7.5})
    assert (report.passed, report.score, report.max_score, report.faults) == (True, 99.5, 99.5, ())
    assert "public: state" in report.notes[0]


@pytest.mark.parametrize(
    ("change", "rule", "words"),
    [
        (("def move_o(self, r1", "def move_o(self r1"), "import", "FBoard.py, line 32"),
        (("class FBoard", "class GameBoard"), "import", "nearest name is GameBoard"),
        (("def move_o", "def move_any_o"), "o-moves", "nearest name is move_any_o"),
        (("def get_game_state", "def get_status"), "return-values", "nearest name is get_status"),
        (("__init__(self)", "__init__(self, size)"), "start", "no arguments"),
    ],
)
def test_a_class_that_cannot_be_used_gets_a_plain_message(grade_source, change, rule, words):
    (fault,) = grade_source(edit(CLASSIC, change)).faults
    assert fault.rule == rule
    assert words in fault.message


@pytest.mark.parametrize(
    "source",
    [
        "from boardwork import FBoard",
        "import boardwork\nclass FBoard(boardwork.FBoard): pass",
        "from FBoard import FBoard",
        "try:\n    from boardwork._core import FBoard\nexcept ImportError:\n    pass",
        "",
    ],
)
@pytest.mark.parametrize("name", ["FBoard.py", "mine.py"])
def test_our_own_class_earns_nothing(grade_source, source, name):
    report = grade_source(source, name)
    assert report.score <= 1
    assert broken(report)[0] == "import"


def test_a_missing_file_earns_nothing(grade_source):
    report = grade_source("my essay", "essay.docx")
    assert (report.score, {rule.status for rule in report.rules}) == (0, {"untried"})
    assert "essay.docx" in report.notes[0]


@pytest.mark.long
def test_exhaustive_plays_every_move_and_finds_a_fault_in_a_single_position(grade_source):
    pieces = "[self._board[r][c] for r, c in ((5, 0), (4, 5), (2, 7), (1, 4))]"
    rare = f"(row, col) == (3, 2) and {pieces} == [*'oooo']"
    source = edit(CLASSIC, ("return True  # x: moved", f"return 1 if {rare} else True"))
    assert grade_source(source).passed
    report = grade_source(source, exhaustive=True)
    assert broken(report) == ["return-values"]
    assert report.coverage[-1] == (
        "exhaustive: 6,849,027 of 6,849,027 legal moves, in 961,587 of 961,587 reachable positions"
    )
