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
from pathlib import Path

import plain
from solutions import boards, write
from support import bad_scripts, broken, core_only, random_call
from table import heading, row

import boardwork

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
    """Each node that differs from `node` by one slip."""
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


def mutants(name: str, source: str) -> Iterator[tuple[str, str]]:
    """A description and the source of each mutant."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        for new in replacements(node):
            mutant = copy.deepcopy(tree, {id(node): new})
            change = (
                f"{name}:{getattr(node, 'lineno', 0)}: {ast.unparse(node)} -> {ast.unparse(new)}"
            )
            yield change, ast.unparse(ast.fix_missing_locations(mutant))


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


def examine(source: str) -> tuple[str, set[str]]:
    """What became of a mutant, and the rules that it failed."""
    with tempfile.TemporaryDirectory() as folder:
        file = write(Path(folder), {"FBoard.py": source}) / "FBoard.py"
        with core_only():
            core = boardwork.grade(file, call_limit=1)
        report = boardwork.grade(file, call_limit=1)
        rules = set(broken(report))
        if bad_scripts(report, file):
            return "BAD SCRIPT", rules
    if rules - {"list-of-lists"}:
        return "caught by the core" if set(broken(core)) - {
            "list-of-lists"
        } else "caught later", rules
    try:
        return "MISSED" if differs(source) else "same behaviour", rules
    except Exception:
        return "MISSED", rules


def measure(pool: Executor) -> bool:
    """Prints the figures, and returns whether each meets its target."""
    every = [it for name, source in boards.CORRECT.items() for it in mutants(name, source)]
    heading(f"{len(every)} mutants")
    verdicts: Counter[str] = Counter()
    single = 0
    results = pool.map(examine, [source for _, source in every])
    for (change, _), (verdict, rules) in zip(every, results, strict=True):
        verdicts[verdict] += 1
        single += verdict.startswith("caught") and len(rules) == 1
        if verdict != "caught by the core":
            print(f"  {verdict:16}{change}  {' '.join(sorted(rules))}", flush=True)
    differing, early = len(every) - verdicts["same behaviour"], verdicts["caught by the core"]
    rows = [
        (
            "with another behaviour",
            f"{differing}, of which {single} fail exactly one rule",
            "",
            True,
        ),
        (
            "caught by the core alone",
            f"{early}: {early / differing:.1%}",
            "98%",
            early >= 0.98 * differing,
        ),
        ("missed", str(verdicts["MISSED"]), "none", not verdicts["MISSED"]),
        ("with a bad script", str(verdicts["BAD SCRIPT"]), "none", not verdicts["BAD SCRIPT"]),
    ]
    for line in rows:
        row(*line)
    return all(met for *_, met in rows)
