"""Measures whether injected bugs are charged to the right rules: each bug alone, and in seeded
mixes of two to four."""

import tempfile
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from solutions import slips, write
from support import bad_scripts, fails, grade_without_hints
from table import heading, row

MIXES = 240
RARE_MIXES = 60
Case = tuple[str, str, tuple[str, ...]]


@dataclass(frozen=True)
class Graded:
    failed: set[str]
    passed: set[str]
    score: float
    bad_scripts: list[str]
    unscripted: int
    faults: int
    scripts: list[tuple[str, str]]
    """Each fault's rule and script."""


def grade(case: Case) -> Graded:
    with tempfile.TemporaryDirectory() as folder:
        file = write(Path(folder), {"FBoard.py": slips.solution(*case)}) / "FBoard.py"
        report = grade_without_hints(file, rules=case[1])
        failed = {result.rule for result in report.rules if result.status == "failed"}
        passed = {result.rule for result in report.rules if result.status == "passed"}
        unscripted = sum(fault.reproduce is None for fault in report.faults)
        scripts = [(fault.rule, fault.reproduce) for fault in report.faults if fault.reproduce]
        bad = bad_scripts(report, file)
        return Graded(failed, passed, report.score, bad, unscripted, len(report.faults), scripts)


def broken(case: Case) -> set[str]:
    return {slips.RULES[slip] for slip in case[2]}


def with_one_fixed(case: Case) -> list[Case]:
    style, edition, names = case
    return [(style, edition, tuple(it for it in names if it != fixed)) for fixed in names]


def still_fails(fixed: Case, script: str) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        return fails(
            script, write(Path(folder), {"FBoard.py": slips.solution(*fixed)}) / "FBoard.py"
        )


def measure_scripts(pool: Executor, graded: dict[Case, Graded]) -> None:
    """Counts the scripts that fail even after the slip that they are charged to is fixed."""
    pairs = [
        (fixed, script)
        for mix, result in graded.items()
        for slip, fixed in zip(mix[2], with_one_fixed(mix), strict=True)
        for rule, script in result.scripts
        if rule == slips.RULES[slip]
    ]
    results = pool.map(still_fails, *zip(*pairs, strict=True))
    failing = [pair for pair, has_failed in zip(pairs, results, strict=True) if has_failed]
    for fixed, script in failing:
        print(f"  {fixed} still fails {script!r}")
    row("scripts that outlive their own fix", f"{len(failing)} of {len(pairs)}")


def measure_rare(pool: Executor, seed: int) -> bool:
    """Counts the mixes in which a rare slip keeps its rule, because another slip hides it."""
    mixes = list(slips.rare_mixes(seed, RARE_MIXES))
    cases = list(dict.fromkeys(mixes))
    graded = dict(zip(cases, pool.map(grade, cases), strict=True))
    hidden = [mix for mix in mixes if slips.RARE_RULES[mix[2][0]] in graded[mix].passed]
    for mix in hidden:
        print(f"  {mix} keeps {slips.RARE_RULES[mix[2][0]]}")
    is_met = len(hidden) <= 3
    row("rare slips that keep their rule", f"{len(hidden)} of {RARE_MIXES}", "3", is_met)
    return is_met


def measure(pool: Executor, seed: int) -> bool:
    """Prints the figures, and returns whether each meets its target."""
    heading(f"Slips, alone and in {MIXES} mixes with seed {seed}")
    singles = [(s, e, (it,)) for s in slips.STYLES for e in slips.EDITIONS for it in slips.RULES]
    mixes = list(slips.mixes(seed, MIXES))
    cases = list(
        dict.fromkeys([*singles, *mixes, *(it for mix in mixes for it in with_one_fixed(mix))])
    )
    graded = dict(zip(cases, pool.map(grade, cases), strict=True))

    def inexact(some: list[Case]) -> list[Case]:
        return [case for case in some if graded[case].failed != broken(case)]

    for case in inexact(singles + mixes):
        extra, hidden = graded[case].failed - broken(case), broken(case) - graded[case].failed
        print(f"  {case}: also {sorted(extra)}, not {sorted(hidden)}")
    lowered = [
        (mix, it)
        for mix in mixes
        for it in with_one_fixed(mix)
        if graded[it].score < graded[mix].score
    ]
    for mix, fixed in lowered:
        print(f"  {mix} scores {graded[mix].score}, but {fixed[2]} only {graded[fixed].score}")
    bad = [(case, script) for case in cases for script in graded[case].bad_scripts]
    for case, script in bad:
        print(f"  {case} has a bad script: {script!r}")

    exact_singles, exact = len(singles) - len(inexact(singles)), MIXES - len(inexact(mixes))
    innocent = sum(bool(graded[mix].failed - broken(mix)) for mix in mixes)
    fixes = sum(len(mix[2]) for mix in mixes)
    faults, unscripted = (
        sum(getattr(it, n) for it in graded.values()) for n in ("faults", "unscripted")
    )
    rows = [
        (
            "single slips that are exact",
            f"{exact_singles} of {len(singles)}",
            "all",
            exact_singles == len(singles),
        ),
        (
            "mixes that are exact",
            f"{exact} of {MIXES}: {exact / MIXES:.1%}",
            "92%",
            exact >= 0.92 * MIXES,
        ),
        (
            "mixes that charge an innocent rule",
            f"{innocent}: {innocent / MIXES:.1%}",
            "none",
            not innocent,
        ),
        ("fixes that lower the score", f"{len(lowered)} of {fixes}", "none", not lowered),
        (
            "bad scripts",
            f"{len(bad)} of {faults - unscripted}; {unscripted} faults have none",
            "none",
            not bad,
        ),
    ]
    for line in rows:
        row(*line)
    measure_scripts(pool, {mix: graded[mix] for mix in mixes})
    return measure_rare(pool, seed) and all(met for *_, met in rows)
