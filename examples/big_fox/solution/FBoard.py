"""Fox and Hounds on a board of 10 rows and 10 columns, each numbered from 0 to 9.

x has one piece, which starts on (0, 5). o has five, which start on (9, 0), (9, 2), (9, 4), (9, 6)
and (9, 8). x moves first, and then the players take turns. A move takes a piece one square
diagonally, to an empty square. x may go in any direction, but an o only towards row 0.

x wins by reaching row 9. o wins when its move leaves x with no move.
"""

from typing import Annotated

Line = Annotated[int, range(-1, 11)]


class FBoard:
    """One game between x and o."""

    def __init__(self):
        """Puts the pieces on their starting squares."""
        self._x = (0, 5)
        self._os = [(9, 0), (9, 2), (9, 4), (9, 6), (9, 8)]
        self._turn = "x"
        self._state = "UNFINISHED"

    def get_game_state(self):
        """Returns "UNFINISHED", "X_WON" or "O_WON"."""
        return self._state

    def move_x(self, row: Line, column: Line):
        """Moves x to that square and returns True, or changes nothing and returns False."""
        if not self._may_move("x", row, column):
            return False
        if abs(row - self._x[0]) != 1 or abs(column - self._x[1]) != 1:
            return False  # rule: x-moves - x moves one square diagonally
        self._x = (row, column)  # rule: board-updates - A move takes a piece to its new square
        self._turn = "o"  # rule: turns
        if row == 9:
            self._state = "X_WON"  # rule: x-wins - x wins on row 9
        return True

    def move_o(self, from_row: Line, from_column: Line, row: Line, column: Line):
        """Moves an o from the first square to the second, and answers as move_x does."""
        if not self._may_move("o", row, column):
            return False
        if (from_row, from_column) not in self._os:
            return False  # rule: o-source - move_o moves only from a square that holds an o
        if row != from_row - 1 or abs(column - from_column) != 1:
            return False  # rule: o-moves - An o moves one square diagonally, towards row 0
        self._os[self._os.index((from_row, from_column))] = (row, column)  # rule: board-updates
        self._turn = "x"  # rule: turns
        around = [(self._x[0] + r, self._x[1] + c) for r in (-1, 1) for c in (-1, 1)]
        if all(square in self._os or not self._is_on_board(*square) for square in around):
            self._state = "O_WON"  # rule: o-wins - o wins when x has no move
        return True

    def _may_move(self, player, row, column):
        if self._state != "UNFINISHED":
            return False  # rule: game-over - Nobody moves after a win
        if player != self._turn:
            return False  # rule: turns - x moves first, and then the players take turns
        if not self._is_on_board(row, column):
            return False  # rule: off-board - No piece leaves the board
        if (row, column) == self._x or (row, column) in self._os:
            return False  # rule: occupied - No piece moves onto another
        return True

    def _is_on_board(self, row, column):
        return 0 <= row < 10 and 0 <= column < 10
