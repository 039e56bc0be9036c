"""Quarto for players 1 and 2, on a board whose rows and columns are numbered 0 to 3.

The sixteen pieces are numbered 0 to 15 and belong to neither player. The four binary digits of a
piece's number are its four traits. Player 1 begins by giving a piece to player 2, who places it on
an empty square and then gives a piece to player 1, and so on.

A player wins by completing a row, a column or a long diagonal of four pieces that agree in a trait:
that digit is 1 in all four, or 0 in all four. A full board with no such line is a draw.

Moves answer with a message, and a refused move changes nothing. Where several refusals apply, the
answer is the first that the method's description lists. There is no method to look at the board.
"""

from typing import Annotated, Literal

LINES = [
    *([(row, column) for column in range(4)] for row in range(4)),
    *([(row, column) for row in range(4)] for column in range(4)),
    [(i, i) for i in range(4)],
    [(i, 3 - i) for i in range(4)],
]

Player = Literal[1, 2]
Index = Annotated[int, range(-1, 5)]


class Quarto:
    """One game of Quarto."""

    def __init__(self):
        """Begin with an empty board."""
        self._placed = {}
        self._pool = set(range(16))
        self._held = None
        self._turn = 1
        self._result = None

    def get_result(self):
        """Return the winner's number, 0 for a draw, or None while the game goes on."""
        return self._result

    def get_free_pieces(self):
        """Return a list of the pieces that have not been given, in increasing order."""
        return sorted(self._pool)

    def give_piece(self, player: Player, piece: Annotated[int, range(-1, 17)]):
        """Give a piece to the opponent and return "piece given".

        The refusals are "game over", "not your turn", "place your piece first", "no such piece"
        and "piece already used".
        """
        if self._result is not None:
            return "game over"  # rule: game-over - Nobody moves after a win or a draw.
        if player != self._turn:
            return "not your turn"  # rule: turn-order - Only the player on turn may move.
        if self._held is not None:
            return "place your piece first"  # rule: phase - Giving and placing alternate.
        if piece not in range(16):
            return "no such piece"  # rule: piece-range - A piece is one of 0 to 15.
        if piece not in self._pool:
            return "piece already used"  # rule: piece-used - Each piece is given once.
        self._pool.remove(piece)  # rule: give - The piece leaves the pool for the opponent's hand.
        self._held = piece  # rule: give
        self._turn = 3 - player  # rule: next-turn - Giving hands the turn over. Placing does not.
        return "piece given"

    def place_piece(self, player: Player, row: Index, column: Index):
        """Place the given piece. Return "quarto" for a win, "draw", or else "piece placed".

        The refusals are "game over", "not your turn", "no piece to place", "off the board" and
        "square taken".
        """
        if self._result is not None:
            return "game over"  # rule: game-over
        if player != self._turn:
            return "not your turn"  # rule: turn-order
        if self._held is None:
            return "no piece to place"  # rule: phase
        if row not in range(4) or column not in range(4):
            return "off the board"  # rule: square-range - Rows and columns are 0 to 3.
        if (row, column) in self._placed:
            return "square taken"  # rule: square-taken - A square holds one piece.
        self._placed[row, column] = self._held  # rule: place - The piece goes from hand to square.
        self._held = None  # rule: place
        if any(self._agrees(line) for line in LINES):
            self._result = player  # rule: win - Completing a line that agrees in a trait wins.
            return "quarto"
        if len(self._placed) == 16:
            self._result = 0  # rule: draw - A full board with no such line is a draw.
            return "draw"
        return "piece placed"

    def _agrees(self, line):
        return all(square in self._placed for square in line) and any(
            len({self._placed[square] & trait for square in line}) == 1 for trait in (1, 2, 4, 8)
        )
