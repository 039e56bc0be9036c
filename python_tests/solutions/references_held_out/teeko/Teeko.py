"""Teeko, on five rows and five columns. A position is a tuple (row, column), each from 0 to 4.

The players are "black" and "red", and each has four markers. Black begins, and then they alternate.
First they drop their markers on empty positions, one in a turn. When all eight are down, a turn is
to move one of the player's own markers to an empty neighbor, in any of the eight directions.

A player wins, even during the drops, when their four markers stand side by side along a row, a
column or a diagonal, or fill a square of two by two. If 30 moves after the drops, 15 by each
player, bring no win, then the game is drawn.
"""

from typing import Annotated, Literal

SIZE = 5
MARKERS = 8
MOVE_LIMIT = 30
OTHER = {"black": "red", "red": "black"}
LINES = [[(down * n, right * n) for n in range(4)] for down, right in ((0, 1), (1, 0))]
LINES += [[(n, right * n) for n in range(4)] for right in (1, -1)]
SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]

Player = Literal["black", "red"]
Index = Annotated[int, range(-1, SIZE + 1)]
Position = tuple[Index, Index]


class Teeko:
    """One game of Teeko."""

    def __init__(self):
        """Start with an empty board."""
        self._markers = {}
        self._turn = "black"
        self._moves = 0
        self._result = None

    def get_result(self):
        """Return "black", "red", "draw", or None while the game goes on."""
        return self._result

    def get_markers(self, player: Player):
        """Return the set of the positions that the player's markers stand on."""
        return {at for at, owner in self._markers.items() if owner == player}

    def drop(self, player: Player, position: Position):
        """Put down a new marker and return True, or change nothing and return False."""
        if not self._may_enter(player, position):
            return False
        if len(self._markers) == MARKERS:
            return False  # rule: phase - There are eight drops, and after them only moves.
        self._markers[position] = player  # rule: placement - A marker goes where it is sent.
        self._end_turn(player)
        return True

    def move(self, player: Player, start: Position, end: Position):
        """Move a marker and return True, or change nothing and return False."""
        if start == end:
            return False  # open: passing
        if not self._may_enter(player, end):
            return False
        if len(self._markers) < MARKERS:
            return False  # rule: phase
        if min(start) < 0 or max(start) >= SIZE:
            return False  # rule: on-board
        if self._markers.get(start) != player:
            return False  # rule: own-marker - A player moves only their own markers.
        if max(abs(end[0] - start[0]), abs(end[1] - start[1])) > 1:
            return False  # rule: neighbor - A marker goes one step, straight or diagonally.
        self._markers[end] = self._markers.pop(start)  # rule: placement
        self._moves += 1  # rule: draw
        self._end_turn(player)
        return True

    def _may_enter(self, player, position):
        if self._result:
            return False  # rule: game-over - Nothing is played after a win or a draw.
        if player != self._turn:
            return False  # rule: turn-order - The players alternate.
        if min(position) < 0 or max(position) >= SIZE:
            return False  # rule: on-board - Every row and column is 0 to 4.
        if position in self._markers:
            return False  # rule: vacant - A marker goes to an empty position.
        return True

    def _end_turn(self, player):
        own = sorted(self.get_markers(player))
        shape = [(row - own[0][0], column - own[0][1]) for row, column in own]
        if shape in LINES:
            self._result = player  # rule: line-win - Four markers side by side in a line win.
        elif shape == SQUARE:
            self._result = player  # rule: square-win - Four markers in a square of two by two win.
        elif self._moves == MOVE_LIMIT:
            self._result = "draw"  # rule: draw - Thirty moves without a win are a draw.
        self._turn = OTHER[player]  # rule: turn-order


def example_diagonal_by_drops():
    game = Teeko()
    for n in range(3):
        game.drop("black", (n + 1, 3 - n))
        game.drop("red", (0, n))
    game.drop("black", (4, 0))


def example_square_by_a_move():
    game = Teeko()
    for black, red in [((0, 0), (3, 3)), ((0, 2), (3, 4)), ((2, 0), (4, 4)), ((1, 4), (4, 2))]:
        game.drop("black", black)
        game.drop("red", red)
    game.move("black", (0, 0), (1, 1))
    game.move("red", (4, 2), (4, 3))
