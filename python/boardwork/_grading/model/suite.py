"""A suite: all that the grader knows of a game that has a reference solution, and its file.

`src/grading/engine/oracle.rs` describes steps and profiles.
"""

import ast
import hashlib
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

import msgspec
from msgspec import UNSET, Struct, UnsetType

from boardwork._errors import UsageError

VERSION = 2
CLASS = "__class__"
"""An object in an answer is a dictionary with its class under this key, and its getters' values."""
_SMALLEST_BOARD = 9
_WORDS_OF_GAMES = {"game", "player", "board", "move", "win", "winner", "turn"}


class Method(NamedTuple):
    name: str
    parameters: list[str]
    """Such as `row`, or `size=8`. Python's `self` is not among them."""
    docstring: str


class OtherClass(NamedTuple):
    """Another class of the reference's, whose objects are arguments or answers."""

    name: str
    docstring: str
    methods: list[Method]
    """The constructor, and the methods that are judged."""
    getters: list[str]
    """The methods by which its objects are compared."""


class Comparison(NamedTuple):
    """How a worker compares a method's answers, if their hashes would not do."""

    has_floats: bool = False
    is_unordered: bool = False
    lines: tuple[str, ...] = ()
    """Every line that the method is ever meant to print."""
    refusals: tuple[str, ...] | None = None
    """For a method that returns nothing when it does its work: what it returns when it does not.
    A student may return anything else in place of None."""


class Profile(NamedTuple):
    kind: Literal["move", "refusal", "query"]
    method: int
    reasons: list[int]
    effects: list[int]
    branches: list[tuple[int, int]]
    """Only older suites have any."""


class Step(NamedTuple):
    call: int
    answer: int
    """An index in `Suite.answers`."""
    profile: int
    position: int
    changes: int
    """Its lowest bit says whether the call would have gone differently one move earlier."""


class Move(NamedTuple):
    position: int
    """The position before the move."""
    call: int
    made_true: list[int]
    made_false: list[int]
    """These two are indices in `Data.facts`."""
    written: list[tuple[int, list[int]]]
    """Each rule that the move carries out, with the slots that it accounts for."""


class Data(Struct):
    """What the calls do to the reference's data. `worker/facts.py` describes facts and slots."""

    facts: list[tuple[int, int, int]]
    """The numbers of a data member, of a slot in it, and of a value."""
    moves: list[Move]
    members: list[list[int]]
    """For each profile, the data members that its calls use."""
    names: list[str] = []
    """Each data member's name, without underscores at its ends."""
    slots: list[str] = []
    """Each slot's path within its data member, such as `(3, 4)`."""
    values: list[str] = []
    """These two are literals. A suite without them gives reports with no board."""

    def drop_histories(self) -> "Data":
        """The same without each member that starts as None and later holds a whole board. Students
        keep an earlier position in too many ways for that to be compared."""
        if not self.values:
            return self
        at_start = defaultdict(list)
        for member, _, value in (self.facts[number] for number in self.moves[0].made_true):
            at_start[member].append(self.values[value])
        dropped = {
            member
            for move in self.moves
            for member, size in Counter(self.facts[it][0] for it in move.made_true).items()
            if size > _SMALLEST_BOARD and at_start[member] == ["None"]
        }

        def keep(numbers: list[int]) -> list[int]:
            return [number for number in numbers if self.facts[number][0] not in dropped]

        moves = (
            it._replace(made_true=keep(it.made_true), made_false=keep(it.made_false))
            for it in self.moves
        )
        return msgspec.structs.replace(self, moves=list(moves)) if dropped else self


class Changes(Struct):
    """How many small changes to the reference there are, and how many the suite was run on."""

    total: int
    tried: int
    unnoticed: list[tuple[int, str]]
    """The line and the new code of each change for which no other answer was found."""


class Suite(Struct, frozen=True, eq=False, dict=True):
    name: str
    """The name of the class, and of the file without `.py`."""
    introduction: str
    summary: str
    """These two are the docstrings of the module and of the class."""
    methods: list[Method]
    """The constructor is the first. One of another class has a name such as `Item.get_price`, and
    takes the object as its first argument."""
    rules: dict[str, str]
    open_points: dict[str, str]
    """These two have the description of each label, which may be empty."""
    calls: list[tuple[int, str]]
    """A method's number, and the source code of a tuple with the arguments."""
    answers: list[tuple[str, int]]
    """Each as text and as a worker encodes it. The text is a literal, such as `False`, or
    `raise ValueError`, or is empty for a new game. Any further lines are what the call prints."""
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
    data: Data | UnsetType = UNSET
    """Older suites lack it, and their faults are placed by the answers alone."""
    classes: list[OtherClass] = []
    unordered: list[int] = []
    """The methods that return a list which is made from a set."""
    printing_rules: list[int] = []
    returning_rules: list[int] = []
    setup_moves: int = 0
    """`Outline` in `oracle.rs` describes these three."""

    @property
    def own_methods(self) -> list[Method]:
        """Those of the main class."""
        return [method for method in self.methods if "." not in method.name]

    @cached_property
    def is_a_game(self) -> bool:
        """Whether reports speak of games and moves, rather than of objects and calls."""
        texts = (self.name, self.introduction, self.summary, *self.rules, *self.rules.values())
        words = re.findall("[A-Z]?[a-z]+", " ".join([*texts, *(it.name for it in self.methods)]))
        return not _WORDS_OF_GAMES.isdisjoint(word.lower().removesuffix("s") for word in words)

    @cached_property
    def _answers_by_method(self) -> dict[int, set[tuple[str, int]]]:
        """The number of each answer that a method gives, with the kind of call that gets it."""
        answers = defaultdict[int, set[tuple[str, int]]](set)
        for step in itertools.chain.from_iterable(self.games):
            profile = self.profiles[step.profile]
            answers[profile.method].add((profile.kind, step.answer))
        return dict(answers)

    @cached_property
    def comparisons(self) -> dict[int, Comparison]:
        """By number, the methods whose answers have floats, objects, printed lines or no order, and
        those that return nothing."""
        found = {}
        for method, given in self._answers_by_method.items():
            texts = [(kind, *self.answers[number][0].split("\n")) for kind, number in given]
            values = {text[1] for text in texts}
            results = {text[1] for text in texts if text[0] != "refusal"}
            comparison = Comparison(
                any(map(_has_a_float, values)),
                method in self.unordered,
                tuple(sorted({line for text in texts for line in text[2:]})),
                tuple(sorted(values - results)) if results == {"None"} else None,
            )
            if comparison != Comparison() or any(CLASS in value for value in values):
                found[method] = comparison
        return found

    @cached_property
    def questions(self) -> dict[tuple[int, int | None], int]:
        """The number by which a worker knows each call, and each pair of a call and its right
        answer that the worker has to compare."""
        steps = itertools.chain.from_iterable(self.games if self.comparisons else ())
        pairs = [(it.call, it.answer) for it in steps if self.calls[it.call][0] in self.comparisons]
        plain = [(call, None) for call in range(len(self.calls))]
        return {key: number for number, key in enumerate(dict.fromkeys([*plain, *pairs]))}

    def is_refused(self, step: Step) -> bool:
        """Whether a call changes nothing, and its answer says so. One that answers as a move does
        may well be legal, like a second shot at a square."""
        profile = self.profiles[step.profile]
        given = self._answers_by_method[profile.method]
        return profile.kind == "refusal" and ("move", step.answer) not in given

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


def _has_a_float(answer: str) -> bool:
    if answer.startswith("raise ") or not ("." in answer or "e-" in answer or "e+" in answer):
        return False
    nodes = ast.walk(ast.parse(answer))
    return any(isinstance(node, ast.Constant) and type(node.value) is float for node in nodes)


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
