"""Konane, on six columns, a to f, and six rows, 1 to 6. A square has a name such as "c4".

The players are "black" and "white". At first their stones fill the board like a checkerboard, with
a black stone on a1. Black begins, and then they alternate.

In the opening, Black removes one of its own stones from a corner or from the four center squares.
White then removes one of its own that is next to the hole. Every later move is a jump: a stone goes
along a row or a column, over a rival stone, to the empty square behind it. It may go on in the same
direction, over more rival stones, with an empty square behind each. Jumped stones are captured.

After the opening, a player who is to move and has no jump loses.
"""

from typing import Annotated, Literal

PLACES = {f"{file}{row + 1}": (col, row) for col, file in enumerate("abcdef") for row in range(6)}
FIRST_HOLES = ("a1", "a6", "f1", "f6", "c3", "c4", "d3", "d4")
OTHER = {"black": "white", "white": "black"}
STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))

Player = Literal["black", "white"]
Inside = Annotated[str, list(PLACES)]
Square = Annotated[str, [*PLACES, "g3", "g4", "c7", "d7", "c0", "d0"]]


class Konane:
    """One game of Konane."""

    def __init__(self):
        """Fill the board."""
        self._stones = {at: "white" if sum(at) % 2 else "black" for at in PLACES.values()}
        self._holes = []
        self._turn = "black"
        self._winner = None

    def get_winner(self):
        """Return "black", "white", or None while the game goes on."""
        return self._winner

    def get_turn(self):
        """Return the player who is to move."""
        if self._winner:
            return None  # open: turn-after-the-end
        return self._turn

    def get_stone(self, square: Inside):
        """Return "black", "white" or None for a square that is on the board."""
        return self._stones.get(PLACES[square])

    def remove(self, player: Player, square: Square):
        """Remove a stone in the opening and return True, or change nothing and return False."""
        if not self._may_use(player, square):
            return False
        if len(self._holes) == 2:
            return False  # rule: two-removals - Each player removes one stone, and no more.
        col, row = PLACES[square]
        if player == "black" and square not in FIRST_HOLES:
            return False  # rule: opening - Black opens in a corner or the center, White next to it.
        if player == "white" and (col - self._holes[0][0], row - self._holes[0][1]) not in STEPS:
            return False  # rule: opening
        del self._stones[col, row]  # rule: move - A stone leaves its square, and a jumper lands.
        self._holes.append((col, row))  # rule: two-removals
        self._end_turn(player)
        return True

    def jump(self, player: Player, start: Square, end: Square):
        """Jump one or more stones and return True, or change nothing and return False."""
        if not self._may_use(player, start):
            return False
        if end not in PLACES:
            return False  # rule: on-board
        (col, row), (end_col, end_row) = PLACES[start], PLACES[end]
        length = abs(end_col - col) + abs(end_row - row)
        if (col != end_col and row != end_row) or length == 0 or length % 2:
            return False  # rule: straight - A jump goes 2 or 4 squares along a row or a column.
        right, up = (end_col - col) // length, (end_row - row) // length
        path = [(col + right * n, row + up * n) for n in range(1, length + 1)]
        if any(self._stones.get(at) != OTHER[player] for at in path[::2]):
            return False  # rule: path - Each hop goes over a rival stone to an empty square.
        if any(at in self._stones for at in path[1::2]):
            return False  # rule: path
        self._stones[path[-1]] = self._stones.pop((col, row))  # rule: move
        for at in path[::2]:
            del self._stones[at]  # rule: capture - Every jumped stone leaves the board.
        self._end_turn(player)
        return True

    def _may_use(self, player, square):
        if self._winner:
            return False  # rule: game-over - Nothing moves after a win.
        if player != self._turn:
            return False  # rule: turn-order - The players alternate.
        if square not in PLACES:
            return False  # rule: on-board - Every square is from a1 to f6.
        if self._stones.get(PLACES[square]) != player:
            return False  # rule: own-stone - A player removes or moves only their own stone.
        return True

    def _can_jump(self, player):
        for (col, row), owner in self._stones.items():
            for right, up in STEPS:
                over, behind = (col + right, row + up), (col + 2 * right, row + 2 * up)
                free = behind not in self._stones and min(behind) >= 0 and max(behind) < 6
                if owner == player and free and self._stones.get(over) == OTHER[player]:
                    return True
        return False

    def _end_turn(self, player):
        if len(self._holes) == 2 and not self._can_jump(OTHER[player]):
            self._winner = player  # rule: win - A player who has no jump loses.
        else:
            self._turn = OTHER[player]  # rule: turn-order


def example_double_jump():
    game = Konane()
    game.remove("black", "c3")
    game.remove("white", "c4")
    game.jump("black", "c1", "c3")
    game.jump("white", "c6", "c2")
