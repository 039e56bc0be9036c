"""A rule passes or fails only if calls showed it, and the grade is the same on a slow or busy
machine."""

import csv
import errno
import io
import json
import os
import re
import shutil
import sys
import zipfile
from unittest import mock

import pytest
from solutions import boards, edit, pieces, write
from solutions.boards import CLASSIC, in_move_o, in_move_x
from support import TIMEOUT, blocked, broken, grade, python, statuses

import boardwork
from boardwork import _core
from boardwork._grading.assignments import EDITIONS
from boardwork._grading.grade import grade_one
from boardwork._grading.languages.java import jdk
from boardwork._grading.model.results import Entry, Person, Results
from boardwork._grading.model.settings import Settings
from boardwork._grading.render import FORMATS, text
from boardwork._grading.run.protocol import ANSWER, decode_calls

needs_java = pytest.mark.java
CODES = _core._codes()
IN_CAN_MOVE = "        if not (0 <= row <= 7 and 0 <= col <= 7):"
IN_CAN_KILL = "    def canKill(self, piece):\n"
IN_JAVA_CAN_MOVE = "if (!onBoard(r, c)) return false;"


def python_pieces(line, *changes):
    """The Python chess pieces, with one more line at the top of `canMove`."""
    source = edit(pieces.CLASSIC, (IN_CAN_MOVE, f"        {line}\n{IN_CAN_MOVE}"), *changes)
    return {"pieces.py": f"import time\n{source}"}


def busy(seconds):
    """A line of code that uses this many seconds of CPU time, on any machine."""
    return f"[*iter(lambda end=time.process_time() + {seconds}: time.process_time() > end, True)]"


@pytest.mark.parametrize(
    ("x", "o"),
    [
        ("False", "False"),
        ("None", "None"),
        ("True", "True"),
        ("(row, col) in [(1, 4), (2, 5)]", "(r1, c1, r2, c2) == (7, 0, 6, 1)"),
        (
            "(row, col) in [(1, 2), (1, 4)]",
            "r1 == 7 and r2 == 6 and c1 % 2 == 0 and abs(c2 - c1) == 1",
        ),
    ],
)
@pytest.mark.sampled
def test_a_board_that_knows_little_earns_little(grade_source, x, o):
    report = grade_source(edit(CLASSIC, in_move_x(f"return {x}"), in_move_o(f"return {o}")))
    assert report.score <= 20
    assert "untried" not in statuses(report).values()
    if x in ("False", "None"):
        assert blocked(report)["off-board-source"] == "o-moves"


@pytest.mark.long
def test_a_board_that_makes_any_move_earns_little(grade_source):
    x = "self._board[self._x_row][self._x_col] = ''; self._board[row % 8][col % 8] = 'x'"
    x += "; self._x_row, self._x_col = row % 8, col % 8; return True"
    o = "self._board[r1 % 8][c1 % 8] = ''; self._board[r2 % 8][c2 % 8] = 'o'; return True"
    assert grade_source(edit(CLASSIC, in_move_x(x), in_move_o(o))).score <= 20


@pytest.mark.sampled
@pytest.mark.parametrize("answer", ["True", "False", "(row, col) in [(2, 0), (3, 3)]"])
@pytest.mark.parametrize("rules", ["single-step", "double-step"])
def test_pieces_that_know_little_earn_little(tmp_path, answer, rules):
    kills = (IN_CAN_KILL, f"{IN_CAN_KILL}        return self.canMove(piece._row, piece._column)\n")
    report = grade(tmp_path, python_pieces(f"return {answer}", kills), rules=rules)
    assert report.score <= 20
    assert "untried" not in statuses(report).values()


@pytest.mark.long
@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ((), []),
        (boards.FAULTS["x never wins"][1:], ["x-wins"]),
        ([("return False  # x: shape", "pass")], ["x-moves"]),
    ],
)
def test_a_slow_board_gets_the_grade_of_a_quick_one(grade_source, changes, rules):
    source = "import time\n" + edit(CLASSIC, in_move_x(busy(0.00002)), *changes)
    report = grade_source(source, time_limit=0.1)
    assert (broken(report), report.passed, report.complete) == (rules, not rules, False)
    assert report.score == 100 - sum(it.max_score for it in report.rules if it.rule in rules)
    assert "time limit" in report.notes[0]


@pytest.mark.long
def test_slow_pieces_are_all_asked_something(tmp_path):
    files = python_pieces(busy(0.00002), pieces.FAULTS["pawn moves backwards"][1])
    report = grade(tmp_path, files, time_limit=0.1)
    assert (broken(report), report.score, report.complete) == (["pawn-moves"], 93, False)


def test_the_core_checks_of_the_pieces_try_every_rule_within_their_budget():
    """Uses a fake subject that answers from the reference pieces, and has no time for the wider
    search. The Rust tests do the same for FBoard."""
    pieces_by_slot, calls = {}, []

    def answer(call):
        operation, slot, (a, b, c, d) = call
        if operation == "NEW_PIECE":
            cls = getattr(boardwork, _core._piece_names()[a])
            pieces_by_slot[slot] = cls(b, c, list(boardwork.Color)[d])
        if operation in ("LOAD", "NEW_PIECE"):
            return CODES["TRUTHY"]
        piece = pieces_by_slot[slot]
        if operation in ("GET_ROW", "GET_COLUMN"):
            return (
                CODES["NUMBER"] | (piece.getRow() if "ROW" in operation else piece.getColumn()) << 8
            )
        if operation == "GET_COLOR":
            return CODES[piece.getColor().name]
        is_true = (
            piece.canMove(a, b) if operation == "CAN_MOVE" else piece.canKill(pieces_by_slot[1])
        )
        return CODES[str(is_true).upper()]

    def answer_or_raise(call):
        calls.append(call)
        try:
            return ANSWER.pack(answer(call))
        except ValueError:
            return ANSWER.pack(CODES["RAISED"])

    def run(batches, purpose):
        scripts = [[] if purpose == "optional" else decode_calls(batch) for batch in batches]
        return [b"".join(map(answer_or_raise, script)) for script in scripts]

    outcome = _core._examine_pieces(
        mock.Mock(workers=1, run=run), _core._piece_editions()[0][1], _core._piece_names()
    )
    assert (outcome["faults"], outcome["tested"]) == ([], _core._piece_rules())
    assert len(calls) <= 10_000


@pytest.mark.long
def test_a_slow_call_is_no_fault_even_beside_one_that_hangs(grade_source):
    slow = in_move_x(f"(row, col) == (7, 6) and self._board[6][7] == 'x' and {busy(0.2)}")
    source = "import time\n" + edit(CLASSIC, slow, in_move_o("while r1 > 7: pass"))
    assert broken(grade_source(source, call_limit=1)) == ["off-board-source"]


@pytest.mark.long
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells why a process is not running")
def test_time_in_which_a_worker_cannot_run_is_not_counted(grade_source):
    """To its parent, a worker that is stopped looks like one on a very busy machine. Here it is
    stopped for three times the call limit, so a meter that read the wall clock would give up."""
    stop = "os.system(f'kill -STOP {os.getpid()}; sleep 1.5; kill -CONT {os.getpid()}')"
    assert grade_source(f"import os\n{stop}\n{CLASSIC}", call_limit=0.5).faults == ()


def cut_short(folder, files):
    """The report if the clock limit runs out during the first call of a constructor."""
    marker = folder / "called"
    touch = f"        open({str(marker)!r}, 'w').close()\n        while True: pass\n"
    files = {
        name: re.sub(r"(def __init__.*\n)", lambda m: m[1] + touch, files[name]) for name in files
    }
    settings = Settings(call_limit=TIMEOUT, clock=lambda: 10**6 * marker.exists())
    return grade_one(write(folder / "work", files), settings)


@pytest.mark.parametrize(
    ("files", "earned"),
    [
        ({"FBoard.py": CLASSIC}, ["import", "file-name"]),
        ({"p.py": pieces.CLASSIC}, ["import", "interface"]),
    ],
)
def test_rules_cut_off_by_the_clock_limit_are_untried_in_every_format(tmp_path, files, earned):
    report = cut_short(tmp_path, files)
    assert [it for it, status in statuses(report).items() if status != "untried"] == earned
    assert (report.passed, report.faults) == (False, ())
    assert report.score == sum(it.max_score for it in report.rules if it.rule in earned)
    results = Results(EDITIONS[report.edition], [Entry(Person("ann", "7"), report)], is_class=False)
    outputs = {name: it.render(results) for name, it in FORMATS.items()}
    outputs["class"] = FORMATS["text"].render(Results(results.edition, results.entries, True))
    outputs = {
        n: it.decode("utf-8-sig") if isinstance(it, bytes) else text.plain(it)
        for n, it in outputs.items()
    }
    assert "ann" not in outputs.pop("canvas") + outputs.pop("moodle")
    assert "Ask the course staff" in outputs.pop("tap")
    assert [name for name, output in outputs.items() if "--clock-limit" not in output] == []
    assert outputs["text"].splitlines()[-1].startswith("INCOMPLETE")
    assert next(csv.DictReader(io.StringIO(outputs["csv"])))["status"] == "incomplete"


@pytest.mark.parametrize(
    ("head", "pause"),
    [
        ("import time", "time.sleep(1000)"),
        ("from time import sleep as nap", "nap(1000)"),
        (
            "import time",
            "end = time.time() + 1000\n        while time.time() < end: time.sleep(400)",
        ),
    ],
)
def test_pauses_cost_nothing_and_hide_nothing(grade_source, head, pause):
    source = edit(boards.faulty("x never wins"), in_move_x(pause), in_move_o(pause))
    report = grade_source(f"{head}\n{source}\nif True:\n        {pause}")
    assert (broken(report), report.score) == (["x-wins"], 93)


@pytest.mark.long
@needs_java
def test_pauses_cost_nothing_in_java(tmp_path):
    pauses = "Thread.sleep(999999); java.util.concurrent.TimeUnit.SECONDS.sleep(999);"
    change = (
        IN_JAVA_CAN_MOVE,
        f"try {{ {pauses} }} catch (InterruptedException e) {{}} {IN_JAVA_CAN_MOVE}",
    )
    assert grade(tmp_path, pieces.java(change)).passed


COUNTS = ("    def __init__(self):\n", "    def __init__(self):\n        MADE.append(1)\n")


@pytest.mark.long
@pytest.mark.parametrize(
    "head",
    [
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.buffer)",
        "import os\nos.mkdir('logs')",
        "import os\nos.path.exists('seen') and os._exit(0)\nopen('seen', 'w')",
        "import builtins\nprint = vars(builtins).setdefault('once', [print]).pop()",
    ],
    ids=["wraps stdout", "makes a folder", "exits the second time", "fails the second time"],
)
def test_our_own_reloading_costs_nothing(grade_source, head):
    assert grade_source(f"{head}\nMADE = []\n" + edit(CLASSIC, COUNTS, in_move_x("print()"))).passed


def test_a_slow_import_is_paid_for_only_once_in_each_of_the_two_workers(grade_source, tmp_path):
    loads = tmp_path / "loads"
    assert grade_source(f"open({str(loads)!r}, 'a').write('.')\n{CLASSIC}", workers=2).passed
    assert loads.read_text("utf-8") == ".."


WEARS = (
    "import sys\nsys.made = getattr(sys, 'made', 0) + 1\nif sys.made > 600: raise OSError(24, 'no')"
)


@pytest.mark.long
@pytest.mark.parametrize(
    ("name", "source", "place"),
    [
        ("FBoard.py", CLASSIC, "    def __init__(self):\n"),
        ("p.py", pieces.CLASSIC, "    def __init__(self, row, column, color):\n"),
    ],
    ids=["boards", "pieces"],
)
def test_a_flaky_mistake_costs_nothing(grade_source, name, source, place):
    wears = "".join(f"        {line}\n" for line in WEARS.splitlines())
    report = grade_source(edit(source, (place, place + wears)), name)
    assert (report.passed, report.score) == (True, 100)
    assert any("when the code was started anew" in note for note in report.notes)


@pytest.mark.long
def test_an_answer_that_is_wrong_in_another_way_each_time_is_a_fault(grade_source):
    source = "import os\n" + edit(
        CLASSIC, in_move_o("if (r1, c1, r2, c2) == (7, 0, 6, -1): return os.urandom(9)")
    )
    assert broken(grade_source(source)) == ["return-values"]


@pytest.mark.long
def test_a_confirmed_mistake_that_never_happens_again_does_not_pass(grade_source, tmp_path):
    """The call goes wrong once in the first worker, and once in the one that confirms it."""
    head = f"""
import os, pathlib

def is_unlucky():
    workers = pathlib.Path({str(write(tmp_path / ".workers", {}))!r})
    is_first = not (workers / str(os.getpid())).exists()
    (workers / str(os.getpid())).touch()
    return is_first and len(os.listdir(workers)) <= 2
"""
    slip = in_move_o("if (r1, c1, r2, c2) == (7, 0, 6, -1) and is_unlucky(): return None")
    report = grade_source(head + edit(CLASSIC, slip))
    assert (report.faults, statuses(report)["off-board-target"]) == ((), "untried")
    assert any("chance" in note for note in report.notes)


def test_a_board_that_is_shared_where_we_cannot_see_it_is_one_fault(grade_source):
    rows = '[["" for _ in range(8)] for _ in range(8)]'
    head = f"import functools\nrows = functools.cache(lambda: {rows})\n"
    assert broken(grade_source(head + edit(CLASSIC, (rows, "rows()")))) == ["independent-boards"]


@pytest.mark.parametrize("name", ["queue", "json", "struct", "protocol", "values"])
def test_a_students_module_is_not_shadowed_by_one_that_the_worker_imports(grade_source, name):
    source = f"from {name} import GOAL\n" + edit(CLASSIC, ("row == 7", "row == GOAL"))
    assert grade_source(source, beside={f"{name}.py": "GOAL = 7"}).passed


def test_a_missing_file_is_not_replaced_by_the_reference(grade_source):
    report = grade_source("from FBoard import FBoard\nFBoard()", "main.py")
    messages = " ".join(fault.message for fault in report.faults)
    assert "No module named 'FBoard'" in messages
    assert "boardwork" not in messages


def test_importing_boardwork_beside_ones_own_class_costs_only_the_import(grade_source):
    report = grade_source(f"import boardwork\n{CLASSIC}")
    assert (broken(report), report.score) == (["import"], 97)


FULL = OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize(
    "trouble",
    [
        lambda: mock.patch("shutil.copyfileobj", side_effect=FULL),
        lambda: mock.patch("shutil.copytree", side_effect=FULL),
        lambda: mock.patch("shutil.disk_usage", return_value=mock.Mock(free=0)),
        lambda: mock.patch("subprocess.Popen", side_effect=OSError(errno.EAGAIN, "No process")),
        lambda: mock.patch("sys.executable", shutil.which("false") or "nowhere"),
    ],
    ids=["unpacking", "copying", "writing", "no process", "no start"],
)
def test_a_failure_of_the_grader_gives_no_score(tmp_path, trouble):
    with zipfile.ZipFile(tmp_path / "work.zip", "w") as archive:
        archive.writestr("FBoard.py", CLASSIC)
    with trouble(), pytest.raises(ValueError, match=r"not graded: .*(space|process|WinError 2)"):
        boardwork.grade(tmp_path / "work.zip")


@needs_java
def test_a_compiler_that_runs_out_of_time_is_no_score(tmp_path):
    with (
        mock.patch.object(jdk, "_COMPILE_LIMIT", 0),
        pytest.raises(ValueError, match="ran out of time"),
    ):
        grade(tmp_path, pieces.JAVA)


@pytest.mark.skipif(os.name != "posix", reason="sets a POSIX limit")
def test_the_command_says_not_graded_and_exits_with_2(tmp_path):
    write(tmp_path, {"ann/FBoard.py": CLASSIC})
    code = (
        "import resource, sys; from boardwork._cli import main;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); sys.exit(main(sys.argv[1:]))"
    )
    result = python("-B", "-c", code, "grade", tmp_path / "ann")
    assert (result.returncode, result.stdout) == (2, "")
    assert "not graded" in result.stderr
    result = python("-B", "-c", code, "grade", "--class", tmp_path, "--format", "json")
    assert (result.returncode, json.loads(result.stdout)["submissions"]) == (2, [])
