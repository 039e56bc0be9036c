"""Work that nobody has read is never a final score, and every entry is accounted for."""

import json

import pytest
from solutions import boards, edit, packed, pieces, write
from solutions.boards import CLASSIC
from support import command, grade, statuses

WRAPS = boards.faulty("negative target wraps")
USES_A_PACKAGE = edit(CLASSIC, ("def __init__(self):", "def __init__(self):\n        grids.new()"))


def test_unread_work_is_left_out_of_the_import_file_and_named(tmp_path):
    uploads = {
        "ann_1001_1_FBoard.py": CLASSIC,
        "link_LATE_1002_link.html": "<a>My repository</a>",
        "bare_1003_3_FBoard": CLASSIC,
        "large_1004_4_FBoard.py": CLASSIC + "#" * (1 << 20),
        "many_1005_5_hw.zip": packed({f"{n}.txt": "" for n in range(5001)}),
        "package_1006_6_FBoard.py": f"import grids\n{USES_A_PACKAGE}",
        "later_1007_7_FBoard.py": WRAPS,
        "later_1007_8_FBoard_fixed.py": CLASSIC,
        "pdf_1008_9_work.pdf": "%PDF",
    }
    write(write(tmp_path / "class", uploads).parent, {"marks.csv": "student,points\n1002,-10"})
    options = ["--adjustments", "marks.csv", "--format", "canvas", "--column", "Lab"]
    result = command("grade", "--class", "class", *options, cwd=tmp_path)
    assert result.stdout.split() == ["Student,ID,Section,Lab", "ann,1001,,100"]
    assert "finished grade: bare, large, later, link, many, package, pdf." in result.stderr


def test_a_large_file_beside_nested_archives_is_still_unread(tmp_path):
    notes = packed({"notes.py": ""})
    report = grade(tmp_path, {"a.zip": notes, "b.zip": notes, "work.pdf": "%" * (2 << 20)})
    assert (set(statuses(report).values()), "work.pdf" in report.notes[0]) == ({"untried"}, True)


def test_the_outputs_of_notebooks_count_towards_the_limit_on_all_sources(tmp_path):
    notebook = '{"cells": [], "metadata": {"picture": "' + "A" * (1 << 20) + '"}}'
    report = grade(tmp_path, {f"{number}.ipynb": notebook for number in range(21)})
    assert "The source files exceed the limit of 20 MB" in report.notes[0]


def test_a_missing_package_that_nothing_uses_leaves_only_its_import_untried(tmp_path):
    report = grade(tmp_path, {"FBoard.py": f"import grids\n{CLASSIC}"})
    assert {rule for rule, status in statuses(report).items() if status != "passed"} == {"import"}
    assert (report.faults, statuses(report)["import"]) == ((), "untried")


def test_a_package_that_a_method_imports_is_not_charged(tmp_path):
    source = edit(USES_A_PACKAGE, ("grids.new()", "import grids"))
    assert set(statuses(grade(tmp_path, {"FBoard.py": source})).values()) == {"untried"}


@pytest.mark.parametrize("cell", ["return 1", "class Scratch:\n    def f(:", "nonlocal x"])
def test_a_cell_that_jupyter_rejects_costs_nothing_else(tmp_path, cell):
    cells = [{"cell_type": "code", "source": code} for code in (cell, CLASSIC)]
    assert grade(tmp_path, {"FBoard.ipynb": json.dumps({"cells": cells})}).score == 99


def test_every_entry_gets_a_row_or_is_named(tmp_path):
    like_a_report = f"# My FBoard (row7 rules)\n{CLASSIC}"
    write(tmp_path, {"ann/FBoard.py.txt": like_a_report, "bo.json": "", ".cy/FBoard.py": CLASSIC})
    result = command("grade", "--class", tmp_path, "--format", "csv")
    assert "ann,failed,99" in result.stdout
    assert "Not taken for students: .cy, bo.json." in result.stderr


def test_moodles_worksheet_names_participants(tmp_path):
    names = {"Ann Lee_71_assignsubmission_file/FBoard.py": WRAPS}
    write(tmp_path, names | {"Bo_72_assignsubmission_onlinetext/onlinetext.html": "A link"})
    result = command("grade", "--class", tmp_path, "--format", "moodle")
    assert result.stdout.splitlines() == [
        "Identifier,Full name,Grade,Last modified (grade)",
        "Participant 71,Ann Lee,93,-",
    ]
    assert "finished grade: Bo." in result.stderr


@pytest.mark.parametrize("title", ["Lab 3 Final Score", "Section"])
def test_a_title_that_canvas_would_drop_is_refused(tmp_path, title):
    result = command("grade", "--class", tmp_path, "--format", "canvas", "--column", title)
    assert (result.returncode, "would drop" in result.stderr) == (2, True)


def test_points_for_a_rule_of_the_pieces_need_no_edition(tmp_path):
    report = grade(tmp_path, {"pieces.py": pieces.CLASSIC}, points={"pawn-class": 0})
    assert (report.edition, report.passed, report.max_score < 100) == ("single-step", True, True)
