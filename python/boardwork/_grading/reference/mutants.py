"""Makes small changes to the reference, and adds a game to the suite for each that it would miss.

A mutant that survives the core checks is run beside the reference, on the calls of the search that
reach its line. If the two then hold different data, they play on until they answer differently.
"""

import ast
import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from boardwork._grading.languages.python.worker import curing, values
from boardwork._grading.reference import labels
from boardwork._grading.reference.guesses import Guesser
from boardwork._grading.reference.interface import Call
from boardwork._grading.reference.machine import (
    CallOutcome,
    LongLoop,
    Machine,
    Position,
    State,
    invoke,
    load,
    restore,
)
from boardwork._grading.reference.recording import Recorder
from boardwork._grading.reference.refusals import RecordedCall
from boardwork._grading.reference.search import Search

_NO_WORDS = curing.Vocabulary([], [], [], set())
_MOST_TURNS = 20_000
"""A mutant is taken to be endless if its loops go round so often in one call."""
_COMPILE_COST, _CALL_COST = 8, 25
"""In steps: for each character of the source, and for a call."""
_SAMPLES_PER_TURN = 200
"""The survivors take turns, so that those which change no answer cannot use up the budget."""
_MOST_PLAYOUTS, _PLAYOUT_CALLS = 25, 500
_MOST_FALSE_ALARMS = 30
"""A difference is a false alarm if it is on an open point, for example."""

Sample = tuple[Position, CallOutcome]
"""A call that the reference has made, and the position before it."""


@dataclass(eq=False)
class _Mutant:
    module: ModuleType
    line: int
    code: str
    samples: Iterator[Sample]
    playouts: int = 0
    false_alarms: int = 0


def _is_unjudged(statement: ast.stmt, found: dict[ast.stmt, labels.Label]) -> bool:
    """Whether a statement is an open point or a `print` with no label, or only leads to those."""
    if isinstance(statement, ast.If):
        return not statement.orelse and all(_is_unjudged(it, found) for it in statement.body)
    label = found.get(statement)
    return label.is_open if label else labels.get_printer(statement) == "print"


def _list_changes(tree: ast.Module) -> Iterator[tuple[ast.stmt, Any, Any, ast.AST]]:
    """Each small change in a function: its statement, a container and key, and the new node."""
    functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    named = ((it, getattr(it, "name", "")) for it in tree.body)
    scripts = [it for it, name in named if name in ("main", "setup") or name.startswith("example")]
    own = (function for function in functions if function not in scripts)
    holders = dict.fromkeys(node for function in own for node in ast.walk(function))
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


def _count_turns(tree: ast.Module) -> None:
    """Makes each loop that a change could make endless report its rounds."""
    for loop in [node for node in ast.walk(tree) if isinstance(node, (ast.While, ast.For))]:
        if not isinstance(getattr(loop, "iter", None), (ast.Call, ast.Tuple)):
            loop.body.insert(0, ast.Expr(ast.Call(ast.Name(labels.TURN, ast.Load()), [], [])))


class Hunter:
    def __init__(
        self, source: str, machine: Machine, search: Search, recorder: Recorder, guesser: Guesser
    ) -> None:
        self._source, self._tree = source, ast.parse(source)
        self._machine, self._search = machine, search
        self._recorder, self._guesser = recorder, guesser
        self._labels = labels.read_labels(source, self._tree)
        labels.mark_judged_prints(self._labels)
        _count_turns(self._tree)
        self._turns = 0
        self._original = self._compile()
        self._groups = self._group_samples()

    def hunt(self, core: list[list[RecordedCall]], steps: int) -> dict[str, object]:
        """Uses about `steps`. The result is `Changes` in `model/suite.py`."""
        machine, limit = self._machine, self._machine.steps + steps
        changes, tried = self._choose_changes(), 0
        survivors = []
        for change in itertools.takewhile(lambda _: machine.steps < limit - steps // 2, changes):
            tried += 1
            mutant = self._make_mutant(*change)
            if mutant and not any(self._is_caught_by(mutant, game) for game in core):
                survivors.append(mutant)
        waiting = list(survivors)
        while waiting and machine.steps < limit:
            mutant = waiting.pop(0)
            samples = list(itertools.islice(mutant.samples, _SAMPLES_PER_TURN))
            if any(self._expose(mutant, *sample) for sample in samples):
                survivors.remove(mutant)
            elif samples and mutant.false_alarms < _MOST_FALSE_ALARMS:
                waiting.append(mutant)
        unnoticed = sorted((mutant.line, mutant.code) for mutant in survivors)
        return {"total": len(changes), "tried": tried, "unnoticed": unnoticed}

    def _choose_changes(self) -> list[tuple[ast.stmt, Any, Any, ast.AST]]:
        """The removal of each labelled statement, and then the other changes in a random order."""
        found = [
            it
            for it in _list_changes(self._tree)
            if getattr(it[0], "lineno", 0) and not _is_unjudged(it[0], self._labels)
        ]
        return sorted(
            self._guesser.shuffle(found),
            key=lambda it: it[0] not in self._labels or not isinstance(it[3], ast.Pass),
        )

    def _compile(self) -> ModuleType:
        self._machine.spend(_COMPILE_COST * len(self._source))
        names = self._machine.hooks.list_names() | {labels.TURN: self._count_turn}
        return load(self._tree, "mutant", names)

    def _make_mutant(
        self, statement: ast.stmt, container: Any, key: Any, new: ast.AST
    ) -> _Mutant | None:
        """None if the changed module does not even load."""
        old, container[key] = container[key], ast.copy_location(new, container[key])
        code = ast.unparse(new if old is statement else statement).partition("\n")[0][:200]
        code = code.replace(labels.PRINT, "print")
        if old in self._labels:
            code += f"  # Warning: no answer shows this part of the rule {self._labels[old].name}"
        mutant = None
        with contextlib.suppress(Exception, LongLoop):
            samples = self._list_samples(range(statement.lineno, old.end_lineno + 1))
            mutant = _Mutant(self._compile(), statement.lineno, code, samples)
        container[key] = old
        return mutant

    def _group_samples(self) -> list[list[Sample]]:
        """The calls of the suite and of the search, by the branches that they took. The first of
        each group is the nearest to the start."""
        samples = [(it.parent, it.move) for it in self._search.positions if it.parent and it.move]
        steps = (step for game in self._recorder.games for step in game if step.reasons is not None)
        samples += {(it.after, it.outcome.call): (it.after, it.outcome) for it in steps}.values()
        groups: dict[object, list[Sample]] = {}
        for position, outcome in self._guesser.shuffle(samples):
            groups.setdefault(outcome.path, []).append((position, outcome))
        return [[min(group, key=lambda it: it[0].depth), *group] for group in groups.values()]

    def _list_samples(self, lines: range) -> Iterator[Sample]:
        """The samples that run any of these lines: one of each group, then another, and so on."""
        list_lines = self._machine.list_lines
        groups = [group for group in self._groups if not list_lines(*group[0]).isdisjoint(lines)]
        for index in itertools.count():
            if not (groups := [group for group in groups if index < len(group)]):
                return
            yield from (group[index] for group in groups)

    def _count_turn(self) -> None:
        self._turns += 1
        self._machine.steps += 2
        if self._turns > _MOST_TURNS:
            raise LongLoop

    def _call(self, module: ModuleType, state: State, call: Call, work: int) -> tuple[State, str]:
        """Makes a call without instrumentation. Returns the state and the answer. `work` is about
        how many steps the call would take with it."""
        machine, self._turns = self._machine, 0
        machine.spend(_CALL_COST * (6 if call.is_mutable else 1) + work // 2)
        machine.hooks.printed.clear()
        state, value = invoke(module, getattr(module, machine.name), state, call)
        try:
            if isinstance(value, BaseException):
                raise value
            return state, machine.write_value(value)
        except BaseException as error:
            return state, f"raise {type(error).__name__}"

    def _is_caught_by(self, mutant: _Mutant, steps: list[RecordedCall]) -> bool:
        game = State(None, {})
        for step in steps:
            game, answer = self._call(mutant.module, game, step.outcome.call, step.outcome.work)
            if answer != step.outcome.answer:
                return True
        return False

    def _expose(self, mutant: _Mutant, position: Position, outcome: CallOutcome) -> bool:
        """Whether a sample leads to a game that catches the mutant. That game is then recorded."""
        self._machine.spend(4 * position.weight)
        pair = [
            self._call(module, restore(position, module), outcome.call, outcome.work)
            for module in (self._original, mutant.module)
        ]
        (right_game, right_answer), (game, answer) = pair
        calls = [outcome.call]
        if answer == right_answer:
            if mutant.playouts == _MOST_PLAYOUTS or _hold_the_same(game.game, right_game.game):
                return False
            mutant.playouts += 1
            calls += self._play_on(mutant, game, right_game, outcome)
            if not calls[1:]:
                return False
        if mutant.false_alarms >= _MOST_FALSE_ALARMS:
            return False
        steps = self._recorder.record_call(self._search.replay(position, calls[:-1]), calls[-1])
        is_caught = self._is_caught_by(mutant, steps)
        mutant.false_alarms += not is_caught
        return is_caught

    def _play_on(
        self, mutant: _Mutant, game: State, right_game: State, last: CallOutcome
    ) -> list[Call]:
        """Random calls on both games, up to the first that they answer differently. Empty if there
        is none."""
        hints = [last.call] if last.call.method.number else []
        calls, work = [], last.work // 4  # Most are refused early.
        for call in itertools.islice(self._guesser.guess(hints), _PLAYOUT_CALLS):
            calls.append(call)
            _, right_answer = self._call(self._original, right_game, call, work)
            if self._call(mutant.module, game, call, work)[1] != right_answer:
                return calls
        return []


def _hold_the_same(game: object, other: object) -> bool:
    """Equality is quick, but cannot see into an object of a helper class."""
    with contextlib.suppress(ValueError):  # numpy arrays do not compare to one bool.
        if values.read_members(game) == values.read_members(other):
            return True
    return values.describe_state(game) == values.describe_state(other)
