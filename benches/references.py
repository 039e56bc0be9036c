"""Measures grading from a reference solution: which slips are found, and under which rules."""

import statistics
import tempfile
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

from mutants import share
from solutions import reference_games, write
from support import fails, grade_without_hints
from table import heading, row

import boardwork
from boardwork._grading.model.report import get_other_rules

MIXES = 15
"""For each game."""


class Result(NamedTuple):
    score: float
    failed: set[str]
    passed: set[str]
    is_outright: bool
    script_lengths: list[int]
    bad_scripts: int
    first_hints: list[boardwork.SourceLine | None]
    """For each fault. Only a file with one slip gets a search for hints."""


def build(reference: Path, folder: Path) -> Path:
    """Writes an edition file for a reference, builds its suite, and returns the file."""
    file = folder / f"{reference.stem}.toml"
    file.write_text(f"reference = '{reference}'", encoding="utf-8")
    boardwork.load_rules(file)
    return file


def grade(reference: Path, edition_file: Path, solution: reference_games.Solution) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        file = write(Path(folder), {reference.name: solution.source}) / reference.name
        run = boardwork.grade if len(solution.slips) == 1 else grade_without_hints
        report = run(file, rules=edition_file, call_limit=1)
        scripts = [fault.reproduce for fault in report.faults if fault.reproduce]
        bad = sum(fails(script, reference) or not fails(script, file) for script in scripts)
    failed, passed = (
        {result.rule for result in report.rules if result.status == status}
        for status in ("failed", "passed")
    )
    is_outright = not any(map(get_other_rules, report.faults))
    lengths = [len(script.splitlines()) for script in scripts]
    hints = [fault.lines[0] if fault.lines else None for fault in report.faults]
    return Result(report.score, failed, passed, is_outright, lengths, bad, hints)


def measure_set(pool: Executor, references: list[Path], folder: Path, seed: int) -> bool:
    futures = {}
    for reference, file in zip(
        references, pool.map(build, references, [folder] * len(references)), strict=True
    ):
        solutions = reference_games.list_solutions(reference)
        for solution in solutions + reference_games.list_mixes(reference, MIXES, seed):
            futures[reference, solution] = pool.submit(grade, reference, file, solution)
    results = {case: future.result() for case, future in futures.items()}
    scores = {(reference, *it.slips): result.score for (reference, it), result in results.items()}
    correct = [result for (_, it), result in results.items() if not it.slips]
    singles = [(it, result) for (_, it), result in results.items() if len(it.slips) == 1]
    mixes = {case: result for case, result in results.items() if len(case[1].slips) > 1}
    for (reference, solution), result in results.items():
        if result.failed - solution.rules or result.passed & solution.rules:
            print(f"  {reference.stem}, {solution.name}: {sorted(result.failed)}")

    outright = [(it, result) for it, result in singles if result.failed and result.is_outright]
    fair = sum(
        result.failed <= mix.rules and mix.rules.isdisjoint(result.passed)
        for (_, mix), result in mixes.items()
    )
    higher = sum(
        any(result.score > scores[reference, name] for name in mix.slips)
        for (reference, mix), result in mixes.items()
    )
    losers = sum(result.score != 100 for result in correct)
    lengths = [length for result in results.values() for length in result.script_lengths]
    bad = sum(result.bad_scripts for result in results.values())
    row("correct files that lose a point", f"{losers} of {len(correct)}", "none", not losers)
    row("bad scripts", f"{bad} of {len(lengths)}", "none", not bad)
    row("median script", f"{statistics.median(lengths):g} lines")
    row("mixes above one of their slips", f"{higher} of {len(mixes)}", "none", not higher)
    verdicts = [
        hint and reference_games.is_right_hint(reference, solution, hint)
        for (reference, solution), result in results.items()
        if len(solution.slips) == 1
        for hint in result.first_hints
    ]
    right, given = verdicts.count(True), len(verdicts) - verdicts.count(None)
    met = [
        share("scripts of at most 30 lines", sum(it <= 30 for it in lengths), len(lengths), 0.95),
        share("first hints that are right", right, given, 0.85),
        share("faults with a right first hint", right, len(verdicts), 0.6),
        share("slips found", sum(bool(result.failed) for _, result in singles), len(singles), 0.99),
        share("slips that fail exactly their rule", count_exact(singles), len(singles), 0.9),
        share("of those charged outright", count_exact(outright), len(outright), 0.97),
        share("mixes with every rule fair", fair, len(mixes), 0.85),
    ]
    return all(met) and not (losers or bad or higher)


def count_exact(cases: list[tuple[reference_games.Solution, Result]]) -> int:
    return sum(result.failed == solution.rules for solution, result in cases)


def measure(pool: Executor, seed: int) -> bool:
    met = []
    for name in reference_games.SETS:
        references = reference_games.list_references(name)
        heading(f"{len(references)} games from a reference, in the set {name}")
        with tempfile.TemporaryDirectory() as folder:
            met.append(measure_set(pool, references, Path(folder), seed))
    return all(met)
