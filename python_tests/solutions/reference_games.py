"""Games that have a reference solution, each with correct solutions and with slips in those.

A game's folder has the reference, a solution in another style as `second.py`, and `slips.py`. The
grader was tuned on `references`, and not on `references_held_out`.
"""

import ast
import difflib
import random
import runpy
from typing import NamedTuple

from solutions import HERE, slips

SETS = ("references", "references_held_out")


class Solution(NamedTuple):
    slips: tuple[str, ...]
    rules: frozenset[str]
    """The rules that it breaks."""
    source: str

    @property
    def name(self):
        return " + ".join(self.slips) or "correct"


def list_references(name):
    return sorted((HERE / name).glob("*/[A-Z]*.py"))


def list_slips(reference):
    """The rule of each slip, by its name."""
    if reference.stem == "FBoard":
        # The reference has no statement for no-turns, so it cannot have that rule.
        return {name: rule for name, rule in slips.RULES.items() if rule != "no-turns"}
    return {name: rule for name, rule, _, _ in _read_slips(reference)}


def plant(reference, names=()):
    """The solution with these slips. None if two of them change the same text."""
    rules = frozenset(list_slips(reference)[name] for name in names)
    if reference.stem == "FBoard":
        return Solution(
            tuple(names), rules, slips.solution(next(iter(slips.STYLES)), "row7", names)
        )
    source = reference.with_name("second.py").read_text("utf-8")
    chosen = [(old, new) for name, _, old, new in _read_slips(reference) if name in names]
    end = len(source)
    for start, old, new in sorted(((source.index(it[0]), *it) for it in chosen), reverse=True):
        if start + len(old) > end:
            return None
        source, end = source[:start] + new + source[start + len(old) :], start
    return Solution(tuple(names), rules, source)


def list_solutions(reference):
    """The correct solution, and then one with each slip."""
    return [plant(reference), *(plant(reference, [name]) for name in list_slips(reference))]


def list_mixes(reference, count, seed):
    """Solutions with two to four slips, each under another rule."""
    rng, names, mixes = random.Random(f"{reference.stem} {seed}"), list(list_slips(reference)), []
    while len(mixes) < count:
        mix = plant(reference, rng.sample(names, rng.randint(2, 4)))
        if mix and len(mix.rules) == len(mix.slips) and _compiles(mix.source):
            mixes.append(mix)
    return mixes


def is_right_hint(reference, solution, hint):
    """Whether a hint names a line that a slip has changed, or one beside lines that it has deleted.
    A hint that says that a check is missing may be anywhere in the function that lacks it."""
    correct, faulty = (it.source.splitlines() for it in (plant(reference), solution))
    changed, gaps = set(), set()
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(
        None, correct, faulty, False
    ).get_opcodes():
        if kind != "equal":
            changed |= set(range(new_start + 1, new_end + 1))
            gaps |= {new_start, new_end + 1} if new_end - new_start < end - start else set()
    functions = (
        it for it in ast.walk(ast.parse(solution.source)) if isinstance(it, ast.FunctionDef)
    )
    spans = [range(it.lineno, it.end_lineno + 1) for it in functions]
    is_in_function = any(
        hint.line in span and not (changed | gaps).isdisjoint(span) for span in spans
    )
    return hint.line in changed | gaps or ("is missing" in hint.why and is_in_function)


def _read_slips(reference):
    return runpy.run_path(str(reference.with_name("slips.py")))["SLIPS"]


def _compiles(source):
    try:
        compile(source, "mix", "exec")
    except SyntaxError:
        return False
    return True
