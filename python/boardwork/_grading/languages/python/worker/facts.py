"""Describes an object's data as facts, without running its code or knowing its game.

A **fact** is a slot and its value. The slot is a path through the data, such as
`("_board", 3, 4)` with the value `"R"`. A collection also has a slot for each small member, such as
`("_hounds", "has", (9, 0))`, and a square has one such as `("_fox", "is", (0, 3))`. That lets
squares be compared with a grid. So does the slot `("_men", "at", (4, 0))` with the value `"red"`,
for a dictionary such as `{"red": {(4, 0)}, "blue": set()}`.

An object that the game was given as an argument has a name of its own: its source code. Its data is
described under that name, as in `("_stock", Item("tea"))`, wherever the game keeps it. So a list of
such objects can be compared with a dictionary of them.
"""

import enum
from collections import deque
from collections.abc import Mapping
from typing import Any

from . import values

Slot = tuple[object, ...]
Fact = tuple[Slot, object]
Snapshot = dict[Slot, frozenset[Fact]]
"""The facts of each container, with slots that start from it. Most containers stay as they are from
one move to the next, and so are quick to compare."""


class ArgumentCode(str):
    """The source code of an argument, such as `Item("tea")`."""

    __slots__ = ()
    __repr__ = str.__str__


_PLAIN = frozenset((*values.PLAIN, ArgumentCode))
_SEQUENCES = (list, tuple, deque)
_CONTAINERS = (dict, *values.CONTAINERS)
_SMALL = 3
"""A container with at most so many items, such as a square, is also one value."""
_DEEPEST = 6
_MOST_FACTS = 1500
"""A data member with more facts than this, such as a long history, is left out."""
_TOO_LARGE = object()
_INDICES = [(index,) for index in range(_MOST_FACTS + 1)]


class _Arguments:
    """Replaces arguments by their names, and keeps a list of those that it has met."""

    def __init__(self, by_source: Mapping[str, object]) -> None:
        self._names = {id(it): ArgumentCode(source) for source, it in by_source.items()}
        self.met: list[tuple[ArgumentCode, object]] = []

    def replace(self, value: Any) -> Any:
        """A collection of arguments becomes a set of names, without its order or its keys."""
        if name := self._names.get(id(value)):
            self.met += [] if name in dict(self.met) else [(name, value)]
            return name
        if self._names and isinstance(value, _CONTAINERS):
            parts = (
                list(dict.values(value)) if isinstance(value, dict) else values.list_parts(value)
            )
            if parts and all(id(part) in self._names for part in parts):
                return frozenset(map(self.replace, parts))
        return value


def take_snapshot(game: object, objects: Mapping[str, object]) -> Snapshot:
    """`objects` are those that have been among the game's arguments, by their source code."""
    snapshot: Snapshot = {}
    arguments = _Arguments(objects)
    shared = {
        name: member
        for cls in reversed(type(game).__mro__)
        for name, member in vars(cls).items()
        if isinstance(member, (list, dict, set)) and not name.startswith("__")
    }
    for name, member in (shared | values.read_members(game)).items():
        snapshot |= _read_member((name,), member, {id(game)}, arguments)
    for source, argument in arguments.met:
        for name, member in values.read_members(argument).items():
            snapshot |= _read_member((name, source), member, {id(game)}, arguments)
    return snapshot


def list_new_facts(before: Snapshot, after: Snapshot) -> list[Fact]:
    """The facts that hold `after`, and did not `before`, in no fixed order."""
    return [
        ((*place, *slot), value)
        for place, facts in after.items() - before.items()
        for slot, value in facts - before.get(place, frozenset())
    ]


def _read_member(root: Slot, member: object, opened: set[int], arguments: _Arguments) -> Snapshot:
    """Goes breadth first, and into each object once, since squares may refer to their neighbours.
    `opened` has the ids of the objects that it has been into."""
    snapshot, count = {}, 0
    waiting: list[tuple[Slot, Any]] = [(root, member)]
    for place, packed in waiting:
        value = arguments.replace(values.unpack_array(packed))
        if type(value) is list and len(value) > _SMALL and _PLAIN.issuperset(map(type, value)):
            facts: list[Fact] = list(zip(_INDICES, value, strict=False))  # A row of a board.
        else:
            facts = _describe_whole(value)
            is_one_value = bool(facts) and (type(value) in _PLAIN or type(value) is tuple)
            if not is_one_value and id(value) not in opened and len(place) <= _DEEPEST:
                opened.update(() if isinstance(value, _CONTAINERS) else [id(value)])
                parts = _list_keyed_parts(value)
                facts += [((key,), part) for key, part in parts if type(part) in _PLAIN]
                facts += [(("has", summary), True) for summary in _list_small_members(value)]
                facts += _invert(parts) if isinstance(value, dict) else ()
                waiting += [((*place, key), it) for key, it in parts if type(it) not in _PLAIN]
        snapshot[place], count = frozenset(facts), count + len(facts)
        if count + len(waiting) > _MOST_FACTS:
            return {}
    return snapshot


def _describe_whole(value: Any) -> list[Fact]:
    summary = _summarize(value)
    if summary is _TOO_LARGE:
        return []
    return [((), summary), (("is", summary), True)] if _is_a_square(value) else [((), summary)]


def _list_small_members(value: Any) -> list[object]:
    if isinstance(value, _SEQUENCES):
        value = [part for part in value if type(part) not in _PLAIN]
    elif not isinstance(value, (set, frozenset)):
        return []
    return [summary for summary in map(_summarize, value) if summary is not _TOO_LARGE]


def _invert(parts: list[tuple[object, Any]]) -> list[Fact]:
    """For a dictionary with each player's square or set of squares: the player on each square."""
    owners: list[Fact] = []
    for key, part in parts if len(parts) <= _SMALL else ():
        squares = part if type(part) is set else [part] if _is_a_square(part) else []
        owners += [(("at", _summarize(square)), key) for square in squares]
    return [(slot, key) for slot, key in owners if slot[1] is not _TOO_LARGE]


def _is_a_square(value: Any) -> bool:
    return type(value) in (list, tuple) and list(map(type, value)) == [int, int]


def _list_keyed_parts(value: Any) -> list[tuple[object, object]]:
    if isinstance(value, dict):
        pairs = ((_summarize(key), part) for key, part in dict.items(value))
        return [(key, part) for key, part in pairs if key is not _TOO_LARGE]
    if isinstance(value, _SEQUENCES):
        # The order of a list of squares is a matter of style.
        return [] if value and type(value[0]) is tuple else list(enumerate(value))
    is_opaque = callable(value) or isinstance(value, enum.Enum)
    return [] if is_opaque else list(values.read_members(value).items())


def _summarize(value: Any, depth: int = 3, *, is_in_object: bool = False) -> object:
    """A small value in a form that can be hashed, and that has the same `repr` in every process.
    For an object, that leaves out the other objects that it refers to."""
    kind = type(value)
    if kind in _PLAIN or (
        kind is tuple and len(value) <= _SMALL and _PLAIN.issuperset(map(type, value))
    ):
        return value
    if isinstance(value, _CONTAINERS):
        if not depth or len(value) > _SMALL:
            return _TOO_LARGE
        parts = [
            _summarize(it, depth - 1, is_in_object=is_in_object) for it in values.list_parts(value)
        ]
        if any(part is _TOO_LARGE for part in parts):
            return _TOO_LARGE
        return tuple(parts if isinstance(value, _SEQUENCES) else sorted(parts, key=repr))
    if isinstance(value, enum.Enum):
        return value._name_
    if is_in_object or callable(value):
        return _TOO_LARGE
    parts = [_summarize(it, 1, is_in_object=True) for it in values.read_members(value).values()]
    return (kind.__name__, *(part for part in parts if part is not _TOO_LARGE))
