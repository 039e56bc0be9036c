"""The command `play`."""

import contextlib
import random
import re
import sys
import unicodedata
from argparse import ArgumentParser, Namespace

from boardwork import _core
from boardwork._cli import position, terminal
from boardwork._cli.game import LEVELS, Move, Turn, choose_move, describe_result
from boardwork._text import describe_goal, printable

_COMMANDS = "You can also type hint, undo or quit."


def _explain_input(turn: Turn) -> str:
    """Tells the player how to type a move, with an example that is legal in this position."""
    what = "to move x to" if turn.side == "x" else "of an o, then of its new square"
    example = min((option.move for option in turn.analysis.moves), default=())
    such_as = f", such as {' '.join(map(str, example))}" if example else ""
    return f"Type the row and column {what}{such_as}."


def read_move(text: str, turn: Turn) -> Move:
    """Parses a typed move. Raises a ValueError with the reason if it is malformed or illegal."""
    text = re.sub(r"^(\w+\.)?(move_?)?[xo](?![a-z])|\bto\b|->|\u2192", " ", text)
    # A minus sign that follows a number joins two squares, as in 70-61.
    words = re.findall(r"(?<![\d)])-[0-9]+|[0-9]+", text)
    if len(text) > 100 or re.search(r"[^0-9\s,;()\[\]>-]", text) or not words:
        raise ValueError(f"{_explain_input(turn)} {_COMMANDS}")
    if all(re.fullmatch(r"\d\d", word) for word in words) and len(words) <= 1 + (turn.side == "o"):
        words = list("".join(words))
    move = tuple(map(int, words))
    if turn.side == "x" and len(move) == 4:
        if move[:2] != turn.x_square:
            raise ValueError(f"Not allowed: x is on {turn.x_square}, not on {move[:2]}.")
        move = move[2:]
    if len(move) != (2 if turn.side == "x" else 4):
        raise ValueError(_explain_input(turn))
    if why := _core._refusal(turn.board, move):
        raise ValueError(f"Not allowed: {why}.")
    return move


class _Match:
    def __init__(self, start: Turn, people: str, level: str, seed: int) -> None:
        self.turn, self.people, self.level = start, people, level
        self.rng = random.Random(seed)
        self.history: list[tuple[Turn, Move | None]] = []

    def play(self) -> None:
        while not self.turn.is_over:
            if self.turn.analysis.best_move is None:
                self._make(None)
            elif self.turn.side not in self.people:
                self._make(choose_move(self.turn, self.level, self.rng))
            elif not self._ask():
                _say("bold", "The game was left unfinished.")
                break
        # The review comes first, so that the last position stays on a small screen.
        self._review()
        if self.turn.is_over:
            self._draw()
            reason = (
                "x has reached its goal" if self.turn.analysis.winner == "x" else "x has no move"
            )
            _say("bold", f"{self.turn.analysis.winner} wins: {reason}.")

    def _make(self, move: Move | None) -> None:
        self.history.append((self.turn, move))
        _say("", f"{len(self.history)}. {self.turn.describe(move)}")
        self.turn = self.turn.after(move)

    def _draw(self) -> None:
        left = [turn.squares(move)[0] for turn, move in self.history[-1:] if move]
        terminal.show([("", ""), *position.draw_board(self.turn, left), ("", "")])

    def _ask(self) -> bool:
        """Prompts until the player makes or undoes a move. Returns False if the player quits."""
        self._draw()
        while True:
            try:
                typed = input(f"{self.turn.side} to move> ")
            except EOFError:
                print()
                return False
            if not sys.stdin.isatty():
                print(printable(typed[:100]))
            text = unicodedata.normalize("NFKC", typed).lstrip("\ufeff").strip().lower()
            if text in ("quit", "q", "exit"):
                return False
            if text in ("hint", "h"):
                analysis = self.turn.analysis
                _say(
                    "green",
                    f"Best is {self.turn.describe(analysis.best_move)}: "
                    f"{describe_result(analysis)}.",
                )
            elif text in ("undo", "u"):
                if self._undo():
                    return True
            else:
                try:
                    move = read_move(text, self.turn)
                except ValueError as error:
                    _say("yellow", str(error))
                else:
                    self._make(move)
                    return True

    def _undo(self) -> bool:
        own = [
            n for n, (turn, move) in enumerate(self.history) if move and turn.side in self.people
        ]
        if not own:
            _say("yellow", "There is no move of yours to take back.")
            return False
        self.turn, move = self.history[own[-1]]
        del self.history[own[-1] :]
        _say("", f"Took back {self.turn.describe(move)}.")
        return True

    def _review(self) -> None:
        """Shows the decisive blunder after a game: the last move that threw away a win, or if there
        is none, the last that threw away a draw. The moves of the side that is now winning are
        ignored."""
        blunders = [
            (turn.analysis.winner == turn.side, number, turn, move)
            for number, (turn, move) in enumerate(self.history, 1)
            if turn.after(move).analysis.winner != turn.analysis.winner
            and turn.side != self.turn.analysis.winner
        ]
        if blunders:
            was_winning, number, turn, move = max(blunders)
            lost = "win" if was_winning else "draw"
            _say("", "")
            _say(
                "bold",
                f"Move {number}, {turn.describe(move)}, threw the {lost} away:",
            )
            terminal.show(
                [("", ""), *position.draw_board(turn, [move[-2:]] if move else []), ("", "")]
            )
            _say(
                "",
                f"Best was {turn.describe(turn.analysis.best_move)}: "
                f"{describe_result(turn.analysis)}.",
            )


def _say(style: str, text: str) -> None:
    terminal.show([(style, text)])


def declare_play(parser: ArgumentParser) -> None:
    parser.set_defaults(run=_run)
    position.declare(parser)
    parser.add_argument(
        "--side",
        choices=["x", "o", "both"],
        default="x",
        type=str.lower,
        help="the side that you play; both is for two people (default: x)",
    )
    parser.add_argument(
        "--level",
        choices=list(LEVELS),
        default="medium",
        help="how well the computer plays (default: medium)",
    )
    parser.add_argument("--seed", type=int, help="repeats a game, if you make the same moves")


def _run(options: Namespace) -> int:
    start = position.read_start(options)
    if sys.stdin.isatty() and sys.platform != "win32":  # A Windows console edits lines itself.
        with contextlib.suppress(ImportError):
            import readline  # noqa: F401 (importing it gives `input` line editing and history)
    people = "xo" if options.side == "both" else options.side
    seed = random.randrange(100_000) if options.seed is None else options.seed
    goal = describe_goal(_core._game(start.board.get_rules())["goal"])
    against = f"You play {people} against the {options.level} computer, with seed {seed}."
    _say("bold", f"x wins by reaching {goal}, and o by leaving x no move.")
    if len(people) == 1:
        _say("", against)
    for side in people:
        _say("", _explain_input(Turn(start.board, side)))
    _say("", _COMMANDS)
    _Match(start, people, options.level, seed).play()
    return 0
