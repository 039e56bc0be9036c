"""Reads a worker's replies. The student's code shares that process, so none is taken on trust."""

import json
import re
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeVar

from boardwork._text import printable

T = TypeVar("T")
Reply = dict[str, Any]


def parse(line: bytes) -> Reply | None:
    """One line as a JSON object, or None if it is not one."""
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return reply if isinstance(reply, dict) else None


def _get(reply: object, key: str, default: T) -> T:
    """A field, if it has the type of `default`."""
    value: Any = reply.get(key) if isinstance(reply, dict) else None
    return value if type(value) is type(default) else default


def _text(value: str) -> str:
    return printable(value[:300])


def _list(reply: object, key: str) -> list[object]:
    return _get(reply, key, [])


def _texts(reply: object, key: str) -> tuple[str, ...]:
    return tuple(_text(value) for value in _list(reply, key)[:500] if isinstance(value, str))


def _items(reply: object, key: str) -> list[tuple[str, object]]:
    values: dict[str, object] = _get(reply, key, {})
    return [(_text(name), value) for name, value in values.items()][:500]


@dataclass(frozen=True)
class Raised:
    """An exception, and the student's line that it came from."""

    type: str
    message: str
    file: str
    line: int

    @classmethod
    def read(cls, error: object) -> "Raised":
        kind, message = _get(error, "type", "an exception"), _get(error, "message", "")
        return cls(_text(kind), _text(message), _get(error, "file", ""), _get(error, "line", 0))

    def __str__(self) -> str:
        if self.type == "InputCalled":
            return "a call of input(), which nobody is there to answer"
        return f"{self.type}: {self.message}" if self.message else self.type


@dataclass(frozen=True)
class Method:
    """A method or a constructor. It has `types` only if its language declares them."""

    name: str
    returns: str
    names: tuple[str, ...]
    types: tuple[str, ...]
    is_typed: bool
    owner: str
    """The class that declares it, where the language tells."""

    @classmethod
    def read_all(cls, reply: object, key: str) -> tuple["Method", ...]:
        return tuple(map(cls._read, _list(reply, key)[:500]))

    @classmethod
    def _read(cls, it: object) -> "Method":
        name, returns = (_text(_get(it, key, "")) for key in ("name", "returns"))
        names = _texts(it, "names")
        types = _texts(it, "types")
        is_typed = isinstance(it, dict) and "types" in it and len(types) == len(names)
        return cls(name, returns, names, types, is_typed, _text(_get(it, "owner", "")))


@dataclass(frozen=True)
class Class:
    """What one of the submission's classes offers."""

    kind: str
    """One of class, enum, interface and protocol."""
    methods: tuple[Method, ...]
    constructors: tuple[Method, ...]
    constants: tuple[str, ...]
    bases: tuple[str, ...]
    """Those of the submission's classes that it is or extends."""
    is_rebound: bool
    """Whether its name has since been given to one of its objects."""
    file: str
    line: int
    """Where its constructor is."""

    @classmethod
    def read(cls, it: object) -> "Class":
        return cls(
            _text(_get(it, "kind", "class")),
            Method.read_all(it, "methods"),
            Method.read_all(it, "constructors"),
            _texts(it, "constants"),
            _texts(it, "bases"),
            _get(it, "rebound", False),
            _get(it, "file", ""),
            _get(it, "line", 0),
        )

    def named(self, name: str) -> list[Method]:
        return [method for method in self.methods if method.name == name]


@dataclass(frozen=True)
class Outline:
    """What loading the submission gave."""

    classes: dict[str, Class]
    errors: tuple[Raised, ...]

    @classmethod
    def read(cls, reply: Reply) -> "Outline":
        classes = {name: Class.read(it) for name, it in _items(reply, "classes")}
        return cls(classes, tuple(map(Raised.read, _list(reply, "errors")[:20])))


@dataclass(frozen=True)
class Seen:
    """The last call of a batch, in words."""

    value: str
    error: Raised | None
    color_getters: dict[str, str]

    @classmethod
    def read(cls, reply: Reply) -> "Seen":
        error = Raised.read(reply["error"]) if "error" in reply else None
        named = ((piece, _text(str(it))) for piece, it in _items(reply, "getters"))
        getters = {piece: it for piece, it in named if piece.isidentifier() and it.isidentifier()}
        return cls(_text(_get(reply, "value", "")), error, getters)


@dataclass(frozen=True)
class Members:
    """A board's data members."""

    names: tuple[str, ...]
    shapes: list[object]
    """For each list of lists among them, the lengths of its rows."""

    @classmethod
    def read(cls, reply: Reply) -> "Members":
        return cls(_texts(reply, "names"), _list(reply, "grids"))


class Event(NamedTuple):
    """One thing that a line did. `worker/tracing.py` has the kinds."""

    kind: str
    file: str
    line: int
    function: str
    text: str
    value: str


def events(items: list[object]) -> list[Event]:
    found = []
    for item in items:
        match item:
            case [str(kind), str(file), int(line), str(function), str(text), str(value)]:
                found.append(Event(kind, file, line, _text(function), _text(text), _text(value)))
    return found


@dataclass(frozen=True)
class Trace:
    """What one script did."""

    answer: int
    calls: list[list[Event]]
    """The events of each call that was watched."""
    ran: list[tuple[str, int]]
    """Each line that ran in any call."""

    @classmethod
    def read_all(cls, reply: Reply) -> list["Trace"]:
        return list(map(cls._read, _list(reply, "traces")))

    @classmethod
    def _read(cls, it: object) -> "Trace":
        calls = [events(call) for call in _list(it, "calls") if isinstance(call, list)]
        ran = [where for each in _list(it, "ran") if (where := place({"at": each}))]
        return cls(_get(it, "answer", 0), calls, ran)


def shared_data(reply: Reply) -> list[Event]:
    return events(_list(reply, "shared"))


def cures(reply: Reply, script: int) -> dict[tuple[str, int], int]:
    """Each line with a change that cures a script, and how many checks then still fail."""
    found = {}
    for item in _list(reply, "cures"):
        match item:
            case [str(file), int(line), int(number), int(left)] if number == script:
                found[file, line] = left
    return found


def place(reply: Reply) -> tuple[str, int] | None:
    """The top-level statement that a worker says it is about to run."""
    match reply.get("at"):
        case [str(file), int(line)]:
            return file, line
    return None


def test_begun(reply: Reply) -> tuple[str, str]:
    """A test's name, and the word by which its worker knows it."""
    return _text(_get(reply, "begin", "")), re.sub(r"\W", "", _get(reply, "key", ""))[:40]


def test_ended(reply: Reply) -> tuple[Literal["passed", "failed", "skipped"], Raised | None]:
    if reply.get("end") == "passed":
        return "passed", None
    if reply.get("end") == "skipped":
        return "skipped", None
    return "failed", Raised.read(reply["error"]) if "error" in reply else None


def question(reply: Reply) -> str:
    return _text(_get(reply, "ask", ""))


def faults_met(reply: Reply) -> set[int]:
    return {it for it in _list(reply, "done") if isinstance(it, int)}
