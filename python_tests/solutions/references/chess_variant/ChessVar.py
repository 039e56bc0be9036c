"""Atomic chess starts from the usual chess position. White moves first, and turns alternate.

A square is a file from a to h and then a rank from 1 to 8, such as "e2". White starts on ranks 1
and 2, with the queen on d1, and black on ranks 8 and 7, with the queen on d8.

Pieces move and capture as in chess, and only knights jump. A pawn may advance two empty squares
from its starting rank. There is no check, checkmate, castling, en passant or promotion.

Every capture is an explosion. It removes the captured piece, the capturing piece, and every piece
of either colour on the eight squares around the capture, except that pawns on those eight squares
survive. A king may therefore never capture, and no move may blow up both kings. A player wins by
capturing or blowing up the other king.
"""

from typing import Annotated

SQUARES = {f"{file}{y + 1}": (x, y) for x, file in enumerate("abcdefgh") for y in range(8)}
Square = Annotated[str, [*SQUARES, "a0", "e9", "i2", "E2"]]


class ChessVar:
    """One game of atomic chess. All of its data members are private."""

    def __init__(self):
        """Set the pieces out for a new game, with white to move."""
        self._pieces = {}
        for x, kind in enumerate("RNBQKBNR"):
            self._pieces[x, 0], self._pieces[x, 1] = ("WHITE", kind), ("WHITE", "P")
            self._pieces[x, 7], self._pieces[x, 6] = ("BLACK", kind), ("BLACK", "P")
        self._side = "WHITE"
        self._winner = None

    def get_game_state(self):
        """Return "UNFINISHED", "WHITE_WON" or "BLACK_WON"."""
        return f"{self._winner}_WON" if self._winner else "UNFINISHED"

    def make_move(self, source: Square, target: Square):
        """Make the move with any explosion, note any win, pass the turn on, and return True.

        Return False and change nothing if the game has been won, either square is off the board,
        the source holds no piece of the player to move, the target holds one of that player's
        pieces, or the move breaks a rule.
        """
        if not (source + target).islower():
            return False  # open: capital-letters
        if self._winner:
            return False  # rule: game-over - Nothing moves once the game has been won.
        if source not in SQUARES or target not in SQUARES:
            return False  # rule: off-board - Both squares are on the board.
        start, end = SQUARES[source], SQUARES[target]
        if start not in self._pieces:
            return False  # rule: empty-source - A move starts from a piece.
        side, kind = self._pieces[start]
        if side != self._side:
            return False  # rule: turn - White moves first, and then turns alternate.
        captures = end in self._pieces
        if captures and self._pieces[end][0] == side:
            return False  # rule: own-piece - A move does not end on a piece of the same colour.
        if not self._reaches(start, end):
            return False
        if kind == "K" and captures:
            return False  # rule: king-capture - A king does not capture.

        rival = "BLACK" if side == "WHITE" else "WHITE"
        if captures:
            lost = self._blast(start, end)
            kings = {self._pieces[place][0] for place in lost if self._pieces[place][1] == "K"}
            if len(kings) == 2:
                return False  # rule: both-kings - No move blows up both kings.
            for place in lost:
                del self._pieces[place]  # rule: explosion - A capture clears the squares around it.
            if side in kings:
                self._winner = rival  # open: own-king
            elif kings:
                self._winner = side  # rule: win - Destroying the other king wins.
        else:
            self._pieces[end] = self._pieces.pop(start)  # rule: move - The piece changes squares.
        self._side = rival
        return True

    def _reaches(self, start, end):
        side, kind = self._pieces[start]
        dx, dy = end[0] - start[0], end[1] - start[1]
        short, long = sorted((abs(dx), abs(dy)))
        if kind == "P":
            ahead, home = (dy, 1) if side == "WHITE" else (-dy, 6)
            if end in self._pieces:
                allowed = ahead == abs(dx) == 1
            else:
                allowed = dx == 0 and (ahead == 1 or (ahead == 2 and start[1] == home))
            if not allowed:
                return False  # rule: pawn - A pawn advances straight and captures diagonally.
        if kind == "N" and (short, long) != (1, 2):
            return False  # rule: knight - A knight jumps two squares one way and one the other.
        if kind == "B" and short != long:
            return False  # rule: bishop - A bishop follows a diagonal.
        if kind == "R" and short != 0:
            return False  # rule: rook - A rook follows a rank or a file.
        if kind == "Q" and short not in (0, long):
            return False  # rule: queen - A queen follows a rank, a file or a diagonal.
        if kind == "K" and long != 1:
            return False  # rule: king - A king takes one step in any direction.
        if kind != "N":
            for n in range(1, long):
                if (start[0] + n * dx // long, start[1] + n * dy // long) in self._pieces:
                    return False  # rule: blocked - Only a knight passes over other pieces.
        return True

    def _blast(self, start, end):
        return {start, end} | {
            (x, y)
            for (x, y), (_, kind) in self._pieces.items()
            if kind != "P" and abs(x - end[0]) <= 1 and abs(y - end[1]) <= 1
        }


def example_both_kings():
    game = ChessVar()
    for move in "e2e4 e7e5 e1e2 e8e7 e2d3 e7d6 d3c4 a7a6 g1f3 a6a5 c4d5 a5a4 f3e5".split():  # noqa: SIM905
        game.make_move(move[:2], move[2:])
