"""Takes snapshots of a board. The parent works out what the markers mean."""

import enum
import marshal
from collections.abc import Iterator
from typing import Any

from . import protocol, values

EIGHT = range(8)
_CACHE_BYTES = 2_000_000
"""About how many bytes of boards to remember."""


def list_members(board: object) -> list[object]:
    """The values of its data members, then those of its class."""
    data = list(values.read_members(board).values())
    for base in type(board).__mro__[:-1]:
        for name, value in vars(base).items():
            if isinstance(value, (list, dict)) and not name.startswith("__"):
                data.append(value)
    return data


def walk_data(data: list[object]) -> Iterator[object]:
    """The values, and then those in the helper objects and dictionaries among them."""
    for _ in range(3):
        yield from data
        holders = (
            value for value in data if not isinstance(value, (*values.PLAIN, *values.CONTAINERS))
        )
        data = [part for holder in holders for part in _list_contents(holder)[:20]][:100]


def _list_contents(holder: object) -> list[object]:
    return list(dict.values(holder)) if isinstance(holder, dict) else values.list_parts(holder)


def _take_eight(value: Any) -> Any:
    """The eight items of a row, or the eight rows of a grid. A border round them is left out."""
    if type(value) in (list, tuple, str) and 8 <= len(value) <= 10:
        return value[1:9] if len(value) == 10 else value[:8]
    if type(value) is dict and all(index in value for index in EIGHT):
        return [value[index] for index in EIGHT]
    return None


def _read_nested_grid(value: object) -> list[Any] | None:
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
        """The types of marker that cannot change."""
        self._words: dict[tuple[object, ...], int] = {}

    def snapshot(self, board: object) -> list[int]:
        """An answer for each row of its grid, and one for all its other data."""
        data = list_members(board)
        try:
            key = marshal.dumps(data)
        except ValueError:  # It is not all plain data.
            return self._read(data)
        # Most calls leave a board as some earlier call has.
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
        """Markers that differ get different numbers below 128, while there are any left."""
        if isinstance(marker, enum.Enum):
            self._fixed.add(type(marker))
        elif not isinstance(marker, (*values.PLAIN, *values.CONTAINERS)):
            # A piece or a square often knows its own place, which says nothing of what it is.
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
