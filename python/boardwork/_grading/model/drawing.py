"""Boards, or data members, to show with a fault."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

Square = tuple[int, int]
Axis = tuple[tuple[int, str], ...]
"""The number and the label of each row from the top, or of each column from the left."""

UNREAD = "~"
"""The mark for a square that could not be found in the student's data."""
_WIDTH = 76


@dataclass(frozen=True)
class Board:
    title: str
    marks: tuple[tuple[Square, str], ...]
    """Each square that is not empty, with a few characters. A square may lie off the board."""

    @classmethod
    def from_marks(cls, title: str, marks: Iterable[tuple[Square, str]]) -> "Board":
        """Builds a board from (square, mark) pairs. If a square appears twice, the later wins."""
        return cls(title, tuple(dict(marks).items()))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Unpickles a board. Some stored pickles hold `marks` as a dictionary, so this converts
        it."""
        vars(self).update(state, marks=tuple(dict(state["marks"]).items()))


@dataclass(frozen=True)
class Drawing:
    boards: tuple[Board, ...]
    """None, one, or the student's and the right one."""
    caption: str
    moved: tuple[Square, ...] = ()
    """The squares to highlight: those of the move that shows the fault."""
    axes: tuple[Axis, Axis] | None = None
    """The rows and the columns. None for a chessboard, which has row 7 at the top."""
    data: tuple[str, ...] = ()
    """A sentence for each wrong value that is not on a board."""

    @property
    def differences(self) -> list[Square]:
        """The squares on which the boards differ. With one board there are none."""
        yours, right = (dict(board.marks) for board in (self.boards[0], self.boards[-1]))
        unread = {square for square, mark in yours.items() if mark == UNREAD}
        return sorted({square for square, _ in yours.items() ^ right.items()} - unread)

    def list_axes(self) -> tuple[Axis, Axis]:
        """A chessboard is extended by up to two lines on each side, for marks that are off it."""
        if self.axes:
            return self.axes
        squares = [square for board in self.boards for square, _ in board.marks]
        near = ([0, 7, *(it[axis] for it in squares if -2 <= it[axis] <= 9)] for axis in (0, 1))
        rows, columns = (tuple((n, str(n)) for n in range(min(it), max(it) + 1)) for it in near)
        return rows[::-1], columns

    def is_on_board(self, square: Square) -> bool:
        return bool(self.axes) or 0 <= min(square) <= max(square) < 8

    def text(self, *, crop: bool = False) -> str:
        """The boards, side by side if they fit. `crop` leaves out the empty rows."""
        sides = [self._draw(board, crop=crop) for board in self.boards]
        width = max((len(line) + 3 for side in sides for line in side), default=0)
        if len(sides) * width <= _WIDTH + 3:
            rows = zip(*sides, strict=True)
            sides = [["".join(part.ljust(width) for part in parts) for parts in rows]]
        caption = self.caption + "; [ ] marks the move" * bool(self.moved)
        caption += "; < > marks a difference" * bool(self.axes and self.boards[1:])
        notes = [line for text in (caption, *self.data) for line in textwrap.wrap(text, _WIDTH)]
        return "\n".join([*(line.rstrip() for side in sides for line in side), *notes])

    def _draw(self, board: Board, *, crop: bool) -> list[str]:
        (rows, columns), marks = self.list_axes(), dict(board.marks)
        everything = [pair for each in self.boards for pair in each.marks]
        used = {row for row, _ in [*dict(everything), *self.moved]}
        size = max(len(text) for _, text in [*everything, *columns]) if self.axes else 1
        gap = " " if self.axes else ""
        margin = max(2, *(len(label + gap) for _, label in rows))
        frames = dict.fromkeys(self.moved, "[]")
        frames |= dict.fromkeys(self.differences if self.axes else (), "<>")

        def cell(square: Square) -> str:
            frame = frames.get(square, "  ")
            mark = marks.get(square, "." if self.is_on_board(square) else " ")
            return f"{frame[0]}{mark:>{size}}{frame[1]}"

        return [
            f"{'':{margin}} {board.title}",
            *(
                f"{label}{gap}".rjust(margin) + "".join(cell((row, it)) for it, _ in columns)
                for row, label in rows
                if row in used or not crop
            ),
            " " * margin + "".join(f"{label:>{size + 1}} " for _, label in columns),
        ]
