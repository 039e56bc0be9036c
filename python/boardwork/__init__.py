"""The FBoard game and the chess pieces, exactly as the two assignments define them."""

from boardwork._core import (
    Bishop,
    ChessPiece,
    Color,
    FBoard,
    King,
    Knight,
    Pawn,
    Queen,
    Rook,
    __version__,
)

__all__ = [
    "Bishop",
    "ChessPiece",
    "Color",
    "FBoard",
    "King",
    "Knight",
    "Pawn",
    "Queen",
    "Rook",
    "__version__",
]
