"""The Game of the Amazons on five by five squares, numbered 1 to 25 row by row from the top left.

The top row is 1 to 5, and the bottom row is 21 to 25. Player 1 has amazons on 22 and 24, and player
2 on 2 and 4. Player 1 begins, and then they alternate.

On a turn, a player moves one of their amazons and then shoots an arrow from its new square. The
amazon and the arrow each go one square or more along a row, a column or a diagonal. Neither may
cross or land on an amazon or a burned square. The square that the amazon has just left is empty, so
the arrow may cross it or land on it. The arrow burns the square where it lands for the rest of the
game.

A player wins if, at the end of their turn, either of the opponent's amazons cannot move.

The board is private, and there is no method to look at it.
"""

from typing import Annotated

SIDE = 5
SQUARES = range(1, SIDE * SIDE + 1)

Square = Annotated[int, range(SIDE * SIDE + 2)]


def _path(start, end):
    """The squares after start, up to and including end. Empty if no line joins the two."""
    (row, column), (to_row, to_column) = divmod(start - 1, SIDE), divmod(end - 1, SIDE)
    down, right = to_row - row, to_column - column
    if down and right and abs(down) != abs(right):
        return []
    length = max(abs(down), abs(right))
    return [start + i * (end - start) // length for i in range(1, length + 1)]


class Amazons:
    """One game of the Amazons."""

    def __init__(self):
        """Set out two amazons for each player."""
        self._owners = {22: 1, 24: 1, 2: 2, 4: 2}
        self._burned = set()
        self._turn = 1
        self._state = "IN_PLAY"

    def get_game_state(self):
        """Return "IN_PLAY", "PLAYER_1_WON" or "PLAYER_2_WON"."""
        return self._state

    def take_turn(self, start: Square, end: Square, arrow: Square):
        """Move and shoot for the player on turn and return True.

        If any part of the turn is illegal, change nothing and return False.
        """
        player = self._turn
        if self._state != "IN_PLAY":
            return False  # rule: game-over - Nobody moves after a win.
        if any(square not in SQUARES for square in (start, end, arrow)):
            return False  # rule: on-board - All three squares are 1 to 25.
        if self._owners.get(start) != player:
            return False  # rule: own-amazon - The start holds an amazon of the player on turn.
        walk, flight = _path(start, end), _path(end, arrow)
        if not walk:
            return False  # rule: move-line - An amazon goes one square or more in a line.
        if not all(self._is_empty(square) for square in walk):
            return False  # rule: move-clear - An amazon crosses and lands on empty squares.
        if not flight:
            return False  # rule: arrow-line - An arrow goes one square or more in a line.
        if not all(square == start or self._is_empty(square) for square in flight):
            return False  # rule: arrow-clear - An arrow crosses and lands on empty squares.
        self._owners[end] = self._owners.pop(start)  # rule: move - The amazon changes its square.
        self._burned.add(arrow)  # rule: burn - The arrow's square stays burned.
        self._turn = 3 - player  # rule: next-turn - The other player is next.
        if any(self._is_shut_in(it) for it, owner in self._owners.items() if owner != player):
            self._state = f"PLAYER_{player}_WON"  # rule: win - Shutting in a rival amazon wins.
        return True

    def _is_empty(self, square):
        return square not in self._owners and square not in self._burned

    def _is_shut_in(self, amazon):
        return not any(self._is_empty(it) and len(_path(amazon, it)) == 1 for it in SQUARES)
