"""Lines of Action on a board of six by six squares, named "a1" to "f6".

"BLACK" starts on b1 to e1 and b6 to e6, and "WHITE" on a2 to a5 and f2 to f5. Black moves first,
and then they alternate. There is no passing.

A piece moves along a row, a column or a diagonal. It goes exactly as many squares as there are
pieces on that whole line, of both colors and including itself. It may jump over its own side's
pieces, but not over the opponent's. It may not land on its own side's piece. If it lands on an
opponent's piece, it captures that piece.

A side wins when all its pieces form one group, in which pieces touch by an edge or a corner. A
single piece is a group. A capture can so win the game for the opponent. If a move leaves both sides
in one group each, the side that moved wins.
"""

from typing import Annotated, Literal

FILES, RANKS = "abcdef", "123456"
OTHER = {"BLACK": "WHITE", "WHITE": "BLACK"}
POINTS = {f + r: (x, y) for x, f in enumerate(FILES) for y, r in enumerate(RANKS)}

Square = Annotated[str, [f + r for f in "abcdefg" for r in "01234567"]]


class LinesOfAction:
    """One game of Lines of Action."""

    def __init__(self):
        """Set out eight pieces for each side."""
        self._pieces = {}
        for edge in (0, 5):
            for along in range(1, 5):
                self._pieces[along, edge] = "BLACK"
                self._pieces[edge, along] = "WHITE"
        self._turn = "BLACK"
        self._state = "UNFINISHED"

    def get_game_state(self):
        """Return "UNFINISHED", "BLACK_WON" or "WHITE_WON"."""
        return self._state

    def count_pieces(self, color: Literal["BLACK", "WHITE"]):
        """Return how many pieces that side has on the board."""
        return sum(owner == color for owner in self._pieces.values())

    def make_move(self, origin: Square, target: Square):
        """Move for the side on turn and return True, or change nothing and return False."""
        me, rival = self._turn, OTHER[self._turn]
        if self._state != "UNFINISHED":
            return False  # rule: game-over - Nobody moves after a win.
        if origin not in POINTS or target not in POINTS:
            return False  # rule: on-board - Both squares are on the board.
        start, end = POINTS[origin], POINTS[target]
        if self._pieces.get(start) != me:
            return False  # rule: own-piece - The origin holds a piece of the side on turn.
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        if dx and dy and abs(dx) != abs(dy):
            return False  # rule: straight - A move follows a row, a column or a diagonal.
        length = max(abs(dx), abs(dy))
        if length != sum((px - x) * dy == (py - y) * dx for px, py in self._pieces):
            return False  # rule: distance - A piece goes as far as its line has pieces.
        between = [(x + i * dx // length, y + i * dy // length) for i in range(1, length)]
        if any(self._pieces.get(point) == rival for point in between):
            return False  # rule: jumping - A piece jumps over its own side only.
        if self._pieces.get(end) == me:
            return False  # rule: landing - A piece does not land on its own side.
        if end in self._pieces:
            del self._pieces[end]  # rule: capture - The opponent's piece on the target is removed.
        self._pieces.setdefault(end, self._pieces.pop(start))  # rule: move - The piece moves.
        self._turn = rival  # rule: next-turn - A move hands the turn over.
        if self._is_one_group(me):
            self._state = f"{me}_WON"  # rule: win - The mover wins with one group.
        elif self._is_one_group(rival):
            self._state = f"{rival}_WON"  # rule: gift - A capture can unite the opponent.
        return True

    def _is_one_group(self, color):
        rest = sorted(point for point, owner in self._pieces.items() if owner == color)
        group = rest[:1]
        for x, y in group:
            group += [p for p in rest if p not in group and max(abs(p[0] - x), abs(p[1] - y)) == 1]
        return len(group) == len(rest)
