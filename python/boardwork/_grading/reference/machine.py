"""Makes calls on the instrumented reference, in any position that it has reached."""

import ast
import contextlib
import hashlib
import io
import math
import pickle
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

from boardwork._grading.languages.python.worker import comparing, values
from boardwork._grading.reference import interface, labels
from boardwork._grading.reference.classes import OtherClasses
from boardwork._grading.reference.hooks import Hooks
from boardwork._grading.reference.interface import Call, ReferenceMethod
from boardwork._grading.reference.labels import Unfit

MODULE = "boardwork_reference"
_LONGEST_PATH = 3_000_000
"""A call with more events than this is taken to be endless."""
_CALL_COST, _COPY_COST = 60, 150
"""What a call and a copy of a small game cost, in steps. One recorded event is one step."""
_EXAMPLES, _VARIED = 3, 200
_REPORT_EVERY = 200_000
Path = frozenset[int]


class LongLoop(BaseException):
    """Stops a loop that has run too long."""


class _OutOfSteps(BaseException):
    """Ends the work of a `Machine.budget`."""


class State(NamedTuple):
    game: Any
    objects: dict[str, object]
    """The objects that have been among its arguments, by their source code."""


@dataclass(eq=False)
class Position:
    """A state of the game, and one way to reach it."""

    snapshot: bytes = b""
    key: str = ""
    """Equal for equal states."""
    parent: "Position | None" = None
    move: "CallOutcome | None" = None
    depth: int = 0
    """How many moves lead here. The constructor and the set-up count as one."""
    setup_left: float = 0
    """How many calls must still be made before the game can begin."""
    weight: int = _COPY_COST
    """What a copy of the game costs."""

    def list_route(self) -> list["Position"]:
        """The positions from the new game to this one."""
        route, position = [], self
        while position.parent:
            route.append(position)
            position = position.parent
        return route[::-1]


class CallOutcome(NamedTuple):
    """What a call did."""

    call: Call
    answer: str | None
    """A literal, or `raise` and the name of an exception, and then each line that is printed under
    a rule. None if the call crashed."""
    events: tuple[int, ...]
    is_open: bool
    work: int = 0
    """The steps that the reference took."""

    @property
    def path(self) -> tuple[ReferenceMethod, Path]:
        """Equal for calls that take the same branches."""
        return self.call.method, frozenset(self.events)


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


def restore(position: Position, module: ModuleType | None = None) -> State:
    """A new copy of the game in a position. With `module`, it gets that module's classes."""
    shared = list(_SHARED)
    if module:
        _SHARED[:] = (getattr(module, getattr(it, "__qualname__", ""), it) for it in shared)
    try:
        return State(*pickle.loads(position.snapshot)) if position.snapshot else State(None, {})
    finally:
        _SHARED[:] = shared


def load(tree: ast.Module, file: str, names: dict[str, object]) -> ModuleType:
    sys.modules[MODULE] = module = ModuleType(MODULE)
    vars(module).update(names)
    exec(compile(ast.fix_missing_locations(tree), file, "exec"), vars(module))
    return module


def invoke(module: ModuleType, cls: Any, state: State, call: Call) -> tuple[State, object]:
    """Makes a call with a module's classes, of which `cls` is the main one. Returns the state
    after it, and its value or its exception."""
    method, arguments = call.method, call.arguments
    try:
        if call.is_mutable:
            arguments = comparing.Arguments(vars(module), state.objects).make(call.text)
        if not method.number:
            return State(cls(*arguments), state.objects), None
        if method.is_foreign:
            return state, getattr(arguments[0], method.name.partition(".")[2])(*arguments[1:])
        return state, getattr(state.game, method.name)(*arguments)
    except BaseException as error:
        return state, error


class Machine:
    def __init__(self, source: str, file: str, name: str, report: Callable[[int], None]) -> None:
        """`name` is the class's. `report` is called now and then, with the steps so far."""
        tree, self._file, self._report = ast.parse(source), file, report
        found = labels.read_labels(source, tree)
        self.labels = sorted(found.values(), key=lambda label: label.line)
        classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
        public = {getattr(n, "name", "_") for cls in classes if cls.name == name for n in cls.body}
        others = [cls for cls in classes if cls.name != name]
        self.others, self.hooks, self.name = OtherClasses(others, found), Hooks(), name
        labels.mark_judged_prints(found)
        instrumenter = labels.Instrumenter(
            found, {each for each in public if each[0] != "_"}, {cls.name for cls in others}
        )
        self._path: list[int] = []
        self._off: set[int] = set()
        names = {labels.HIT: self._path.append, labels.OFF: self._off}
        names |= {labels.TURN: self._count_turn} | self.hooks.list_names()
        self.module = load(instrumenter.visit(tree), file, names)
        self.events, self.cls = instrumenter.events, getattr(self.module, name)
        line = next((cls.lineno for cls in classes if cls.name == name), 1)
        self.methods = interface.list_methods(self.cls, line, self.hooks.sources)
        self.others.load(self.module)
        self.methods += self.others.list_methods(self.methods, self.hooks.sources)
        self._judged_apart = self._called_directly = self._list_events_judged_apart()
        self._open = {
            n for n, event in enumerate(self.events) if event.label and event.label.is_open
        }
        self._effects = {
            n for n, event in enumerate(self.events) if event.label and not event.is_exit
        }
        self._raises = {n for n, event in enumerate(self.events) if type(event.node) is ast.Raise}
        self.steps = self.calls = self._reported = self._work = 0
        self._limit = math.inf
        self.hooks.take_work()
        self._effects_of_moves: set[int] = set()
        self.hidden_by: dict[str, str] = {}
        """For each rule that has been met in a call on an open point, the name of that point."""
        self.movers = {0}
        """The numbers of the methods that have been seen to change the game."""
        self.refusals: dict[Path, list[tuple[Position, Call]]] = {}
        """Each path that changes nothing, with the examples that are nearest to the start."""
        self.varied_refusals: dict[Path, dict[object, tuple[Position, Call]]] = {}
        """More examples of each, which differ in the call or in the move before it."""
        self._move_paths: set[Path] = set()
        self._lines: dict[object, frozenset[int]] = {}
        self._longest_path = _LONGEST_PATH
        self._state = State(None, {})
        self._at: Position | None = None
        """The position that `_state` is in, if that is known."""
        self._is_checked = True
        """False once a call has run without a check that it left `_state` as it was."""

    def _list_events_judged_apart(self) -> set[int]:
        """Those in the methods of other classes that are called directly. They say nothing about
        the main class's calls that run them."""
        lines = self.others.list_judged_lines()
        return {n for n, it in enumerate(self.events) if it.label and it.node.lineno in lines}

    @contextlib.contextmanager
    def budget(self, steps: int) -> Iterator[None]:
        """Leaves the `with` block at its first call after so many steps."""
        outer, self._limit = self._limit, min(self._limit, self.steps + steps)
        try:
            yield
        except _OutOfSteps:
            self._off.clear()
            self._at = None
        finally:
            self._limit = outer

    @property
    def steps_left(self) -> float:
        return self._limit - self.steps

    def _count_turn(self) -> None:
        if len(self._path) > self._longest_path:
            raise LongLoop

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > self._reported + _REPORT_EVERY:
            self._reported = self.steps
            self._report(self.steps)

    def _run(self, position: Position, call: Call) -> object:
        """Makes a call. Returns its value or its exception, and leaves its events in `_path`."""
        if self.steps > self._limit:
            raise _OutOfSteps
        if self._at is not position:
            self._state, self._at = restore(position), position
            self.steps += position.weight
        self.calls += 1
        self._path.clear()
        self.hooks.printed.clear()
        self.hooks.is_playing = True
        self._state, value = invoke(self.module, self.cls, self._state, call)
        self.hooks.is_playing = False
        self._work = len(self._path) + self.hooks.take_work()
        self.spend(_CALL_COST * (3 if call.is_mutable else 1) + self._work)
        if not call.method.is_foreign:
            self._drop_events(self._judged_apart)
        return value

    def _drop_events(self, numbers: set[int]) -> None:
        if numbers:
            self._path[:] = [number for number in self._path if number not in numbers]

    def _finish(
        self, position: Position, call: Call, value: object
    ) -> tuple[CallOutcome, Position]:
        """Describes the call that has just run, and the position after it."""
        is_open, answer = not self._open.isdisjoint(self._path), None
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
        if not call.method.is_foreign:  # An object in the answer has had its getters called.
            self._drop_events(self._called_directly)
        # With a statement switched off, a loop may have run for millions of events.
        events = tuple(dict.fromkeys(self._path) if answer is None else self._path)
        outcome = CallOutcome(call, answer, events, is_open, self._work)
        if is_open and not self._off:
            self._note_hidden_rules(outcome)
        if answer is None or (not call.method.number and isinstance(value, BaseException)):
            self._at = None
            return outcome, position
        snapshot, left = self._take_snapshot(call), max(0, position.setup_left - 1)
        self.steps += position.weight
        if snapshot == position.snapshot and not position.setup_left:
            return outcome, position
        text = self._describe_state()
        key = hashlib.sha1(f"{left} {text}".encode(errors="replace")).hexdigest()
        if key == position.key:
            return outcome, position
        weight = max(_COPY_COST, 5 * text.count("(") + len(text) // 10)
        self.steps += 4 * weight
        depth = 1 if position.setup_left else position.depth + 1
        self._at = Position(snapshot, key, position, outcome, depth, left, weight)
        if not self._off and (snapshot != position.snapshot or not call.method.number):
            self.movers.add(call.method.number)
            self._effects_of_moves.update(self._effects.intersection(outcome.events))
        return outcome, self._at

    def _describe_state(self) -> str:
        """Making an argument changes no game, so this has only the objects that have changed."""
        game, objects = self._state
        originals = self.hooks.originals
        states = ((source, values.describe_state(it)) for source, it in objects.items())
        changed = sorted(it for it in states if it[1] != originals.get(it[0]))
        return f"{values.describe_state(game)}{changed}"

    def _note_hidden_rules(self, outcome: CallOutcome) -> None:
        met = [label for number in outcome.events if (label := self.events[number].label)]
        point = next(label for label in met if label.is_open)
        for label in met:
            self.hidden_by.setdefault(label.name, point.name)

    def write_value(self, value: object) -> str:
        """The answer of the call that has just returned a value, with what it has printed."""
        text = values.write_literal(comparing.describe_objects(value, self.others.getters))
        if not self.hooks.printed:
            return text
        return "\n".join([text, *comparing.split_lines("".join(self.hooks.printed))])

    def _take_snapshot(self, call: Call) -> bytes:
        try:
            _Pickler(output := io.BytesIO()).dump(tuple(self._state))
        except Exception as error:
            raise Unfit(call.method.line, f"the game's data cannot be copied ({error})") from None
        return output.getvalue()

    def _write_answer(self, value: object) -> str:
        if not isinstance(value, BaseException):
            try:
                answer = self.write_value(value)
            except values.NoLiteral as error:
                raise Unfit(0, f"it returns {error}, which cannot be compared") from None
            except Exception as error:
                return self._write_answer(error)  # A getter of an object in the answer has raised.
            if comparing.CLASS in answer and self.others.note_answer(answer):
                self._judged_apart = self._list_events_judged_apart()
            return answer
        frames = traceback.walk_tb(value.__traceback__)
        line = [0, *(n for frame, n in frames if frame.f_code.co_filename == self._file)][-1]
        if isinstance(value, (LongLoop, MemoryError, RecursionError)):
            raise Unfit(line, "a call never ends")
        ran = (self.events[number].node for number in self._path)
        if any(isinstance(n, ast.Raise) and n.lineno <= line <= (n.end_lineno or 0) for n in ran):
            return f"raise {type(value).__name__}"
        raise Unfit(
            line, f"it raises {type(value).__name__}, and has no label to say that it should"
        )

    def play(self, position: Position, call: Call) -> tuple[CallOutcome, Position]:
        """The outcome of a call, and the position after it. That is `position` if nothing
        changed."""
        if not self._is_checked:
            self._at, self._is_checked = None, True
        return self._finish(position, call, self._run(position, call))

    def play_without(self, position: Position, move: CallOutcome, off: set[int]) -> State | None:
        """The state after a move with the statements `off` switched off. None if it then fails."""
        self._at, self._longest_path = None, 10 * move.work + 1000
        self._off.update(off)
        has_failed = isinstance(self._run(position, move.call), BaseException)
        self._off.clear()
        self._at, self._longest_path = None, _LONGEST_PATH
        return None if has_failed else self._state

    def list_lines(self, position: Position, outcome: CallOutcome) -> frozenset[int]:
        """The reference's lines that a call runs, with the getters of an object in its answer."""
        if (path := outcome.path) not in self._lines:
            lines = set()

            def note_line(frame: FrameType, *_: object) -> Any:
                lines.add(frame.f_lineno)
                return note_line

            self._at = None
            sys.settrace(lambda it, *_: note_line if it.f_code.co_filename == self._file else None)
            comparing.describe_objects(self._run(position, outcome.call), self.others.getters)
            sys.settrace(None)
            self.spend(3 * outcome.work)
            self._at, self._lines[path] = None, frozenset(lines)
        return self._lines[path]

    def find_moves(
        self, position: Position, calls: Iterable[Call], off: Iterable[int] = ()
    ) -> Iterator[CallOutcome]:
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
                move, self._at = CallOutcome(call, "", tuple(self._path), False, self._work), None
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
                if not off and len(varied := self.varied_refusals.setdefault(path, {})) < _VARIED:
                    varied.setdefault(
                        (call, position.move and position.move.call), (position, call)
                    )

    def is_refused(self, position: Position, call: Call) -> bool:
        return not any(self.find_moves(position, [call]))

    def ask_all(self, position: Position, calls: list[Call]) -> list[tuple[Call, str]]:
        """A quick text for the answer to each call of a getter, to see which answers change."""
        describe, printed = values.describe_state, self.hooks.printed
        answers = [(it, describe(self._run(position, it)) + "".join(printed)) for it in calls]
        self.steps += sum(len(text) for _, text in answers) // 2
        self._is_checked = False
        return answers

    def list_labels_run(self) -> list[int]:
        """The labelled statements that the last call has run."""
        return [number for number in self._path if self.events[number].label]

    def find_refuser(self, events: tuple[int, ...]) -> int | None:
        """The statement that refused a call: the last one with a label, if the public method then
        decided no more than whether to pass its answer on. Otherwise the method's own `return`."""
        decisions, last_exit = 0, None
        for number in reversed(events):
            event = self.events[number]
            is_a_refusal = decisions <= 1 if event.is_exit else number not in self._effects_of_moves
            if event.label and is_a_refusal:
                return number
            decisions += event.is_decision and event.is_public
            last_exit = number if last_exit is None and event.is_exit else last_exit
        return last_exit

    def list_reasons(
        self, position: Position, refusal: CallOutcome
    ) -> tuple[list[tuple[int, CallOutcome]], bool]:
        """Every statement that refuses a call, found by switching them off one after another, each
        with the outcome that it gave. Also whether an open point refuses the call after those."""
        reasons, outcome, after = [], refusal, position
        while not outcome.is_open and after is position and outcome.answer is not None:
            number = self.find_refuser(outcome.events)
            if number is None or number in self._off:
                break
            reasons.append((number, outcome))
            self._off.add(number)
            outcome, after = self.play(position, refusal.call)
        self._off.clear()
        return reasons, outcome.is_open and after is position
