"""Pocket Focus is a stacking game for two, on four rows and six columns.

A square is (row, column), counted from 0. Each square starts with one piece, red (R) or green (G):

    R R G G R R
    G G R R G G
    R R G G R R
    G G R R G G

Whoever moves first begins, and turns alternate from then on, without passing. A stack belongs to
the player whose piece is on top. On a turn you either lift some pieces off the top of one of your
stacks and carry them along a row or a column, exactly as many squares as there are pieces, or you
play a piece from your reserve on any square. Pieces pass over other stacks, keep their order, and
land on top of whatever is there.

A stack holds at most four pieces. Any more are taken from its bottom: those of the mover's colour
join the mover's reserve, and the others are the mover's captures. The first player to have at least
the agreed number of captures wins.

A move that is made returns "successfully moved", or the mover's name and " wins" if it wins the
game, as in "Ann wins". A move that is refused returns a message and changes nothing.
"""

from typing import Annotated, Literal

SQUARES = [(row, col) for row in range(4) for col in range(6)]
Square = Annotated[tuple[int, int], [*SQUARES, (-1, 0), (0, -1), (4, 2)]]
Player = Literal["Ann", "Bob"]


class FocusGame:
    """One game of pocket Focus. All of its data members are private."""

    def __init__(
        self,
        one: tuple[Literal["Ann"], Literal["R"]],
        two: tuple[Literal["Bob"], Literal["G"]],
        goal: Literal[2, 5],
    ):
        """Start a game between two players, each given as (name, colour), won by goal captures."""
        self._colours = dict([one, two])
        self._goal = goal
        self._stacks = {(row, col): "RG"[(row + col // 2) % 2] for row, col in SQUARES}
        self._reserve = dict.fromkeys(self._colours, 0)
        self._captured = dict.fromkeys(self._colours, 0)
        self._last_mover = None

    def show_reserve(self, player: Player):
        """Return the number of pieces in this player's reserve."""
        return self._reserve[player]

    def show_captured(self, player: Player):
        """Return the number of pieces that this player has captured."""
        return self._captured[player]

    def show_pieces(self, square: Square):
        """Return a list of the colours on this square, bottom first, such as ["G", "R"] or [].

        Raise ValueError if the square is off the board.
        """
        if square not in self._stacks:
            raise ValueError(square)  # rule: show-off-board - Only real squares can be shown.
        return list(self._stacks[square])

    def move_piece(
        self, player: Player, source: Square, target: Square, count: Annotated[int, range(5)]
    ):
        """Carry the top count pieces from source to target, and return a message.

        A refusal returns the first of these that applies:

        - "game over" if somebody has won;
        - "not your turn";
        - "invalid location" if a square is off the board, or source is not this player's stack;
        - "invalid number of pieces" if the stack has fewer than count pieces;
        - "invalid location" if target is not count squares away along a row or a column.
        """
        if self._is_over():
            return "game over"  # rule: game-over - Nothing moves once the game has been won.
        if player == self._last_mover:
            return "not your turn"  # rule: turn - Either player begins, and then turns alternate.
        if source not in self._stacks or target not in self._stacks:
            return "invalid location"  # rule: off-board - A move stays on the board.
        stack = self._stacks[source]
        if not stack.endswith(self._colours[player]):
            return "invalid location"  # rule: own-stack - The mover's colour is on top.
        if count == 0:
            return "invalid number of pieces"  # open: zero-pieces
        if count > len(stack):
            return "invalid number of pieces"  # rule: count - The stack has that many pieces.
        down, across = abs(target[0] - source[0]), abs(target[1] - source[1])
        if down and across:
            return "invalid location"  # rule: straight-line - Pieces follow a row or a column.
        if down + across != count:
            return "invalid location"  # rule: distance - They go one square for each piece.
        self._stacks[source] = stack[:-count]  # rule: move - The top pieces move, in their order.
        return self._land(player, target, stack[-count:])

    def reserved_move(self, player: Player, target: Square):
        """Play one piece from this player's reserve on target, and return a message.

        A refusal returns "game over" if somebody has won. Otherwise it returns "not your turn",
        "invalid location" for a square off the board, or "no pieces in reserve".
        """
        if self._is_over():
            return "game over"  # rule: game-over
        early, outside = player == self._last_mover, target not in self._stacks
        empty = self._reserve[player] == 0
        if early + outside + empty > 1:
            return "not your turn" if early else "invalid location"  # open: which-message
        if early:
            return "not your turn"  # rule: turn
        if outside:
            return "invalid location"  # rule: off-board
        if empty:
            return "no pieces in reserve"  # rule: empty-reserve - The reserve has a piece to play.
        self._reserve[player] -= 1  # rule: play-reserve - A piece leaves the reserve for the board.
        return self._land(player, target, self._colours[player])

    def _is_over(self):
        return max(self._captured.values()) >= self._goal

    def _land(self, player, target, pieces):
        self._stacks[target] += pieces
        while len(self._stacks[target]) > 4:
            bottom = self._stacks[target][0]
            self._stacks[target] = self._stacks[target][1:]  # rule: height - A stack keeps four.
            if bottom == self._colours[player]:
                self._reserve[player] += 1  # rule: reserve - The mover's own go to the reserve.
            else:
                self._captured[player] += 1  # rule: capture - The opponent's are captured.
        self._last_mover = player
        if self._is_over():
            return f"{player} wins"  # rule: win - Reaching the agreed number of captures wins.
        return "successfully moved"
