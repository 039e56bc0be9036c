"""What the commands write, and what they must leave alone."""

import os
import shutil
import signal
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest
from solutions import boards, write
from solutions.boards import CLASSIC
from support import FITS, command, grade, interruptible, python, wait_for, wheel

from boardwork._files import write_atomically
from boardwork._grading.assignments import make_wanted
from boardwork._grading.find import roster
from boardwork._grading.model.report import Adjustment, Review, describe_other_rules
from boardwork._grading.model.results import Entry, Person
from boardwork._grading.model.settings import Settings
from boardwork._grading.render import feedback, text
from boardwork._grading.render.hidden import make_student_view

WRAPS = boards.faulty("negative target wraps")
TERM = """based_on = "row7"
[manual]
style = { points = 10, description = "Clear names" }
[extra_tests]
"test_open.py" = 5
"test_secret.py" = 5
[hidden]
test_secret = "hidden"
"""
TESTS = {
    "term.toml": TERM,
    "test_open.py": '"""Add no printing."""\nfrom FBoard import FBoard\n'
    'def test_a_new_game_is_unfinished(): assert FBoard().get_game_state() == "UNFINISHED"',
    "test_secret.py": "def test_classified(): assert 'CLASSIFIED' == 1",
}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "arguments",
    [
        "grade class/ann -o class/ann/work.ipynb",
        "grade class/ann -o class/ann/notes.txt",
        "grade class/ann/FBoard.py -o class/ann/notes.txt",
        "grade --class class -o class/ann/notes.txt",
        "grade --class class -o class/bo.pdf",
        "grade --class class --feedback class/ann",
        "grade --class class --cache class/ann/cache",
        "grade --class class --adjustments marks.csv -o marks.csv",
        "grade class/ann --rules term.txt -o term.txt",
        f"gradescope --wheel {FITS} --rules term.txt -o term.txt",
        f"gradescope --wheel {FITS} --extra-tests more.py=1 -o more.py",
    ],
)
def test_no_command_overwrites_an_input_or_hides_a_student(tmp_path, arguments):
    files = {
        "class/ann/FBoard.py": f"{CLASSIC}\nNOTES = 'notes.txt'",
        "class/ann/work.ipynb": "{}",
        "class/ann/notes.txt": "mine",
        "class/bo.pdf": "%PDF",
        "marks.csv": "student\n",
        "term.txt": 'based_on = "row7"',
        "more.py": "def test(): pass",
    }
    wheel(write(tmp_path, files), FITS)
    before = snapshot(tmp_path)
    result = command(*arguments.split(), cwd=tmp_path)
    assert (result.returncode, "give another name" in result.stderr) == (2, True)
    assert snapshot(tmp_path) == before


@pytest.mark.long
def test_earlier_output_in_the_classs_folder_is_no_student(tmp_path):
    write(tmp_path, {"ann.py": WRAPS})
    command("gradescope", "--wheel", wheel(tmp_path.parent, FITS), cwd=tmp_path)
    for options in (
        "--format html -o review.html --feedback pages",
        "-o table.txt --feedback .",
        "--format csv -o grades.out --feedback out/texts",
    ):
        command("grade", "--class", ".", "--cache", "graded", *options.split(), cwd=tmp_path)
    assert len(list(tmp_path.iterdir())) == 9
    assert "0 of 1 passed" in command("grade", "--class", tmp_path).stdout


@pytest.mark.long
def test_edited_feedback_is_kept(tmp_path):
    options = ["grade", "--class", "class", "--cache", "graded", "--feedback", "notes"]
    command(*options, cwd=write(tmp_path, {"class/ann.py": CLASSIC, "class/bo.py": CLASSIC}))
    edited = "Well done!\n" + (tmp_path / "notes/ann.txt").read_text("utf-8")
    write(tmp_path, {"notes/ann.txt": edited})
    assert "It is up to date" in command(*options, cwd=tmp_path).stderr
    assert "ann+new.txt" in command(*options, "--out-of", "20", cwd=tmp_path).stderr
    texts = {path.name: path.read_text("utf-8") for path in (tmp_path / "notes").iterdir()}
    assert texts.pop("ann.txt") == edited
    assert {name for name in texts if "20 of 20" in texts[name]} == {"ann+new.txt", "bo.txt"}


def test_a_failed_write_names_the_file_and_leaves_it_whole(tmp_path, monkeypatch):
    def fill_the_disk(path, data):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    write(tmp_path, {"grades.csv": "complete"})
    monkeypatch.setattr(type(tmp_path), "write_bytes", fill_the_disk)
    with pytest.raises(OSError, match=r"cannot write .*grades\.csv: No space"):
        write_atomically(tmp_path / "grades.csv", b"new")
    assert snapshot(tmp_path) == {tmp_path / "grades.csv": b"complete"}


@pytest.mark.skipif(os.name != "posix", reason="sends a POSIX signal")
def test_ctrl_c_leaves_the_output_and_the_cache_has_what_was_finished(tmp_path):
    marker = tmp_path / "started"
    waits = f"open({str(marker)!r}, 'w')\nwhile True: pass"
    write(tmp_path, {"class/a.py": CLASSIC, "class/b.py": waits, "grades.csv": "complete"})
    options = "--class class --jobs 1 --call-limit 1000 --format csv -o grades.csv --cache graded"
    arguments = [sys.executable, "-m", "boardwork", "grade", *options.split()]
    with subprocess.Popen(arguments, cwd=tmp_path, preexec_fn=interruptible) as grader:
        wait_for(marker.exists, grader)
        grader.send_signal(signal.SIGINT)
    assert (grader.returncode, (tmp_path / "grades.csv").read_text("utf-8")) == (130, "complete")
    assert "a,passed,100" in (tmp_path / "grades.partial.csv").read_text("utf-8")
    assert len(list((tmp_path / "graded").iterdir())) == 1


@pytest.mark.skipif(os.name != "posix", reason="forks")
def test_a_daemon_that_a_student_starts_ends_with_the_grade(tmp_path):
    daemon = f"""
import os, signal
if child := os.fork():
    os.waitpid(child, 0)
else:
    os.setsid()
    os.chdir("/")
    if daemon := os.fork():
        with open({str(tmp_path / "pids")!r}, "a") as file:
            print(daemon, file=file)
        os._exit(0)
    os.closerange(0, 100)
    signal.pause()
"""
    grade(tmp_path / "it", {"FBoard.py": CLASSIC + daemon})
    pids = list(map(int, (tmp_path / "pids").read_text("utf-8").split()))
    alive = [process for process in psutil.process_iter(["status"]) if process.pid in pids]
    assert pids
    # A process that has been killed is no longer asleep, although it may not be gone yet.
    assert psutil.STATUS_SLEEPING not in {process.info["status"] for process in alive}


@pytest.mark.long
@pytest.mark.parametrize(("form", "file"), [("text", "ann.txt"), ("html", "ann.html")])
def test_feedback_hides_a_hidden_test_until_it_is_revealed(tmp_path, form, file):
    options = ["grade", "--class", "class", "--rules", "term.toml", "--format", form]
    options += ["--cache", "graded", "--feedback", "notes"]
    command(*options, cwd=write(tmp_path, TESTS | {"class/ann.py": CLASSIC}))
    feedback = (tmp_path / "notes" / file).read_text("utf-8").lower()
    assert ("classified" in feedback, "secret" in feedback) == (False, False)
    assert "105 of 120 points" in feedback
    command(*options, "--reveal", cwd=tmp_path)
    feedback = (tmp_path / "notes" / file).read_text("utf-8")
    assert ("CLASSIFIED" in feedback, "calls:" in feedback) == (True, False)


@pytest.mark.long
def test_the_handout_has_the_whole_assignment_and_its_command_works(tmp_path):
    write(tmp_path, TESTS | {"intro.md": "Due on **Friday**."})
    command("handout", "--rules", "term.toml", "--text", "intro.md", "-o", "out", cwd=tmp_path)
    page = (tmp_path / "out/assignment.md").read_text("utf-8")
    for words in ("**Friday**", "| 10 | Clear names |", "no printing", "a new game is unfinished"):
        assert words in page
    assert not [data for data in snapshot(tmp_path / "out").values() if b"CLASSIFIED" in data]
    rules = (tmp_path / "out/student.toml").read_text("utf-8")
    assert ("secret" in rules, tmp_path.name in rules) == (False, False)
    (check,) = (line for line in page.splitlines() if line.startswith("boardwork "))
    result = command(*check.split()[1:], cwd=write(tmp_path / "out", {"FBoard.py": CLASSIC}))
    assert "PASSED: 105 of 105 points" in result.stdout


def test_a_folder_with_only_our_output_is_named_and_a_damaged_cache_is_no_student(tmp_path):
    write(tmp_path, {"ann/FBoard.py": CLASSIC, f"graded/{'0' * 32}.json": ""})
    command("grade", "ann", "--feedback", "bo", cwd=tmp_path)
    result = command("grade", "--class", ".", "--cache", "graded", cwd=tmp_path)
    assert "1 of 1 passed" in result.stdout
    assert "Not taken for students: bo." in result.stderr


@pytest.mark.parametrize("edition", ["row7", "double-step"])
def test_a_handout_is_no_student_but_a_students_copy_of_it_is(tmp_path, edition):
    command("handout", "--rules", edition, "-o", "lab", cwd=tmp_path)
    write(tmp_path, {"lab/assignment.md": "Due on Friday."})
    for copy in ("ann", "bo/lab"):
        shutil.copytree(tmp_path / "lab", tmp_path / copy)

    def list_students():
        found = roster.read(tmp_path, tmp_path, make_wanted(Settings(rules=edition)))
        return [student.person.name for student in found.students]

    assert list_students() == ["ann", "bo"]
    write(tmp_path, {"lab/FBoard.py": CLASSIC})
    assert list_students() == ["ann", "bo", "lab"]


def hand_out(folder, test, entry="1"):
    edition = f'based_on = "row7"\n[extra_tests]\n"test_a.py" = {entry}\n"test_b.py" = 1\n'
    files = {"term.toml": f'{edition}[hidden]\ntest_b = "hidden"\n', "test_b.py": "", "b.json": ""}
    write(folder, files | {"test_a.py": test, "solution/FBoard.py": CLASSIC, "cases/a.json": "1"})
    return command("handout", "--rules", "term.toml", "-o", "out", cwd=folder)


READS_LATE = """import glob
from FBoard import FBoard
def test_it():
    assert FBoard().move_x(1, 4) is True, "solution"
    for name in glob.glob("cases/*"):
        assert open(name).read()
"""


@pytest.mark.long
def test_a_handout_holds_only_what_is_listed_and_names_each_file(tmp_path):
    result = hand_out(tmp_path, READS_LATE, '{ points = 1, files = ["cases/*.json"] }')
    written = {path.relative_to(tmp_path / "out").as_posix() for path in snapshot(tmp_path / "out")}
    assert {it for it in written if "/" in it} == {"checks/test_a.py", "checks/cases/a.json"}
    assert written <= set(result.stdout.split())
    write(tmp_path, {"out/FBoard.py": CLASSIC})
    check = command("grade", "FBoard.py", "--rules", "student.toml", cwd=tmp_path / "out")
    assert "PASSED: 101 of 101" in check.stdout


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("test", "entry", "words"),
    [
        (READS_LATE, "1", 'files = ["cases/a.json"]'),
        ("import solution.FBoard", "1", "needs solution/FBoard.py"),
        ("import os\ndef test(): assert os.path.exists('b.json')", "1", "needs other files"),
        ("", '{ points = 1, files = ["*.py"] }', "test_b.py is listed for a visible test"),
        ("", '{ points = 1, files = ["c.json"] }', "lists c.json, which is not there"),
    ],
    ids=range(5),
)
def test_a_handout_whose_test_lacks_a_file_is_refused(tmp_path, test, entry, words):
    result = hand_out(tmp_path, test, entry)
    assert (result.returncode, (tmp_path / "out").exists()) == (2, False)
    assert words in result.stderr


@pytest.mark.long
def test_tap_has_the_points_of_a_hidden_test_and_no_more(tmp_path):
    write(tmp_path, TESTS | {"FBoard.py": CLASSIC})
    tap = command("grade", "FBoard.py", "--rules", "term.toml", "--format", "tap", cwd=tmp_path)
    assert "secret" not in tap.stdout.lower()
    assert "Hidden rules\n  ---\n  weight: 5\n" in tap.stdout


@pytest.mark.parametrize(
    "ending",
    [
        describe_other_rules(("o-wins", "x-wins")),
        " occupied is the likeliest rule; the evidence also fits o-wins or x-wins.",
    ],
    ids=["today", "in a stored report"],
)
def test_the_students_view_names_no_hidden_rule_and_has_no_comment_on_one(tmp_path, ending):
    report = grade(tmp_path, {"FBoard.py": WRAPS})
    fault = replace(report.faults[0], message=f"Wrong.{ending}", _also_fits=("o-wins", "x-wins"))
    review = Review(93, 100, (Adjustment("o-wins", 1, "Private remark"),), 93, 100)
    view = make_student_view(replace(report, faults=(fault,), _review=review), {"o-wins"})
    shown = text.plain(text.report_lines(view, verbose=True))
    assert ("o-wins" in shown, "Private" in shown) == (False, False)
    assert f"Wrong.{describe_other_rules(['x-wins'])}" in " ".join(shown.split())


def deliver(folder, report, *people, form=feedback.TEXT):
    """Writes a class's feedback, and returns the names of the files that are then there."""
    writer = feedback.Folder(folder, form, people, set())
    for person in people:
        writer.write(Entry(person, report))
    writer.remove_the_rest()
    return sorted(path.name for path in folder.iterdir())


def test_feedback_keeps_no_outdated_report_and_no_name_changes_hands(tmp_path):
    report, folder = grade(tmp_path / "it", {"FBoard.py": CLASSIC}), tmp_path / "notes"
    write(folder, {"mine.txt": "My own notes"})
    deliver(folder, report, Person("Ann Lee", "1"), Person("bo"), form=feedback.PAGE)
    people = Person("रीना", "1"), Person("रानी", "2")
    assert deliver(folder, report, *people) == ["mine.txt", "रानी.txt", "रीना.txt"]
    names = deliver(folder, report, Person("रीना", "3"))
    assert (len(names), names[1].startswith("रीना~")) == (2, True)
    assert deliver(folder, report, Person("रीना", "3")) == names


def test_a_submission_has_a_home_folder_of_its_own(tmp_path):
    source = f"import pathlib\n(pathlib.Path.home() / 'log.txt').write_text('new')\n{CLASSIC}"
    write(tmp_path, {"it/FBoard.py": source, "log.txt": "mine"})
    home = dict.fromkeys(("HOME", "USERPROFILE"), str(tmp_path))
    assert command("grade", tmp_path / "it", env=home).returncode == 0
    assert (tmp_path / "log.txt").read_text("utf-8") == "mine"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has prlimit")
def test_a_python_without_prlimit_grades(tmp_path):
    code = (
        "import resource; del resource.prlimit; import boardwork; print(boardwork.grade('.').score)"
    )
    assert python("-c", code, cwd=write(tmp_path, {"FBoard.py": CLASSIC})).stdout == "100\n"
