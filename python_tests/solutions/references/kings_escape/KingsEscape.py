"""A small relative of Tablut, on 7x7 squares. A square is a tuple (row, column), each 0 to 6.

    . . . R . . .
    . . . R . . .      R is a raider. The raiders' side is "raiders", and it moves first.
    . . . G . . .
    R R G K G R R      G is a guard, and K is the king. Their side is "guards".
    . . . G . . .
    . . . R . . .      The sides alternate.
    . . . R . . .

Every piece moves one or more squares along its row or its column, and may neither pass over nor
land on another piece. Only the king may stop on a corner. The middle square is not special.

A move captures each enemy piece that is next to the moved piece, in its row or column, if the
square just beyond that enemy holds a piece of the mover's side or is a corner. The edge of the
board does not help to capture, and it is safe to move between two enemies. The king captures, and
is captured, like any other piece.

The guards win when the king reaches a corner, and the raiders win when they capture the king. There
is no other ending.
"""

from typing import Annotated

SIZE = 7
CORNERS = {(0, 0), (0, 6), (6, 0), (6, 6)}
SIDE = {"R": "raiders", "G": "guards", "K": "guards"}
ENEMY = {"raiders": "guards", "guards": "raiders"}
LAYOUT = ["...R...", "...R...", "...G...", "RRGKGRR", "...G...", "...R...", "...R..."]

Inside = Annotated[int, range(SIZE)]
Index = Annotated[int, range(-1, SIZE + 1)]


class KingsEscape:
    """One game of the king's escape."""

    def __init__(self):
        """Set the pieces up as in the picture."""
        self._pieces = {
            (row, col): piece
            for row, line in enumerate(LAYOUT)
            for col, piece in enumerate(line)
            if piece != "."
        }
        self._side = "raiders"
        self._winner = None

    def get_piece(self, square: tuple[Inside, Inside]):
        """Return "R", "G" or "K", or None for an empty square."""
        return self._pieces.get(square)

    def get_side_to_move(self):
        """Return "raiders" or "guards". It changes with every legal move, even a winning one."""
        return self._side

    def get_winner(self):
        """Return "raiders" or "guards", or None if nobody has won."""
        return self._winner

    def move(self, start: tuple[Index, Index], end: tuple[Index, Index]):
        """Move a piece of the side to move, and return how many pieces that captures, often 0.

        If the move is illegal, change nothing and raise ValueError, with any message.
        """
        if self._winner:
            raise ValueError("game over")  # rule: game-over - Nobody moves after a win.
        if not all(0 <= index < SIZE for index in start + end):
            raise ValueError("off the board")  # rule: on-board - Both squares are on the board.
        if self._side_at(start) != self._side:
            raise ValueError("not yours")  # rule: own-piece - A side moves its own piece, in turn.
        if (start[0] == end[0]) == (start[1] == end[1]):
            raise ValueError("bad line")  # rule: straight - A piece goes along a row or a column.
        if end in self._pieces:
            raise ValueError("occupied")  # rule: empty-target - A piece lands on an empty square.
        if any(square in self._pieces for square in self._between(start, end)):
            raise ValueError("blocked")  # rule: clear-path - A piece does not pass over another.
        if end in CORNERS and self._pieces[start] != "K":
            raise ValueError("corner")  # rule: king-only-corner - Only the king enters a corner.
        self._pieces[end] = self._pieces.pop(start)  # rule: move - The piece changes squares.
        taken = self._capture_around(end)
        if end in CORNERS:
            self._winner = "guards"  # rule: escape - The king in a corner wins for the guards.
        if "K" in taken:
            self._winner = "raiders"  # rule: king-taken - Capturing the king wins for the raiders.
        self._side = ENEMY[self._side]  # rule: next-turn - The sides alternate.
        return len(taken)

    def _side_at(self, square):
        return SIDE.get(self._pieces.get(square))

    def _between(self, start, end):
        (top, left), (bottom, right) = sorted([start, end])
        if top == bottom:
            return [(top, col) for col in range(left + 1, right)]
        return [(row, left) for row in range(top + 1, bottom)]

    def _capture_around(self, square):
        row, col = square
        taken = []
        for dr, dc in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            near, far = (row + dr, col + dc), (row + 2 * dr, col + 2 * dc)
            if self._side_at(near) != ENEMY[self._side]:
                continue
            if self._side_at(far) == self._side:
                taken.append(self._pieces.pop(near))  # rule: capture - A flanked enemy is taken.
            elif far in CORNERS:
                taken.append(self._pieces.pop(near))  # rule: corner-capture - A corner flanks too.
        return taken
