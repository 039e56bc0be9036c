"""Both assignments in plain Python, written from their text and not from the Rust.

These classes are the tests' oracle and the benchmarks' baseline.
"""

from enum import Enum

DIAGONALS = ((1, 1), (1, -1), (-1, 1), (-1, -1))


class FBoard:
    """The row7 edition."""

    X_START = (0, 3)
    O_START = ((7, 0), (7, 2), (7, 4), (7, 6))
    O_STEPS = frozenset({(-1, -1), (-1, 1)})
    GOAL = frozenset((7, column) for column in range(8))

    def __init__(self):
        self._board = [[""] * 8 for _ in range(8)]
        for row, column in self.O_START:
            self._board[row][column] = "o"
        self._x_row, self._x_column = self.X_START
        self._board[self._x_row][self._x_column] = "x"
        self._state = "UNFINISHED"

    def get_game_state(self):
        return self._state

    def get_board(self):
        return [row[:] for row in self._board]

    def move_x(self, row, column):
        if self._state != "UNFINISHED" or not (0 <= row < 8 and 0 <= column < 8):
            return False
        board = self._board
        if abs(row - self._x_row) != 1 or abs(column - self._x_column) != 1 or board[row][column]:
            return False
        board[self._x_row][self._x_column] = ""
        board[row][column] = "x"
        self._x_row, self._x_column = row, column
        if (row, column) in self.GOAL:
            self._state = "X_WON"
        return True

    def move_o(self, from_row, from_column, to_row, to_column):
        if self._state != "UNFINISHED" or not (0 <= to_row < 8 and 0 <= to_column < 8):
            return False
        if not (0 <= from_row < 8 and 0 <= from_column < 8):
            return False
        board = self._board
        if board[from_row][from_column] != "o" or board[to_row][to_column]:
            return False
        if (to_row - from_row, to_column - from_column) not in self.O_STEPS:
            return False
        board[from_row][from_column] = ""
        board[to_row][to_column] = "o"
        for rows, columns in DIAGONALS:
            row, column = self._x_row + rows, self._x_column + columns
            if 0 <= row < 8 and 0 <= column < 8 and not board[row][column]:
                return True
        self._state = "O_WON"
        return True


class CornerBoard(FBoard):
    X_START = (0, 0)
    O_START = ((5, 7), (6, 6), (7, 5), (7, 7))
    O_STEPS = frozenset({(-1, -1), (-1, 1), (1, -1)})
    GOAL = frozenset({(7, 7)})


EDITIONS = {"row7": FBoard, "corner": CornerBoard}


class Color(Enum):
    BLACK = 1
    WHITE = 2


class Queen:
    def __init__(self, row, column, color):
        if not (0 <= row < 8 and 0 <= column < 8):
            raise ValueError("off the board")
        self._row, self._column, self._color = row, column, color

    def getRow(self):
        return self._row

    def getColumn(self):
        return self._column

    def getColor(self):
        return self._color

    def canMove(self, row, col):
        if not (0 <= row < 8 and 0 <= col < 8):
            return False
        rows, columns = abs(row - self._row), abs(col - self._column)
        return rows + columns > 0 and (rows == columns or rows == 0 or columns == 0)

    def canKill(self, piece):
        return piece.getColor() is not self._color and self.canMove(
            piece.getRow(), piece.getColumn()
        )
