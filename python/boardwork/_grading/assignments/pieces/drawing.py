"""Draws the squares that a piece accepts beside those that it should."""

from typing import TYPE_CHECKING

from boardwork._grading.model.drawing import Board, Drawing, Square

if TYPE_CHECKING:
    from boardwork._core import _PieceDiagram


def draw(found: "_PieceDiagram") -> Drawing:
    def board(title: str, squares: list[Square]) -> Board:
        return Board(title, dict.fromkeys(squares, "*") | {found.piece: "@"})

    boards = board("your piece", found.actual), board("should be", found.expected)
    return Drawing(boards, "@ is the piece, and * a square where the answer is true")
