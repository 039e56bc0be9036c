"""Beginners' slips, each with the lines that a teaching assistant would accept as a hint.

The sets are model-written and model-labelled, without sight of the grader. The search for hints
was not tuned on `held_out`. In a set's `slips.py`, an accepted line is given by a piece of its
text, or by a pair of that and the number of its occurrence.
"""

import runpy
from pathlib import Path
from typing import NamedTuple

from solutions import edit

SETS = ("practice", "practice_2", "held_out")


class Slip(NamedTuple):
    style: str
    kind: str
    source: str
    accepted: set[int]


def load(name):
    folder, slips = Path(__file__).with_name(name), []
    for style, kind, old, new, accepted in runpy.run_path(str(folder / "slips.py"))["SLIPS"]:
        changes = [(old, new)] if isinstance(old, str) else zip(old, new, strict=True)
        source = edit((folder / f"{style}.py").read_text("utf-8"), *changes)
        slips.append(Slip(style, kind, source, {_find_line(source, each) for each in accepted}))
    return slips


def _find_line(source, accepted):
    text, occurrence = (accepted, 1) if isinstance(accepted, str) else accepted
    return [n for n, line in enumerate(source.splitlines(), 1) if text in line][occurrence - 1]
