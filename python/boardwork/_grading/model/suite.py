"""A suite: all that the grader knows of a game that has a reference solution, and its file.

`src/grading/reference/suite.rs` describes steps and profiles.
"""

import hashlib
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from boardwork._errors import UsageError

VERSION = 1


class Method(NamedTuple):
    name: str
    parameters: list[str]
    """Such as `row`, or `size=8`. Python's `self` is not among them."""
    docstring: str


class Profile(NamedTuple):
    kind: Literal["move", "refusal", "query"]
    method: int
    reasons: list[int]
    effects: list[int]
    branches: list[tuple[int, int]]


class Step(NamedTuple):
    call: int
    answer: int
    """An index in `Suite.answers`."""
    profile: int
    position: int
    changes: int


class Changes(Struct):
    """How many small changes to the reference there are, and how many the suite was run on."""

    total: int
    tried: int
    unnoticed: list[tuple[int, str]]
    """The line and the new code of each change that passed the whole suite."""


class Suite(Struct, frozen=True, eq=False, dict=True):
    name: str
    """The name of the class, and of the file without `.py`."""
    introduction: str
    summary: str
    """These two are the docstrings of the module and of the class."""
    methods: list[Method]
    """The constructor is the first."""
    rules: dict[str, str]
    open_points: dict[str, str]
    """These two have the description of each label, which may be empty."""
    calls: list[tuple[int, str]]
    """A method's number, and the arguments as a tuple literal."""
    answers: list[tuple[str, int]]
    """Each as text and as a worker encodes it. The text is a literal, such as `False`, or
    `raise ValueError`, or is empty for a new game."""
    profiles: list[Profile]
    games: list[list[Step]]
    core: int
    """How many of the first games are core checks."""
    left_out: tuple[str, ...] = ()
    """The rules that every game gets, but that no call can try in this one."""
    source_hash: str = ""
    """The hash of the reference that the suite was built from."""
    changes: Changes | None = None
    """It quotes the reference, so students get a suite without it."""

    def list_exceptions(self) -> list[str]:
        return [text.split()[1] for text, _ in self.answers if text.startswith("raise ")]

    def list_steps(self) -> Iterator[tuple[int, int, Step]]:
        """Each step, with the number of moves before it and the position before it."""
        for game in self.games:
            moves = position = 0
            for step in game:
                yield max(0, moves - 1), position, step
                moves += self.profiles[step.profile].kind == "move"
                position = step.position

    @cached_property
    def steps(self) -> dict[tuple[int, int], Step]:
        """Each step, by the position before it and its call."""
        return {(position, step.call): step for _, position, step in self.list_steps()}


class _File(Struct):
    boardwork_suite: int
    """The format's version."""
    checksum: str
    suite: msgspec.Raw


def hash_bytes(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def encode(suite: Suite) -> bytes:
    """The suite as JSON. That is one line, so a change of line ends cannot damage it."""
    data = msgspec.json.encode(suite)
    return msgspec.json.encode(_File(VERSION, hash_bytes(data), msgspec.Raw(data)))


def encode_for_students(suite: Suite) -> bytes:
    return encode(msgspec.structs.replace(suite, changes=None))


def decode(data: bytes) -> Suite:
    try:
        file = msgspec.json.decode(data.decode("utf-8-sig"), type=_File)
        if file.boardwork_suite > VERSION:
            raise UsageError("it was built by a newer boardwork; upgrade to read it")
        if file.checksum != hash_bytes(bytes(file.suite)):
            raise UsageError("it has been changed since it was built")
        return msgspec.json.decode(file.suite, type=Suite)
    except (msgspec.MsgspecError, UnicodeError, RecursionError):
        raise UsageError("it is not a suite, or is damaged") from None
