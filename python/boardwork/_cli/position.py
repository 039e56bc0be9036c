"""The starting position of the commands `play` and `analyze`, and how they draw a board."""

from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterator

from boardwork import FBoard, _core
from boardwork._cli import terminal
from boardwork._cli.game import Move, Turn
from boardwork._cli.terminal import Span
from boardwork._errors import UsageError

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


def read_start(options: Namespace) -> Turn:
    try:
        if options.position is None:
            return Turn(FBoard(options.rules), options.to_move)
        return Turn(FBoard.from_position(options.position, options.rules), options.to_move)
    except ValueError as error:
        raise UsageError(str(error)) from None


def draw_board(turn: Turn, marked: Collection[Move] = ()) -> Iterator[Span | list[Span]]:
    """Draws the board for the terminal. With colour, the board is chequered and the empty squares
    in `marked` are highlighted."""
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
