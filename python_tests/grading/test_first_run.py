"""A beginner's first run, on a starter file or a half-written one."""

import pytest
from solutions import edit, pieces, write
from solutions.boards import CLASSIC, in_move_x
from support import command, grade, python, statuses

from boardwork._grading.assignments import choose_edition
from boardwork._grading.edition_file.handout import render_texts
from boardwork._grading.model.settings import Settings


def read_starter(rules, prefix):
    texts = render_texts(choose_edition(Settings(rules=rules)))
    return {name: text for name, text in texts.items() if name.startswith(prefix)}


@pytest.mark.long
@pytest.mark.parametrize(
    ("rules", "prefix", "names"),
    [
        ("row7", "FBoard.py", "the constructor, move_x, move_o and get_game_state in FBoard."),
        ("single-step", "python/", "canKill and getColor in ChessPiece."),
        pytest.param("single-step", "java/", "getColor in Bishop, Knight,", marks=pytest.mark.java),
    ],
)
def test_an_untouched_starter_has_one_fault(tmp_path, rules, prefix, names):
    report = grade(tmp_path, read_starter(rules, prefix), rules=rules)
    (fault,) = report.faults
    assert fault.message.startswith("Not written yet: ")
    assert names in fault.message
    assert "untried" not in statuses(report).values()
    assert report.score < 15


HALF = CLASSIC.partition("    def move_o")[0] + "    def move_o(self, a, b, c, d):\n        pass\n"


def test_a_half_written_file_keeps_its_other_faults(grade_source):
    report = grade_source(edit(HALF, ("row == 7", "row == 2")))
    assert {
        fault.rule: fault.message.startswith("Not written yet: move_o in")
        for fault in report.faults
    } == {
        "o-moves": True,
        "x-wins": False,
    }


def test_no_script_relies_on_a_method_that_is_not_written(grade_source):
    source = edit(HALF, ('[["" for _ in range(8)] for _ in range(8)]', '[[""] * 8] * 8'))
    source = (
        source.partition("    def move_x")[0]
        + "    def move_x(self, a, b): ...\n    def move_o(self, a, b, c, d): ..."
    )
    report = grade_source(source, hints=True)
    (fault,) = report.faults
    assert (fault.reproduce, fault.lines[0].why) == (None, "All the rows are one list, made here.")
    assert "(0, 3)" not in fault.message
    assert "Not written yet: move_x and move_o" in report.notes[0]


@pytest.mark.long
@pytest.mark.parametrize("ci", ["", "true"])
def test_pytest_shows_a_fault_once_and_still_fails_the_rules_that_it_blocks(
    tmp_path, monkeypatch, ci
):
    monkeypatch.setenv("CI", ci)
    write(tmp_path, {"FBoard.py": edit(CLASSIC, in_move_x("return False"))})
    output = python("-m", "pytest", "--grade", "FBoard.py", cwd=tmp_path).stdout
    assert output.count("assert fb.move_x") == 1
    assert len(output.splitlines()) < 50
    assert "x-wins" in output
    assert " 1 failed" not in output
    alone = python("-m", "pytest", "--grade", "FBoard.py", "-k", "x-wins", cwd=tmp_path).stdout
    assert "because of the fault under x-moves" in alone


@pytest.mark.java
@pytest.mark.long
def test_an_empty_overload_does_not_make_a_constructor_unwritten(tmp_path):
    sources = pieces.java(("this.column = column;", "this.column = row;"))
    empty = "public Rook(String name) {}\n  boolean reaches"
    sources["AbstractPiece.java"] = edit(
        sources["AbstractPiece.java"],
        ("private final Color color;", "private Color color;\n  AbstractPiece() {}"),
    )
    sources["Rook.java"] = edit(sources["Rook.java"], ("boolean reaches", empty))
    fault = grade(tmp_path, sources).faults[0]
    assert "getColumn" in fault.message
    assert "Not written" not in fault.message


@pytest.mark.parametrize("setting", ["[points]\ntests = 10", "[grading]\ntests = true"])
def test_the_chess_handout_asks_for_tests_if_the_edition_runs_them(tmp_path, setting):
    write(tmp_path, {"own.toml": f'based_on = "single-step"\n{setting}'})
    command("handout", "--rules", "own.toml", "-o", "out", cwd=tmp_path)
    assert "Hand in tests too" in (tmp_path / "out/assignment.md").read_text("utf-8")
