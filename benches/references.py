"""Measures grading from a reference solution: which slips are found, and under which rules."""

import ast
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


class Result(NamedTuple):
    score: float
    failed: set[str]
    script_lengths: list[int]
    bad_scripts: int


def build(reference: Path, folder: Path) -> Path:
    """Writes an edition file for a reference, builds its suite, and returns the file."""
    file = folder / f"{reference.stem}.toml"
    file.write_text(f"reference = '{reference}'", encoding="utf-8")
    boardwork.load_rules(file)
    return file


def grade(reference: Path, edition_file: Path, source: str) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        file = write(Path(folder), {reference.name: source}) / reference.name
        report = grade_without_hints(file, rules=edition_file, call_limit=1)
        scripts = [fault.reproduce for fault in report.faults if fault.reproduce]
        bad = sum(fails(script, reference) or not fails(script, file) for script in scripts)
    lengths = [sum(isinstance(n, ast.Call) for n in ast.walk(ast.parse(it))) for it in scripts]
    failed = {result.rule for result in report.rules if result.status == "failed"}
    return Result(report.score, failed, lengths, bad)


def measure_set(pool: Executor, references: list[Path], folder: Path) -> bool:
    files = list(pool.map(build, references, [folder] * len(references)))
    cases = [
        (reference, file, solution)
        for reference, file in zip(references, files, strict=True)
        for solution in reference_games.list_solutions(reference)
    ]
    futures = [pool.submit(grade, reference, file, it.source) for reference, file, it in cases]
    found = exact = correct = losers = bad = 0
    lengths: list[int] = []
    for (reference, _, solution), future in zip(cases, futures, strict=True):
        result, due = future.result(), {solution.rule} - {None}
        correct += not due
        losers += not due and result.score != 100
        found += bool(due and result.failed)
        exact += bool(due) and result.failed == due
        lengths += result.script_lengths
        bad += result.bad_scripts
        if result.failed != due or result.bad_scripts or (not due and result.score != 100):
            print(f"  {reference.stem}, {solution.name} ({solution.rule}): {result}")
    median = statistics.median(lengths)
    row("correct files that lose a point", f"{losers} of {correct}", "none", not losers)
    row("bad scripts", f"{bad} of {len(lengths)}", "none", not bad)
    row("median script", f"{median:g} calls", "at most 5", median <= 5)
    met = [
        share("slips found", found, len(cases) - correct, 0.95),
        share("slips that fail exactly their rule", exact, len(cases) - correct, 0.8),
    ]
    return all(met) and not losers and not bad and median <= 5


def measure(pool: Executor, _seed: int) -> bool:
    met = []
    for name in reference_games.SETS:
        references = reference_games.list_references(name)
        heading(f"{len(references)} games from a reference, in the set {name}")
        with tempfile.TemporaryDirectory() as folder:
            met.append(measure_set(pool, references, Path(folder)))
    return all(met)
