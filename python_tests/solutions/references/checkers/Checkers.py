"""Checkers for "black" and "white", played on the dark squares of an 8x8 board.

Squares are (row, column) pairs from (0, 0) to (7, 7), and the dark ones have an odd sum. White's
twelve men fill the dark squares of rows 0 to 2, and black's those of rows 5 to 7. Black opens.

A piece either steps to the next square on a diagonal, or jumps an enemy piece on that square and
lands just past it, which captures the enemy. It must end on a vacant square. Men only head for the
far side of the board; a man that gets there is crowned, and kings go in both directions.

Nobody is forced to begin jumping. But a piece that has jumped, and can jump again, has to: its
owner keeps the turn and makes each further jump with a call of its own.

Whoever has the turn and no legal move, with or without pieces, has lost.
"""

from typing import Annotated, Literal

Side = Literal["black", "white"]
OnBoard = Annotated[int, range(8)]
Coordinate = Annotated[int, range(-1, 9)]

ENEMY = {"black": "white", "white": "black"}
AHEAD = {"black": -1, "white": 1}
CROWNING_ROW = {"black": 0, "white": 7}
BOARD = [(row, col) for row in range(8) for col in range(8)]


class OutOfTurn(Exception):
    """A player tried to move during the other player's turn."""


class InvalidSquare(Exception):
    """A move named a square that the board does not have."""


class Checkers:
    """The position, the turn and the score of a game of checkers."""

    def __init__(self):
        """Lay out both armies and give black the turn."""
        self._owners = {
            (row, col): "white" if row < 3 else "black"
            for row, col in BOARD
            if (row + col) % 2 and row not in (3, 4)
        }
        self._kings = set()
        self._taken = {"black": 0, "white": 0}
        self._turn = "black"
        self._jumper = None
        self._winner = None

    def get_turn(self):
        """Return the side that has the turn."""
        if self._winner is not None:
            return self._turn  # open: turn-when-finished
        return self._turn

    def get_winner(self):
        """Return the side that won, or None if the game is still going."""
        return self._winner

    def get_piece(self, square: tuple[OnBoard, OnBoard]):
        """Return "black", "white", "black_king" or "white_king", or None for a vacant square."""
        if square in self._kings:
            return self._owners[square] + "_king"
        return self._owners.get(square)

    def get_captured_count(self, side: Side):
        """Return how many enemy pieces this side has jumped."""
        return self._taken[side]

    def play_move(
        self, side: Side, start: tuple[Coordinate, Coordinate], end: tuple[Coordinate, Coordinate]
    ):
        """Make one step or one jump and return True.

        A finished game answers every call with False. Otherwise raise OutOfTurn for the wrong side,
        then InvalidSquare if either square is outside the board, and return False for any other
        illegal move. A move that is not made leaves the game as it was.
        """
        if self._winner is not None:
            return False  # rule: finished - A finished game takes no more moves.
        if side != self._turn:
            raise OutOfTurn(side)  # rule: out-of-turn - Moving out of turn raises OutOfTurn.
        if start not in BOARD or end not in BOARD:
            raise InvalidSquare(start, end)  # rule: invalid-square - Both squares must exist.
        if self._owners.get(start) != side:
            return False  # rule: own-piece - The piece belongs to the mover.
        if end in self._owners:
            return False  # rule: vacant-end - A piece ends on a vacant square.
        rows, cols = end[0] - start[0], end[1] - start[1]
        if abs(rows) != abs(cols):
            return False  # rule: diagonal - Pieces keep to the diagonals.
        if abs(rows) > 2:
            return False  # rule: distance - No piece goes further than a jump.
        if start not in self._kings and rows * AHEAD[side] < 0:
            return False  # rule: men-forward - A man never goes backward.
        jumping = abs(rows) == 2
        middle = (start[0] + rows // 2, start[1] + cols // 2)
        if jumping and self._owners.get(middle) != ENEMY[side]:
            return False  # rule: jump-enemy - A jump passes over an enemy piece.
        if self._jumper is not None and not (jumping and start == self._jumper):
            return False  # rule: finish-jumps - Only the jumping piece goes on, and by jumping.

        self._owners[end] = self._owners.pop(start)  # rule: move - The piece changes squares.
        crowned = False
        if start in self._kings:
            self._kings ^= {start, end}  # rule: king-move - A king goes either way and stays king.
        elif end[0] == CROWNING_ROW[side]:
            self._kings.add(end)  # rule: crown - A man on the far row becomes a king.
            crowned = True
        if jumping:
            del self._owners[middle]  # rule: capture - The jumped piece is removed and counted.
            self._kings.discard(middle)
            self._taken[side] += 1

        if jumping and self._can_go(end, 2):
            if not crowned:
                self._jumper = end  # rule: jump-again - With another jump to make, the turn stays.
                return True
            self._jumper = None  # open: jump-after-crowning
        self._jumper = None
        self._turn = ENEMY[side]  # rule: pass-turn - After a complete move the other side plays.
        army = [square for square, owner in self._owners.items() if owner == self._turn]
        if not army:
            self._winner = side  # rule: win-by-capture - Taking every enemy piece wins.
        elif not any(self._can_go(square, reach) for square in army for reach in (1, 2)):
            self._winner = side  # rule: win-by-block - Blocking every enemy piece wins.
        return True

    def _can_go(self, square, reach):
        """Tell whether the piece on this square has a step (reach 1) or a jump (reach 2)."""
        side = self._owners[square]
        row, col = square
        for down in (-1, 1) if square in self._kings else (AHEAD[side],):
            for right in (-1, 1):
                landing = (row + reach * down, col + reach * right)
                if landing not in BOARD or landing in self._owners:
                    continue
                if reach == 1 or self._owners.get((row + down, col + right)) == ENEMY[side]:
                    return True
        return False
