"""Shows that a busy machine changes how long a grade takes, and nothing else."""

import contextlib
import os
import shutil
import subprocess
import sys
from collections.abc import Iterator

from solutions import boards, edit, pieces
from solutions.boards import CLASSIC, in_move_o, in_move_x
from table import heading, row

from grading import folder_of, grade

SLOW = in_move_x("sum(range(20_000))")
BOARDS = {
    "correct": CLASSIC,
    "slow": edit(CLASSIC, SLOW),
    "slow and faulty": edit(boards.faulty("trap declared too soon"), SLOW),
    "pauses": "import time\n" + edit(boards.faulty("x never wins"), in_move_o("time.sleep(1)")),
    "never returns": edit(CLASSIC, in_move_x("while True: pass")),
    "three faults": boards.faulty("x leaves a trail", "moves after a win", "o moves straight"),
}


@contextlib.contextmanager
def one_busy_core() -> Iterator[None]:
    """Pins this process and its children to one CPU, which they share with three busy loops."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    loops = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(3)]
    try:
        yield
    finally:
        for loop in loops:
            loop.kill()
            loop.wait()
        os.sched_setaffinity(0, cores)


def main() -> None:
    heading("Idle, and on one core beside three busy loops, with --time-limit 2")
    submissions = {name: {"FBoard.py": source} for name, source in BOARDS.items()}
    submissions["pieces that loop"] = {"p.py": edit(pieces.CLASSIC, pieces.FAULTS["loops"][1])}
    if shutil.which("javac"):
        submissions["Java, faulty"] = pieces.java(pieces.FAULTS["wrong geometry"][2])
    for name, files in submissions.items():
        with folder_of(files) as folder:
            idle = grade(folder, "--time-limit", "2")
            with one_busy_core():
                busy = grade(folder, "--time-limit", "2")
        (first,), (second,) = idle.reports, busy.reports
        scores = (
            f"{first['score']} in {idle.seconds:.1f} s, {second['score']} in {busy.seconds:.1f} s"
        )
        row(name, scores, "the same verdicts", first["rules"] == second["rules"])
