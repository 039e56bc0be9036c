"""Breakthrough on a board of 6x6 squares, with files a to f and ranks 1 to 6, as in "a1" or "f6".

White's twelve pawns fill ranks 1 and 2, and black's fill ranks 5 and 6. White moves first, and then
the players alternate. Forward means towards rank 6 for white, and towards rank 1 for black.

A pawn moves exactly one rank forward, either straight or diagonally to the next file. It may move
straight only to an empty square. It may move diagonally to an empty square, or to one that holds an
enemy pawn, which is captured. Nobody has to capture.

A player wins by moving a pawn to the farthest rank, or by capturing all twelve enemy pawns.
"""

from typing import Annotated, Literal

FILES = "abcdef"
BOARD = {f"{name}{rank}": (file, rank) for file, name in enumerate(FILES) for rank in range(1, 7)}
FORWARD = {"WHITE": 1, "BLACK": -1}
GOAL = {"WHITE": 6, "BLACK": 1}
ENEMY = {"WHITE": "BLACK", "BLACK": "WHITE"}
PAWNS = 12

Square = Annotated[str, list(BOARD)]
AnySquare = Annotated[str, [*BOARD, "a0", "d0", "c7", "f7", "g2", "g3", "g4", "g5"]]


class Breakthrough:
    """One game of Breakthrough."""

    def __init__(self):
        """Line up both armies."""
        self._pawns = {}
        for name in FILES:
            self._pawns.update({f"{name}1": "WHITE", f"{name}2": "WHITE"})
            self._pawns.update({f"{name}5": "BLACK", f"{name}6": "BLACK"})
        self._lost = {"WHITE": 0, "BLACK": 0}
        self._mover = "WHITE"
        self._state = "UNFINISHED"

    def get_game_state(self):
        """Return "UNFINISHED", "WHITE_WON" or "BLACK_WON"."""
        return self._state

    def get_pawn(self, square: Square):
        """Return "WHITE" or "BLACK" for the pawn on this square, or None if it is empty."""
        return self._pawns.get(square)

    def get_pawns_lost(self, color: Literal["WHITE", "BLACK"]):
        """Return how many pawns of this color have been captured."""
        return self._lost[color]

    def make_move(self, origin: AnySquare, target: AnySquare):
        """Move a pawn of the player on turn and return True, or change nothing and return False."""
        me, enemy = self._mover, ENEMY[self._mover]
        if self._state != "UNFINISHED":
            return False  # rule: game-over - Nobody moves after a win.
        if origin not in BOARD or target not in BOARD:
            return False  # rule: on-board - Both squares are on the board.
        if self._pawns.get(origin) != me:
            return False  # rule: own-pawn - The origin holds a pawn of the player on turn.
        across = abs(BOARD[target][0] - BOARD[origin][0])
        if BOARD[target][1] - BOARD[origin][1] != FORWARD[me]:
            return False  # rule: one-forward - A pawn goes exactly one rank forward.
        if across > 1:
            return False  # rule: next-file - A pawn goes at most one file to the side.
        occupant = self._pawns.get(target)
        if occupant == me:
            return False  # rule: no-self-capture - A pawn does not land on its own side.
        if occupant == enemy and across == 0:
            return False  # rule: no-straight-capture - An enemy straight ahead blocks a pawn.
        if occupant == enemy:
            del self._pawns[target]  # rule: capture - A captured pawn is removed and counted.
            self._lost[enemy] += 1  # rule: capture
        self._pawns[target] = self._pawns.pop(origin)  # rule: move - The pawn changes squares.
        self._mover = enemy  # rule: next-turn - The players alternate.
        if BOARD[target][1] == GOAL[me]:
            self._state = f"{me}_WON"  # rule: reach-win - Reaching the farthest rank wins.
        elif self._lost[enemy] == PAWNS:
            self._state = f"{me}_WON"  # rule: wipe-out-win - Capturing every enemy pawn wins.
        return True


def example_white_captures_everything():
    game = Breakthrough()
    lines = [
        "a2b3 a5b4 d2e3 c5c4 b3c4 d6c5 c4b5 a6a5 e1d2 f5e4 b2b3 e6f5 e3d4 b4c3",
        "d4e5 a5b4 d2c3 e4d3 c2d3 d5c4 d3c4 b6a5 c3b4 c6d5 b4a5 d5d4 c4d5 d4c3",
        "c1c2 c5b4 a1b2 f5f4 b2c3 f4f3 c3b4 f6f5 e2f3 f5e4 f3e4",
    ]
    for move in " ".join(lines).split():
        game.make_move(move[:2], move[2:])


def example_black_captures_everything():
    game = Breakthrough()
    lines = [
        "e2d3 c5b4 b2b3 b6c5 d2c3 b4c3 e1e2 b5a4 e2e3 a4b3 a1b2 c3b2 d3c4 d5c4",
        "a2a3 b3c2 e3d4 e5d4 f2e3 d4e3 d1e2 f5e4 f1f2 e3f2 a3b4 c5b4 e2d3 c4d3",
        "b1a2 b4c3 c1d2 c3d2 a2a3 c6c5 a3b4 a5b4",
    ]
    for move in " ".join(lines).split():
        game.make_move(move[:2], move[2:])
