"""Pente, on seven rows and seven columns, each numbered 0 to 6.

The players are "X" and "O". X begins, in the center, and then they alternate. On a turn, a player
puts a stone on an empty point. If it and another of the player's stones enclose exactly two rival
stones, along a row, a column or a diagonal, then that pair is captured. One stone may capture
several pairs. It is safe to put a stone between two rival stones.

A player wins with five stones in a line, or with three or more captured pairs. If a move wins in
both ways, it counts as five in a row. If the board is full and nobody has won, the game is drawn.
"""

from typing import Annotated, Literal

SIZE = 7
CENTER = (3, 3)
PAIRS_TO_WIN = 3
OTHER = {"X": "O", "O": "X"}
AXES = ((0, 1), (1, 0), (1, 1), (1, -1))
STEPS = AXES + tuple((-down, -right) for down, right in AXES)

Player = Literal["X", "O"]
Index = Annotated[int, range(-1, SIZE + 1)]
Inside = Annotated[int, range(SIZE)]


class Pente:
    """One game of Pente."""

    def __init__(self):
        """Start with an empty board."""
        self._stones = {}
        self._pairs = {"X": 0, "O": 0}
        self._turn = "X"
        self._state = "UNFINISHED"

    def get_state(self):
        """Return "UNFINISHED", "X_WON", "O_WON" or "DRAW"."""
        return self._state

    def get_captures(self, player: Player):
        """Return the number of pairs that the player has captured."""
        return self._pairs[player]

    def get_point(self, row: Inside, column: Inside):
        """Return "X", "O" or "" for a point that is on the board."""
        return self._stones.get((row, column), "")

    def place(self, player: Player, row: Index, column: Index):
        """Put down a stone, and return a message.

        A refused move changes nothing, and returns "game is over", "not your turn", "off the
        board", "point is taken" or "start in the center". A move that ends the game returns "five
        in a row", "won by captures" or "draw". Any other returns "captured" or "placed".
        """
        point = (row, column)
        if self._state != "UNFINISHED":
            return "game is over"  # rule: game-over - No stone is placed after the end.
        if player != self._turn:
            return "not your turn"  # rule: turn-order - Only the player on turn may move.
        if not (0 <= row < SIZE and 0 <= column < SIZE):
            return "off the board"  # rule: on-board - The row and the column are 0 to 6.
        if point in self._stones:
            return "point is taken"  # rule: empty-point - A stone goes on an empty point.
        if not self._stones and point != CENTER:
            return "start in the center"  # rule: center - The first stone goes on row 3, column 3.
        self._stones[point] = player  # rule: place - The stone stays where it is put.
        self._turn = OTHER[player]  # rule: next-turn - A move passes the turn.
        captured = self._capture(player, row, column)
        longest = max(self._line(player, row, column, axis) for axis in AXES)
        if longest > 5:
            self._state = f"{player}_WON"  # open: six-in-a-row
            return "five in a row"
        if longest == 5:
            self._state = f"{player}_WON"  # rule: five - Five stones in a line win.
            return "five in a row"
        if self._pairs[player] >= PAIRS_TO_WIN:
            self._state = f"{player}_WON"  # rule: capture-win - Three captured pairs win.
            return "won by captures"
        if len(self._stones) == SIZE * SIZE:
            self._state = "DRAW"  # rule: draw - A full board without a winner is a draw.
            return "draw"
        return "captured" if captured else "placed"

    def _capture(self, player, row, column):
        before = self._pairs[player]
        for down, right in STEPS:
            ray = [(row + down * n, column + right * n) for n in (1, 2, 3)]
            if [self._stones.get(at) for at in ray] == [OTHER[player], OTHER[player], player]:
                del self._stones[ray[0]], self._stones[ray[1]]  # rule: capture - A pair is taken.
                self._pairs[player] += 1  # rule: capture
        return self._pairs[player] > before

    def _line(self, player, row, column, axis):
        length = 1
        for sign in (1, -1):
            n = sign
            while self._stones.get((row + axis[0] * n, column + axis[1] * n)) == player:
                length += 1
                n += sign
        return length


def example_five_on_a_diagonal():
    game = Pente()
    for column, point in enumerate([(3, 3), (2, 4), (5, 1), (1, 5)]):
        game.place("X", *point)
        game.place("O", 0, column)
    game.place("X", 4, 2)


def example_full_board():
    game = Pente()
    points = (
        "33 64 15 22 55 35 32 12 30 01 60 66 31 20 10 02 04 36 43 11 45 13 24 25 40 "
        "42 54 21 63 52 14 44 16 26 51 23 50 03 05 41 06 00 56 62 53 34 61 46 65"
    )
    for number, (row, column) in enumerate(points.split()):
        game.place("XO"[number % 2], int(row), int(column))
