"""Changes an answer of the student's classes where the parent says that a seeded fault applies."""

import contextlib
import copy
import enum
import functools
import inspect
import threading
import weakref
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any, NamedTuple

from . import calling, protocol
from .words import STATES

Call = Callable[[], object]
Hook = Callable[[Any, Sequence[Any], Call], object]
"""Intercepts a student's method. It takes the object, the arguments and a function that makes the
real call, and returns the value that the test will see."""
Place = tuple[object, ...]
"""A piece's row, column and colour."""

_VALUES: dict[int, object] = {protocol.FALSE: False, protocol.TRUE: True, protocol.NOTHING: None}
_VALUES |= {code: state for state, code in STATES.items()}
_VALUES |= {protocol.NUMBER | number << 8: number for number in range(8)}
_GETTERS = {
    "getRow": protocol.GET_ROW,
    "getColumn": protocol.GET_COLUMN,
    "getColor": protocol.GET_COLOR,
}
_COPY, _DEEPCOPY = copy.copy, copy.deepcopy
_UNKNOWN_GAME = -1
"""The game number of a board whose position is unknown, as when a test has set the board up by
hand."""


class Answers(NamedTuple):
    """The answers that the parent offers for one call: `SeededAnswers` in
    `src/grading/seeds.rs`."""

    by_mode: dict[str, int]
    by_fault: dict[str, int]
    may_raise: bool
    next_game: int

    @property
    def right(self) -> int:
        """0 if the assignment leaves the answer open, or if the game is unknown."""
        return self.by_mode.get("right", 0)


_NO_ANSWERS = Answers({}, {}, False, _UNKNOWN_GAME)


class Oracle:
    """Asks the parent about each call that a test makes, and caches the replies."""

    def __init__(self, ask: Callable[[tuple[int, ...]], list[dict[str, Any]]]) -> None:
        self._ask, self._lock = ask, threading.Lock()
        self._cache: dict[tuple[int, ...], Answers] = {}

    def look_up(self, *call: Any) -> Answers:
        if set(map(type, call)) != {int}:
            return _NO_ANSWERS
        if call not in self._cache:
            with self._lock:
                entries = self._ask(call) if max(map(abs, call)) < 1 << 31 else []
            self._cache[call] = _NO_ANSWERS
            for entry in entries:
                key = tuple(entry.pop("call"))
                self._cache[key] = Answers(**entry)
        return self._cache[call]


class _ObjectNotes:
    """Attaches a value to each of the student's objects, without modifying the object. The value is
    dropped when the object is garbage-collected."""

    def __init__(self) -> None:
        self._notes: dict[int, tuple[object, Any]] = {}

    def get(self, thing: object, default: Any = None) -> Any:
        return self._notes.get(id(thing), (None, default))[1]

    def copy(self, original: int, thing: object) -> None:
        """Gives `thing` the note of the object whose `id` is `original`."""
        if original in self._notes:
            self.put(thing, self._notes[original][1])

    def put(self, thing: object, note: object) -> None:
        key = id(thing)
        try:
            holder: object = weakref.ref(thing, lambda _: self._notes.pop(key, None))
        except TypeError:  # An object with `__slots__` may not allow weak references.
            holder = thing
        self._notes[key] = holder, note


class _Thread(threading.local):
    is_inside = False
    """Whether this thread is inside a call of one of the student's methods."""


class Seeder:
    """Wraps the student's methods for one run of tests, so that their answers can be changed.
    `suites/runner.py` describes the modes."""

    def __init__(
        self,
        oracle: Oracle,
        caller: calling.Caller,
        mode: str,
        fault: int,
        is_fault_in_getter: bool,
    ) -> None:
        self.faults_reached: set[str] = set()
        self._oracle, self._caller, self._mode, self._fault = oracle, caller, mode, str(fault)
        self._notes = _ObjectNotes()
        self._thread = _Thread()
        self._is_fault_in_getter = is_fault_in_getter
        self._kinds: dict[type, int] = {}
        self._wrappers: set[object] = set()
        self._getters = [
            [caller.aliases.get_method(piece, getter) for getter in _GETTERS]
            for piece in protocol.PIECES
        ]

    def wrap_classes(self, module: ModuleType) -> None:
        """Wraps the methods of the assignment's classes in a module. It is called for every
        imported module, since a test may import a file again under a second name."""
        aliases = self._caller.aliases
        found = {
            name: vars(module).get(aliases.classes.get(name, name)) for name in calling.CLASSES
        }
        for name, cls in found.items():
            if isinstance(cls, type) and cls.__module__ == module.__name__:
                hooks = (
                    self._make_board_hooks()
                    if name == "FBoard"
                    else self._make_piece_hooks(name, cls)
                )
                for method, hook in hooks.items():
                    own, owner = aliases.get_method(name, method), cls
                    if method == "__init__":
                        own = aliases.constructors.get(name, own)
                    elif method in _GETTERS:  # A test's own subclass of the base inherits these.
                        owner = next((base for base in cls.__mro__ if own in vars(base)), cls)
                    self._wrap(owner, own, hook)

    def make_copy_functions(self) -> dict[str, object]:
        """Replacements for `copy.copy` and `copy.deepcopy` that also copy our record of each
        board's position, so that faults can be seeded in the copy too."""

        def shallow(thing: object) -> object:
            self._notes.copy(id(thing), made := _COPY(thing))
            return made

        def deep(thing: object, memo: dict[int, object] | None = None) -> object:
            if memo is not None:
                return _DEEPCOPY(thing, memo)
            copies: dict[int, object] = {}
            made = _DEEPCOPY(thing, copies)
            for original, duplicate in copies.items():
                self._notes.copy(original, duplicate)
            return made

        return {"copy": shallow, "deepcopy": deep}

    def _wrap(self, cls: type, name: str, hook: Hook) -> None:
        """Routes a student's method through `hook`. Calls from one of the student's methods to
        another are not intercepted."""
        member = inspect.getattr_static(cls, name, None)
        method = member.fget if isinstance(member, property) else member
        if not inspect.isfunction(method) or (method in self._wrappers and name in vars(cls)):
            return
        signature = inspect.signature(method)

        @functools.wraps(method)
        def wrapper(thing: object, /, *arguments: object, **keywords: object) -> object:
            if self._thread.is_inside:
                return method(thing, *arguments, **keywords)
            call = functools.partial(method, thing, *arguments, **keywords)
            if keywords:
                arguments = signature.bind(thing, *arguments, **keywords).args[1:]
            self._thread.is_inside = True
            try:
                return hook(thing, arguments, call)
            finally:
                self._thread.is_inside = False

        self._wrappers.add(wrapper)
        setattr(cls, name, member.getter(wrapper) if isinstance(member, property) else wrapper)

    def _look_up(self, *call: object) -> Answers:
        answers = self._oracle.look_up(*call)
        self.faults_reached.update(answers.by_fault)
        return answers

    def _make_board_hooks(self) -> dict[str, Hook]:
        return {
            "__init__": self._make_board,
            "move_x": functools.partial(self._move, protocol.MOVE_X),
            "move_o": functools.partial(self._move, protocol.MOVE_O),
            "get_game_state": self._answer_state,
        }

    def _make_board(self, board: object, arguments: Sequence[object], call: Call) -> object:
        self._notes.put(board, _UNKNOWN_GAME if arguments else 0)
        return call()

    def _move(self, operation: int, board: object, arguments: Sequence[int], call: Call) -> object:
        if self._mode == "wrong":
            return not call()
        answers = self._look_up(operation, self._notes.get(board, _UNKNOWN_GAME), *arguments)
        seeded, is_legal = answers.by_fault.get(self._fault), answers.right == protocol.TRUE
        if seeded and is_legal:
            return _VALUES[seeded]
        if self._mode == "right" and answers.right:
            if is_legal:  # Make the real move too, so that the student's helper methods see it.
                with contextlib.suppress(Exception):
                    call()
            answer: object = is_legal
        else:
            answer = call()
        if bool(answer) != is_legal:
            self._notes.put(board, _UNKNOWN_GAME)
            return answer
        self._notes.put(board, answers.next_game if answers.right else _UNKNOWN_GAME)
        return _VALUES[seeded] if seeded else answer

    def _answer_state(self, board: object, _: Sequence[object], call: Call) -> object:
        if self._mode == "wrong":
            return "X_WON" if call() == "UNFINISHED" else "UNFINISHED"
        game = self._notes.get(board, _UNKNOWN_GAME)
        right = self._oracle.look_up(protocol.GET_STATE, game, protocol.UNFINISHED).right
        answer = _VALUES[right] if self._mode == "right" and right else call()
        word = STATES.get(answer, 0) if isinstance(answer, str) else 0
        answers = self._look_up(protocol.GET_STATE, game if word == right else _UNKNOWN_GAME, word)
        return _VALUES[answers.by_fault[self._fault]] if self._fault in answers.by_fault else answer

    def _make_piece_hooks(self, name: str, cls: type) -> dict[str, Hook]:
        self._kinds[cls] = protocol.PIECES.index(name)
        operations = _GETTERS | {"canMove": protocol.CAN_MOVE, "canKill": protocol.CAN_KILL}
        hooks: dict[str, Hook] = {
            method: functools.partial(self._answer, operation)
            for method, operation in operations.items()
        }
        return hooks | {"__init__": functools.partial(self._make_piece, name)}

    def _make_piece(
        self, name: str, piece: object, arguments: Sequence[object], call: Call
    ) -> None:
        order = self._caller.aliases.orders.get(name, [0, 1, 2])
        if len(arguments) != len(order):
            call()
            return
        given = tuple(arguments[order.index(number)] for number in range(3))
        numbers = self._encode_place(given)
        if self._mode != "right" or set(map(type, numbers)) != {int}:
            call()
        else:
            square = self._look_up(protocol.GET_ROW, protocol.PIECES.index(name), *numbers)
            # A piece's answers are computed from the recorded place, so it may stay half made.
            with contextlib.suppress(*[Exception] if square.right and not square.may_raise else []):
                call()
            if not square.right:
                raise ValueError("no such piece can be made")
        if (read := self._read_getters(piece)) != given:
            self._notes.put(piece, (given, read))

    def _read_getters(self, piece: object) -> Place:
        try:
            row, column, color = self._getters[self._kinds.get(type(piece), 0)]
            return calling.read(piece, row), calling.read(piece, column), calling.read(piece, color)
        except Exception:
            return None, None, None

    def _locate_piece(self, piece: object) -> Place:
        """A piece's place: the constructor's arguments, unless a test has changed the piece
        since."""
        now = self._read_getters(piece)
        note: tuple[Place, Place] | None = self._notes.get(piece)
        return note[0] if note and (self._mode == "right" or now == note[1]) else now

    def _encode_place(self, place: Place) -> Place:
        row, column, color = place
        name = getattr(color, "_name_", color)
        for number, own in enumerate(self._caller.colors):
            if name == getattr(own, "_name_", own):
                return row, column, number
        return row, column, None

    def _answer(
        self, operation: int, piece: object, arguments: Sequence[Any], call: Call
    ) -> object:
        place = self._locate_piece(piece)
        if operation == protocol.CAN_KILL and len(arguments) == 1:
            arguments = self._encode_place(self._locate_piece(arguments[0]))
        # The getters are the same for every kind, so a test's own subclass passes for the first.
        kind = self._kinds.get(type(piece), None if arguments else 0)
        answers = self._look_up(operation, kind, *self._encode_place(place), *arguments)
        if self._fault in answers.by_fault:
            return self._decode_answer(answers.by_fault[self._fault], place[-1])
        if self._mode not in answers.by_mode:
            self._thread.is_inside = not self._is_fault_in_getter
            return call()
        if self._mode == "right" and answers.may_raise and operation == protocol.CAN_MOVE:
            call()
        return self._decode_answer(answers.by_mode[self._mode], place[-1])

    def _decode_answer(self, word: int, own_color: object) -> object:
        if word in _VALUES:
            return _VALUES[word]
        color: Any = self._caller.colors[word - protocol.BLACK]
        return type(own_color)[color.name] if isinstance(own_color, enum.Enum) else color
