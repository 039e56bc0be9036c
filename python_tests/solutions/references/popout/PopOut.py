"""Four in a row with popping, in an upright frame of six columns, 1 to 6, each five discs high.

The frame starts empty. The players are "red" and "yellow". Red begins, and then they alternate.
On a turn, a player either drops or pops. A dropped disc falls to the lowest free place in its
column. To pop is to pull one of your own discs out of the bottom of a column, so that the discs
above it fall by one place.

Four discs of one color in a line win for that color: across, upright or on either diagonal. So a
pop can win the game for the opponent. If a pop makes lines for both, the player who popped wins.
If a drop fills the frame and makes no line, the game is a draw.

The frame is private, and there is no method to look at it.
"""

from typing import Annotated, Literal

WIDTH, HEIGHT = 6, 5
OTHER = {"red": "yellow", "yellow": "red"}

Player = Literal["red", "yellow"]
Column = Annotated[int, range(-1, WIDTH + 2)]


class PopOut:
    """One game of four in a row with popping."""

    def __init__(self):
        """Begin with an empty frame."""
        self._stacks = {column: [] for column in range(1, WIDTH + 1)}
        self._turn = "red"
        self._status = "PLAYING"

    def get_status(self):
        """Return "PLAYING", "RED_WON", "YELLOW_WON" or "DRAW"."""
        return self._status

    def drop(self, player: Player, column: Column):
        """Drop a disc and return True. If that is illegal, change nothing and return False."""
        if not self._may_use(player, column):
            return False
        if len(self._stacks[column]) == HEIGHT:
            return False  # rule: full-column - A column holds five discs at most.
        self._stacks[column].append(player)  # rule: drop - The disc lands on top of its column.
        self._end_turn(player)
        return True

    def pop(self, player: Player, column: Column):
        """Pop a disc and return True. If that is illegal, change nothing and return False."""
        if not self._may_use(player, column):
            return False
        if self._stacks[column][:1] != [player]:
            return False  # rule: pop-own - The bottom of the column holds the player's own disc.
        del self._stacks[column][0]  # rule: pop - The bottom disc leaves, and the others fall.
        self._end_turn(player)
        return True

    def _may_use(self, player, column):
        if self._status != "PLAYING":
            return False  # rule: game-over - Nobody moves after a win or a draw.
        if player != self._turn:
            return False  # rule: turn-order - Only the player on turn may move.
        if column not in self._stacks:  # noqa: SIM103
            return False  # rule: column-range - The column is one of 1 to 6.
        return True

    def _has_line(self, player):
        mine = {
            (column, level)
            for column, stack in self._stacks.items()
            for level, disc in enumerate(stack)
            if disc == player
        }
        return any(
            all((x + i * dx, y + i * dy) in mine for i in (1, 2, 3))
            for x, y in mine
            for dx, dy in ((1, 0), (0, 1), (1, 1), (1, -1))
        )

    def _end_turn(self, player):
        other = OTHER[player]
        self._turn = other  # rule: next-turn - A drop or a pop hands the turn over.
        mine, theirs = self._has_line(player), self._has_line(other)
        if mine and theirs:
            self._status = f"{player.upper()}_WON"  # rule: double-line - The popper wins a tie.
        elif mine:
            self._status = f"{player.upper()}_WON"  # rule: win - Making four in a line wins.
        elif theirs:
            self._status = f"{other.upper()}_WON"  # rule: gift - A pop can win for the opponent.
        elif all(len(stack) == HEIGHT for stack in self._stacks.values()):
            self._status = "DRAW"  # rule: draw - A full frame with no line is a draw.


def example_full_frame():
    game = PopOut()
    for number, column in enumerate("432611625556431334121453265426"):
        game.drop("yellow" if number % 2 else "red", int(column))
