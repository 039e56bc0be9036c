"""Kuba is a game for two, with white (W), black (B) and red (R) marbles on a 7x7 board.

A square is (row, column), counted from 0 at the top left. X is an empty square. The start is:

    W W X X X B B
    W W X R X B B
    X X R R R X X
    X R R R R R X
    X X R R R X X
    B B X R X W W
    B B X X X W W

Whoever moves first begins, and turns alternate from then on. On a turn you push one marble of your
colour one square left (L), right (R), forward (F, towards row 0) or backward (B). The unbroken line
of marbles ahead of it moves too, and a marble that passes the edge leaves the game. A red marble
that you push off is your capture.

The square that you push from, behind your marble, must be empty or beyond the edge. You may not
push off a marble of your own, nor bring back the position from just before your opponent's move.

You win by capturing seven reds, by pushing off your opponent's last marble, or by leaving your
opponent no legal push.
"""

from typing import Annotated, Literal

Player = Literal["first", "second"]
Index = Annotated[int, range(7)]
AnyIndex = Annotated[int, range(-1, 8)]

START = ["WWXXXBB", "WWXRXBB", "XXRRRXX", "XRRRRRX", "XXRRRXX", "BBXRXWW", "BBXXXWW"]
SQUARES = {(row, col) for row in range(7) for col in range(7)}
OFFSETS = {"F": (-1, 0), "B": (1, 0), "L": (0, -1), "R": (0, 1)}


class KubaGame:
    """One game of Kuba. All of its data members are private."""

    def __init__(
        self,
        one: tuple[Literal["first"], Literal["W"]],
        two: tuple[Literal["second"], Literal["B"]],
    ):
        """Start a game between two players, each given as (name, colour)."""
        self._colours = dict([one, two])
        self._reds = dict.fromkeys(self._colours, 0)
        self._marbles = {(r, c): START[r][c] for r, c in sorted(SQUARES) if START[r][c] != "X"}
        self._previous = None
        self._to_move = None
        self._winner = None

    def get_current_turn(self):
        """Return the name of the player who moves next, or None before the first move."""
        if self._winner:
            return self._to_move  # open: turn-after-win
        return self._to_move

    def get_winner(self):
        """Return the winner's name, or None while nobody has won."""
        return self._winner

    def get_captured(self, player: Player):
        """Return the number of red marbles that this player has captured."""
        return self._reds[player]

    def get_marble(self, square: tuple[Index, Index]):
        """Return "W", "B" or "R" for the marble on this square, or "X" if it is empty."""
        return self._marbles.get(square, "X")

    def get_marble_count(self):
        """Return how many marbles are on the board, as the tuple (white, black, red)."""
        left = list(self._marbles.values())
        return left.count("W"), left.count("B"), left.count("R")

    def make_move(
        self,
        player: Player,
        square: tuple[AnyIndex, AnyIndex],
        direction: Literal["L", "R", "F", "B", "Q"],
    ):
        """Push the marble on this square for this player, note any win, and return True.

        Return False and change nothing if the game has been won, it is the other player's turn,
        the square is off the board or holds no marble of this player, the direction is not one of
        the four letters, or the push breaks a rule.
        """
        if self._winner:
            return False  # rule: game-over - Nothing moves once the game has been won.
        if self._to_move not in (None, player):
            return False  # rule: turn - Either player begins, and then turns alternate.
        if square not in SQUARES:
            return False  # rule: off-board - The square is on the board.
        if direction not in OFFSETS:
            return False  # rule: direction - The direction is L, R, F or B.
        if self._marbles.get(square) != self._colours[player]:
            return False  # rule: own-marble - A player pushes a marble of their own colour.
        after = self._after_push(square, direction)
        if not after:
            return False

        dropped = [after.pop(place) for place in set(after) - SQUARES]
        self._previous, self._marbles = self._marbles, after  # rule: push - The line moves along.
        (rival,) = set(self._colours) - {player}
        self._to_move = rival
        if dropped == ["R"]:
            self._reds[player] += 1  # rule: capture-red - A red pushed off is a capture.
        elif dropped:
            pass  # rule: push-off - An opposing marble pushed off is gone, and scores nothing.
        theirs = [place for place, colour in after.items() if colour == self._colours[rival]]
        if self._reds[player] == 7:
            self._winner = player  # rule: win-by-reds - Seven captured reds win.
        elif not theirs:
            self._winner = player  # rule: win-by-push-off - Removing the last opposing marble wins.
        elif not any(self._after_push(place, way) for place in theirs for way in OFFSETS):
            self._winner = player  # rule: win-by-no-move - Leaving the opponent no push wins.
        return True

    def _after_push(self, square, direction):
        """Return the marbles after a push, with any that passed the edge, or None if illegal."""
        (row, col), (down, across) = square, OFFSETS[direction]
        if (row - down, col - across) in self._marbles:
            return None  # rule: room-behind - The square behind the marble is free.
        line = {}
        while (row, col) in self._marbles:
            line[row, col] = last = self._marbles[row, col]
            row, col = row + down, col + across
        if (row, col) not in SQUARES and last == self._marbles[square]:
            return None  # rule: own-marble-off - Nobody pushes off their own marble.
        after = {place: colour for place, colour in self._marbles.items() if place not in line}
        after |= {(r + down, c + across): colour for (r, c), colour in line.items()}
        if after == self._previous:
            return None  # rule: ko - A push may not undo the opponent's move.
        return after


def example_no_move():
    """Play a game in which black keeps a marble but is left with no legal push."""
    game = KubaGame(("first", "W"), ("second", "B"))
    pushes = "56L 06L 55L 16L 54F 15L 53L 05L 44F 03R 52L 05L 51B 03R 61L 05L 34F 03B 10R"
    for number, (row, col, direction) in enumerate(pushes.split()):
        game.make_move("second" if number % 2 else "first", (int(row), int(col)), direction)
