"""Files as people really save them, and code that misbehaves."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from solutions import edit, write
from solutions.boards import CLASSIC, in_move_o, in_move_x
from support import TIMEOUT, broken, fails, interruptible, wait_for

import boardwork
from boardwork._grading.run import replies


def limits_for(words):
    """The limits for a test case. Only code that hangs gets a short call limit."""
    return {"call_limit": 0.5} if "never" in words else {}


@pytest.mark.parametrize("name", ["fboard.py", "FBoard (1).py", "FBoard.py.txt", "game.py"])
def test_a_wrong_name_costs_only_its_own_rule(grade_source, name):
    report = grade_source(CLASSIC, name, {"test_FBoard.py": "raise SystemExit"})
    assert (broken(report), report.score) == (["file-name"], 99)


@pytest.mark.parametrize("target", ["", "FBoard.py"])
def test_modules_beside_it_load_and_its_folder_stays_as_it_was(tmp_path, target):
    files = {
        "FBoard.py": "from helper import Base\nclass FBoard(Base): pass\n"
        "open('log.txt', 'w').write(open('data.txt').read())\nopen(__file__ + '.log', 'w')",
        "helper.py": "from game.rules import FBoard as Base".encode("utf-16"),
        "game/rules.py": CLASSIC,
        "data.txt": "anything",
    }
    before = sorted(write(tmp_path, files).rglob("*"))
    assert boardwork.grade(tmp_path / target).passed
    assert sorted(tmp_path.rglob("*")) == before


@pytest.mark.long
@pytest.mark.skipif(os.name != "posix", reason="Windows has no shared memory without a name")
def test_memory_that_the_system_does_not_limit_is_watched(grade_source):
    """On macOS and Windows, the parent's monitoring is the only memory limit."""
    hoard = "while r1 > 7: HOARD.append(mmap.mmap(-1, 10**6)); HOARD[-1].write(b'x' * 10**6)"
    source = "import mmap\nHOARD = []\n" + edit(CLASSIC, in_move_o(hoard))
    (fault,) = grade_source(source, memory_limit=64).faults
    assert fault.actual == "it used up the 64 MB of memory"


@pytest.mark.skipif(os.name != "posix", reason="on Windows only the parent watches the files")
def test_no_file_grows_past_the_limit(grade_source, tmp_path):
    big = tmp_path / "big"
    (fault,) = grade_source(f"{CLASSIC}\nopen({str(big)!r}, 'w').truncate(10**9)").faults
    assert ("File too large" in fault.message, big.stat().st_size) == (True, 0)


def test_prints_cost_nothing(grade_source):
    noise = "import os, sys\nprint('{}\\n' * 10**6)\nos.write(1, b'\\xff' * 10**6)\n"
    source = noise + edit(CLASSIC, in_move_x("print('True \\u265e \\ud800', file=sys.stderr)"))
    assert grade_source(source).passed


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("while True:\n    try: input()\n    except Exception: pass", "calls input()"),
        ("import sys; sys.exit(0)", "exits"),
        ("import os; os._exit(0)", "ends the program"),
        ("fb = FBoard()\nfb.move_x(1 / 0)\nfb.crash()", "ZeroDivisionError"),
        ("while True: pass", "never finishes"),
        ("import time\nwhile True: time.sleep(1)", "never finishes"),
        ("import threading; threading.Event().wait()", "never finishes"),
    ],
)
@pytest.mark.sampled
def test_code_below_the_class_is_one_fault(grade_source, code, words):
    source = edit(CLASSIC, ("self._is_trapped()", "is_trapped(self)"))
    report = grade_source(
        f"{source}\n{code}\ndef is_trapped(it): return it._is_trapped()", **limits_for(words)
    )
    assert (broken(report), report.score) == (["import"], 97)
    assert words in report.faults[0].message


@pytest.mark.long
@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("while r1 > 7: pass", "never finishes"),
        ("r1 > 7 and sum(range(10**15))", "never finishes"),
        ("r1 > 7 and exit()", "exits"),
        ("r1 > 7 and __import__('os')._exit(3)", "ends the program"),
        ("r1 > 7 and self.move_o(r1, c1, r2, c2)", "RecursionError"),
        ("if r1 > 7: self._log = b'x' * 10**9", "memory"),
        ("while r1 > 7: open(os.urandom(8).hex(), 'wb').truncate(10**7)", "fills the disk"),
    ],
)
def test_a_method_that_does_not_return_is_one_fault(grade_source, tmp_path, code, words):
    source = "import os\n" + edit(CLASSIC, in_move_o(code))
    report = grade_source(source, memory_limit=100, **limits_for(words))
    assert (broken(report), report.score, report.complete) == (["off-board-source"], 94, True)
    assert words in report.faults[0].message
    assert "move_o(8, " in report.faults[0].reproduce
    if words == "exits":
        assert fails(report.faults[0].reproduce, tmp_path / "FBoard.py")
    assert psutil.Process().children() == []


@pytest.mark.long
def test_a_method_that_always_loops_leaves_the_other_graded(grade_source):
    report = grade_source(edit(CLASSIC, in_move_o("while True: pass")), call_limit=0.5)
    assert broken(report) == ["o-moves"]
    assert {it.rule: it.status for it in report.rules}["x-moves"] == "passed"


@pytest.mark.long
def test_a_students_text_cannot_reach_the_terminal_as_control_codes(grade_source):
    source = edit(CLASSIC, in_move_o("assert r1 < 8, '\\x1b[2J\\n' * 10**6"))
    (fault,) = grade_source(source).faults
    assert fault.actual.isprintable()
    assert len(fault.actual) < 1000


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_no_process_outlives_the_grader(tmp_path, ending):
    spawn = f"import subprocess\nsubprocess.Popen([{sys.executable!r}, '-c', 'while 1: pass'])\n"
    write(tmp_path, {"FBoard.py": spawn + "while True: pass"})
    command = [sys.executable, "-m", "boardwork", "grade", tmp_path, "--call-limit", "1000"]
    environment = {**os.environ, "TMPDIR": str(write(tmp_path / ".scratch", {}))}
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, env=environment, preexec_fn=interruptible
    ) as grader:
        children = psutil.Process(grader.pid).children
        wait_for(lambda: len(children(recursive=True)) >= 2, grader)
        family = children(recursive=True)
        grader.send_signal(getattr(signal, ending))
        assert b"Traceback" not in grader.communicate(timeout=TIMEOUT)[1]
    assert grader.returncode == (-9 if ending == "SIGKILL" else 130)
    deadline = time.monotonic() + TIMEOUT
    while any(map(is_running, family)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_running, family))


KEYS = st.from_regex(
    "at|classes|errors?|value|getters|names|methods|grids|types?|message|line|traces|calls|shared",
    fullmatch=True,
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@pytest.mark.long
@given(st.binary() | JSON.map(lambda it: json.dumps(it).encode()) | st.just(b"[" * 10**5))
def test_any_reply_from_a_worker_is_read_as_printable_text(line):
    reply = replies.parse(line) or {}
    kinds = (replies.Outline, replies.BatchEnd, replies.Members, replies.Traces, replies.TestEvent)
    outline, end, members, traces, event = (replies.read(reply, kind) for kind in kinds)
    texts = [end.value, str(end.error), *map(str, outline.errors), *outline.classes, *members.names]
    texts += [str(event.begin), *(each.text for each in traces.shared)]
    assert all(isinstance(text, str) and text.isprintable() for text in texts)


def test_a_worker_that_writes_nonsense_still_gets_a_report(grade_source):
    scribble = r"""
import inspect, os
(replies,) = [it.frame.f_locals["replies"] for it in inspect.stack() if it.function == "serve"]
os.write(replies.fileno(), b'{\xff\n[1]\n')
"""
    assert grade_source(scribble + CLASSIC).passed
