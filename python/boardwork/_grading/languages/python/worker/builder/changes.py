"""Tests a suite with mutants of the reference, to find the changes that it would not notice."""

import ast
import contextlib
from collections.abc import Callable, Iterator
from typing import Any

from .. import calling, curing
from . import labels, machine
from .guesses import Guesser
from .recording import Step

_NO_WORDS = curing.Vocabulary([], [], [], set())
_MOST_TURNS = 100_000
"""A mutant is taken to be endless if its loops go round so often in one call."""
_COMPILE_COST = 1500


def _list_changes(tree: ast.Module) -> Iterator[tuple[ast.stmt, Any, Any, ast.AST]]:
    """Each small change in a function: its statement, a container and key, and the new node."""
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    holders = dict.fromkeys(node for function in functions for node in ast.walk(function))
    blocks = (getattr(node, name, None) for node in holders for name in ("body", "orelse"))
    for block in (block for block in blocks if isinstance(block, list)):
        for index, statement in enumerate(block):
            if isinstance(statement, ast.FunctionDef):
                continue
            if isinstance(
                statement, (ast.Assign, ast.AugAssign, ast.Return, ast.Delete, ast.Raise)
            ):
                yield statement, block, index, ast.Pass()
            for container, key, node in curing.list_parts(statement):
                for variant in curing.vary_expression(node, _NO_WORDS):
                    if not (isinstance(statement, ast.Expr) and node is statement.value):
                        yield statement, container, key, variant


class _Tester:
    def __init__(self, games: list[list[Step]], report: Callable[[], None]) -> None:
        self._games, self._report, self._turns = games, report, 0
        self.steps = 0

    def count_turn(self) -> None:
        self._turns += 1
        if self._turns > _MOST_TURNS:
            raise machine.Endless

    def notices(self, cls: Any) -> bool:
        for steps in self._games:
            game = None
            self._report()
            for outcome, *_ in steps:
                call, self._turns = outcome.call, 0
                self.steps += 4 + len(outcome.events) // 4
                try:
                    if call.method.number:
                        value = getattr(game, call.method.name)(*call.arguments)
                    else:
                        game, value = cls(*call.arguments), None
                    answer = calling.write_answer(value)
                except BaseException as error:
                    answer = f"raise {type(error).__name__}"
                if answer != outcome.answer:
                    return True
        return False


def find_unnoticed(
    source: str,
    name: str,
    games: list[list[Step]],
    guesser: Guesser,
    steps: int,
    report: Callable[[], None],
) -> dict[str, object]:
    """Tries to remove each labelled statement, and then other changes at random, until `steps` are
    used up. The result is `Changes` in `model/suite.py`."""
    tree, tester = ast.parse(source), _Tester(games, report)
    found = labels.read_labels(source, tree)
    skipped = {node.lineno for node, label in found.items() if label.is_open}
    loops = [node for node in ast.walk(tree) if isinstance(node, (ast.While, ast.For))]
    for loop in (
        loop for loop in loops if not isinstance(getattr(loop, "iter", None), (ast.Call, ast.Tuple))
    ):
        loop.body.insert(0, ast.Expr(ast.Call(ast.Name(labels.TURN, ast.Load()), [], [])))
    changes = [
        each for each in _list_changes(tree) if getattr(each[0], "lineno", 0) not in {0, *skipped}
    ]
    changes = list(guesser.shuffle(changes))
    changes.sort(key=lambda change: change[0] not in found or not isinstance(change[3], ast.Pass))
    tried, unnoticed = 0, []
    for statement, container, key, new in changes:
        if tester.steps > steps:
            break
        old, container[key] = container[key], ast.copy_location(new, container[key])
        tried, tester.steps = tried + 1, tester.steps + _COMPILE_COST * len(source) // 1000
        with contextlib.suppress(Exception):
            module = machine.load(tree, "mutant", {labels.TURN: tester.count_turn})
            if not tester.notices(getattr(module, name)):
                changed = ast.unparse(new if old is statement else statement)
                if old in found:
                    changed += (
                        f"  # Warning: no answer shows this part of the rule {found[old].name}"
                    )
                unnoticed.append((statement.lineno, changed.partition("\n")[0][:200]))
        container[key] = old
    return {"total": len(changes), "tried": tried, "unnoticed": sorted(unnoticed)}
