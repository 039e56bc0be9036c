"""Takes snapshots of a student's board. Each square's value (its marker) is only numbered here; the
parent works out which number means x, o or empty."""

import enum
import marshal
from collections.abc import Iterator
from typing import Any

from . import protocol, values

EIGHT = range(8)
_GRID_TYPES = (list, dict)
_NO_SQUARE = "past the end of the row"
_CACHE_BYTES = 2_000_000
"""The approximate size limit of the snapshot cache, in bytes."""


def list_members(board: object) -> list[object]:
    """The values of a board's instance attributes, followed by the lists and dictionaries among its
    class attributes."""
    data = list(values.read_members(board).values())
    for base in type(board).__mro__[:-1]:
        for name, value in vars(base).items():
            if issubclass(type(value), _GRID_TYPES) and not name.startswith("__"):
                data.append(value)
    return data


def walk_data(data: list[object]) -> Iterator[object]:
    """Yields the values, and then the values inside any helper objects and dictionaries among them,
    down to three levels."""
    for _ in range(3):
        yield from data
        holders = (
            value for value in data if not isinstance(value, (*values.PLAIN, *values.CONTAINERS))
        )
        data = [part for holder in holders for part in _list_contents(holder)[:20]][:100]


def _list_contents(holder: object) -> list[object]:
    return list(dict.values(holder)) if isinstance(holder, dict) else values.list_parts(holder)


def _take_eight(value: Any) -> Any:
    """The eight items of a row, or the eight rows of a grid, or None for any other value. With ten
    items, the outer two are taken to be a border and dropped."""
    if type(value) in (list, tuple, str) and 8 <= len(value) <= 10:
        return value[1:9] if len(value) == 10 else value[:8]
    if type(value) is dict and all(index in value for index in EIGHT):
        return [value[index] for index in EIGHT]
    return None


def _is_ragged(value: Any) -> bool:
    """Whether a value is a grid in which `insert`, `pop` or `remove` has changed the length of
    rows."""
    if type(value) is not list or len(value) != 8 or any(type(row) is not list for row in value):
        return False
    lengths = [len(row) for row in value]
    return sum(lengths) >= 40 and (min(lengths) < 8 or min(lengths) != max(lengths))


def _read_nested_grid(value: Any) -> list[Any] | None:
    if _is_ragged(value):
        return [(row + [_NO_SQUARE] * 8)[:8] for row in value]
    rows = [] if isinstance(value, str) else [_take_eight(row) for row in _take_eight(value) or ()]
    return rows if rows and all(rows) else None


def _read_flat_grid(value: Any) -> list[Any] | None:
    if type(value) in (list, tuple, str) and len(value) == 64:
        return [value[8 * row : 8 * row + 8] for row in EIGHT]
    if isinstance(value, dict) and any((row, 0) in value or (row, 3) in value for row in EIGHT):
        return [[dict.get(value, (row, column)) for column in EIGHT] for row in EIGHT]
    return None


class Reader:
    def __init__(self) -> None:
        self._snapshots: dict[bytes, list[int]] = {}
        self._numbers: dict[int, int] = {}
        self._fixed: set[type] = set(values.PLAIN)
        """The immutable types of square values. Only a row made of such values is cached."""
        self._words: dict[tuple[object, ...], int] = {}

    def snapshot(self, board: object) -> list[int]:
        """A board's snapshot as nine answers: one for each row of its grid, and a hash of all its
        other data."""
        data = list_members(board)
        try:
            key = marshal.dumps(data)
        except ValueError:  # `marshal` handles only built-in types, so skip the cache.
            return self._read(data)
        # Cache by the board's data, since most calls leave a board in a state that was seen before.
        if key not in self._snapshots:
            if len(self._snapshots) * len(key) > _CACHE_BYTES:
                self._snapshots.clear()
            self._snapshots[key] = self._read(data)
        return self._snapshots[key]

    def _read(self, data: list[object]) -> list[int]:
        grids = (
            (value, read(value))
            for read in (_read_nested_grid, _read_flat_grid)
            for value in walk_data(data)
        )
        grid, rows = next(((value, rows) for value, rows in grids if rows), (None, None))
        rest = protocol.TRUTHY | values.digest([value for value in data if value is not grid]) << 8
        return [*map(self._encode_row, rows), rest] if rows else [rest] * 9

    def _encode_row(self, row: Any) -> int:
        row = tuple(row)
        is_fixed = self._fixed.issuperset(map(type, row))
        if is_fixed and row in self._words:
            return self._words[row]
        word = protocol.CELLS + sum(
            self._number_marker(marker) << 8 + 7 * n for n, marker in enumerate(row)
        )
        if is_fixed:
            self._words[row] = word
        return word

    def _number_marker(self, marker: object) -> int:
        """Numbers the value in a square from 0 to 127. Different values get different numbers,
        until all 128 are used."""
        if isinstance(marker, enum.Enum):
            self._fixed.add(type(marker))
        elif not isinstance(marker, (*values.PLAIN, *values.CONTAINERS)):
            # A piece object often stores its own coordinates. Ignore those, so that all pieces of
            # one kind get the same number.
            marker = (
                type(marker).__name__,
                [
                    part
                    for part in values.list_parts(marker)
                    if type(part) not in (int, tuple, list)
                ],
            )
        key = values.digest(marker, 2)
        if key not in self._numbers:
            taken = set(self._numbers.values())
            free = (number % 128 for number in range(key, key + 128) if number % 128 not in taken)
            self._numbers[key] = next(free, 0)
        return self._numbers[key]
