"""Reading a class from the course platforms' downloads, and writing the files to upload to them."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest
import tap.parser
from solutions import boards, packed, write
from support import command, wait_for

from boardwork._grading.assignments import make_wanted
from boardwork._grading.find import archives, roster
from boardwork._grading.model.settings import Settings

NEW, OLD = "class FBoard: new = 1", "class FBoard: old = 1"
UUID = "1b9d6bcd-bbfd-4b2d-9b5d-ab8dfbbd4bed"


def zipped(path, files):
    path.write_bytes(packed(files))
    return path


def read(tmp_path, files):
    """Reads a download. Returns the platform, and each student's name, id, lateness, files and
    number of notes."""
    found = roster.read(zipped(tmp_path / "all.zip", files), tmp_path, make_wanted(Settings()))
    rows = []
    for number, it in enumerate(found.students):
        folder = write(tmp_path / str(number), {})
        folder = folder if it.unreadable else it.submission(folder)
        texts = {file.name: file.read_text("utf-8") for file in folder.rglob("*.py")}
        rows.append(
            (
                it.person.name,
                it.person.id,
                it.person.is_late,
                texts,
                len(it.notes) + bool(it.unreadable),
            )
        )
    return found.platform, rows


ONE = {"FBoard.py": NEW}
DOWNLOADS = {
    "canvas": (
        {
            "doejane_4567_9001_FBoard.py": OLD,
            "doejane_4567_10002_FBoard-1.py": NEW,
            f"roeann_LATE_4568_9003_FBoard-{UUID}.py": NEW,
            "roeann_LATE_4568_9004_2026_notes.py": "",
            "team_1_4569_9005_FBoard.py": NEW,
            "team_2_4570_link.html": "",
        },
        "Canvas",
        [
            ("doejane", "4567", False, ONE, 1),
            ("roeann", "4568", True, ONE | {"2026_notes.py": ""}, 0),
            ("team_1", "4569", False, ONE, 0),
            ("team_2", "4570", False, {}, 1),
        ],
    ),
    "canvas, again under another name": (
        {
            "ann_11_101_FBoard.py": OLD,
            "ann_11_102_FBoard (1).py": NEW,
            "bo_12_103_v1.zip": packed({"FBoard.py": OLD}),
            "bo_LATE_12_104_FBoard.py": NEW,
            "cy_13_105_FBoard.py": NEW,
            "cy_13_106_FBoard-1.zip": packed({"report.txt": ""}),
            "cy_13_107_FBoard_old.py": OLD,
            "di_14_108_hw10.py": OLD,
            "di_14_109_hw10_fixed.py": NEW,
            "ed_15_100_helper.py": "old",
            "ed_15_110_hw.zip": packed({"src/FBoard.py": OLD, "src/helper.py": ""}),
            "ed_15_111_FBoard.py": NEW,
        },
        "Canvas",
        [
            ("ann", "11", False, {"FBoard (1).py": NEW}, 1),
            ("bo", "12", True, ONE, 1),
            ("cy", "13", False, ONE | {"FBoard_old.py": OLD}, 0),
            ("di", "14", False, {"hw10_fixed.py": NEW}, 1),
            ("ed", "15", False, ONE | {"helper.py": ""}, 2),
        ],
    ),
    "canvas, a group that is graded individually, and a copy made by hand": (
        {
            "ann_11_101_FBoard.py": NEW,
            "bo_12_101_FBoard.py": NEW,
            "cy_13_102_FBoard.py": NEW,
            "cy_13_102_notes copy.py": "",
        },
        "Canvas",
        [
            ("ann", "11", False, ONE, 0),
            ("bo", "12", False, ONE, 0),
            ("cy", "13", False, ONE | {"notes copy.py": ""}, 0),
        ],
    ),
    "moodle's default group": (
        {
            "Default group_assignsubmission_file_FBoard.py": NEW,
            "Default group_assignsubmission_file_test.py": "",
            "Team 1_7_assignsubmission_file_FBoard.py": NEW,
        },
        "Moodle",
        [("Default group", None, None, ONE | {"test.py": ""}, 0), ("Team 1", "7", None, ONE, 0)],
    ),
    "blackboard in French, with one odd title": (
        {
            "TP_3_ann_Tentative_2026-10-02-09-00-00_FBoard.py": NEW,
            "TP_3_b_li_Tentative_2026-10-02-09-00-00_FBoard.py": NEW,
            "Retard_cy_Tentative_2026-10-09-09-00-00_FBoard.py": NEW,
        },
        "Blackboard",
        [(it, it, None, ONE, 0) for it in ("ann", "b_li", "cy")],
    ),
    **{
        f"brightspace: {later}": (
            {f"81-5 - Ann - {earlier}/FBoard.py": OLD, f"81-5 - Ann - {later}/FBoard.py": NEW},
            "Brightspace",
            [("Ann", "81", None, ONE, 1)],
        )
        for earlier, later in [
            ("30 September 2025 310 PM", "1 October 2025 905 AM"),
            ("9 Sep, 2025 0905", "9 Sep, 2025 1510"),
            ("2025-09-30 1510", "2025-10-01 0905"),
            ("30_09_2025 1510", "13_10_2025 0905"),
            ("30 juin 2025 15h10", "1 juillet 2025 9h05"),
        ]
    },
    "a later attempt in another language": (
        {
            "81-5 - Ann - 2025-09-30 1510/FBoard.py": OLD,
            "81-5 - Ann - 2025-10-01 0905/FBoard.cpp": "",
        },
        "Brightspace",
        [("Ann", "81", None, {}, 1)],
    ),
    "anonymous": (
        {
            "anon_aB3x9_11_FBoard.py": NEW,
            "anon_aB3x9_12_helper.py": "",
            "LATE_anon_Ab3x9_13_FBoard-2.py": NEW,
        },
        "Canvas (anonymous)",
        [
            ("anon_Ab3x9", "Ab3x9", True, ONE, 0),
            ("anon_aB3x9", "aB3x9", False, ONE | {"helper.py": ""}, 0),
        ],
    ),
    "moodle": (
        {
            "hw/Zoë Roe_71_assignsubmission_file_/FBoard.py": NEW,
            "hw/Zoë Roe_71_assignsubmission_onlinetext/onlinetext.html": "",
            "hw/Bo Li_72_assignsubmission_file_FBoard.py": NEW,
            "hw/Bo Li_73_assignsubmission_file/FBoard.py": NEW,
        },
        "Moodle",
        [
            ("Bo Li_72", "72", None, ONE, 0),
            ("Bo Li_73", "73", None, ONE, 0),
            ("Zoë Roe", "71", None, ONE, 0),
        ],
    ),
    "blackboard": (
        {
            "HW_10_j_doe_attempt_2026-10-02-09-00-00_old.py": OLD,
            "HW_10_j_doe_attempt_2026-10-02-21-00-00_FBoard.py": NEW,
            "HW_10_j_doe_attempt_2026-10-02-21-00-00.txt": "",
            "HW_10_123456_attempt_2026-10-01-09-00-00.txt": "",
        },
        "Blackboard",
        [("123456", "123456", None, {}, 1), ("j_doe", "j_doe", None, ONE, 1)],
    ),
    "brightspace": (
        {
            "81-500 - Ann Roe - Sep 30, 2026 1115 PM/FBoard.py": OLD,
            "81-500 - Ann Roe - Oct 2, 2026 1205 AM/FBoard.py": OLD,
            "81-500 - Ann Roe - Oct 2, 2026 915 AM/FBoard.py": NEW,
            "81-500 - Ann Roe - Oct 2, 2026 1015 AM/notes.pdf": "",
            "index.html": "",
        },
        "Brightspace",
        [("Ann Roe", "81", None, ONE, 2)],
    ),
    **{
        f"by hand: {ann}": (
            {f"{ann}.py": NEW, f"{bo}.py": NEW},
            None,
            [(ann, None, None, ONE, 0), (bo, None, None, ONE, 0)],
        )
        for ann, bo in [
            ("hw_10_ann", "hw_10_bo"),
            ("hw_10_2026_ann", "hw_10_2026_bo"),
            ("hw_10_1_ann", "hw_10_2_bo"),
            ("hw_10_1_ann", "hw_11_2_bo"),
            ("lab_3_10045_FBoard", "lab_3_10046_FBoard"),
            ("Ann", "ann"),
        ]
    },
    "gradescope": (
        {
            "submission_1/FBoard.py": NEW,
            "submission_metadata.yml": "submission_1:\n  :submitters:\n"
            "  - {':name': Ann, ':sid': '007'}\n  - {':name': Bo, ':sid': null}",
        },
        "Gradescope",
        [("Ann", "007", None, ONE, 0), ("Bo", None, None, ONE, 0)],
    ),
}


@pytest.mark.parametrize("download", DOWNLOADS)
def test_one_row_for_each_student_with_the_latest_attempt(tmp_path, download):
    files, platform, rows = DOWNLOADS[download]
    assert read(tmp_path, files) == (platform, rows)


def test_attempts_whose_dates_are_ambiguous_are_not_guessed(tmp_path):
    files = {f"81-5 - Ann - {day} 1510/FBoard.py": NEW for day in ("3_4_2025", "4_3_2025")}
    output = command("grade", "--class", write(tmp_path, files)).stdout
    assert "incomplete: Cannot tell which attempt is the latest" in output


def test_gradescopes_metadata_has_a_limit(tmp_path):
    write(tmp_path, {"submission_1/FBoard.py": NEW, "submission_metadata.yml": "[" * (21 << 20)})
    result = command("grade", "--class", tmp_path)
    assert (result.returncode, "limit of 20 MB" in result.stderr) == (2, True)


@pytest.fixture
def canvas(tmp_path):
    files = {
        "doejane_4567_9001_FBoard.py": boards.faulty("negative target wraps"),
        "roezoë_LATE_4568_9002_FBoard-1.py": boards.CLASSIC,
        "added_by_hand.py": boards.CLASSIC,
        "al_4569_text.html": "",
        "wu_4570_9003_work.7z": "7z",
    }
    return zipped(tmp_path / "submissions.zip", files)


def test_the_file_for_canvas_has_the_ids_and_nobody_without_one(tmp_path, canvas):
    options = ["--format", "canvas", "--column", "Lab 3, part 1", "--output", tmp_path / "out.csv"]
    result = command("grade", "--class", canvas, *options)
    assert list(csv.reader(io.StringIO((tmp_path / "out.csv").read_text("utf-8")))) == [
        ["Student", "ID", "Section", "Lab 3, part 1"],
        ["doejane", "4567", "", "93"],
        ["roezoë", "4568", "", "100"],
    ]
    assert result.stdout == ""
    assert "from Canvas" in result.stderr
    assert "added_by_hand, al, wu." in result.stderr


@pytest.mark.long
def test_new_columns_and_fields(canvas):
    output = command("grade", "--class", canvas, "--format", "csv").stdout
    header, *_, last, unread = csv.reader(io.StringIO(output))
    assert (header[-4:], last[-3:]) == (["faults", "id", "email", "late"], ["4568", "", "true"])
    assert unread[:2] == ["wu", "incomplete"]
    document = json.loads(command("grade", "--class", canvas, "--format", "json").stdout)
    assert document["platform"] == "Canvas"
    assert (
        document["submissions"][2].items() >= {"id": "4567", "email": None, "late": False}.items()
    )


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--format", "canvas"], "--column"),
        (["--format", "canvas", "--column", "A"], "only a Canvas download"),
        (["--output", "nowhere/out.txt"], "nowhere"),
        (["--output", "ann.py"], "could overwrite"),
    ],
)
def test_a_mistake_shows_before_anybody_is_graded(tmp_path, options, words):
    write(tmp_path, {"ann.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    result = command("grade", "--class", ".", *options, cwd=tmp_path)
    assert (result.returncode, words in result.stderr) == (2, True)
    assert [it.name for it in tmp_path.iterdir()] == ["ann.py"]


@pytest.mark.long
def test_tap_as_an_independent_parser_reads_it(tmp_path):
    files = {
        "it/FBoard.py": boards.faulty("negative target wraps")
        + "\nraise Exception('# é\\n\\n...')",
        "a#b.py": "def test_a(): pass\ndef test_b(): assert 0",
    }
    options = ["--format", "tap", "--extra-tests", "a#b.py=5"]
    output = command("grade", "it", *options, cwd=write(tmp_path, files)).stdout
    lines = list(tap.parser.Parser().parse_text(output))
    tests = [it for it in lines if it.category == "test"]
    assert [it.category for it in lines[:2]] == ["version", "plan"]
    assert {it.category for it in lines[2:]} == {"diagnostic", "test"}
    assert lines[1].expected_tests == len(tests)
    assert sum(it.yaml_block["weight"] for it in tests) == 105
    assert all(it.yaml_block["header"] and it.yaml_block["stack"] == [] for it in tests)
    assert sum(it.yaml_block["weight"] for it in tests if it.ok) == 92.5
    assert "# é" in tests[0].yaml_block["message"]
    assert "\n\n" not in output


def test_feedback_survives_a_kill(tmp_path):
    marker = tmp_path / "started"
    waits = f"open({str(marker)!r}, 'w')\nwhile True: pass"
    folder = write(tmp_path / "class", {"a.py": boards.CLASSIC, "b.py": waits})
    options = ["--jobs", "1", "--call-limit", "1000", "--feedback", tmp_path / "out"]
    arguments = [sys.executable, "-m", "boardwork", "grade", "--class", folder, *options]
    with subprocess.Popen(arguments, env=os.environ | {"TMPDIR": str(tmp_path)}) as grader:
        wait_for(marker.exists, grader)
        grader.kill()
    assert "PASSED" in (tmp_path / "out/a.txt").read_text("utf-8")


def test_a_path_that_is_too_long_for_windows_costs_nobody_a_grade(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "_LONGEST_PATH", longest := len(str(tmp_path)) + 100)
    deep = "/".join(["a long name for a folder, number " + digit for digit in "123456789"])
    files = {f"ann/{deep}/FBoard.py": "", f"ann/{deep}/notes.txt": "", "bo/src/FBoard.py": ""}
    write(tmp_path, {"class.zip": packed(files)})
    archives.unpack(tmp_path / "class.zip", tmp_path / "out")
    ann, bo = sorted((tmp_path / "out").rglob("FBoard.py"))
    assert len(str(ann)) <= longest
    assert ann.with_name("notes.txt").exists()
    assert bo == tmp_path / "out/bo/src/FBoard.py"


def test_escaped_names_keep_the_table_aligned(tmp_path):
    write(tmp_path, {"Łucja/a.txt": "", "bo/a.txt": ""})
    table = command("grade", "--class", tmp_path, env={"PYTHONIOENCODING": "cp1252"}).stdout
    assert table.splitlines()[2].startswith("\\u0141ucja")
    assert len({line.index("/100") for line in table.splitlines()[1:3]}) == 1
