"""Games that have a reference solution, each with correct solutions and with slips in those.

A game's folder has the reference, a solution in another style as `second.py`, and `slips.py`. The
grader was tuned on `references`, and not on `references_held_out`.
"""

import runpy
from typing import NamedTuple

from solutions import HERE, edit, slips

SETS = ("references", "references_held_out")


class Solution(NamedTuple):
    name: str
    rule: str | None
    """The rule that it breaks. None if it is correct."""
    source: str


def list_references(name):
    return sorted((HERE / name).glob("*/[A-Z]*.py"))


def list_solutions(reference):
    if reference.stem == "FBoard":
        # The reference has no statement for no-turns, so it cannot have that rule.
        names = [name for name, rule in slips.RULES.items() if rule != "no-turns"]
        styles = list(slips.STYLES)
        return [
            *(Solution(style, None, slips.solution(style, "row7")) for style in styles),
            *(
                Solution(name, slips.RULES[name], slips.solution(styles[n % 3], "row7", [name]))
                for n, name in enumerate(names)
            ),
        ]
    second = reference.with_name("second.py").read_text("utf-8")
    planted = runpy.run_path(str(reference.with_name("slips.py")))["SLIPS"]
    return [
        Solution("second", None, second),
        *(Solution(name, rule, _edit_first(second, old, new)) for name, rule, old, new in planted),
    ]


def _edit_first(text, old, new):
    before, found, after = text.partition(old)
    return before + edit(found, (old, new)) + after
