"""The row7 edition of FBoard, as a plain reference solution."""

from typing import Annotated

Line = Annotated[int, range(-2, 10)]


class FBoard:
    def __init__(self):
        self._x, self._os = (0, 3), {(7, 0), (7, 2), (7, 4), (7, 6)}
        self._state = "UNFINISHED"

    def get_game_state(self):
        return self._state

    def move_x(self, row: Line, column: Line):
        if self._state != "UNFINISHED":
            return False  # rule: game-over
        if not (0 <= row < 8 and 0 <= column < 8):
            return False  # rule: off-board-target
        if abs(row - self._x[0]) != 1 or abs(column - self._x[1]) != 1:
            return False  # rule: x-moves
        if (row, column) in self._os:
            return False  # rule: occupied
        self._x = row, column  # rule: board-updates
        if row == 7:
            self._state = "X_WON"  # rule: x-wins
        return True

    def move_o(self, from_row: Line, from_column: Line, row: Line, column: Line):
        if self._state != "UNFINISHED":
            return False  # rule: game-over
        if not (0 <= from_row < 8 and 0 <= from_column < 8):
            return False  # rule: off-board-source
        if not (0 <= row < 8 and 0 <= column < 8):
            return False  # rule: off-board-target
        if (from_row, from_column) not in self._os:
            return False  # rule: o-source
        if row != from_row - 1 or abs(column - from_column) != 1:
            return False  # rule: o-moves
        if (row, column) in self._os or (row, column) == self._x:
            return False  # rule: occupied
        self._os = self._os - {(from_row, from_column)} | {(row, column)}  # rule: board-updates
        around = [(self._x[0] + r, self._x[1] + c) for r in (-1, 1) for c in (-1, 1)]
        if all(it in self._os or not (0 <= it[0] < 8 and 0 <= it[1] < 8) for it in around):
            self._state = "O_WON"  # rule: o-wins
        return True
