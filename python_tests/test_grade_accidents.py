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
from support import PATIENCE, broken, fails, interruptible, wait_for

import boardwork
from boardwork._grading.run import replies

ACCENTED = f"# Zoë \u2013 façade\n{CLASSIC}"


@pytest.mark.parametrize(
    ("data", "note"),
    [
        (ACCENTED.encode("utf-8-sig"), None),
        (ACCENTED.replace("\n", "\r\n").encode(), None),
        (ACCENTED.replace("\n", "\r").encode(), None),
        (f"# coding: cp1252\n{ACCENTED}".encode("cp1252"), None),
        (ACCENTED.encode("cp1252"), "Windows-1252"),
        (ACCENTED.encode("utf-16"), "UTF-16"),
        (ACCENTED.encode("utf-16-be"), "UTF-16"),
        (ACCENTED.replace("    ", "\xa0" * 4).encode(), "no-break spaces"),
    ],
    ids=["BOM", "CRLF", "CR", "declared", "cp1252", "UTF-16", "UTF-16 without BOM", "NBSP"],
)
def test_any_encoding_grades_as_the_clean_file(grade_source, data, note):
    report = grade_source(data)
    assert report.passed
    assert [note in it for it in report.notes] == ([True] if note else [])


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
        ("import time; time.sleep(999)", "never finishes"),
    ],
)
def test_code_below_the_class_is_one_fault(grade_source, code, words):
    source = edit(CLASSIC, ("self._is_trapped()", "is_trapped(self)"))
    report = grade_source(
        f"{source}\n{code}\ndef is_trapped(it): return it._is_trapped()", call_limit=0.5
    )
    assert (broken(report), report.score) == (["import"], 97)
    assert words in report.faults[0].message


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("while r1 > 7: pass", "never returns"),
        ("r1 > 7 and sum(range(10**15))", "never returns"),
        ("r1 > 7 and exit()", "exits"),
        ("r1 > 7 and __import__('os')._exit(3)", "ends the program"),
        ("r1 > 7 and self.move_o(r1, c1, r2, c2)", "RecursionError"),
        pytest.param(
            "if r1 > 7: self._log = [[0] * 10**6 for _ in range(10**4)]",
            "memory",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory"),
        ),
    ],
)
def test_a_method_that_does_not_return_is_one_fault(grade_source, tmp_path, code, words):
    report = grade_source(edit(CLASSIC, in_move_o(code)), call_limit=1, memory_limit=100)
    assert (broken(report), report.score, report.complete) == (["off-board-source"], 94, True)
    assert words in report.faults[0].message
    assert "move_o(8, " in report.faults[0].reproduce
    if words == "exits":
        assert fails(report.faults[0].reproduce, tmp_path / "FBoard.py")
    assert psutil.Process().children() == []


def test_a_method_that_always_loops_leaves_the_other_graded(grade_source):
    report = grade_source(edit(CLASSIC, in_move_o("while True: pass")), call_limit=0.5)
    assert broken(report) == ["o-moves"]
    assert {it.rule: it.status for it in report.rules}["x-moves"] == "passed"


@pytest.mark.parametrize("delay", [0.001, 0.4])
def test_a_slow_file_gets_a_note_and_no_fault(grade_source, delay):
    source = "import time\n" + edit(CLASSIC, in_move_x(f"time.sleep({delay})"))
    report = grade_source(source, time_limit=2)
    assert (report.passed, report.complete) == (True, False)
    assert "time limit" in report.notes[0]


def test_a_slow_stub_still_earns_little(grade_source):
    stub = "time.sleep(0.05); return False"
    source = "import time\n" + edit(CLASSIC, in_move_x(stub), in_move_o(stub))
    assert grade_source(source, time_limit=4).score <= 20


def test_running_out_of_time_costs_a_faulty_file_nothing_more(grade_source):
    slow = ("return self._state", "time.sleep(0.05); return self._state")
    source = "import time\n" + edit(CLASSIC, slow, ("return False  # x: shape", "return True"))
    assert grade_source(source, time_limit=2).score == 90


def test_a_slow_call_is_no_fault_even_beside_one_that_hangs(grade_source):
    slow = ('self._state = "O_WON"', 'self._state = "O_WON"; time.sleep(0.3)')
    source = "import time\n" + edit(CLASSIC, slow, in_move_o("while r1 > 7: pass"))
    assert broken(grade_source(source, time_limit=6, call_limit=1)) == ["off-board-source"]


def test_code_that_loads_only_once_does_not_pass(grade_source):
    once = "import os\nos.path.exists('seen') and os._exit(0)\nopen('seen', 'w')\n"
    assert "loaded again" in grade_source(once + CLASSIC).faults[0].message


def test_a_slow_import_is_paid_for_only_once(grade_source):
    report = grade_source(
        "import time\nLAST = []\nfor n in [7]: LAST.append(time.sleep(0.5) or n)\n"
        + edit(CLASSIC, ("row == 7", "row in LAST"))
    )
    assert (report.passed, report.complete) == (True, True)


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
        assert b"Traceback" not in grader.communicate(timeout=PATIENCE)[1]
    assert grader.returncode == (-9 if ending == "SIGKILL" else 130)
    deadline = time.monotonic() + PATIENCE
    while any(map(is_running, family)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_running, family))


KEYS = st.from_regex(
    "at|classes|errors?|value|getters|names|grids|type|message|line", fullmatch=True
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(st.binary() | JSON.map(lambda it: json.dumps(it).encode()) | st.just(b"[" * 10**5))
def test_any_reply_from_a_worker_is_read_as_printable_text(line):
    reply = replies.parse(line) or {}
    outline, seen = replies.Outline.read(reply), replies.Seen.read(reply)
    texts = [seen.value, str(seen.error), *map(str, outline.errors), *outline.classes]
    assert all(text.isprintable() for text in [*texts, *replies.Members.read(reply).names])
    assert replies.place(reply) is None or isinstance(replies.place(reply)[1], int)


def test_a_worker_that_writes_nonsense_still_gets_a_report(grade_source):
    scribble = r"""
import contextlib, os, stat
for fd in range(3, 9):
    with contextlib.suppress(OSError):
        stat.S_ISFIFO(os.fstat(fd).st_mode) and os.write(fd, b'{\xff\n[1]\n')
"""
    assert grade_source(scribble + CLASSIC).passed
