"""Quoridor: two pawns race across a 9x9 board while their owners fence each other in.

A cell is (x, y), with (0, 0) at the top left, x growing rightwards and y downwards. Player 1 starts
at (4, 0) and wins on reaching y = 8. Player 2 starts at (4, 8) and wins on reaching y = 0. Player 1
opens. A turn is one pawn move or one fence.

A pawn steps to a free cell directly above, below, left or right of it. No move crosses a fence.
When the other pawn is directly above or below, it may be jumped, to the cell behind it. If a fence
stands behind it, the mover may go diagonally instead, by way of the other pawn's cell, to the cell
on its left or right.

Each player owns ten fences, each as long as one cell. An 'h' fence at (x, y) runs along the top of
that cell, and a 'v' fence along its left side. The rim of the board takes no fences. Fair play: a
fence has to leave the opponent some route to their goal row, pawns being no obstacle.

The assignment does not cover passing a pawn that stands alongside, going diagonally when only the
rim is behind the other pawn, or a fence that cuts off nobody but its owner.
"""

from typing import Annotated, Literal

Player = Literal[1, 2]
Coordinate = Annotated[int, range(-1, 10)]
Cell = tuple[Coordinate, Coordinate]

CELLS = frozenset((x, y) for x in range(9) for y in range(9))
GOAL_ROW = {1: 8, 2: 0}
UNFAIR = "breaks the fair play rule"


def _neighbours(cell):
    """Return the four cells that share a side with this one, on the board or not."""
    x, y = cell
    return [(x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)]


def _has_route(start, row, fences):
    """Tell whether some walk from start to the given row crosses none of these fences."""
    reached = {start}
    waiting = [start]
    while waiting:
        cell = waiting.pop()
        if cell[1] == row:
            return True
        for near in _neighbours(cell):
            if near in CELLS and near not in reached and frozenset((cell, near)) not in fences:
                reached.add(near)
                waiting.append(near)
    return False


class QuoridorGame:
    """A game in progress. Each fence is kept as the pair of cells that it separates."""

    def __init__(self):
        """Put the pawns on their first cells and hand out the fences."""
        self._pawns = {1: (4, 0), 2: (4, 8)}
        self._stock = {1: 10, 2: 10}
        self._fences = set()
        self._mover = 1
        self._winner = None

    def move_pawn(self, player: Player, cell: Cell):
        """Move the player's pawn to the cell and return True, or return False if not allowed."""
        if not self._may_act(player):
            return False
        if cell not in CELLS:
            return False  # rule: pawn-off-board - A pawn stays on the board.
        if cell == self._pawns[player]:
            return False  # rule: must-move - Standing still is not a move.
        if cell == self._pawns[3 - player]:
            return False  # rule: occupied - The pawns never share a cell.
        if not self._can_reach(self._pawns[player], cell, self._pawns[3 - player]):
            return False
        self._pawns[player] = cell  # rule: move - The pawn goes to its new cell.
        self._mover = 3 - player
        if cell[1] == GOAL_ROW[player]:
            self._winner = player  # rule: win - Reaching the far row wins.
        return True

    def place_fence(self, player: Player, direction: Literal["h", "v"], cell: Cell):
        """Put up one of the player's fences and return True.

        A fence that is wrong only in cutting off the opponent gives "breaks the fair play rule".
        Any other refusal gives False. A refused fence costs neither the fence nor the turn.
        """
        if not self._may_act(player):
            return False
        if self._stock[player] == 0:
            return False  # rule: ten-fences - A player has ten fences and no more.
        x, y = cell
        fence = frozenset((cell, (x, y - 1) if direction == "h" else (x - 1, y)))
        if not fence <= CELLS:
            return False  # rule: fence-off-board - A fence stands between two cells.
        if fence in self._fences:
            return False  # rule: fence-overlap - A slot holds one fence.
        fences = self._fences | {fence}
        rival = 3 - player
        if not _has_route(self._pawns[rival], GOAL_ROW[rival], fences):
            return UNFAIR  # rule: fair-play - The opponent keeps a route to the goal.
        if not _has_route(self._pawns[player], GOAL_ROW[player], fences):
            return False  # open: own-route
        self._fences = fences  # rule: place-fence - The fence goes up in its slot.
        self._stock[player] -= 1
        self._mover = rival
        return True

    def is_winner(self, player: Player):
        """Return True if this player has won, and False otherwise."""
        return self._winner == player

    def _may_act(self, player):
        """Tell whether this player is entitled to take a turn now."""
        allowed = True
        if self._winner is not None:
            allowed = False  # rule: game-over - A win ends the game.
        elif player != self._mover:
            allowed = False  # rule: turn - The players take one action each in turn.
        return allowed

    def _fenced(self, one, other):
        """Tell whether a fence stands directly between these two cells."""
        return frozenset((one, other)) in self._fences

    def _can_reach(self, here, cell, rival):
        """Tell whether a pawn gets from here to another, free cell by a step or past its rival."""
        if self._fenced(here, cell):
            return False  # rule: fence-blocks - A step cannot cross a fence.
        if cell in _neighbours(here):
            return True
        if rival not in _neighbours(here) or cell not in _neighbours(rival):
            return False  # rule: one-step - Except to pass the other pawn, move one cell.
        clear = not self._fenced(here, rival) and not self._fenced(rival, cell)
        behind = (2 * rival[0] - here[0], 2 * rival[1] - here[1])
        if rival[1] == here[1]:
            return clear and (cell == behind or self._fenced(rival, behind))  # open: side-by-side
        if cell == behind and not clear:
            return False  # rule: jump-fence - A jump cannot cross a fence.
        if cell == behind:
            return True  # rule: jump - A pawn may jump the pawn that it faces.
        if not clear:
            return False  # rule: diagonal-fence - A diagonal step cannot cross a fence.
        if self._fenced(rival, behind):
            return True  # rule: diagonal - A pawn may go round a pawn with a fence behind it.
        if behind not in CELLS:
            return False  # open: diagonal-at-rim
        return False  # rule: diagonal-needs-fence - Only a barred jump allows a diagonal.
