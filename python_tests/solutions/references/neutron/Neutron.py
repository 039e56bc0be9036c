"""Neutron, on five rows and five columns, each numbered 0 to 4. North is toward row 0.

The players are "white" and "black". White's five soldiers start on its home row, row 4, and Black's
on its home row, row 0. The neutron starts in the center and belongs to nobody.

White begins, and then they alternate. On a turn, a player moves the neutron and then one of their
own soldiers. On the first turn of the game, White moves only a soldier. Every piece slides in one
of eight directions, as far as it can before it meets another piece or the edge. It must go at least
one square. Nothing is captured.

When the neutron stops on a home row, the owner of that row wins, whoever moved it. A player who
cannot make the move that is due, of the neutron or of a soldier, loses at once.
"""

from typing import Annotated, Literal

SIZE = 5
OTHER = {"white": "black", "black": "white"}
HOME_OWNER = {0: "black", 4: "white"}
STEPS = {
    "N": (-1, 0),
    "NE": (-1, 1),
    "E": (0, 1),
    "SE": (1, 1),
    "S": (1, 0),
    "SW": (1, -1),
    "W": (0, -1),
    "NW": (-1, -1),
}

Player = Literal["white", "black"]
Direction = Literal["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
Index = Annotated[int, range(-1, SIZE + 1)]
Inside = Annotated[int, range(SIZE)]


class Neutron:
    """One game of Neutron."""

    def __init__(self):
        """Set out the soldiers and the neutron."""
        self._pieces = {(row, c): owner for row, owner in HOME_OWNER.items() for c in range(SIZE)}
        self._pieces[2, 2] = "neutron"
        self._turn = "white"
        self._due = "soldier"
        self._winner = None

    def get_winner(self):
        """Return "white", "black", or None while the game goes on."""
        return self._winner

    def get_square(self, row: Inside, column: Inside):
        """Return "white", "black", "neutron" or None for a square that is on the board."""
        return self._pieces.get((row, column))

    def move_neutron(self, player: Player, direction: Direction):
        """Slide the neutron and return True, or change nothing and return False."""
        if not self._may_move(player, "neutron"):
            return False
        stop = self._slide(self._squares_of("neutron")[0], direction)
        if stop is None:
            return False
        self._due = "soldier"  # rule: sequence
        if stop[0] in HOME_OWNER:
            self._winner = HOME_OWNER[stop[0]]  # rule: home-row - The owner of the row wins.
        else:
            self._judge_stuck(player)
        return True

    def move_soldier(self, player: Player, row: Index, column: Index, direction: Direction):
        """Slide a soldier and return True, or change nothing and return False."""
        if not self._may_move(player, "soldier"):
            return False
        if not (0 <= row < SIZE and 0 <= column < SIZE):
            return False  # rule: on-board - The row and the column are 0 to 4.
        if self._pieces.get((row, column)) != player:
            return False  # rule: own-soldier - The square holds one of the player's soldiers.
        if self._slide((row, column), direction) is None:
            return False
        self._due = "neutron"  # rule: sequence
        self._turn = OTHER[player]  # rule: next-turn - A soldier's move ends the turn.
        self._judge_stuck("neutron")
        return True

    def _may_move(self, player, kind):
        if self._winner:
            return False  # rule: game-over - Nothing moves after a win.
        if player != self._turn:
            return False  # rule: turn-order - Only the player on turn may move.
        if kind != self._due:  # noqa: SIM103
            return False  # rule: sequence - A turn is one move of the neutron, then one soldier's.
        return True

    def _squares_of(self, kind):
        return [square for square, piece in self._pieces.items() if piece == kind]

    def _stop(self, square, direction):
        down, right = STEPS[direction]
        while True:
            ahead = (square[0] + down, square[1] + right)
            if ahead in self._pieces or min(ahead) < 0 or max(ahead) >= SIZE:
                return square
            square = ahead

    def _slide(self, start, direction):
        stop = self._stop(start, direction)
        if stop == start:
            return None  # rule: blocked - A piece goes at least one square.
        self._pieces[stop] = self._pieces.pop(start)  # rule: slide - It goes as far as it can.
        return stop

    def _judge_stuck(self, kind):
        if all(self._stop(it, way) == it for it in self._squares_of(kind) for way in STEPS):
            self._winner = OTHER[self._turn]  # rule: stuck - A player who cannot move loses.


def example_trapped_neutron():
    game = Neutron()
    game.move_soldier("white", 4, 2, "NW")
    game.move_neutron("black", "E")
    game.move_soldier("black", 0, 2, "SE")
    game.move_neutron("white", "N")
    game.move_soldier("white", 4, 3, "NW")
    game.move_neutron("black", "S")
    game.move_soldier("black", 0, 1, "SE")
    game.move_neutron("white", "N")
    game.move_soldier("white", 4, 4, "N")
