"""The position that `play` and `analyze` start from, and how they draw one."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterator

from boardwork import FBoard, _core
from boardwork._cli import terminal
from boardwork._cli.game import Move, Turn
from boardwork._cli.terminal import Span
from boardwork._errors import UsageError
from boardwork._grading.assignments import assignment_of, chosen_edition
from boardwork._grading.assignments.fboard import FBOARD
from boardwork._grading.edition_file.reading import named_rules
from boardwork._grading.model.rules import Rules
from boardwork._grading.model.settings import Settings

_PIECES = {"x": "bold color(231) on color(160)", "o": "bold color(231) on color(25)"}
_DARK, _LIGHT, _MARKED = "on color(180)", "on color(230)", "on color(114)"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument(
        "position",
        nargs="?",
        metavar="POSITION",
        help="such as o1o1o1o1/8/8/8/8/8/8/3x4 (default: the start)",
    )
    editions = _core._board_editions()
    parser.add_argument(
        "--rules",
        default=editions[0],
        metavar="EDITION",
        help=f"{', '.join(editions)}, or a .toml file of your own (default: %(default)s)",
    )
    parser.add_argument(
        "--to-move",
        choices=["x", "o"],
        default="x",
        type=str.lower,
        help="who moves first (default: x)",
    )


def game_named(name: str) -> str | Rules:
    edition = chosen_edition(Settings(named_rules(name)))
    if assignment_of(edition) is not FBOARD:
        raise UsageError(f"{edition.name} is an edition of the chess pieces, and not of FBoard")
    return edition.choice


def chosen(options: Namespace) -> Turn:
    rules = game_named(options.rules)
    if options.position is None:
        return Turn(FBoard(rules), options.to_move)
    try:
        return Turn(FBoard.from_position(options.position, rules), options.to_move)
    except ValueError as error:
        raise UsageError(str(error)) from None


def lines(turn: Turn, marked: Collection[Move] = ()) -> Iterator[Span | list[Span]]:
    """The board. With colour it is chequered, and the empty squares in `marked` stand out."""
    if not terminal.has_color():
        yield from (("", f"  {line}") for line in str(turn.board).splitlines())
        return
    parity = sum(turn.x_square) % 2
    for row, marks in reversed(list(enumerate(turn.board.get_board()))):
        line = [("dim", f"  {row} ")]
        for column, mark in enumerate(marks):
            shade = _DARK if (row + column) % 2 == parity else _LIGHT
            style = _PIECES.get(mark) or (_MARKED if (row, column) in marked else shade)
            line.append((style, f"{mark:^3}"))
        yield [*line, ("dim", f" {row}")]
    yield "dim", "    " + "".join(f"{column:^3}" for column in range(8))
