"""A second run grades only what has changed, and gives the same output."""

import json
import os
from unittest import mock

import pytest
from solutions import boards, write
from solutions.boards import CLASSIC
from support import command

from boardwork._grading.assignments import DEFAULT_EDITION, make_wanted
from boardwork._grading.cache import Cache
from boardwork._grading.find import gathering
from boardwork._grading.languages.java import jdk
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.settings import Settings

WRAPS = boards.faulty("negative target wraps")


class Course:
    """A class of two, whose code leaves a mark each time that it is run."""

    def __init__(self, folder):
        self.folder = folder
        self.hand_in("ann", CLASSIC)
        self.hand_in("bo", WRAPS)
        self.set_rules("")

    def hand_in(self, student, source):
        mark = f"open({str(self.folder / student)!r} + '.ran', 'w').close()"
        write(self.folder, {f"class/{student}/FBoard.py": f"{source}\n{mark}\n"})

    def set_rules(self, text):
        write(self.folder, {"term.toml": f'based_on = "row7"\n{text}'})

    def grade(self, *options, cache=("--cache", "class/graded")):
        """Returns the output, and the students whose code ran."""
        usual = ["--class", "class", "--rules", "term.toml", *cache]
        result = command("grade", *usual, *options, cwd=self.folder)
        assert result.returncode in (0, 1), result.stderr
        marks = sorted(self.folder.glob("*.ran"))
        for mark in marks:
            mark.unlink()
        return result.stdout, [mark.stem for mark in marks]


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.mark.long
def test_points_and_formats_run_no_code_except_for_missing_hints(course):
    table, ran = course.grade("--format", "csv")
    assert ran == ["ann", "bo"]
    page, ran = course.grade("--format", "html")
    assert ran == ["bo"]
    assert course.grade("--format", "html") == (page, [])
    assert course.grade("--format", "csv") == (table, [])
    course.set_rules(
        "[points]\noff-board-target = 0\n[manual]\nstyle = 5\n[grading]\nline_hints = false"
    )
    cached, ran = course.grade("--format", "html")
    assert ran == []
    assert cached == course.grade("--format", "html", cache=())[0]


@pytest.mark.long
def test_a_change_of_files_limits_edition_or_tests_is_graded_again(course):
    course.grade()
    course.hand_in("bo", CLASSIC)
    output, ran = course.grade()
    assert (ran, "2 of 2 passed" in output) == (["bo"], True)
    assert course.grade("--student", "ann", "--call-limit", "9")[1] == ["ann"]
    course.set_rules('[names]\nmove_x = "go"')
    assert course.grade("--student", "ann")[1] == ["ann"]
    for test, points, ran in [("pass", 5, ["ann"]), ("pass", 6, []), ("assert 0", 6, ["ann"])]:
        write(course.folder, {"more.py": f"def test(): {test}"})
        assert course.grade("--student", "ann", "--extra-tests", f"more.py={points}")[1] == ran


def test_the_points_for_tests_can_change_without_running_them(course):
    test = "from FBoard import FBoard\ndef test(): assert FBoard().move_x(2, 5) is False"
    write(course.folder, {"class/ann/test_it.py": test})
    course.grade("--student", "ann", "--tests")
    course.set_rules("[points]\ntests = 20\n[grading]\ntests_for_full_marks = 1")
    output, ran = course.grade("--student", "ann")
    assert (ran, "120/120" in output) == ([], True)


@pytest.mark.long
def test_a_damaged_or_foreign_entry_is_graded_again(course):
    output, _ = course.grade()
    first, second = (course.folder / "class/graded").iterdir()
    assert json.loads(first.read_bytes())
    texts = first.read_text("utf-8"), second.read_text("utf-8")
    for damaged in (texts[::-1], (texts[0][:-9], texts[1].replace("x-moves", "o-moves"))):
        first.write_text(damaged[0], "utf-8")
        second.write_text(damaged[1], "utf-8")
        assert course.grade() == (output, ["ann", "bo"])
    assert course.grade() == (output, [])


@pytest.mark.long
def test_a_data_file_that_a_test_reads_is_part_of_the_entry_wherever_it_lies(course):
    data = course.folder / "elsewhere/answer.txt"
    test = f"def test(): assert open({str(data)!r}).read() == 'yes'"
    options = ["--student", "ann", "--extra-tests", "tests/more.py=5"]
    write(course.folder, {"tests/more.py": test, "elsewhere/answer.txt": "yes"})
    assert "105/105" in course.grade(*options)[0]
    write(course.folder, {"tests/notes.txt": "No test reads this."})
    assert course.grade(*options)[1] == []
    data.write_text("no", "utf-8")
    assert "100/105" in course.grade(*options)[0]


@pytest.mark.long
@pytest.mark.skipif(os.name != "posix", reason="only there can a kill be told from an exit")
def test_a_grade_in_which_a_worker_was_killed_is_right_and_is_not_kept(course):
    mark = repr(str(course.folder / "killed"))
    dies_once = (
        f"import os\nif not os.path.exists({mark}): open({mark}, 'w'), os.kill(os.getpid(), 9)"
    )
    course.hand_in("ann", f"{CLASSIC}\n{dies_once}")
    assert "100/100" in course.grade("--student", "ann")[0]
    assert course.grade("--student", "ann")[1] == ["ann"]


def fetch_twice(folder, files, findings):
    """How often a submission is graded in two runs."""
    settings = Settings()
    submission = gathering.read(write(folder / "it", files), folder, make_wanted(settings))
    grade = mock.Mock(return_value=findings)
    for _ in range(2):
        Cache(folder / "cache", settings).fetch("ann", submission, DEFAULT_EDITION, grade)
    return grade.call_count


@pytest.mark.parametrize(("is_disturbed", "count"), [(False, 1), (True, 2)])
def test_a_grade_that_the_clock_limit_cut_is_not_kept(tmp_path, is_disturbed, count):
    assert fetch_twice(tmp_path, {"FBoard.py": ""}, Findings(is_disturbed=is_disturbed)) == count


def test_java_is_graded_again_with_another_jdk(tmp_path):
    with mock.patch.object(jdk, "describe_version", side_effect=["javac 17", "javac 21"]):
        assert fetch_twice(tmp_path, {"Rook.java": "class Rook {}"}, Findings()) == 2
