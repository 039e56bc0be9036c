"""Hasami Shogi is played by "BLACK" and "RED" on a 9x9 board.

A square is a row from a to i and then a column from 1 to 9, such as "i4". Nine red pieces fill row
a and nine black pieces fill row i. Black moves first, and turns alternate.

A piece moves any distance along a row or a column, over empty squares and on to an empty square.
It then captures each unbroken line of enemy pieces, in a row or a column, that lies directly
between itself and another piece of its colour. One move can capture in several directions. It also
captures an enemy piece in a corner by landing on one of the two squares beside that corner, when a
piece of its colour is on the other. Only the mover captures, so moving between two enemies is safe.

A player wins on having captured eight or nine pieces.
"""

from typing import Annotated, Literal

SQUARES = {f"{row}{x + 1}": (y, x) for y, row in enumerate("abcdefghi") for x in range(9)}
Square = Annotated[str, [*SQUARES, "i0", "a10", "j1"]]

SIDES = [(-1, 0), (1, 0), (0, -1), (0, 1)]
GUARDS = {(y, x): {(y, abs(x - 1)), (abs(y - 1), x)} for y in (0, 8) for x in (0, 8)}


class HasamiShogiGame:
    """One game of Hasami Shogi. All of its data members are private."""

    def __init__(self):
        """Set the pieces out for a new game, with black to move."""
        self._pieces = {(0, x): "RED" for x in range(9)} | {(8, x): "BLACK" for x in range(9)}
        self._mover, self._waiting = "BLACK", "RED"
        self._winner = None

    def get_game_state(self):
        """Return "UNFINISHED", "RED_WON" or "BLACK_WON"."""
        return f"{self._winner}_WON" if self._winner else "UNFINISHED"

    def get_active_player(self):
        """Return "RED" or "BLACK", for the player who moves next."""
        if self._winner:
            return self._mover  # open: turn-after-win
        return self._mover

    def get_num_captured_pieces(self, colour: Literal["RED", "BLACK"]):
        """Return how many pieces of this colour have been captured by the other."""
        return 9 - list(self._pieces.values()).count(colour)

    def get_square_occupant(self, square: Square):
        """Return "RED" or "BLACK" for the piece on this square, or "NONE" if it is empty."""
        if square not in SQUARES:
            return "NONE"  # open: occupant-off-board
        return self._pieces.get(SQUARES[square], "NONE")

    def make_move(self, source: Square, target: Square):
        """Make the move with its captures, note any win, pass the turn on, and return True.

        Return False and change nothing if the game has been won, either square is off the board,
        the source holds no piece of the player to move, the two squares are the same, or the piece
        cannot travel to the target.
        """
        if self._winner:
            return False  # rule: game-over - Nothing moves once the game has been won.
        if source not in SQUARES or target not in SQUARES:
            return False  # rule: off-board - Both squares are on the board.
        start, end = SQUARES[source], SQUARES[target]
        if start not in self._pieces:
            return False  # rule: empty-source - A move starts from a piece.
        if self._pieces[start] != self._mover:
            return False  # rule: turn - Black moves first, and then turns alternate.
        if start == end:
            return False  # rule: must-move - A piece does not stay where it is.
        dy, dx = end[0] - start[0], end[1] - start[1]
        if dy and dx:
            return False  # rule: straight-line - A piece follows a row or a column.
        length = abs(dy + dx)
        for n in range(1, length + 1):
            if (start[0] + n * dy // length, start[1] + n * dx // length) in self._pieces:
                return False  # rule: blocked - A piece neither jumps nor lands on another.

        self._pieces[end] = self._pieces.pop(start)  # rule: move - The piece changes squares.
        for side in SIDES:
            for place in self._flanked(end, side):
                del self._pieces[place]  # rule: capture - A flanked line of enemies is captured.
        for corner, guards in GUARDS.items():
            held = all(self._pieces.get(guard) == self._mover for guard in guards)
            if end in guards and held and self._pieces.get(corner) == self._waiting:
                del self._pieces[corner]  # rule: corner - An enemy shut in a corner is captured.
        if self.get_num_captured_pieces(self._waiting) >= 8:
            self._winner = self._mover  # rule: win - Eight or nine captures win.
        self._mover, self._waiting = self._waiting, self._mover
        return True

    def _flanked(self, place, side):
        line = []
        while True:
            place = (place[0] + side[0], place[1] + side[1])
            if self._pieces.get(place) != self._waiting:
                return line if place in self._pieces else []
            line.append(place)
