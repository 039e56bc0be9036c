"""Makes calls on the instrumented reference, in any position that it has reached."""

import ast
import io
import pickle
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from .. import values
from . import interface, labels
from .interface import Call
from .labels import Unfit

MODULE = "boardwork_reference"
_LONGEST_PATH = 3_000_000
"""A call with more events than this is taken to be endless."""
_CALL_COST, _COPY_COST = 60, 150
"""What a call and a copy of the game cost, in steps. One recorded event is one step."""
_EXAMPLES = 3
_REPORT_EVERY = 200_000
Path = frozenset[int]


class Endless(BaseException):
    """Stops a loop that has run too long."""


@dataclass(eq=False)
class Position:
    """A state of the game, and one way to reach it."""

    snapshot: bytes = b""
    key: str = ""
    """Equal for equal states."""
    parent: "Position | None" = None
    move: "Outcome | None" = None
    depth: int = 0
    """How many moves lead here, the constructor included."""

    def list_route(self) -> list["Position"]:
        """The positions from the new game to this one."""
        route, position = [], self
        while position.parent:
            route.append(position)
            position = position.parent
        return route[::-1]


class Outcome(NamedTuple):
    """What a call did."""

    call: Call
    answer: str | None
    """A literal, or `raise` and the name of an exception. None if the call crashed."""
    events: tuple[int, ...]
    is_open: bool


_SHARED: list[object] = []
"""The functions and classes that a game's data refers to."""


class _Pickler(pickle.Pickler):
    """Pickles a function or class by its place in a list, so that a game may hold lambdas."""

    def reducer_override(self, value: object) -> Any:
        if not isinstance(value, (FunctionType, type)) or value.__module__ != MODULE:
            return NotImplemented
        if value not in _SHARED:
            _SHARED.append(value)
        return _get_shared, (_SHARED.index(value),)


def _get_shared(number: int) -> object:
    return _SHARED[number]


def load(tree: ast.Module, file: str, names: dict[str, object]) -> ModuleType:
    sys.modules[MODULE] = module = ModuleType(MODULE)
    vars(module).update(names)
    exec(compile(ast.fix_missing_locations(tree), file, "exec"), vars(module))
    return module


class Machine:
    def __init__(self, source: str, file: str, name: str, report: Callable[[], None]) -> None:
        """`name` is the class's. `report` is called now and then."""
        tree, self._file, self._report = ast.parse(source), file, report
        found = labels.read_labels(source, tree)
        self.labels = sorted(found.values(), key=lambda label: label.line)
        classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
        public = {getattr(n, "name", "_") for cls in classes if cls.name == name for n in cls.body}
        instrumenter = labels.Instrumenter(found, {each for each in public if each[0] != "_"})
        self._path: list[int] = []
        self._off: set[int] = set()
        hooks = {labels.HIT: self._path.append, labels.OFF: self._off}
        hooks |= {labels.ORDER: values.sort_set, labels.TURN: self._count_turn}
        self.module = load(instrumenter.visit(tree), file, hooks)
        self.events, self.cls = instrumenter.events, getattr(self.module, name)
        line = next((cls.lineno for cls in classes if cls.name == name), 1)
        self.methods = interface.list_methods(self.cls, line)
        self._open = {
            n for n, event in enumerate(self.events) if event.label and event.label.is_open
        }
        self._effects = {
            n for n, event in enumerate(self.events) if event.label and not event.is_exit
        }
        self._raises = {n for n, event in enumerate(self.events) if type(event.node) is ast.Raise}
        self.steps = self._reported = 0
        self.movers = {0}
        """The numbers of the methods that have been seen to change the game."""
        self.refusals: dict[Path, list[tuple[Position, Call]]] = {}
        """Each path that changes nothing, with the examples that are nearest to the start."""
        self._move_paths: set[Path] = set()
        self._game: Any = None
        self._at: Position | None = None
        """The position that `_game` is in, if that is known."""
        self._is_checked = True
        """False once a call has run without a check that it left `_game` as it was."""

    def _count_turn(self) -> None:
        if len(self._path) > _LONGEST_PATH:
            raise Endless

    def _run(self, position: Position, call: Call) -> object:
        """Makes a call. Returns its value or its exception, and leaves its events in `_path`."""
        if self._at is not position:
            self._game, self._at = position.snapshot and pickle.loads(position.snapshot), position
            self.steps += _COPY_COST
        self._path.clear()
        try:
            if call.method.number:
                return call.method.function(self._game, *call.arguments)
            self._game = self.cls(*call.arguments)
            return None
        except BaseException as error:
            return error
        finally:
            self.steps += _CALL_COST + len(self._path)
            if self.steps > self._reported + _REPORT_EVERY:
                self._reported = self.steps
                self._report()

    def _finish(self, position: Position, call: Call, value: object) -> tuple[Outcome, Position]:
        """Describes the call that has just run, and the position after it."""
        events, is_open = tuple(self._path), not self._open.isdisjoint(self._path)
        answer = None
        try:
            answer = self._write_answer(value)
        except Unfit as error:
            if not is_open and not self._off:
                made = [*(each.move.call for each in position.list_route() if each.move), call]
                calls = ", ".join(map(str, made[-6:]))
                line, cause = error.args
                raise Unfit(
                    line or call.method.line, f"{cause}. The last calls were {calls}"
                ) from None
        outcome = Outcome(call, answer, events, is_open)
        if answer is None or (not call.method.number and isinstance(value, BaseException)):
            self._at = None
            return outcome, position
        snapshot = self._take_snapshot(call)
        key = position.key if snapshot == position.snapshot else values.describe_state(self._game)
        self.steps += _COPY_COST
        if key == position.key:
            return outcome, position
        self.steps += 4 * _COPY_COST
        self._at = Position(snapshot, key, position, outcome, position.depth + 1)
        self.movers.update(() if self._off else [call.method.number])
        return outcome, self._at

    def _take_snapshot(self, call: Call) -> bytes:
        try:
            _Pickler(output := io.BytesIO()).dump(self._game)
        except Exception as error:
            raise Unfit(call.method.line, f"the game's data cannot be copied ({error})") from None
        return output.getvalue()

    def _write_answer(self, value: object) -> str:
        if not isinstance(value, BaseException):
            try:
                return values.write_literal(value)
            except values.NoLiteral as error:
                raise Unfit(0, f"it returns {error}, which cannot be compared") from None
        frames = traceback.walk_tb(value.__traceback__)
        line = [0, *(n for frame, n in frames if frame.f_code.co_filename == self._file)][-1]
        if isinstance(value, (Endless, MemoryError, RecursionError)):
            raise Unfit(line, "a call never ends")
        ran = (self.events[number].node for number in self._path)
        if any(isinstance(n, ast.Raise) and n.lineno <= line <= (n.end_lineno or 0) for n in ran):
            return f"raise {type(value).__name__}"
        raise Unfit(
            line, f"it raises {type(value).__name__}, and has no label to say that it should"
        )

    def play(self, position: Position, call: Call) -> tuple[Outcome, Position]:
        """The outcome of a call, and the position after it. That is `position` if nothing
        changed."""
        if not self._is_checked:
            self._at, self._is_checked = None, True
        return self._finish(position, call, self._run(position, call))

    def find_moves(
        self, position: Position, calls: Iterable[Call], off: Iterable[int] = ()
    ) -> Iterator[Outcome]:
        """The outcomes of those calls that seem to change the game, or that crash once the
        statements `off` are switched off. For speed, a call is taken to do what an earlier one with
        the same path did, and its answer is then empty. So only `play` is certain."""
        off = set(off)
        for call in calls:
            self._off.update(off)
            has_raised = isinstance(self._run(position, call), BaseException)
            is_odd = has_raised and self._raises.isdisjoint(self._path[-1:])
            path, self._is_checked, move = frozenset(self._path), False, None
            if path in self._move_paths and not has_raised:
                move, self._at = Outcome(call, "", tuple(self._path), False), None
            elif path not in self.refusals or is_odd:
                outcome, after = self.play(position, call)
                move = outcome if after is not position or outcome.answer is None else None
                if after is not position and path:
                    self._move_paths.add(path)
            self._off.clear()
            if move and self._open.isdisjoint(path):
                yield move
            elif not move and path and (not off or self._effects.isdisjoint(path)):
                examples = self.refusals.setdefault(path, [])
                is_wanted = len(examples) < _EXAMPLES or position.depth < examples[-1][0].depth
                if is_wanted and not off and all(other is not position for other, _ in examples):
                    examples.append((position, call))
                    examples.sort(key=lambda example: example[0].depth)
                    del examples[_EXAMPLES:]

    def is_refused(self, position: Position, call: Call) -> bool:
        return not any(self.find_moves(position, [call]))

    def ask_all(self, position: Position, calls: list[Call]) -> list[tuple[Call, str]]:
        """A quick text for the answer to each call of a getter, to see which answers change."""
        answers = [(call, values.describe_state(self._run(position, call))) for call in calls]
        self._is_checked = False
        return answers

    def find_refuser(self, events: tuple[int, ...]) -> int | None:
        """The statement that refused a call: the last one with a label, if the public method then
        decided no more than whether to pass its answer on. Otherwise the method's own `return`."""
        decisions, last_exit = 0, None
        for number in reversed(events):
            event = self.events[number]
            if event.label and (decisions <= 1 or not event.is_exit):
                return number
            decisions += event.is_decision and event.is_public
            last_exit = number if last_exit is None and event.is_exit else last_exit
        return last_exit

    def list_reasons(
        self, position: Position, refusal: Outcome
    ) -> list[tuple[int, Outcome]] | None:
        """Every statement that refuses a call, found by switching them off one after another. Each
        comes with the outcome that it gave. None if one of them is an open point."""
        reasons, outcome, after = [], refusal, position
        while not outcome.is_open and after is position and outcome.answer is not None:
            number = self.find_refuser(outcome.events)
            if number is None or number in self._off:
                break
            reasons.append((number, outcome))
            self._off.add(number)
            outcome, after = self.play(position, refusal.call)
        self._off.clear()
        return None if outcome.is_open and after is position else reasons
