"""Orthokon is played by red and yellow on four rows and four columns, numbered from 0.

Four red pieces fill row 0 and four yellow pieces fill row 3. The class does not keep track of
turns: a piece of either colour may be moved at any time.

A piece travels along a row, a column or a diagonal, over empty squares only, and must keep going
until the edge or another piece stops it. Every enemy piece directly above, below, left or right of
the square where it lands then changes to the mover's colour. The mover wins if the enemy is left
without pieces, or with pieces of which none can move.
"""

from itertools import product
from typing import Annotated

Index = Annotated[int, range(-1, 5)]

SQUARES = set(product(range(4), repeat=2))
SIDES = [(-1, 0), (1, 0), (0, -1), (0, 1)]
CORNERS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]


class OrthokonBoard:
    """One game of Orthokon. All of its data members are private."""

    def __init__(self):
        """Set the pieces out for a new game."""
        self._pieces = {(0, col): "RED" for col in range(4)}
        self._pieces |= {(3, col): "YELLOW" for col in range(4)}
        self._winner = None

    def get_current_state(self):
        """Return "RED_WON", "YELLOW_WON" or "UNFINISHED"."""
        return f"{self._winner}_WON" if self._winner else "UNFINISHED"

    def make_move(self, from_row: Index, from_col: Index, to_row: Index, to_col: Index):
        """Move a piece to another square, convert its neighbours, note any win, and return True.

        Return False and change nothing if the game has been won, either square is off the board,
        the first square is empty, or the piece cannot travel to the second.
        """
        start, end = (from_row, from_col), (to_row, to_col)
        if self._winner:
            return False  # rule: game-over - Nothing moves once the game has been won.
        if start not in SQUARES or end not in SQUARES:
            return False  # rule: off-board - Both squares are on the board.
        if start not in self._pieces:
            return False  # rule: empty-source - A move starts from a piece.
        if start == end:
            return False  # open: same-square
        down, across = to_row - from_row, to_col - from_col
        if down and across and abs(down) != abs(across):
            return False  # rule: straight-line - A piece follows a row, column or diagonal.
        length = max(abs(down), abs(across))
        down, across = down // length, across // length
        path = [(from_row + down * n, from_col + across * n) for n in range(1, length + 1)]
        if any(square in self._pieces for square in path):
            return False  # rule: blocked - A piece neither jumps nor lands on another.
        if self._is_free((to_row + down, to_col + across)):
            return False  # rule: all-the-way - A piece goes as far as it can.

        mover = self._pieces[start]
        self._pieces[end] = self._pieces.pop(start)  # rule: move - The piece changes squares.
        for down, across in SIDES:
            beside = (to_row + down, to_col + across)
            if self._pieces.get(beside, mover) != mover:
                self._pieces[beside] = mover  # rule: flip - Enemies beside it change colour.
        enemies = [square for square, colour in self._pieces.items() if colour != mover]
        if not enemies:
            self._winner = mover  # rule: win-by-flips - Converting the last enemy wins.
        elif not any(self._has_room(*square) for square in enemies):
            self._winner = mover  # rule: win-by-stalemate - Leaving the enemy no move wins.
        return True

    def _is_free(self, square):
        return square in SQUARES and square not in self._pieces

    def _has_room(self, row, col):
        return any(self._is_free((row + down, col + across)) for down, across in SIDES + CORNERS)
