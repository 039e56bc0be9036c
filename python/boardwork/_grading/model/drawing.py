"""Boards to show with a fault."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

Square = tuple[int, int]


@dataclass(frozen=True)
class Board:
    title: str
    marks: tuple[tuple[Square, str], ...]
    """Each square that is not empty, with its character. A square may lie off the board."""

    @classmethod
    def from_marks(cls, title: str, marks: Iterable[tuple[Square, str]]) -> "Board":
        """Builds a board from (square, character) pairs. If a square appears twice, the later
        wins."""
        return cls(title, tuple(dict(marks).items()))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Unpickles a board. Some stored pickles hold `marks` as a dictionary, so this converts
        it."""
        vars(self).update(state, marks=tuple(dict(state["marks"]).items()))


@dataclass(frozen=True)
class Drawing:
    boards: tuple[Board, ...]
    caption: str
    moved: tuple[Square, ...] = ()
    """The squares to highlight: those of the move that shows the fault."""

    @property
    def differences(self) -> list[Square]:
        """The squares on which the boards differ. With one board there are none."""
        return sorted({square for square, _ in {*self.boards[0].marks} ^ {*self.boards[-1].marks}})

    def span(self, axis: int) -> range:
        """The rows (axis 0) or columns (axis 1) to draw: 0 to 7, extended by up to two on each side
        to show marks that are off the board."""
        numbers = [square[axis] for board in self.boards for square, _ in board.marks]
        near = [number for number in numbers if -2 <= number <= 9]
        return range(min([0, *near]), max([7, *near]) + 1)

    def text(self, *, crop: bool = False) -> str:
        """The boards side by side, with row 7 at the top. `crop` leaves out the empty rows."""
        used = {row for board in self.boards for row, _ in [*dict(board.marks), *self.moved]}
        rows = [row for row in reversed(self.span(0)) if row in used or not crop]
        sides = [self._lines(board, rows) for board in self.boards]
        width = max(len(line) for side in sides for line in side) + 3
        lines = (
            "".join(part.ljust(width) for part in parts).rstrip()
            for parts in zip(*sides, strict=True)
        )
        return "\n".join(
            [*lines, f"{self.caption}; [ ] marks the move" if self.moved else self.caption]
        )

    def _lines(self, board: Board, rows: list[int]) -> list[str]:
        marks = dict(board.marks)

        def cell(row: int, column: int) -> str:
            mark = marks.get((row, column), "." if 0 <= row < 8 and 0 <= column < 8 else " ")
            return f"[{mark}]" if (row, column) in self.moved else f" {mark} "

        columns = self.span(1)
        return [
            f"   {board.title}",
            *(f"{row:>2}{''.join(cell(row, column) for column in columns)}" for row in rows),
            "  " + "".join(f"{column:>2} " for column in columns),
        ]
