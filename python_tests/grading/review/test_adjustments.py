"""A person has the last word on a score."""

import csv
import io
import json
import re
import shutil
from pathlib import Path

import pytest
from solutions import boards, write
from solutions.boards import CLASSIC
from support import ROOT, command
from tap.parser import Parser

from boardwork import load_rules
from boardwork._errors import UsageError
from boardwork._grading import adjustments
from boardwork._grading.assignments import choose_edition
from boardwork._grading.model.points import round_points
from boardwork._grading.model.report import Adjustment
from boardwork._grading.model.results import Person
from boardwork._grading.model.settings import Settings

WRAPS = boards.faulty("negative target wraps")
TERM = 'based_on = "row7"\n[manual]\nstyle = 10\n'
ZOE, BO = Person("Zoë Roe", "007"), Person("bo", "1022")
CLEAN = 'student,rule,points,comment\nZoë Roe,o-wins,4.5,"Half, right"\n1022,,-10,Late\n'


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """A Canvas download, its edition file and its marks. The tests share one cache."""
    folder = tmp_path_factory.mktemp("term")
    uploads = {
        "ann_1018_1_FBoard.py": WRAPS,
        "bo_LATE_1022_2_FBoard.py": CLASSIC,
        "cy_1031_3_FBoard.py": CLASSIC.replace("class FBoard:", "class FBoard"),
        "di_1040_4_FBoard.py": CLASSIC,
    }
    write(folder / "class", uploads)
    shutil.copy(ROOT / "python_tests/stored/adjustments-1.csv", folder / "marks.csv")
    return write(folder, {"term.toml": TERM, "repaired/1031/FBoard.py": CLASSIC})


def review(term, *options):
    usual = ["--rules", "term.toml", "--cache", "graded", "--adjustments", "marks.csv"]
    return command("grade", "--class", "class", *usual, *options, cwd=term)


def read_rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


@pytest.mark.long
def test_every_output_shows_the_same_final_score(term):
    scaled = ["--out-of", "50"]
    finals = {"ann": "47.73", "bo": "45.45", "cy": "46.59"}  # 105, 100 and 102.5 of 110.
    table = read_rows(review(term, *scaled, "--format", "csv").stdout)
    assert {row["student"]: row["score"] for row in table} == finals | {"di": "45.45"}
    assert [row["status"] for row in table] == ["failed", "passed", "passed", "incomplete"]
    canvas = review(term, *scaled, "--format", "canvas", "--column", "Lab", "--feedback", "notes")
    assert {row["Student"]: row["Lab"] for row in read_rows(canvas.stdout)} == finals
    document = json.loads(review(term, *scaled, "--format", "json").stdout)
    assert {it["student"]: str(it["score"]) for it in document["submissions"][:3]} == finals
    page, text = review(term, *scaled, "--format", "html").stdout, review(term, *scaled).stdout
    for student, score in finals.items():
        assert f"{score}/50" in page
        assert f"{score}/50" in text
        assert f": {score} of 50 points" in (term / f"notes/{student}.txt").read_text("utf-8")


def test_feedback_and_json_show_the_graders_score_and_each_adjustment(term):
    output = review(term, "--student", "1018", "--format", "json", "--feedback", "one").stdout
    (ann,) = json.loads(output)["submissions"]
    assert (ann["score"], ann["max_score"], ann["grader_score"]) == (105, 110, 93)
    assert ann["adjustments"][0] == {
        "rule": "off-board-target",
        "points": 4,
        "comment": "Half right",
        "files": None,
    }
    (file,) = (term / "one").iterdir()
    assert "own score: 93 of 100" in file.read_text("utf-8")
    assert "off-board-target is set to 4 points: Half right" in file.read_text("utf-8")


def test_new_columns_come_last(term):
    header = list(read_rows(review(term, "--format", "csv").stdout)[0])
    assert header[header.index("file-name") :] == [
        *("file-name", "faults", "id", "email", "late"),
        *("style", "grader_score", "added_points", "adjustments"),
    ]


def test_one_student_is_graded_as_in_the_whole_run(term):
    whole = json.loads(review(term, "--format", "json").stdout)["submissions"]
    some = review(term, "--format", "json", "--student", "CY", "--student", "1018")
    assert json.loads(some.stdout)["submissions"] == [whole[0], whole[2]]
    assert "did you mean ann?" in review(term, "--student", "anne").stderr


@pytest.mark.parametrize("form", ["text", "gradescope"])
def test_a_students_own_run_names_the_manual_rules_and_leaves_them_out(term, form):
    result = command("grade", "repaired/1031", "--rules", "term.toml", "--format", form, cwd=term)
    assert result.returncode == 0
    assert "PASSED: 100 of 100 points" in result.stdout
    assert "style (10 points)" in result.stdout


@pytest.mark.long
def test_platforms_that_add_up_the_rules_get_the_scaled_total(tmp_path):
    options = ["grade", write(tmp_path, {"FBoard.py": WRAPS}), "--out-of", "7", "--format"]
    results = json.loads(command(*options, "gradescope").stdout)
    assert results["score"] == round(sum(test["score"] for test in results["tests"]), 6) == 6.51
    lines = Parser().parse_text(command(*options, "tap").stdout)
    tests = [line for line in lines if line.category == "test"]
    assert round(sum(test.yaml_block["weight"] for test in tests if test.ok), 6) == 6.51
    assert round(sum(test.yaml_block["weight"] for test in tests), 6) == 7


def test_a_total_is_never_below_0_and_repaired_files_are_no_student(tmp_path):
    marks = "student,points,files\nann,-200,repaired/ann"
    write(tmp_path, {"ann/x.pdf": "", "repaired/ann/FBoard.py": CLASSIC, "marks.txt": marks})
    result = command(
        "grade", "--class", ".", "--adjustments", "marks.txt", "--format", "csv", cwd=tmp_path
    )
    (row,) = read_rows(result.stdout)
    assert (row["student"], row["score"], row["grader_score"]) == ("ann", "0", "100")


def test_a_repaired_file_may_be_named_after_its_student(tmp_path):
    marks = "student,files\nann,ann-fixed.py"
    write(tmp_path, {"class/ann/x.pdf": "", "ann-fixed.py": CLASSIC, "marks.csv": marks})
    result = command("grade", "--class", "class", "--adjustments", "marks.csv", cwd=tmp_path)
    assert "100/100  passed (adjusted)" in result.stdout


@pytest.mark.parametrize(
    ("number", "text"), [(50.0, "50"), (2.675, "2.68"), (0.1 + 0.2, "0.3"), (1e6, "1000000")]
)
def test_points_have_at_most_two_decimals(number, text):
    assert str(round_points(number)) == text


def resolve(folder, contents):
    write(folder, {"marks.csv": contents, "term.toml": TERM})
    edition = choose_edition(Settings(rules=load_rules(folder / "term.toml")))
    rows = adjustments.read(Path(folder, "marks.csv")).resolve([ZOE, BO], edition)
    return {person: [row.adjustment for row in own] for person, own in rows.items()}


@pytest.mark.parametrize(
    "contents",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        "student|rule|points|comment\n7|o-wins|4,5|Half, right\nbo||-10|Late".replace(
            "|", "\t"
        ).encode("utf-16"),
        "sep=;\nLab 3;;\n\n Comment ;STUDENT;Points;Rule;\n;;;;\n"
        "Half, right;zoË  roe;4,50;O-Wins;\n"
        "Late;1022.0;\N{MINUS SIGN}10;;\n;bo;;style",
    ],
)
def test_a_sheet_is_read_however_it_was_saved(tmp_path, contents):
    assert resolve(tmp_path, contents) == {
        ZOE: [Adjustment("o-wins", 4.5, "Half, right")],
        BO: [Adjustment(None, -10, "Late")],
    }


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("Zoe Row,,1,", "row 4: there is no student 'Zoe Row'; did you mean Zoë Roe?"),
        ("bo,stlye,1,", "row 4: term.toml has no rule 'stlye'; did you mean style?"),
        ("bo,style,11,", "row 4: style can have from 0 to 10 points, not 11"),
        ("bo,style,-1,", "from 0 to 10 points, not -1"),
        ("007,o-wins,5,", "row 4: it conflicts with row 2"),
        ("bo,,-10,Late", "row 4: it conflicts with row 3"),
        ("bo,,nan,", "must be a number"),
        ("bo,,4,5,Unquoted", "row 4: it has a cell under no heading"),
        (",,4,", "row 4: it names no student"),
        ("bo,,-10,LATE", "row 4: it conflicts with row 3"),
        ('bo,,1,"Good\nbo,style,9,', "row 4 opens a quote, and does not close it"),
        ("al,,1,\nbo,style,11,", "row 5: style can have"),
    ],
)
def test_a_wrong_row_is_refused(tmp_path, row, words):
    with pytest.raises(UsageError) as error:
        resolve(tmp_path, CLEAN + row)
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("contents", "words"),
    [
        ("name,points\nbo,1", "no row has the heading student"),
        ("student,point\nbo,1", "did you mean points?"),
        ("student,criterion,points\nbo,Style,8", "call that column rule"),
        ("student,criterion,points\nbo,Winning,2", "call that column rule"),
        ("student,points,Style\nbo,1,8", "style is a heading"),
        ("student,points\nbo,-10\nbo,-10", "row 3: it conflicts with row 2"),
        ("student,rule,points,comment\nbo,o-wins,3,5", "write 3.5 or 3.0"),
        ("student,files\nbo,nowhere", "row 2: there is no file or folder"),
    ],
)
def test_a_wrong_sheet_is_refused(tmp_path, contents, words):
    with pytest.raises(UsageError, match=words):
        resolve(tmp_path, contents)


def test_columns_of_ones_own_are_read_where_they_leave_no_doubt(tmp_path):
    sheet = "student,points,section,marker\nbo,-3,5,Kim\n007,+2,12,Kim"
    assert resolve(tmp_path, sheet) == {BO: [Adjustment(None, -3)], ZOE: [Adjustment(None, 2)]}


def test_a_name_that_two_students_share_is_refused(tmp_path):
    uploads = ["doe_1018_1", "doe_1019_2", "doej_1040_3", "roe_1022_4", "poe_1031_5"]
    write(tmp_path, {f"class/{name}_FBoard.py": "" for name in uploads})
    result = command("grade", "--class", "class", "--student", "doe", cwd=tmp_path)
    assert "could be doe_1018 or doe_1019" in result.stderr


def grade_with_marks(folder, marks):
    """Each student's status and score, and what the command says."""
    write(folder, {"marks.csv": f"student,rule,points,files,work\n{marks}"})
    options = ["--class", "class", "--adjustments", "marks.csv", "--format", "csv"]
    result = command("grade", *options, cwd=folder)
    rows = read_rows(result.stdout)
    return {row["student"]: f"{row['status']} {row['score']}" for row in rows}, result.stderr


@pytest.mark.long
def test_a_mark_for_earlier_work_is_held_back_until_it_is_confirmed(tmp_path):
    write(tmp_path, {"class/ann.py": WRAPS, "class/bo.py": "(", "fixed.py": WRAPS})
    marks = "ann,off-board-target,3,,{}\nann,,-10\nbo,,,fixed.py"
    assert grade_with_marks(tmp_path, marks.format(""))[0] == {
        "ann": "failed 86",
        "bo": "failed 93",
    }
    write(tmp_path, {"class/ann.py": CLASSIC, "class/bo.py": CLASSIC})
    for _ in range(2):
        scores, remarks = grade_with_marks(tmp_path, marks.format(""))
        assert scores == {"ann": "incomplete 90", "bo": "incomplete 100"}
    code = re.search(r"ann needs a person.* write (\w+) ", remarks)[1]
    assert grade_with_marks(tmp_path, marks.format(code))[0]["ann"].endswith(" 86")


def test_a_partner_whose_file_is_graded_for_another_keeps_a_row(tmp_path):
    write(tmp_path, {"class/ann/FBoard.py": CLASSIC, "class/bo/note.txt": "With Ann"})
    scores, _ = grade_with_marks(tmp_path, "bo,,,class/ann/FBoard.py")
    assert scores == {"ann": "passed 100", "bo": "passed 100"}


@pytest.mark.long
def test_a_review_reads_as_its_reviewer_meant_it(tmp_path):
    files = {f"class/{name}.py": WRAPS for name in ("ann", "bo")}
    files["term.toml"] = f'{TERM}[hidden]\nstyle = "hidden"\n[points]\nfile-name = 0'
    files["marks.csv"] = (
        'student,rule,points,comment\nann,off-board-target,7,\nann,style,10,\nbo,,,"One.\nTwo."\n'
    )
    write(tmp_path, files)
    page = review(tmp_path, "--out-of", "10.9", "--format", "html", "--feedback", "out").stdout
    assert "PASSED: 10.9 of 10.9 points, 1 overruled" in page
    assert "Need a person: 1" in page
    assert "off-board-target (to be marked: style)" in page
    assert "Costs 0.7 points." in page
    assert "One.\nTwo." in page
    assert "Hidden from students in their feedback: style." in page
    assert '<td class="name">style' not in (tmp_path / "out/ann.html").read_text("utf-8")


def test_feedback_has_no_instruction_for_staff(tmp_path):
    write(tmp_path, {"class/ann/notes.docx": "x", "class/bo/FBoard.py": CLASSIC})
    options = ["--class", "class", "--rules", "corner", "--feedback", "out"]
    assert "To finish the grade" in command("grade", *options, cwd=tmp_path).stdout
    ann, bo = (
        " ".join((tmp_path / f"out/{it}.txt").read_text("utf-8").split()) for it in ("ann", "bo")
    )
    assert ("Ask the course staff" in ann, "by hand" in ann) == (True, False)
    assert ("implements the row7 edition" in bo, "--rules" in bo) == (True, False)
