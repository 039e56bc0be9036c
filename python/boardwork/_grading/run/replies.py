"""The JSON messages that a worker sends. The student's code shares the worker's process and could
write anything, so each message is validated, and its text is made safe to show."""

import json
from typing import Any, Literal, NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from boardwork._text import printable

Reply = dict[str, Any]
Place = tuple[str, int]
"""A file, as a worker names it, and a line number."""
_Message = TypeVar("_Message", bound=Struct)


class Text(str):
    """Text from a worker, cut to 300 characters and with its control codes escaped."""

    __slots__ = ()


_EMPTY = Text()


def parse(line: bytes) -> Reply | None:
    """One line as a JSON object, or None if it is anything else."""
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return reply if isinstance(reply, dict) else None


def read(reply: Reply, kind: type[_Message]) -> _Message:
    """Validates a worker's reply as a message of this type. An invalid reply gives a message with
    the default values."""
    try:
        return msgspec.convert(reply, kind, dec_hook=lambda _, text: Text(printable(text[:300])))
    except (msgspec.ValidationError, TypeError, ValueError, LookupError, AttributeError):
        return kind()


class Raised(Struct, frozen=True):
    """An exception, and the student's line that it came from."""

    type: Text = Text("an exception")
    message: Text = _EMPTY
    file: str = ""
    line: int = 0

    def __str__(self) -> str:
        if self.type == "InputCalled":
            return "a call of input(), which nobody is there to answer"
        return f"{self.type}: {self.message}" if self.message else str(self.type)


class LoadedMethod(Struct):
    """A method or a constructor."""

    name: Text
    names: tuple[Text, ...]
    """The names of its parameters."""
    types: tuple[Text, ...] | None = None
    """The types of its parameters, in a language that declares them."""
    returns: Text = _EMPTY
    owner: Text = _EMPTY
    """The name of the class that declares the method. Only the Java worker fills this in."""
    fewest: int = 0
    most: int = 255
    """How many arguments it can take by position. Only the Python worker fills these in."""


class Class(Struct):
    """One of the submission's classes, as a worker found it after loading the code."""

    kind: Literal["class", "enum", "interface", "protocol"]
    methods: tuple[LoadedMethod, ...]
    constructors: tuple[LoadedMethod, ...]
    constants: tuple[Text, ...]
    bases: tuple[Text, ...]
    """The class itself, and each of the submission's classes that it extends or implements."""
    is_abstract: bool = False
    """Whether it is a Java interface or abstract class."""
    is_rebound: bool = False
    """Whether the class's name has been reassigned to an instance, as by `FBoard = FBoard()`."""
    file: str = ""
    line: int = 0
    """`file` and `line` locate the class's `__init__`. Only the Python worker fills them in."""

    def find_methods(self, name: str) -> list[LoadedMethod]:
        return [method for method in self.methods if method.name == name]


class Outline(Struct):
    """The classes that a worker found when it loaded the code, and the errors raised while
    loading."""

    classes: dict[Text, Class] = msgspec.field(default_factory=dict)
    errors: tuple[Raised, ...] = ()

    def index_classes(self) -> dict[str, Class]:
        return {str(name): cls for name, cls in self.classes.items()}


class Progress(Struct):
    at: Place | None = None
    """The top-level statement that the worker is about to run."""


class BatchEnd(Struct):
    """What the last call of a batch did."""

    value: Text = _EMPTY
    long_value: str = ""
    error: Raised | None = None
    getters: dict[Text, Text] = msgspec.field(default_factory=dict)
    """For each piece, the method that was found to return its colour."""


class Members(Struct):
    """The data members of a board."""

    names: tuple[Text, ...] = ()
    grids: tuple[list[int], ...] = ()
    """For each list of lists among the board's data members, the lengths of its rows."""


class SlotText(NamedTuple):
    """One place in an object's data."""

    path: list[Text]
    """The code for the object, its data member and each key: `self`, `._board` and `[3]`."""
    value: Text | None
    """None if the place is no longer there."""


class Slots(Struct):
    slots: dict[str, SlotText] = msgspec.field(default_factory=dict)
    """By the hash of each slot."""


class Event(NamedTuple):
    """One thing that a traced line did. `worker/tracing.py` lists the kinds."""

    kind: str
    file: str
    line: int
    function: Text
    text: Text
    value: Text

    @property
    def place(self) -> Place:
        return self.file, self.line


class Trace(Struct):
    """What the calls of one script did."""

    answer: int = 0
    """The answer to the last call."""
    calls: tuple[list[Event], ...] = ()
    """The events of each call that the parent asked about."""
    ran: tuple[Place, ...] = ()
    """Each line that ran in any call."""


class Traces(Struct):
    traces: tuple[Trace, ...] = ()
    shared: tuple[Event, ...] = ()
    """An event for each line that creates data shared by all objects, if that data has since
    changed."""


class Cure(Struct):
    """A change to one line that makes some faults go away."""

    place: Place
    passed: int
    """If the change moves a statement past others: the line of the last of those. Otherwise 0."""
    faults: list[int]
    """The indices of the faults whose scripts then pass."""
    answers_put_right: int
    """How many of the wrong answers in the core checks come right."""
    is_complete: bool
    """Whether every answer in the core checks is then right."""
    members: Members
    """The data members of a new object, with the change."""


class Cures(Struct):
    cures: tuple[Cure, ...] = ()
    members: Members = msgspec.field(default_factory=Members)
    """The data members of a new object, without any change."""


class TestEvent(Struct):
    """One message of a worker that runs tests. `suites/runner.py` describes the exchange."""

    begin: Text | None = None
    key: str = ""
    end: Literal["passed", "failed", "skipped"] = "failed"
    error: Raised | None = None
    ask: list[int] | None = None
    used: str = ""
    done: set[int] | None = None
