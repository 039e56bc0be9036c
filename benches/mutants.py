"""Measures the default run against single-change mutants of the correct solutions.

Each fault's script must fail on its mutant and pass on the reference. Each mutant that passes is
played against the plain model, which shares nothing with the grader, and then listed to be read.
"""

import ast
import copy
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import plain
from solutions import boards, write
from support import bad_scripts, broken, grade_without_hints, random_call
from table import heading, row

import boardwork
from boardwork import _core
from boardwork._grading.run.subject import Purpose, Subject

GAMES = 1500
SWAPS: dict[type, list[type]] = {
    ast.Lt: [ast.LtE],
    ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE],
    ast.GtE: [ast.Gt],
    ast.Eq: [ast.NotEq, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Gt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
TWINS = [("row", "col"), ("r1", "r2"), ("c1", "c2"), ("r", "c"), ("x", "y"), ("down", "across")]


def replacements(node: ast.AST) -> Iterator[ast.AST]:
    """Yields each mutation of a syntax node: a copy with one small change."""
    match node:
        case ast.Constant(bool(value)):
            yield from map(ast.Constant, (not value, None))
        case ast.Constant(int(value)):
            yield from map(ast.Constant, (value - 1, value + 1))
        case ast.Constant(str(value)) if len(value) < 12:
            yield ast.Constant(value + "?")
        case ast.Name(name, ast.Load()):
            yield from (ast.Name(b if name == a else a) for a, b in TWINS if name in (a, b))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.BoolOp(op, values):
            yield from (ast.BoolOp(other(), values) for other in SWAPS[type(op)])
            for index in range(len(values)):
                rest = values[:index] + values[index + 1 :]
                yield ast.BoolOp(op, rest) if len(rest) > 1 else rest[0]
        case ast.BinOp(left, op, right):
            yield from (ast.BinOp(left, other(), right) for other in SWAPS.get(type(op), []))
        case ast.Compare(left, ops, rights):
            for index, op in enumerate(ops):
                for other in SWAPS.get(type(op), []):
                    yield ast.Compare(left, [*ops[:index], other(), *ops[index + 1 :]], rights)
        case ast.Assign() | ast.Return() | ast.Expr(ast.Call()):
            yield ast.Pass()


class Mutant(NamedTuple):
    change: str
    source: str
    line: int
    """The line of `source` that was changed."""


def mutants(name: str, source: str) -> Iterator[Mutant]:
    tree = ast.parse(source)
    original = ast.unparse(tree).splitlines()
    for node in ast.walk(tree):
        for new in replacements(node):
            text = ast.unparse(ast.fix_missing_locations(copy.deepcopy(tree, {id(node): new})))
            change = (
                f"{name}:{getattr(node, 'lineno', 0)}: {ast.unparse(node)} -> {ast.unparse(new)}"
            )
            pairs = enumerate(zip(original, text.splitlines(), strict=True), 1)
            yield Mutant(change, text, next((line for line, (a, b) in pairs if a != b), 0))


def differs(source: str) -> bool:
    names: dict[str, type] = {}
    exec(source, names)
    rng = random.Random(1)
    for _ in range(GAMES):
        mutant, model = names["FBoard"](), plain.FBoard()
        for _ in range(200):
            method, arguments = random_call(rng, model.get_board())
            if getattr(mutant, method)(*arguments) is not getattr(model, method)(*arguments):
                return True
            if mutant.get_game_state() != model.get_game_state():
                return True
    return False


class Examined(NamedTuple):
    verdict: str
    report: boardwork.Report

    @property
    def in_behaviour(self) -> list[boardwork.Fault]:
        return [fault for fault in self.report.faults if fault.rule in _core._board_rules("row7")]

    @property
    def lines(self) -> list[int]:
        """The line numbers that the report's hints name, in order and without duplicates."""
        return list(dict.fromkeys(it.line for fault in self.report.faults for it in fault.lines))


def is_caught(report: boardwork.Report) -> bool:
    return bool(set(broken(report)) - {"list-of-lists"})


def without_the_wider_search() -> AbstractContextManager[object]:
    """No setting turns the wider search off, so this pretends that its time is always up."""
    run = Subject.run

    def skip(subject: Subject, batches: list[bytes], purpose: Purpose) -> list[bytes]:
        return [b""] * len(batches) if purpose == "optional" else run(subject, batches, purpose)

    return mock.patch.object(Subject, "run", skip)


def examine(mutant: Mutant) -> Examined:
    with tempfile.TemporaryDirectory() as folder:
        file = write(Path(folder), {"FBoard.py": mutant.source}) / "FBoard.py"
        report = boardwork.grade(file, call_limit=1)
        if is_caught(report):
            with without_the_wider_search():
                is_early = is_caught(grade_without_hints(file, call_limit=1))
            verdict = "caught early" if is_early else "caught later"
            return Examined("BAD SCRIPT" if bad_scripts(report, file) else verdict, report)
    try:
        return Examined("MISSED" if differs(mutant.source) else "same behaviour", report)
    except Exception:
        return Examined("MISSED", report)


def share(name: str, part: int, whole: int, target: float = 0) -> bool:
    met = part >= target * whole
    row(name, f"{part} of {whole}: {part / whole:.1%}", f"{target:.0%}" if target else "", met)
    return met


def measure(pool: Executor) -> bool:
    """Prints the figures, and returns whether each meets its target."""
    every = [it for name, source in boards.CORRECT.items() for it in mutants(name, source)]
    heading(f"{len(every)} mutants")
    differing = []
    for mutant, result in zip(every, pool.map(examine, every), strict=True):
        if result.verdict != "caught early":
            print(
                f"  {result.verdict:16}{mutant.change}  {' '.join(broken(result.report))}",
                flush=True,
            )
        if result.verdict != "same behaviour":
            differing.append((mutant, result))
    count, verdicts = len(differing), Counter(result.verdict for _, result in differing)
    faults = [fault for _, result in differing for fault in result.in_behaviour]
    met = [
        share("caught", count - verdicts["MISSED"], count, 1),
        share("with no bad script", count - verdicts["BAD SCRIPT"], count, 1),
        share("caught by the core checks alone", verdicts["caught early"], count, 0.98),
        share(
            "failing exactly one rule",
            sum(len({*broken(it.report)}) == 1 for _, it in differing),
            count,
        ),
        share(
            "changed line among the first three",
            sum(m.line in it.lines[:3] for m, it in differing),
            count,
            0.8,
        ),
        share("changed line first", sum(m.line in it.lines[:1] for m, it in differing), count),
        share("faults that name a line", sum(bool(it.lines) for it in faults), len(faults), 0.9),
    ]
    return all(met)
