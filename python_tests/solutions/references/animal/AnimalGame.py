"""The animal game: Tangerine and Amethyst hunt each other's owl on a 7x7 board.

A square is named by a column, a to g, and a row, 1 to 7. Tangerine fills row 1 and has the first
turn; Amethyst fills row 7. From a to g both rows read: badger, hare, fox, owl, fox, hare, badger.

    badger   slides along a row or column, one to three squares
    owl      slides along a diagonal, one or two squares
    fox      jumps along a row or column, exactly two squares
    hare     jumps along a diagonal, exactly three squares

A slider cannot pass any piece, whereas a jumper ignores what lies between. In place of its usual
move, a piece may take a side step of one square: diagonally for a badger or fox, along a row or
column for an owl or hare. Any move may end on an enemy, which is captured, but not on a friend.
Whoever captures the other owl wins.

The assignment does not say whether a column may be written as a capital letter.
"""

from typing import Annotated, NamedTuple

NAMES = [column + row for column in "abcdefg" for row in "1234567"]
Square = Annotated[str, [*NAMES, "h1", "h4", "h7", "a0", "d0", "a8", "d8", "C1", "C3"]]


class _Kind(NamedTuple):
    """The usual move of one kind of animal."""

    diagonal: bool
    jumps: bool
    reach: int


BADGER = _Kind(diagonal=False, jumps=False, reach=3)
OWL = _Kind(diagonal=True, jumps=False, reach=2)
FOX = _Kind(diagonal=False, jumps=True, reach=2)
HARE = _Kind(diagonal=True, jumps=True, reach=3)
LINE_UP = (BADGER, HARE, FOX, OWL, FOX, HARE, BADGER)


class AnimalGame:
    """A game in progress. It maps the name of each occupied square to (side, kind)."""

    def __init__(self):
        """Line up both sides and give Tangerine the turn."""
        self._pieces = {}
        for index, column in enumerate("abcdefg"):
            self._pieces[column + "1"] = ("TANGERINE", LINE_UP[index])
            self._pieces[column + "7"] = ("AMETHYST", LINE_UP[index])
        self._side = "TANGERINE"
        self._state = "UNFINISHED"

    def get_game_state(self):
        """Return "UNFINISHED", "TANGERINE_WON" or "AMETHYST_WON"."""
        return self._state

    def make_move(self, source: Square, target: Square):
        """Play the move and return True, or leave the game alone and return False if illegal."""
        if self._state != "UNFINISHED":
            return False  # rule: game-over - A win ends the game.
        if source[0].isupper() or target[0].isupper():
            return False  # open: capital-letters
        if source not in NAMES or target not in NAMES:
            return False  # rule: off-board - Both squares lie within a1 to g7.
        if source not in self._pieces:
            return False  # rule: empty-source - There has to be a piece to move.
        side, kind = self._pieces[source]
        if side != self._side:
            return False  # rule: turn - The sides move their own pieces in turn.
        if source == target:
            return False  # rule: must-move - Standing still is not a move.
        if not self._can_travel(kind, source, target):
            return False
        prey = None
        if target in self._pieces:
            if self._pieces[target][0] == side:
                return False  # rule: own-piece - No move ends on a friend.
            _, prey = self._pieces.pop(target)  # rule: capture - The enemy leaves the board.
        self._pieces[target] = self._pieces.pop(source)  # rule: move - The piece changes squares.
        self._side = "AMETHYST" if side == "TANGERINE" else "TANGERINE"
        if prey == OWL:
            self._state = f"{side}_WON"  # rule: win - Capturing the owl wins.
        return True

    def _can_travel(self, kind, source, target):
        """Tell whether this kind of animal can get from one square to a different one."""
        column, row = ord(source[0]), int(source[1])
        across, up = ord(target[0]) - column, int(target[1]) - row
        diagonal = across != 0 and up != 0
        if diagonal and abs(across) != abs(up):
            return False  # rule: straight-line - Moves follow a row, column or diagonal.
        distance = max(abs(across), abs(up))
        if diagonal != kind.diagonal and distance == 1:
            return True  # rule: side-step - Any piece may go one square off its own lines.
        if diagonal != kind.diagonal:
            return False  # rule: direction - A longer move keeps to the piece's own lines.
        if kind.jumps and distance != kind.reach:
            return False  # rule: jump-distance - A jump has an exact length.
        if kind.jumps:
            return True  # rule: jump - A jump passes over anything.
        if distance > kind.reach:
            return False  # rule: slide-distance - A slide has a greatest length.
        for step in range(1, distance):
            passed = chr(column + step * across // distance) + str(row + step * up // distance)
            if passed in self._pieces:
                return False  # rule: blocked - A slide needs a clear path.
        return True  # rule: slide - A slide may stop anywhere within its reach.
