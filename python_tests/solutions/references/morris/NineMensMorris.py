"""Nine Men's Morris for "W" and "B". White opens. The points are numbered like this:

     0--------1--------2
     |  3-----4-----5  |
     |  |  6--7--8  |  |
     9-10-11    12-13-14
     |  | 15-16-17  |  |
     | 18----19----20  |
    21-------22-------23

The players take turns to place their nine men, and afterwards to slide one along a line to the next
point. Someone who is down to three men may jump to any free point. Three of a colour on one line
are a mill, and whoever closes one must remove an enemy man that stands in no mill before the turn
passes. A player loses when reduced to two men, or when it is their turn and they cannot move.

The assignment does not cover closing two mills at once, removing when every enemy man is in a mill,
or whose turn it is in a finished game.
"""

from typing import Annotated, Literal

Colour = Literal["W", "B"]
OnBoard = Annotated[int, range(24)]
Point = Annotated[int, range(-1, 25)]

RIVAL = {"W": "B", "B": "W"}
ACROSS = [(first, first + 1, first + 2) for first in range(0, 24, 3)]
DOWN = [
    (0, 9, 21),
    (3, 10, 18),
    (6, 11, 15),
    (1, 4, 7),
    (16, 19, 22),
    (8, 12, 17),
    (5, 13, 20),
    (2, 14, 23),
]
LINES = ACROSS + DOWN
LINKS = {pair for a, b, c in LINES for pair in ((a, b), (b, a), (b, c), (c, b))}


class NineMensMorris:
    """One game. An action returns True, or returns False and leaves the game as it was."""

    def __init__(self):
        """Begin with a bare board and nine men in each hand."""
        self._men = {"W": set(), "B": set()}
        self._hand = {"W": 9, "B": 9}
        self._turn = "W"
        self._removal_due = False
        self._winner = None

    def get_point(self, point: OnBoard):
        """Return the colour of the man on the point, or None if it is free."""
        return self._owner(point)

    def get_men_in_hand(self, colour: Colour):
        """Return how many men the player has yet to place."""
        return self._hand[colour]

    def get_turn(self):
        """Return the colour that acts next."""
        if self._winner is not None:
            return None  # open: turn-when-finished
        return self._turn

    def get_winner(self):
        """Return the winning colour, or None while the game goes on."""
        return self._winner

    def place(self, colour: Colour, point: Point):
        """Put a man from the player's hand on a free point."""
        if not self._may_act(colour, point):
            return False
        if self._removal_due:
            return False  # rule: remove-first - a mill's removal comes before anything else
        if self._hand[colour] == 0:
            return False  # rule: nine-men - nobody places a tenth man
        if self._owner(point) is not None:
            return False  # rule: occupied
        self._hand[colour] -= 1  # rule: place
        self._arrive(colour, point)
        return True

    def move(self, colour: Colour, source: Point, target: Point):
        """Take one of the player's men from `source` to the free point `target`."""
        if not self._may_act(colour, source, target):
            return False
        if self._removal_due:
            return False  # rule: remove-first
        if self._hand[colour] > 0:
            return False  # rule: place-first - no moving with men still in hand
        if source not in self._men[colour]:
            return False  # rule: own-man
        if self._owner(target) is not None:
            return False  # rule: occupied
        if (source, target) not in LINKS:
            if len(self._men[colour]) > 3:
                return False  # rule: adjacent
            self._men[colour].remove(source)  # rule: fly - three men may jump anywhere
        else:
            self._men[colour].remove(source)  # rule: slide
        self._arrive(colour, target)
        return True

    def remove(self, colour: Colour, point: Point):
        """Take an enemy man off the board, after `colour` has closed a mill."""
        if not self._may_act(colour, point):
            return False
        if not self._removal_due:
            return False  # rule: needs-mill - one removal for a mill, and none without
        rival = RIVAL[colour]
        if point not in self._men[rival]:
            return False  # rule: enemy-man
        if self._mills(rival, point):
            if not all(self._mills(rival, man) for man in self._men[rival]):
                return False  # rule: mill-protects
            self._men[rival].remove(point)  # open: all-in-mills
        else:
            self._men[rival].remove(point)  # rule: remove
        self._removal_due = False
        self._pass_turn()
        return True

    def _owner(self, point):
        for colour, men in self._men.items():
            if point in men:
                return colour
        return None

    def _mills(self, colour, point):
        return sum(point in line and self._men[colour].issuperset(line) for line in LINES)

    def _may_act(self, colour, *points):
        if self._winner is not None:
            return False  # rule: game-over
        if colour != self._turn:
            return False  # rule: turn
        if min(points) < 0 or max(points) > 23:  # noqa: SIM103
            return False  # rule: off-board
        return True

    def _arrive(self, colour, point):
        self._men[colour].add(point)
        closed = self._mills(colour, point)
        if closed == 2:
            self._removal_due = True  # open: double-mill
        elif closed == 1:
            self._removal_due = True  # rule: mill - closing a mill earns a removal
        else:
            self._pass_turn()

    def _is_blocked(self, colour):
        men = self._men[colour]
        if self._hand[colour] > 0 or len(men) == 3:
            return False
        return not any(a in men and self._owner(b) is None for a, b in LINKS)

    def _pass_turn(self):
        mover, rival = self._turn, RIVAL[self._turn]
        self._turn = rival
        if len(self._men[rival]) + self._hand[rival] < 3:
            self._winner = mover  # rule: win-by-removals
        elif self._is_blocked(rival):
            self._winner = mover  # rule: win-by-blocking


def example_white_is_shut_in():
    """Black's last placement leaves White with no move."""
    game = NineMensMorris()
    whites = (0, 1, 3, 5, 7, 8, 9, 11, 13)
    blacks = (4, 2, 6, 10, 12, 14, 15, 20, 21)
    for white, black in zip(whites, blacks, strict=True):
        game.place("W", white)
        game.place("B", black)
    return game
