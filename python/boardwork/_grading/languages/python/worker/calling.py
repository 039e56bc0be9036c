"""Makes the calls that the parent asks for."""

import ast
import contextlib
import functools
import io
import os
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from . import comparing, grids, inspection, loading, protocol, surroundings, values
from .words import COLORS, encode, encode_error, encode_exactly, encode_text

GAME = "the game"
"""The key in `WorkerAliases` for the class of a game that has a reference solution."""
CLASSES = ("FBoard", GAME, *protocol.PIECES)
_BOARD_METHODS = ("move_x", "move_o", "get_game_state")
_read_literal = functools.lru_cache(maxsize=1 << 16)(ast.literal_eval)
"""A right answer is compared many times, and never changed."""


class WorkerAliases(NamedTuple):
    """The worker's copy of the `Aliases` class in `run/aliases.py`, where the fields are
    documented."""

    classes: dict[str, str]
    methods: dict[str, dict[str, str]]
    constructors: dict[str, str]
    orders: dict[str, list[int]]
    colors: list[dict[str, str]]
    edition_classes: dict[str, str]
    edition_methods: dict[str, dict[str, str]]
    module: str
    calls: list[list[Any]]
    comparisons: dict[str, list[Any]]
    getters: dict[str, list[str]]
    exceptions: list[str]

    def get_method(self, cls: str, method: str) -> str:
        return self.methods.get(cls, {}).get(method, method)


def read(piece: object, name: str) -> object:
    """The value of a getter, or of a property."""
    member = getattr(piece, name)
    return member if isinstance(getattr(type(piece), name, None), property) else member()


def add_methods(cls: type | None, aliases: dict[str, str]) -> None:
    """Adds the assignment's method names to a student's class, each pointing to its alias:
    `getColumn` to `getCol`, for example."""
    for usual, own in aliases.items():
        if cls is not None and hasattr(cls, own):
            setattr(cls, usual, getattr(cls, own))


def _reorder(cls: Any, order: list[int] | None) -> Callable[..., object]:
    """Wraps a constructor whose parameters are in another `order`, so that it can be called with
    (row, column, colour)."""
    return (lambda *given: cls(*(given[number] for number in order))) if order else cls


class _Misprint(str):
    """What is wrong with the lines that a call has printed."""

    __slots__ = ()


class Caller:
    def __init__(self, importer: loading.Importer, entries: list[tuple[str, str]]) -> None:
        self.importer, self.entries = importer, entries
        self.aliases = WorkerAliases({}, {}, {}, {}, [], {}, {}, "", [], {}, {}, [])
        self.objects: list[Any] = [None] * 4
        self.arguments = [comparing.Arguments({}, {})] * 4
        self.given = [(0, 0)] * 2
        """For each slot, the class number and the colour number that its piece was constructed
        with."""
        self.getters: dict[str, str] = {}
        self.reader = grids.Reader()
        self.snapshot: list[int] = []
        self.load()
        self.bind(self.aliases)

    def load(self) -> None:
        self.modules = self.importer.load(self.entries)
        self.classes = inspection.find_classes(self.modules)
        self._look_up_classes()

    def reload(self) -> None:
        """Imports the student's code again, as a cheap substitute for restarting the worker. If
        that gives more errors than before, the worker exits, and the parent starts a new one."""
        errors = self.importer.errors
        surroundings.silence()
        self.load()
        if len(self.importer.errors) > len(errors):
            os._exit(1)

    def bind(self, aliases: WorkerAliases) -> None:
        """Uses these aliases for the assignment's classes, methods and colours from now on."""
        self.aliases = aliases
        self.can_move = [aliases.get_method(piece, "canMove") for piece in protocol.PIECES]
        self.can_kill = [aliases.get_method(piece, "canKill") for piece in protocol.PIECES]
        self.board_methods = [aliases.get_method("FBoard", name) for name in _BOARD_METHODS]
        self._look_up_classes()

    def _look_up_classes(self) -> None:
        aliases = self.aliases
        own = {name: self.classes.get(aliases.classes.get(name, name)) for name in CLASSES}
        for name, method in aliases.constructors.items():
            add_methods(self.classes.get(name), {"__init__": method})
        self.board: Any = own["FBoard"]
        self.game: Any = own[GAME]
        self.pieces = [_reorder(own[piece], aliases.orders.get(piece)) for piece in protocol.PIECES]
        self.colors = [self._find_color(**alias) for alias in aliases.colors]
        self.shared = inspection.SharedData(self.modules, self.classes.values())

    def _find_color(self, owner: str | None, name: str) -> object:
        return getattr(self.classes.get(owner), name, None) if owner else sys.intern(name)

    def outline(self) -> dict[str, object]:
        own = {n: cls for n, cls in self.classes.items() if cls.__module__ in self.importer.modules}
        own, rebound = dict(list(own.items())[:200]), inspection.find_rebound_classes(self.modules)
        outlines = {
            name: inspection.outline(own[name], own, is_rebound=name in rebound) for name in own
        }
        return {"classes": outlines, "errors": self.importer.errors}

    def run(self, requests: Iterable[int], answers: "memoryview[int]") -> dict[str, object]:
        """Makes a batch of calls. Each answer is written at once, so that after a timeout the
        parent can tell which call hung. For speed, the commonest operations are tested first."""
        objects, true, false = self.objects, protocol.TRUE, protocol.FALSE
        get_state, move_o, move_x = protocol.GET_STATE, protocol.MOVE_O, protocol.MOVE_X
        look, unfinished = protocol.LOOK, protocol.UNFINISHED
        x_method, o_method, state_method = self.board_methods
        result: object = None
        error, failed, index = {}, -2, -1
        numbers = iter(requests)
        for index, op, slot, a, b, c, d in zip(range(len(answers)), *[numbers] * 6, strict=True):
            try:
                if op == move_o:
                    result = getattr(objects[slot], o_method)(a, b, c, d)
                elif op == move_x:
                    result = getattr(objects[slot], x_method)(a, b)
                elif op == get_state:
                    result = getattr(objects[slot], state_method)()
                    if type(result) is str and result == "UNFINISHED":
                        answers[index] = unfinished
                        continue
                elif op == look:
                    if a == 0:
                        self.snapshot = self._take_snapshot(objects[slot])
                    answers[index] = self.snapshot[a]
                    continue
                elif op == protocol.CALL_GAME:
                    name, text, right = self.aliases.calls[a | b << 7 | c << 14]
                    target, arguments = objects[slot], self.arguments[slot].make(text)
                    if "." in name:  # It is a method of the first argument.
                        name, (target, *arguments) = name.partition(".")[2], arguments
                    if right:
                        method = functools.partial(getattr(target, name), *arguments)
                        answers[index], result = self._compare(method, a | b << 7 | c << 14)
                        continue
                    result = getattr(target, name)(*arguments)
                    answers[index] = false if result is False else encode_exactly(result)
                    continue
                elif op == protocol.NEW_GAME:
                    objects[slot], text = None, self.aliases.calls[a | b << 7 | c << 14][1]
                    self.arguments[slot] = comparing.Arguments(self.classes, {})
                    objects[slot] = result = self.game(*self.arguments[slot].make(text))
                    answers[index] = protocol.TRUTHY
                    continue
                elif op == protocol.CAN_MOVE:
                    result = getattr(objects[slot], self.can_move[self.given[slot][0]])(a, b)
                elif op == protocol.CAN_KILL:
                    result = getattr(objects[slot], self.can_kill[self.given[slot][0]])(objects[1])
                elif op == protocol.NEW_PIECE:
                    objects[slot], self.given[slot] = None, (a, d)
                    objects[slot] = result = self.pieces[a](b, c, self.colors[d])
                    answers[index] = protocol.TRUTHY
                    continue
                else:
                    answers[index], result = self._run_rare(op, slot)
                    continue
                answers[index] = (
                    true if result is True else false if result is False else encode(result)
                )
            except MemoryError:
                answers[index] = protocol.OUT_OF_MEMORY
                os._exit(1)
            except BaseException as raised:
                error, failed = loading.describe(raised, self.importer.root), index
                answers[index] = encode_error(raised, error, self.aliases.exceptions)
        if failed == index:
            return {"error": error, "getters": self.getters}
        if isinstance(result, _Misprint):
            return {"value": result, "getters": self.getters}
        colors = [f"Color.{name}" for name, code in COLORS.items() if answers[index] == code]
        value = colors[0] if colors else values.show(result)
        return {"value": value, "long_value": values.show(result, 3000), "getters": self.getters}

    def _compare(self, call: Callable[[], object], number: int) -> tuple[int, object]:
        """Makes a call whose right answer is known. Returns its word, and what to show."""
        name, _, answer = self.aliases.calls[number]
        has_floats, is_unordered, judged, refusals = self.aliases.comparisons[name]
        with contextlib.redirect_stdout(io.StringIO()) as output:
            value: Any = comparing.describe_objects(call(), self.aliases.getters)
        if answer.startswith("raise "):
            return encode_exactly(value), value
        text, *wanted = answer.split("\n")
        if text == "None" and refusals is not None and values.write_answer(value) not in refusals:
            value = None
        pair = [value, _read_literal(text)]
        actual, right = map(comparing.sort_items, pair) if is_unordered else pair
        if not comparing.is_equal(actual, right, has_floats=has_floats):
            is_an_integer = has_floats and type(value) is int and abs(value) < 2**53
            return encode_exactly(value * 1.0 if is_an_integer else value), value
        lines = comparing.split_lines(output.getvalue())
        if (printed := [line for line in lines if line in judged]) != wanted:
            words = _Misprint(comparing.describe_misprint(printed, wanted))
            return protocol.MISPRINT | values.digest(printed) << 8, words
        return encode_text(text), value

    def _run_rare(self, op: int, slot: int) -> tuple[int, object]:
        """Performs one of the less common operations. Returns the encoded answer and the Python
        value."""
        target = self.objects[slot]
        if op in (protocol.LOAD, protocol.RELOAD):
            if op == protocol.RELOAD or self.shared.find_changes():
                self.reload()
            return protocol.TRUTHY, None
        if op == protocol.NEW_BOARD:
            self.objects[slot] = None
            self.objects[slot] = self.board()
            return protocol.TRUTHY, self.objects[slot]
        kind, color = self.given[slot]
        if op == protocol.GET_COLOR:
            value = self._read_color(target, protocol.PIECES[kind], self.colors[color])
            codes = [
                code
                for constant, code in zip(self.colors, COLORS.values(), strict=True)
                if constant == value
            ]
            return codes[0] if codes else encode(value), value
        getter = "getRow" if op == protocol.GET_ROW else "getColumn"
        value = getattr(target, self.aliases.get_method(protocol.PIECES[kind], getter))()
        return encode(value), value

    def _take_snapshot(self, board: object) -> list[int]:
        try:
            return self.reader.snapshot(board)
        except Exception:
            # If the snapshot fails, record no data. The student is not charged for that.
            return [protocol.NOTHING] * 9

    def _read_color(self, piece: Any, cls: str, given: object) -> object:
        """Calls a piece's colour getter. The assignment does not prescribe its name, so without a
        `getColor` this looks for a getter that returns the colour given to the constructor."""
        if cls not in self.getters:
            self.getters[cls] = self.aliases.get_method(cls, "getColor")
            likely = [
                name for name in dir(piece) if "colo" in name.lower() or name.startswith("get")
            ]
            for name in [] if hasattr(piece, self.getters[cls]) else likely:
                with contextlib.suppress(Exception):
                    if not name.startswith("_") and read(piece, name) == given:
                        self.getters[cls] = name
                        break
        return read(piece, self.getters[cls])
