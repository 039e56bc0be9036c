"""Helpers that several test modules share."""

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
SQUARES = [(row, column) for row in range(8) for column in range(8)]


def random_call(rng, board):
    """Mostly a step of a real piece, so that games get somewhere, and sometimes anything."""
    if rng.random() < 0.2:
        method, count = rng.choice([("move_x", 2), ("move_o", 4)])
        return method, [rng.randint(-9, 9) for _ in range(count)]
    row, column = rng.choice([(r, c) for r, c in SQUARES if board[r][c]])
    target = [row + rng.choice((-1, 1)), column + rng.choice((-1, 1))]
    return ("move_x", target) if board[row][column] == "x" else ("move_o", [row, column, *target])


def python(*arguments, cwd=None, stdin="", env=None, timeout=300):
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
    """For `preexec_fn`: a test run in a shell's background would pass on an ignored Ctrl-C."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


def fails(script, file):
    """Whether a fault's script fails in a new process, with the names of `file` bound."""
    code = f"import runpy; exec({script!r}, runpy.run_path({str(file)!r}))"
    try:
        return python("-S", "-c", code, timeout=5).returncode != 0
    except subprocess.TimeoutExpired:
        return True


def broken(report):
    """The rule of each fault."""
    return [fault.rule for fault in report.faults]


def blocked(report):
    return {result.rule: result.blocked_by for result in report.rules if result.blocked_by}
