"""The instructor's tests: `--extra-tests`, and the files named after `pytest --grade`."""

import csv
import io
import json
import re
import zipfile

import pytest
from solutions import boards, edit, pieces, write
from support import FITS, command, grade, python, statuses, wheel

FAULTY = boards.faulty("x cannot go back")
MINE = """import pytest
from FBoard import FBoard
from moves import OUT

def test_out(board): assert board.move_x(*OUT)

def test_back(board):
    board.move_x(*OUT)
    assert board.move_x(0, 3)

@pytest.mark.parametrize("row", [0, 2])
def test_refused(board, row): assert not board.move_x(row, 4)

@pytest.mark.skip
def test_later(): assert False
"""
BESIDE = {
    "FBoard.py": boards.CLASSIC,
    "moves.py": "OUT = eval(open(__file__[:-8] + 'data/out.txt').read())",
    "data/out.txt": "1, 4",
    "conftest.py": "import pytest, boardwork\n@pytest.fixture\n"
    "def board(): return boardwork.FBoard()",
}


@pytest.fixture
def mine(tmp_path):
    """A folder with the instructor's extra tests, and the instructor's own solution beside them."""
    return write(tmp_path / "course", BESIDE | {"test_mine.py": MINE}) / "test_mine.py"


@pytest.mark.parametrize(
    "files",
    [
        {"FBoard.py": f"import moves\n{FAULTY}", "moves.py": "", "conftest.py": "raise SystemExit"},
        {"src/game.py": edit(FAULTY, ("class FBoard", "class Fboard"), ("move_x", "moveX"))},
    ],
)
def test_a_file_is_a_rule_that_earns_in_proportion(tmp_path, mine, files):
    report = grade(tmp_path / "it", files, extra_tests={mine: 10})
    assert (report.rules[-1].rule, report.rules[-1].score, report.max_score) == (
        "test_mine",
        7.5,
        110,
    )
    (fault,) = [it for it in report.faults if it.rule == "test_mine"]
    assert fault.message.startswith("test_mine.py::test_back fails with AssertionError: assert")
    assert not re.search(r"0x|\\n", fault.message)
    assert fault.location == "test_mine.py, line 9: assert board.move_x(0, 3)"


@pytest.mark.long
def test_a_test_that_hangs_costs_only_itself(tmp_path):
    test = """import unittest
from boardwork import Color, Rook
class Cases(unittest.TestCase):
    def test_a(self): self.assertFalse(Rook(0, 0, Color.WHITE).canMove(1, 1))
    def test_b(self): self.assertTrue(Rook(0, 0, Color.WHITE).canMove(0, 1))
"""
    file = write(tmp_path, {"more.py": test.encode("utf-8-sig")}) / "more.py"
    files = {"pieces.py": edit(pieces.CLASSIC, pieces.FAULTS["loops"][1])}
    report = grade(tmp_path / "it", files, extra_tests={file: 4}, call_limit=0.5)
    assert report.rules[-1].score == 2
    assert report.faults[-1].message == "more.py::Cases::test_a never finishes"


def test_a_class_gets_a_column(tmp_path, mine):
    files = {"ann/FBoard.py": boards.CLASSIC, "bo/FBoard.py": FAULTY, "cy/FBoard.py": "("}
    folder = write(tmp_path / "class", files)
    result = command("grade", "--class", folder, "--extra-tests", f"{mine}=8", "--format", "csv")
    assert [it["test_mine"] for it in csv.DictReader(io.StringIO(result.stdout))] == [
        "8",
        "6",
        "0",
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("test_a.py", "def test(:", "syntax error"),
        ("test_a.py", "", "has no tests"),
        ("start.py", "def test(): pass", "a rule start already"),
        ("test_a.txt", "", "no Python file"),
    ],
)
def test_a_mistake_of_the_instructors_gives_no_grade(tmp_path, name, text, cause):
    file = write(tmp_path, {name: text}) / name
    with pytest.raises(ValueError, match=cause):
        grade(tmp_path / "it", {"FBoard.py": boards.CLASSIC}, extra_tests={file: 1})


def test_tests_that_need_a_missing_module_are_not_charged(tmp_path):
    file = write(tmp_path, {"test_a.py": "import not_installed"}) / "test_a.py"
    report = grade(tmp_path / "it", {"FBoard.py": boards.CLASSIC}, extra_tests={file: 1})
    assert (statuses(report)["test_a"], report.faults) == ("untried", ())


def grade_with(tmp_path, course, source=boards.CLASSIC, **choices):
    """The result of the rule for `course/t/test_a.py`, which is worth 10."""
    file = write(tmp_path / "course", course) / "t/test_a.py"
    report = grade(tmp_path / "it", {"FBoard.py": source}, extra_tests={file: 10}, **choices)
    return report.rules[-1]


START = "import glob, os, pathlib, pytest, time, unittest\nfrom FBoard import FBoard\n"
HERE = "pathlib.Path(__file__).parent"


@pytest.mark.sampled
@pytest.mark.parametrize(
    "reading",
    [
        f"[path.read_text() for path in {HERE}.parent.glob('data/*.txt')]",
        "[open(name).read() for name in glob.glob('*.txt')]",
        f"[({HERE} / f'case{{1}}.txt').read_text()]",
        "[open('case1.txt').read()] if os.path.exists('case1.txt') else []",
        "[open('.hidden').read()]",
        "[open('large.bin').read(3)]",
    ],
)
def test_the_tests_find_their_files_as_under_plain_pytest(tmp_path, reading):
    test = f"{START}def test():\n    assert {reading} == ['1,4']\n"
    data = dict.fromkeys(["t/case1.txt", "data/case1.txt", "t/.hidden"], "1,4")
    course = data | {"t/test_a.py": test, "t/large.bin": "1,4" + " " * (11 << 20)}
    assert grade_with(tmp_path, course).score == 10


def test_a_test_reads_the_students_file_and_writes_to_no_original(tmp_path):
    test = "def test():\n    open('log.txt', 'w')\n    assert '# mine' in open('FBoard.py').read()"
    course = {"t/test_a.py": test, "t/FBoard.py": boards.CLASSIC, "t/log.txt": "kept"}
    assert grade_with(tmp_path, course, f"{boards.CLASSIC}\n# mine").score == 10
    assert (tmp_path / "course/t/log.txt").read_text("utf-8") == "kept"


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("test", "cause"),
    [
        ("def test(): open('nowhere.json')", "nowhere.json"),
        ("@pytest.mark.parametrize('n', [])\ndef test(n): pass", "empty parameter set"),
        ("def test(mocker): pass", "FixtureLookupError"),
        ("def test(): import not_installed", "not_installed"),
        ("os._exit(1)", "pytest crashed"),
    ],
)
def test_a_test_that_cannot_run_is_untried_with_the_cause(tmp_path, test, cause):
    result = grade_with(tmp_path, {"t/test_a.py": f"{START}def test_other(): pass\n{test}"})
    assert (result.status, cause in result.notes[0]) == ("untried", True)


@pytest.mark.parametrize("skip", ["raise unittest.SkipTest", "pytest.skip()"])
def test_a_skip_that_the_students_code_raises_is_a_failure(tmp_path, skip):
    source = (
        f"{boards.CLASSIC}\n    def undo(self):\n        import pytest, unittest\n        {skip}"
    )
    test = f"""{START}def test_own_skip(): pytest.skip()
def test_passes(): pass
def test_passes_too(): pass
def test_undo(): FBoard().undo()
class Cases(unittest.TestCase):
    def test_undo(self): FBoard().undo()
"""
    assert grade_with(tmp_path, {"t/test_a.py": test}, source).score == 5


def test_a_test_that_is_killed_once_is_run_again(tmp_path):
    mark = repr(str(tmp_path / "killed"))
    test = f"{START}def test():\n    if not os.path.exists({mark}):\n"
    test += f"        open({mark}, 'w')\n        os.kill(os.getpid(), 9)"
    assert grade_with(tmp_path, {"t/test_a.py": test}).score == 10


@pytest.mark.long
def test_the_call_limit_is_for_the_students_calls_and_not_for_the_whole_test(tmp_path):
    test = f"{START}def test():\n    end = time.process_time() + 1.5\n"
    test += "    while time.process_time() < end:\n        FBoard().move_x(1, 4)"
    assert grade_with(tmp_path, {"t/test_a.py": test}, call_limit=0.5).score == 10


def test_the_zip_for_gradescope_carries_the_tests(tmp_path, mine):
    options = ["--wheel", wheel(tmp_path, FITS), "--extra-tests", f"{mine}=8", "--tests"]
    assert "108" in command("gradescope", *options, cwd=tmp_path).stdout
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        settings = json.loads(archive.read("settings.json"))["settings"]
        carried = {it for it in archive.namelist() if it.startswith("tests/")}
    assert (settings["tests"], settings["extra_tests"]) == (True, {"tests/0/test_mine.py": 8})
    assert carried == {f"tests/0/{it}" for it in ("test_mine.py", *BESIDE) if it != "FBoard.py"}


def run_pytest(tmp_path, *arguments):
    write(tmp_path / "it", {"FBoard.py": FAULTY})
    options = ["--grade", "it/FBoard.py", "--points", "x-moves=0", "--time-limit", "0.1"]
    return python("-m", "pytest", *options, *arguments, cwd=tmp_path)


@pytest.mark.long
def test_pytest_runs_the_named_files_against_the_submission(tmp_path, mine):
    result = run_pytest(tmp_path, "course/test_mine.py")
    assert result.returncode == 1
    assert "FAILED course/test_mine.py::test_back" in result.stdout
    assert "1 failed, 22 passed, 1 skipped" in result.stdout
    assert "PASSED" not in result.stdout


@pytest.mark.long
@pytest.mark.parametrize(
    ("node", "status", "words"),
    [
        ("boardwork::start", 0, "1 passed in"),
        ("it/FBoard.py::start", 0, "1 passed in"),
        ("course/test_mine.py::test_refused", 0, "2 passed in"),
        ("boardwork::strat", 4, "no rule or test for boardwork::strat"),
        ("course/test_none.py", 4, "there is no test file"),
    ],
)
def test_a_node_id_selects_one_rule_or_test(tmp_path, mine, node, status, words):
    result = run_pytest(tmp_path, node)
    assert result.returncode == status
    assert words in result.stdout + result.stderr


def test_every_item_has_a_file_as_parent_as_editors_expect(tmp_path, mine):
    editor = """import pytest
def pytest_collection_finish(session):
    assert all(isinstance(it.parent, pytest.File) and it.path.is_file() for it in session.items)
"""
    write(tmp_path, {"editor.py": editor})
    result = run_pytest(tmp_path, "-p", "editor", "--collect-only", "-q", "course")
    assert result.returncode == 0
    assert "23 tests collected" in result.stdout
    assert "course/test_mine.py::test_refused" in result.stdout


def test_collecting_runs_none_of_the_students_code(tmp_path):
    write(tmp_path, {"it/FBoard.py": f"open({str(tmp_path / 'ran')!r}, 'w')"})
    result = run_pytest(tmp_path, "--collect-only", "-q")
    assert "boardwork::x-moves" in result.stdout
    assert "points" not in result.stdout
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("place", "arguments", "value"),
    [
        ("conftest.py", [], "None"),
        ("conftest.py", ["--grade", "tests"], "'tests'"),
        ("tests/conftest.py", ["--grade=B"], "'B'"),
        ("plugin.py", ["-p", "plugin", "--grade", "B"], "'B'"),
    ],
)
def test_a_project_keeps_its_own_grade_option(tmp_path, place, arguments, value):
    option = "def pytest_addoption(parser):\n    parser.addoption('--grade')\n"
    test = f"def test_it(request):\n    assert request.config.getoption('--grade') == {value}\n"
    write(tmp_path, {place: option, "tests/test_it.py": test})
    assert "1 passed" in python("-m", "pytest", *arguments, cwd=tmp_path).stdout
