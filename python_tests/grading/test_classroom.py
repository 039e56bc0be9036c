import csv
import io
import json
import os
import shutil
import signal
import subprocess
import sys
import zipfile

import pytest
from solutions import boards, pieces, write
from solutions.boards import CLASSIC
from support import command, interruptible, wait_for

WRAPS = boards.faulty("negative target wraps")


def scores(*arguments):
    document = json.loads(command("grade", "--class", *arguments, "--format", "json").stdout)
    assert document["complete"]
    return [(it["student"], it["score"]) for it in document["submissions"]]


@pytest.fixture
def mixed(tmp_path):
    shutil.make_archive(
        tmp_path / "class/dan", "zip", write(tmp_path / "dan", {"FBoard.py": WRAPS})
    )
    files = {
        "Zoë/project/FBoard.py": CLASSIC,
        "bob.py": WRAPS,
        "=cmd/FBoard.py": "import os; os._exit(0)",
        "carol/notes.pdf": "%PDF",
        "eve/FBoard_a.py": CLASSIC,
        "eve/FBoard_b.py": CLASSIC,
        "README.md": "",
        ".DS_Store": "",
    }
    return write(tmp_path / "class", files)


@pytest.mark.long
def test_every_student_appears_once_in_order(mixed):
    expected = [("=cmd", 1), ("bob", 93), ("carol", 0), ("dan", 93), ("eve", 0), ("Zoë", 100)]
    assert scores(mixed) == scores(mixed, "--jobs", "1") == expected


@pytest.mark.long
def test_the_table_the_common_faults_and_the_feedback(mixed):
    result = command("grade", "--class", mixed, "--feedback", mixed / "feedback")
    assert result.returncode == 1
    assert "Cannot tell which file is meant: FBoard_a.py, FBoard_b.py" in result.stdout
    assert "   2  off-board-target" in result.stdout
    assert "1 of 6 passed" in result.stdout
    assert len(list((mixed / "feedback").iterdir())) == 6
    assert "move_o(7, 0, 6, -1)" in (mixed / "feedback/dan.txt").read_text("utf-8")


@pytest.mark.long
def test_csv_keeps_accents_and_holds_no_formula(mixed):
    output = command("grade", "--class", mixed, "--format", "csv").stdout
    assert output.startswith("\ufeffstudent,")
    rows = list(csv.DictReader(io.StringIO(output[1:])))
    assert [row["student"] for row in rows] == ["'=cmd", "bob", "carol", "dan", "eve", "Zoë"]
    assert (rows[1]["score"], rows[1]["off-board-target"], rows[1]["x-moves"]) == ("93", "0", "10")


def test_a_class_without_the_class_flag_gets_a_usage_error(mixed):
    result = command("grade", mixed)
    assert result.returncode == 2
    assert "--class" in result.stderr


@pytest.mark.long
def test_a_wrapped_classroom_zip_with_a_link_in_it(tmp_path):
    link = zipfile.ZipInfo("hw/fboard-bob/venv/bin/python")
    link.external_attr = 0o120777 << 16
    with zipfile.ZipFile(tmp_path / "hw.zip", "w") as archive:
        archive.writestr("hw/fboard-ann/FBoard.py", WRAPS)
        archive.writestr("hw/fboard-bob/src/FBoard.py", CLASSIC)
        archive.writestr(link, "/usr/bin/python3")
    assert scores(tmp_path / "hw.zip") == [("fboard-ann", 93), ("fboard-bob", 100)]
    shutil.unpack_archive(tmp_path / "hw.zip", tmp_path / "unpacked")
    assert command("grade", tmp_path / "unpacked").returncode == 2


def test_one_file_of_pieces_for_each_student(tmp_path):
    assert scores(write(tmp_path, {"amy.py": pieces.CLASSIC})) == [("amy", 100)]


@pytest.mark.long
def test_canvas_renaming_costs_nothing(tmp_path):
    files = {
        "doejane_12345_678901_FBoard.py": "from helper import FBoard",
        "doejane_12345_678902_helper-2.py": CLASSIC,
        "doejane_LATE_777_678903_FBoard-1.py": WRAPS,
        "roeann_8_678904_fboard.py": CLASSIC,
        "twice_9_1_FBoard.py": CLASSIC,
        "twice_9_2_FBoard-1.py": CLASSIC,
        "wutim_10_text.html": "<p>sorry</p>",
    }
    download = shutil.make_archive(tmp_path / "submissions", "zip", write(tmp_path / "all", files))
    expected = [
        ("doejane_12345", 100),
        ("doejane_777", 93),
        ("roeann", 99),
        ("twice", 100),
        ("wutim", 0),
    ]
    assert scores(download) == expected
    assert command("grade", download).returncode == 2


def test_a_gradescope_export_is_by_name_and_is_graded_as_one_assignment(tmp_path):
    people = {1: "Ann Roe", 2: "!binary Wm/Dqw==", 3: "Lost", 4: "Wrong Homework"}
    files = {
        "submission_1/pieces.py": pieces.CLASSIC,
        "submission_2/pieces.py": pieces.CLASSIC,
        "submission_4/FBoard.py": CLASSIC,
        "submission_metadata.yml": "".join(
            f"submission_{number}:\n  :submitters:\n  - :name: {name}\n"
            for number, name in people.items()
        ),
    }
    write(tmp_path / "assignment_export", files)
    assert scores(tmp_path) == [("Ann Roe", 100), ("Lost", 0), ("Wrong Homework", 0), ("Zoë", 100)]


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_keeps_the_results_so_far(tmp_path):
    marker = tmp_path / "started"
    waits = f"open({str(marker)!r}, 'w')\nwhile True: pass"
    folder = write(tmp_path / "class", {"a.py": CLASSIC, "b.py": waits, "c.py": CLASSIC})
    options = ["--jobs", "1", "--call-limit", "1000", "--format", "json"]
    arguments = [sys.executable, "-m", "boardwork", "grade", "--class", folder, *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, preexec_fn=interruptible) as grader:
        wait_for(marker.exists, grader)
        grader.send_signal(signal.SIGINT)
        document = json.load(grader.stdout)
    assert (grader.returncode, document["complete"]) == (130, False)
    assert [it["student"] for it in document["submissions"]] == ["a"]
    assert [it["student"] for it in document["not_graded"]] == ["b", "c"]
