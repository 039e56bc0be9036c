"""Reversi on a board of 6x6 squares, whose rows and columns are numbered 0 to 5.

The players are "black" and "white", and black begins. At the start, white has discs on (2, 2) and
(3, 3), and black has discs on (2, 3) and (3, 2).

A move puts a disc on an empty square, so that it traps at least one unbroken line of enemy discs
between itself and another of the player's discs. A line may run along a row, a column or a
diagonal. All the lines that the new disc traps are flipped to the player's color.

The players take turns, but one who has no legal move is skipped. When neither has a legal move, the
game ends, even if squares are left. The player with more discs wins, and equal numbers are a tie.
"""

from typing import Annotated, Literal

SIZE = 6
OTHER = {"black": "white", "white": "black"}
SYMBOL = {"black": "B", "white": "W", None: "."}
SQUARES = [(row, col) for row in range(SIZE) for col in range(SIZE)]
DIRECTIONS = [(dr, dc) for dr in (-1, 0, 1) for dc in (-1, 0, 1) if dr or dc]

Color = Literal["black", "white"]
Index = Annotated[int, range(-1, SIZE + 1)]


class Reversi:
    """One game of Reversi."""

    def __init__(self):
        """Set up the four discs in the middle."""
        self._discs = {(2, 2): "white", (3, 3): "white", (2, 3): "black", (3, 2): "black"}
        self._turn = "black"
        self._result = None

    def get_board(self):
        """Return a list of six strings, row 0 first, made of "B", "W" and "." for no disc."""
        return ["".join(SYMBOL[self._discs.get((r, c))] for c in range(SIZE)) for r in range(SIZE)]

    def get_turn(self):
        """Return the color that moves next, or None once the game is over."""
        return None if self._result else self._turn

    def get_score(self, color: Color):
        """Return how many discs of this color are on the board."""
        return list(self._discs.values()).count(color)

    def get_result(self):
        """Return "black wins", "white wins" or "tie", or None while the game goes on."""
        return self._result

    def play(self, color: Color, row: Index, col: Index):
        """Make a move and return "ok".

        If it is illegal, change nothing, and return the first of these that applies: "game over",
        "not your turn", "off the board", "square taken", "nothing to flip".
        """
        if self._result:
            return "game over"  # rule: game-over - Nobody plays after the end.
        if color != self._turn:
            return "not your turn"  # rule: turn-order - Only the player on turn may play.
        if not (0 <= row < SIZE and 0 <= col < SIZE):
            return "off the board"  # rule: on-board - The square is on the board.
        if (row, col) in self._discs:
            return "square taken"  # rule: empty-square - The square is empty.
        trapped = self._trapped(color, row, col)
        if not trapped:
            return "nothing to flip"  # rule: must-flip - A move traps at least one disc.
        self._discs[row, col] = color  # rule: place - The new disc goes on its square.
        for square in trapped:
            self._discs[square] = color  # rule: flip - Every trapped disc changes color.
        self._turn = OTHER[color]  # rule: next-turn - The turn passes to the other player.
        if not self._can_play(self._turn):
            if self._can_play(color):
                self._turn = color  # rule: skip - A player with no legal move is skipped.
            else:
                self._finish()
        return "ok"

    def _trapped(self, color, row, col):
        found = []
        for dr, dc in DIRECTIONS:
            line, square = [], (row + dr, col + dc)
            while self._discs.get(square) == OTHER[color]:
                line.append(square)
                square = (square[0] + dr, square[1] + dc)
            if self._discs.get(square) == color:
                found += line
        return found

    def _can_play(self, color):
        return any(sq not in self._discs and self._trapped(color, *sq) for sq in SQUARES)

    def _finish(self):
        lead = self.get_score("black") - self.get_score("white")
        if lead == 0:
            self._result = "tie"  # rule: tie - Equal numbers of discs at the end are a tie.
        else:
            winner = "black" if lead > 0 else "white"
            self._result = f"{winner} wins"  # rule: win - When neither can move, most discs wins.
