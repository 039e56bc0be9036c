"""Checks that correct work keeps all its points, however it is written, saved and packed."""

import tempfile
from concurrent.futures import Executor
from pathlib import Path

from solutions import disguises, write
from table import heading, row

import boardwork

EACH = 20


def grade(case: tuple[str, str]) -> boardwork.Report:
    top, files = disguises.disguise(*case)
    with tempfile.TemporaryDirectory() as folder:
        edition = disguises.CORRECT[case[0]][0]
        # The default edition of each assignment has to be guessed from the files.
        rules = None if edition in ("row7", "single-step") else edition
        return boardwork.grade(write(Path(folder, top), files), rules=rules)


def measure(pool: Executor, seed: int) -> bool:
    heading(f"Correct solutions in disguise, with seed {seed}")
    cases = [(name, f"{seed}.{number}") for name in disguises.CORRECT for number in range(EACH)]
    losers = [it for it in zip(cases, pool.map(grade, cases), strict=True) if it[1].score != 100]
    for case, report in losers:
        print(f"  {case} scores {report.score}: {report.faults[:1] or report.notes[:1]}")
    row("full marks", f"{len(cases) - len(losers)} of {len(cases)}", "all", not losers)
    return not losers
