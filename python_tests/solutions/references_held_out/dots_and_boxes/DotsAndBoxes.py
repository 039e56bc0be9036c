"""Dots and Boxes, on a grid with a given number of rows and columns of boxes.

The dots are the corners of the boxes. So their rows are numbered from 0 to the number of rows, and
their columns likewise. The players are 1 and 2, and player 1 begins.

On a turn, a player draws a new line between two dots that are neighbors in a row or a column. The
dots may be given in either order. A line scores one point for each box whose fourth side it is.
After a line that scores, the same player moves again. After any other line, the turn passes.

A player who has more than half of all the boxes wins at once. If each has half, it is a tie.
"""

from typing import Annotated, Literal

Player = Literal[1, 2]
Size = Literal[2, 3]
Index = Annotated[int, range(-1, 5)]


class DotsAndBoxes:
    """One game of Dots and Boxes."""

    def __init__(self, rows: Size, columns: Size):
        """Start a grid of rows by columns boxes, with no lines."""
        self._rows, self._columns = rows, columns
        self._lines = set()
        self._scores = {1: 0, 2: 0}
        self._turn = 1
        self._status = "PLAYING"

    def get_status(self):
        """Return "PLAYING", "PLAYER_1_WON", "PLAYER_2_WON" or "TIE"."""
        return self._status

    def get_score(self, player: Player):
        """Return the number of boxes that the player has."""
        return self._scores[player]

    def get_current_player(self):
        """Return the player who is to move."""
        if self._status != "PLAYING":
            return None  # open: turn-after-the-end
        return self._turn

    def draw_line(self, player: Player, row1: Index, column1: Index, row2: Index, column2: Index):
        """Join two dots and return True, or change nothing and return False."""
        line = frozenset([(row1, column1), (row2, column2)])
        if self._status != "PLAYING":
            return False  # rule: game-over - No line is drawn after the end.
        if player != self._turn:
            return False  # rule: turn-order - Only the player on turn may draw.
        if not all(0 <= row <= self._rows and 0 <= col <= self._columns for row, col in line):
            return False  # rule: on-grid - Both dots are on the grid.
        if abs(row1 - row2) + abs(column1 - column2) != 1:
            return False  # rule: neighbors - The dots are next to each other in a row or a column.
        if line in self._lines:
            return False  # rule: new-line - A line is drawn only once.
        before = self._count_boxes()
        self._lines.add(line)  # rule: new-line
        gained = self._count_boxes() - before
        if gained:
            self._scores[player] += gained  # rule: box - Each completed box scores one point.
            self._turn = player  # rule: extra-turn - A player who scores moves again.
        else:
            self._turn = 3 - player  # rule: next-turn - A line that does not score ends the turn.
        boxes = self._rows * self._columns
        if 2 * self._scores[player] > boxes:
            self._status = f"PLAYER_{player}_WON"  # rule: win - More than half of the boxes win.
        elif sum(self._scores.values()) == boxes:
            self._status = "TIE"  # rule: tie - It is a tie when each player has half of the boxes.
        return True

    def _count_boxes(self):
        return sum(self._is_closed(r, c) for r in range(self._rows) for c in range(self._columns))

    def _is_closed(self, row, col):
        corners = [(row, col), (row, col + 1), (row + 1, col + 1), (row + 1, col)]
        return all(frozenset([corners[n - 1], corners[n]]) in self._lines for n in range(4))
