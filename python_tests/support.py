"""Helpers that several test modules share."""

import os
import signal
import subprocess
import sys
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import plain
from solutions import write

from boardwork._grading.grade import grade_one, resolve_choices
from boardwork._grading.model.settings import Settings

ROOT = Path(__file__).parent.parent
SQUARES = [(row, column) for row in range(8) for column in range(8)]
FITS = "boardwork-1.0-cp310-abi3-manylinux_2_17_x86_64.manylinux2014_x86_64.whl"
"""The name of a wheel that suits Gradescope."""
TIMEOUT = 900  # seconds
AMPLE = {"time_limit": TIMEOUT, "call_limit": 30}
"""Limits so generous that only code which hangs can reach them."""


def random_call(rng, board):
    """A random call on a board. It is usually a step by a real piece, so that games progress, and
    sometimes has arbitrary arguments."""
    if rng.random() < 0.2:
        method, count = rng.choice([("move_x", 2), ("move_o", 4)])
        return method, [rng.randint(-9, 9) for _ in range(count)]
    row, column = rng.choice([(r, c) for r, c in SQUARES if board[r][c]])
    target = [row + rng.choice((-1, 1)), column + rng.choice((-1, 1))]
    return ("move_x", target) if board[row][column] == "x" else ("move_o", [row, column, *target])


def python(*arguments, cwd=None, stdin="", env=None, timeout=TIMEOUT):
    """Runs a new Python process to its end."""
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        input=stdin,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
    )


def command(*arguments, **options):
    """Runs the `boardwork` command."""
    return python("-m", "boardwork", *arguments, **options)


def interruptible():
    """Restores the default Ctrl-C handling in a child, as a `preexec_fn`. Tests run as a shell's
    background job ignore SIGINT, and children would inherit that."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def wait_for(condition, process):
    """Polls `condition`, and returns its first true value. The timeout only keeps a broken test
    from hanging."""
    deadline = time.monotonic() + TIMEOUT
    while not (value := condition()):
        if process.poll() is not None or time.monotonic() > deadline:
            process.kill()
            raise AssertionError(f"it never happened; the exit status is {process.returncode}")
        time.sleep(0.05)
    return value


_COUNTING = """
import itertools, os, runpy, sys
script, file = sys.argv[1:]
names, lines = runpy.run_path(file), itertools.count()
def count(frame, event, argument):
    return count if next(lines) < 10**6 else os._exit(1)
sys.settrace(count)
exec(script, names)
"""


def fails(script, file):
    """Whether a fault's script fails in a new process, with the names of `file` bound.

    Code that runs for a million lines is taken to run for ever.
    """
    return python("-S", "-c", _COUNTING, script, file).returncode != 0


def bad_scripts(report, file):
    """The faults' scripts that are wrong: they pass on the faulty FBoard in `file`, or fail on the
    correct plain-Python model."""

    def passes_on_the_model(script):
        try:
            exec(script, {"FBoard": plain.EDITIONS[report.edition]})
        except AssertionError:
            return False
        return True

    scripts = [fault.reproduce for fault in report.faults if fault.reproduce]
    return [it for it in scripts if not (passes_on_the_model(it) and fails(it, file))]


def grade(folder, files, *, hints=False, **choices):
    """Writes files and grades them as `boardwork.grade` does, with time for the whole search on any
    machine. With `hints`, there is also time for the whole search for hints."""
    settings = Settings(**resolve_choices(AMPLE | choices))
    if hints:
        settings = replace(settings, hint_seconds=TIMEOUT)
    return grade_one(write(folder, files), settings)


def grade_without_hints(path, **choices):
    """Grades without the search for hints, which does not change scores. An edition file can turn
    hints off too."""
    return grade_one(path, Settings(**resolve_choices(choices), line_hints=False))


def wheel(folder, name, glibc=17):
    """Writes a fake boardwork wheel that needs this version of glibc."""
    with zipfile.ZipFile(folder / name, "w") as archive:
        archive.writestr("boardwork/_core.abi3.so", f"GLIBC_2.2.5\0GLIBC_2.{glibc}\0")
    return folder / name


def statuses(report):
    return {result.rule: result.status for result in report.rules}


def broken(report):
    """The rule that each of a report's faults is charged to."""
    return [fault.rule for fault in report.faults]


def blocked(report):
    return {result.rule: result.blocked_by for result in report.rules if result.blocked_by}
