"""Takes snapshots of a board. The parent works out what the markers mean."""

import enum
import marshal
from collections.abc import Iterator
from typing import Any

from . import protocol, values

EIGHT = range(8)
_MEMORY = 2_000_000
"""About how many bytes of boards to remember."""


def members(board: object) -> list[object]:
    """The values of its data members, then those of its class."""
    data = list(values.own_members(board).values())
    for base in type(board).__mro__[:-1]:
        for name, it in vars(base).items():
            if isinstance(it, (list, dict)) and not name.startswith("__"):
                data.append(it)
    return data


def nearby(data: list[object]) -> Iterator[object]:
    """The values, and then those in the helper objects and dictionaries among them."""
    for _ in range(3):
        yield from data
        holders = (it for it in data if not isinstance(it, (*values.PLAIN, *values.CONTAINERS)))
        data = [part for it in holders for part in _held(it)[:20]][:100]


def _held(holder: object) -> list[object]:
    return list(dict.values(holder)) if isinstance(holder, dict) else values.parts(holder)


def _eight(value: Any) -> Any:
    """The eight items of a row, or the eight rows of a grid. A border round them is left out."""
    if type(value) in (list, tuple, str) and 8 <= len(value) <= 10:
        return value[1:9] if len(value) == 10 else value[:8]
    if type(value) is dict and all(index in value for index in EIGHT):
        return [value[index] for index in EIGHT]
    return None


def _nested(value: object) -> list[Any] | None:
    rows = [] if isinstance(value, str) else [_eight(row) for row in _eight(value) or ()]
    return rows if rows and all(rows) else None


def _flat(value: Any) -> list[Any] | None:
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
        """The types of marker that cannot change."""
        self._words: dict[tuple[object, ...], int] = {}

    def snapshot(self, board: object) -> list[int]:
        """An answer for each row of its grid, and one for all its other data."""
        data = members(board)
        try:
            key = marshal.dumps(data)
        except ValueError:  # It is not all plain data.
            return self._read(data)
        # Most calls leave a board as some earlier call has.
        if key not in self._snapshots:
            if len(self._snapshots) * len(key) > _MEMORY:
                self._snapshots.clear()
            self._snapshots[key] = self._read(data)
        return self._snapshots[key]

    def _read(self, data: list[object]) -> list[int]:
        grids = ((it, read(it)) for read in (_nested, _flat) for it in nearby(data))
        grid, rows = next(((it, rows) for it, rows in grids if rows), (None, None))
        rest = protocol.TRUTHY | values.digest([it for it in data if it is not grid]) << 8
        return [*map(self._word, rows), rest] if rows else [rest] * 9

    def _word(self, row: Any) -> int:
        row = tuple(row)
        is_fixed = self._fixed.issuperset(map(type, row))
        if is_fixed and row in self._words:
            return self._words[row]
        word = protocol.CELLS + sum(self._number(it) << 8 + 7 * n for n, it in enumerate(row))
        if is_fixed:
            self._words[row] = word
        return word

    def _number(self, marker: object) -> int:
        """Markers that differ get different numbers below 128, while there are any left."""
        if isinstance(marker, enum.Enum):
            self._fixed.add(type(marker))
        elif not isinstance(marker, (*values.PLAIN, *values.CONTAINERS)):
            # A piece or a square often knows its own place, which says nothing of what it is.
            marker = (
                type(marker).__name__,
                [it for it in values.parts(marker) if type(it) not in (int, tuple, list)],
            )
        key = values.digest(marker, 2)
        if key not in self._numbers:
            taken = set(self._numbers.values())
            free = (it % 128 for it in range(key, key + 128) if it % 128 not in taken)
            self._numbers[key] = next(free, 0)
        return self._numbers[key]
