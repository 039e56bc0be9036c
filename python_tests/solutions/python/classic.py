"""One module with a base class. The faulty solutions are edits of this one."""

from abc import ABC, abstractmethod
from enum import Enum


class Color(Enum):
    BLACK = "black"
    WHITE = "white"


class ChessPiece(ABC):
    def __init__(self, row, column, color):
        if not (0 <= row <= 7 and 0 <= column <= 7):
            raise ValueError("off the board")
        self._row, self._column, self._color = row, column, color

    def getRow(self):
        return self._row

    def getColumn(self):
        return self._column

    def getColor(self):
        return self._color

    def canMove(self, row, col):
        if not (0 <= row <= 7 and 0 <= col <= 7):
            return False
        rows, columns = row - self._row, abs(col - self._column)
        return (rows, columns) != (0, 0) and self._reaches(rows, columns)

    def canKill(self, piece):
        return piece.getColor() != self._color and self.canMove(piece.getRow(), piece.getColumn())

    @abstractmethod
    def _reaches(self, rows, columns): ...


class Bishop(ChessPiece):
    def _reaches(self, rows, columns):
        return abs(rows) == columns  # Bishop


class Knight(ChessPiece):
    def _reaches(self, rows, columns):
        return abs(rows) * columns == 2


class Rook(ChessPiece):
    def _reaches(self, rows, columns):
        return rows == 0 or columns == 0  # Rook


class Queen(ChessPiece):
    def _reaches(self, rows, columns):
        return abs(rows) == columns or rows * columns == 0


class Pawn(ChessPiece):
    def _ahead(self):
        return 1 if self._color is Color.WHITE else -1

    def _reaches(self, rows, columns):
        return columns == 0 and rows == self._ahead()

    def canKill(self, piece):
        step = piece.getRow() - self._row, abs(piece.getColumn() - self._column)
        return piece.getColor() != self._color and step == (self._ahead(), 1)
