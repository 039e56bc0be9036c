"""Measures how often the hints name the line of a beginner's slip."""

import tempfile
from concurrent.futures import Executor
from pathlib import Path

from mutants import share
from solutions import beginners, write
from table import heading

import boardwork


def list_hints(slip: beginners.Slip) -> list[int]:
    """Every line that the report names, in its order. A line that two faults name counts twice."""
    with tempfile.TemporaryDirectory() as folder:
        report = boardwork.grade(write(Path(folder), {"FBoard.py": slip.source}), call_limit=1)
    return [hint.line for fault in report.faults for hint in fault.lines]


def measure(pool: Executor, _seed: int) -> bool:
    met = []
    for name in beginners.SETS:
        slips = beginners.load(name)
        heading(f"Hints for {len(slips)} beginners' slips, in the set {name}")
        first = among_three = right = printed = 0
        for slip, lines in zip(slips, pool.map(list_hints, slips), strict=True):
            first += bool(slip.accepted.intersection(lines[:1]))
            among_three += bool(slip.accepted.intersection(list(dict.fromkeys(lines))[:3]))
            right += sum(line in slip.accepted for line in lines)
            printed += len(lines)
        met += [
            share("an acceptable line is first", first, len(slips), 0.75),
            share("one is among the first three", among_three, len(slips), 0.85),
            share("printed lines that are acceptable", right, printed, 0.5),
        ]
    return all(met)
