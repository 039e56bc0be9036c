"""Finds the board in a reference's data, with no knowledge of the game.

A slot whose path has a square, such as `(3, 4)`, `("has", (3, 4))` or `("e2",)`, may be on the
board. The calls decide: a member is a board if a move changes the squares that its arguments name.
That also gives the labels. If `move("a1", ...)` changes `board[7][0]`, then row 7 is called 1.
"""

import ast
import contextlib
import itertools
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from boardwork._grading.model.drawing import Axis, Square
from boardwork._grading.model.suite import Data, Suite

_SAMPLED_MOVES = 150
_AGREEMENT = 0.9
"""The share of a board's changes that must be on a square which the call names."""
_SIDES = range(2, 33)
"""How many rows or columns a board can have."""
_COLLECTIONS = ("has", "is")
"""These parts of a path say that a square is in a member, and not what is on the square."""


class Point(NamedTuple):
    """Two coordinates in a call or in a key. `"b7"` is (1, 7), with a letter for the first."""

    numbers: Square
    first_letters: tuple[str, str] = ("", "")
    """For each coordinate that is a letter, the letter that stands for 0."""


class Notation(NamedTuple):
    """How a call names a square: `square[axis] == sign * coordinate + offset`, for each axis."""

    is_swapped: bool = False
    signs: Square = (1, 1)
    offsets: Square = (0, 0)
    first_letters: tuple[str, str] = ("", "")

    def locate(self, point: Point) -> Square:
        row, column = point.numbers[:: -1 if self.is_swapped else 1]
        return self.signs[0] * row + self.offsets[0], self.signs[1] * column + self.offsets[1]

    def label(self, axis: int, index: int) -> str:
        number = (index - self.offsets[axis]) * self.signs[axis]
        letter = self.first_letters[axis ^ self.is_swapped]
        return chr(ord(letter) + number) if letter and 0 <= number < 26 else str(number)


class Cell(NamedTuple):
    """A slot that says something about a square."""

    member: int
    square: Square
    depth: int
    """The length of its path. Of several slots for one square, the shortest say it all."""
    owner: str
    """For a collection of squares, its name or its key, which stands in for a value."""


class Layout(NamedTuple):
    cells: dict[int, Cell]
    """By slot."""
    axes: tuple[Axis, Axis]
    notation: Notation | None
    """None if no call names squares."""


def read_literal(text: str) -> Any:
    """The value of a literal. Anything else, such as `nan`, stays text."""
    with contextlib.suppress(ValueError, SyntaxError):
        return ast.literal_eval(text)
    return text


def read_point(value: object) -> Point | None:
    match value:
        case (int(row), int(column)) if type(row) is type(column) is int:
            return Point((row, column))
        case str() if found := re.fullmatch(r"([a-zA-Z])(\d\d?)", value):
            first = "a" if found[1].islower() else "A"
            return Point((ord(found[1]) - ord(first), int(found[2])), (first, ""))
    return None


@cache
def list_points(arguments: str) -> list[Point]:
    """The squares that a call's arguments may name: each pair, or else the last numbers in twos."""
    values = read_literal(arguments)
    values = values if isinstance(values, tuple) else ()
    numbers = [value for value in values if type(value) is int]
    pairs = zip(numbers[len(numbers) % 2 :: 2], numbers[len(numbers) % 2 + 1 :: 2], strict=True)
    return list(filter(None, map(read_point, values))) or list(map(Point, pairs))


def _read_cell(member: int, name: str, path: tuple[object, ...]) -> Cell | None:
    if point := read_point(path[:2]):
        return Cell(member, point.numbers, len(path), "")
    for index, part in enumerate(path):
        if point := read_point(part):
            name = (name.removesuffix("s") or name) if "has" in path else name  # One of `hounds`.
            keys = [key for key in path[:index] if key not in (*_COLLECTIONS, "at")]
            is_listed = index > 0 and path[index - 1] in _COLLECTIONS
            owner = str(keys[0] if keys else name) if is_listed else ""
            is_a_rank = any(point.first_letters)  # In "e2", the letter is the column.
            square = point.numbers[::-1] if is_a_rank else point.numbers
            return Cell(member, square, len(path), owner) if is_listed or not keys else None
    return None


def _list_notations(points: list[Point], squares: set[Square]) -> Iterator[Notation]:
    """Every notation under which one of the points is one of the squares."""
    for point, square in itertools.product(points, squares):
        for is_swapped, *signs in itertools.product((False, True), (1, -1), (1, -1)):
            notation = Notation(bool(is_swapped), (signs[0], signs[1]), (0, 0), point.first_letters)
            row, column = notation.locate(point)
            yield notation._replace(offsets=(square[0] - row, square[1] - column))


def _learn_notation(suite: Suite, data: Data, cells: dict[int, Cell]) -> Notation | None:
    """The notation that explains nearly every change of these cells, if there is one."""
    changes = []
    for move in (move for move in data.moves if move.position):
        slots = {data.facts[number][1] for number in move.made_true + move.made_false}
        squares = {cells[slot].square for slot in slots & cells.keys()}
        if squares and list_points(suite.calls[move.call][1]):
            changes.append((move.call, squares))
    sample = changes[:: len(changes) // _SAMPLED_MOVES + 1]
    votes = Counter(
        notation
        for call, squares in sample
        for notation in dict.fromkeys(_list_notations(list_points(suite.calls[call][1]), squares))
    )
    best = (it for it, count in votes.most_common(1) if count >= _AGREEMENT * len(sample))
    return next(best, None)


@cache
def find_layout(suite: Suite) -> Layout | None:
    """The reference's board. None if it has none."""
    data = suite.data
    if not data or not data.slots:
        return None
    members = defaultdict[int, dict[int, Cell]](dict)
    for member, slot in dict.fromkeys(fact[:2] for fact in data.facts):
        path = read_literal(data.slots[slot])
        if isinstance(path, tuple) and (cell := _read_cell(member, data.names[member], path)):
            members[member][slot] = cell
    notations = {member: _learn_notation(suite, data, cells) for member, cells in members.items()}
    notation = next(filter(None, notations.values()), None)
    if notation:
        boards = [cells for member, cells in members.items() if notations[member] == notation]
    else:  # A call may name only a column, say. Then the board is the first grid of a new game.
        first = {data.facts[number][1] for number in data.moves[0].made_true}
        grids = ({slot: it for slot, it in own.items() if not it.owner} for own in members.values())
        boards = [cells for cells in grids if len(first & cells.keys()) >= 9][:1]
    if any(not cell.owner for cells in boards for cell in cells.values()):
        # Beside a grid, a single square is a note such as the last move, and no piece.
        is_a_note = "('is',"
        boards = [it for it in boards if not data.slots[next(iter(it))].startswith(is_a_note)]
    cells = {slot: cell for own in boards for slot, cell in own.items()}
    squares = [cell.square for cell in cells.values()]
    spans = [range(min(it), max(it) + 1) for it in zip(*squares, strict=True)]
    if not spans or any(len(span) not in _SIDES for span in spans):
        return None
    label = (notation or Notation()).label
    rows, columns = (tuple((n, label(axis, n)) for n in span) for axis, span in enumerate(spans))
    return Layout(cells, (rows, columns), notation)
