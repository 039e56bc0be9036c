"""Three in a row with pieces that cover smaller pieces.

The squares are numbered 1 to 9, row by row, on a board of 3 by 3. Blue begins, and then blue and
orange alternate. Each has six pieces in reserve: two each of sizes 1, 2 and 3.

On a turn, a player places a piece from the reserve, or moves one of their uncovered pieces to any
other square. Either way, the piece goes on an empty square or covers a smaller piece of either
color. A piece that is moved leaves behind whatever it covered.

Only the top piece of a square counts. After each turn, three of a color in a row, a column or a
diagonal win for that color. If the opponent has such a line after a move, the opponent wins, even
if the mover has one too.

The board is private, and there is no method to look at it.
"""

from typing import Annotated

OTHER = {"BLUE": "ORANGE", "ORANGE": "BLUE"}
LINES = ((1, 2, 3), (4, 5, 6), (7, 8, 9), (1, 4, 7), (2, 5, 8), (3, 6, 9), (1, 5, 9), (3, 5, 7))

Size = Annotated[int, range(5)]
Square = Annotated[int, range(11)]


class Gobblers:
    """One game of Gobblers."""

    def __init__(self):
        """Begin with an empty board and full reserves."""
        self._stacks = {square: [] for square in range(1, 10)}
        self._turn = "BLUE"
        self._state = "IN_PROGRESS"

    def get_game_state(self):
        """Return "IN_PROGRESS", "BLUE_WON" or "ORANGE_WON"."""
        return self._state

    def place_piece(self, size: Size, square: Square):
        """Place a piece for the player on turn and return True, or else return False."""
        if self._state != "IN_PROGRESS":
            return False  # rule: game-over - Nobody plays after a win.
        if square not in self._stacks:
            return False  # rule: on-board - A square is one of 1 to 9.
        if size not in (1, 2, 3):
            return False  # rule: size - A size is 1, 2 or 3.
        piece = (self._turn, size)
        if sum(piece in stack for stack in self._stacks.values()) == 2:
            return False  # rule: reserve - A player has two pieces of each size.
        if not self._fits(size, square):
            return False  # rule: cover - A piece covers only a smaller one, of either color.
        self._stacks[square].append(piece)  # rule: place - The new piece goes on top.
        self._end_turn()
        return True

    def move_piece(self, source: Square, target: Square):
        """Move the top piece of source to target and return True, or else return False."""
        if self._state != "IN_PROGRESS":
            return False  # rule: game-over
        if source not in self._stacks or target not in self._stacks:
            return False  # rule: on-board
        if self._color(source) != self._turn:
            return False  # rule: own-piece - The top piece belongs to the player on turn.
        if not self._fits(self._stacks[source][-1][1], target):
            return False  # rule: cover
        piece = self._stacks[source].pop()  # rule: move - The top piece alone changes squares.
        self._stacks[target].append(piece)  # rule: move
        self._end_turn()
        return True

    def _color(self, square):
        return self._stacks[square][-1][0] if self._stacks[square] else None

    def _fits(self, size, square):
        return all(below < size for _, below in self._stacks[square])

    def _has_line(self, color):
        return any(all(self._color(square) == color for square in line) for line in LINES)

    def _end_turn(self):
        mover, other = self._turn, OTHER[self._turn]
        if self._has_line(other):
            self._state = f"{other}_WON"  # rule: uncover - Showing the opponent's line loses.
        elif self._has_line(mover):
            self._state = f"{mover}_WON"  # rule: win - Three top pieces in a line win.
        self._turn = other  # rule: next-turn - Placing or moving hands the turn over.
