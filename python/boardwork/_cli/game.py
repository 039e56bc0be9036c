"""A game with turns, and the computer's choice of move."""

import random

from boardwork import Analysis, FBoard, RankedMove, analyze

Move = tuple[int, ...]

# For each level of the computer player, how many plies (moves by one side) ahead it sees a forced
# win or loss. None means no limit.
LEVELS = {"easy": 1, "medium": 8, "hard": 20, "perfect": None}


class Turn:
    """A position and the side to move. Its board is never changed."""

    # Not a dataclass: importing `dataclasses` would take a third of the command's start.
    def __init__(self, board: FBoard, side: str) -> None:
        self.board, self.side = board, side

    @property
    def analysis(self) -> Analysis:
        return analyze(self.board, self.side)

    @property
    def opponent(self) -> str:
        return "o" if self.side == "x" else "x"

    @property
    def is_over(self) -> bool:
        return self.board.get_game_state() != "UNFINISHED"

    @property
    def x_square(self) -> Move:
        return self.board.get_x_square()

    def after(self, move: Move | None) -> "Turn":
        """The next turn after a legal move. A move of None is a pass."""
        board = self.board.copy()
        if move:
            (board.move_x if self.side == "x" else board.move_o)(*move)
        return Turn(board, self.opponent)

    def squares(self, move: Move) -> tuple[Move, Move]:
        """The squares that a move leaves and enters."""
        return self.x_square if self.side == "x" else move[:2], move[-2:]

    def describe(self, move: Move | None) -> str:
        return (
            "{} {} -> {}".format(self.side, *self.squares(move)) if move else f"{self.side} passes"
        )


def choose_move(turn: Turn, level: str, rng: random.Random) -> Move:
    """Picks the computer's move at this level. The side to move must have a legal move."""
    horizon = LEVELS[level]
    is_lost = turn.analysis.winner == turn.opponent

    def rate_move(option: RankedMove) -> tuple[int, ...]:
        if option.plies is None or (horizon and option.plies > horizon):
            return (0,)
        if option.winner == turn.side:
            return 1, -option.plies
        if is_lost and not horizon:
            replies = turn.after(option.move).analysis.moves
            return -1, sum(reply.winner != turn.opponent for reply in replies), option.plies
        return -1, option.plies

    ratings = {option.move: rate_move(option) for option in turn.analysis.moves}
    return rng.choice(sorted(move for move in ratings if ratings[move] == max(ratings.values())))


def describe_result(outcome: Analysis | RankedMove) -> str:
    if outcome.winner is None:
        return "a draw"
    if outcome.plies == 0:
        return f"{outcome.winner} has won"
    return f"{outcome.winner} wins in {outcome.plies} {'ply' if outcome.plies == 1 else 'plies'}"
