"""Tigers and Goats on four by four points. A point is (row, column), each from 1 to 4.

Lines join each point to its neighbors in its row and its column. A point whose row and column add
up to an even number is also joined to its diagonal neighbors.

Two tigers start on (1, 1) and (4, 4). Eight goats start in the other player's hand. The goats
begin, and then the sides alternate. While there are goats in hand, the goats' turn is to place one
on an empty point. After that, it is to move one along a line to the next point, which must be
empty. A tiger moves in the same way, or jumps straight along a line over one neighboring goat to
the empty point behind it, and eats that goat. Jumping is optional, and a turn has one jump at most.

The tigers win when they have eaten three goats. The goats win when it is the tigers' turn and
neither tiger can step or jump.

An action answers with a message. A refused action changes nothing, and its message is the first of
these that applies:

- "game over": a side has already won.
- "off the board": a point is not on the board.
- "not your turn": the piece to place or to move belongs to the side that is waiting.
- "no goats left": all eight goats have been placed.
- "no piece there": the point to move from is empty.
- "place all goats first": a goat may not move yet.
- "point taken": the point to place on or to move to is not empty.
- "illegal move": the move is neither a step along a line nor a tiger's jump over a goat.
"""

from typing import Annotated

POINTS = [(row, column) for row in range(1, 5) for column in range(1, 5)]

Index = Annotated[int, range(6)]
Point = tuple[Index, Index]


def _ways(point):
    straight = [(0, 1), (1, 0), (0, -1), (-1, 0)]
    return straight if sum(point) % 2 else [*straight, (1, 1), (1, -1), (-1, 1), (-1, -1)]


class TigersAndGoats:
    """One game of Tigers and Goats."""

    def __init__(self):
        """Begin with two tigers on the board and eight goats in hand."""
        self._animals = {(1, 1): "tiger", (4, 4): "tiger"}
        self._in_hand = 8
        self._eaten = 0
        self._turn = "goat"
        self._result = "in progress"

    def get_result(self):
        """Return "in progress", "tigers win" or "goats win"."""
        return self._result

    def get_goat_counts(self):
        """Return the tuple (goats in hand, goats eaten)."""
        return self._in_hand, self._eaten

    def place_goat(self, point: Point):
        """Place a goat and return "goat placed", or else return the reason for refusing."""
        if self._result != "in progress":
            return "game over"  # rule: game-over - Nobody acts after a win.
        if point not in POINTS:
            return "off the board"  # rule: on-board - Rows and columns are 1 to 4.
        if self._turn != "goat":
            return "not your turn"  # rule: turns - The sides alternate.
        if not self._in_hand:
            return "no goats left"  # rule: phases - Eight goats are placed, and then they move.
        if point in self._animals:
            return "point taken"  # rule: empty-target - An animal goes only to an empty point.
        self._animals[point] = "goat"  # rule: place - A goat goes from the hand to the point.
        self._in_hand -= 1  # rule: place
        self._end_turn()
        return "goat placed"

    def move(self, start: Point, end: Point):
        """Move an animal and return "moved" or "goat eaten", or else the reason for refusing."""
        if self._result != "in progress":
            return "game over"  # rule: game-over
        if start not in POINTS or end not in POINTS:
            return "off the board"  # rule: on-board
        if start not in self._animals:
            return "no piece there"  # rule: piece-needed - A move starts from an animal.
        if self._animals[start] != self._turn:
            return "not your turn"  # rule: turns
        if self._turn == "goat" and self._in_hand:
            return "place all goats first"  # rule: phases
        if end in self._animals:
            return "point taken"  # rule: empty-target
        options = self._options(start)
        if end not in options:
            return "illegal move"  # rule: reach - A step on a line, or a tiger's jump over a goat.
        self._animals[end] = self._animals.pop(start)  # rule: move - The animal changes its point.
        prey = options[end]
        if prey:
            del self._animals[prey]  # rule: eat - A jumped goat leaves the board and is counted.
            self._eaten += 1  # rule: eat
        self._end_turn()
        return "goat eaten" if prey else "moved"

    def _options(self, start):
        """Map each point that the animal can reach to the point of the goat it eats, or None."""
        options = {}
        for down, right in _ways(start):
            near = (start[0] + down, start[1] + right)
            options[near] = None
            if self._animals[start] == "tiger" and self._animals.get(near) == "goat":
                options[near[0] + down, near[1] + right] = near
        return {p: prey for p, prey in options.items() if p in POINTS and p not in self._animals}

    def _end_turn(self):
        self._turn = "tiger" if self._turn == "goat" else "goat"  # rule: turns
        tigers = [point for point, animal in self._animals.items() if animal == "tiger"]
        if self._eaten == 3:
            self._result = "tigers win"  # rule: tigers-win - Eating three goats wins.
        elif self._turn == "tiger" and not any(self._options(point) for point in tigers):
            self._result = "goats win"  # rule: goats-win - Trapping both tigers wins.


def example_trapped_tigers():
    game = TigersAndGoats()
    game.place_goat((3, 2))
    game.move((4, 4), (3, 3))
    game.place_goat((3, 4))
    game.move((1, 1), (1, 2))
    game.place_goat((2, 2))
    game.move((3, 3), (2, 4))
    game.place_goat((1, 1))
    game.move((2, 4), (1, 3))
    game.place_goat((2, 4))
    game.move((1, 3), (1, 4))
    game.place_goat((1, 3))
