"""A small game with a board, whose suite is quick to build."""

from typing import Annotated

Square = Annotated[str, [file + rank for file in "abcd" for rank in "123"]]


class Hop:
    def __init__(self):
        self._grid = [["BLACK"] * 4, [None] * 4, ["WHITE"] * 4]  # Rank 3 comes first.
        self._turn = "WHITE"
        self._taken = {"WHITE": 0, "BLACK": 0}

    def get_taken(self, side: Annotated[str, ["WHITE", "BLACK"]]):
        return self._taken[side]

    def move(self, start: Square, end: Square):
        row, column = 3 - int(start[1]), "abcd".index(start[0])
        to_row, to_column = 3 - int(end[1]), "abcd".index(end[0])
        if self._grid[row][column] != self._turn:
            return False  # rule: own-piece
        if abs(row - to_row) + abs(column - to_column) != 1:
            return False  # rule: one-step
        if self._grid[to_row][to_column] == self._turn:
            return False  # rule: friend
        if self._grid[to_row][to_column]:
            self._taken[self._turn] += 1  # rule: capture
        self._grid[to_row][to_column] = self._turn  # rule: move
        self._grid[row][column] = None  # rule: move
        self._turn = "BLACK" if self._turn == "WHITE" else "WHITE"  # rule: turn
        return True
