"""The command `analyze`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from boardwork import Analysis
from boardwork._cli import position, terminal
from boardwork._cli.game import Turn, describe_result
from boardwork._cli.terminal import Span

_LONGEST_DRAW = 60
"""The most plies (moves by one side) to show of a drawn game."""


def _play_best_line(turn: Turn) -> Iterator[str]:
    """Yields the moves of perfect play until the game ends. A drawn game stops when a position
    repeats, or after `_LONGEST_DRAW` moves."""
    seen: set[Analysis] = set()
    while not turn.is_over and turn.analysis not in seen:
        if len(seen) == _LONGEST_DRAW and turn.analysis.winner is None:
            break
        seen.add(turn.analysis)
        move = turn.analysis.best_move
        yield turn.describe(move)
        turn = turn.after(move)
    if not turn.is_over:
        yield "and so on, for ever"


def _render_lines(turn: Turn, *, verbose: bool) -> Iterator[Span | list[Span]]:
    yield from position.draw_board(turn)
    yield "", ""
    analysis = turn.analysis
    if turn.is_over:
        yield "bold", f"{describe_result(analysis)}."
        return
    yield "bold", f"With {turn.side} to move and perfect play: {describe_result(analysis)}."
    yield "", ""
    yield "bold", "Moves, best first" if analysis.moves else f"{turn.side} has no move, and passes."
    for option in analysis.moves:
        style = {turn.side: "green", turn.opponent: "red"}.get(option.winner or "", "yellow")
        yield [("", f"  {turn.describe(option.move)}   "), (style, describe_result(option))]
    yield "", ""
    line = list(_play_best_line(turn))
    if len(line) > 2 and not verbose:
        yield [("bold", "Best line: "), ("", f"{', '.join(line[:2])}, ... (--verbose shows all)")]
        return
    yield "bold", "Best line"
    for number in range(0, len(line), 2):
        yield (
            "",
            f"{number // 2 + 1:>4}. " + "".join(f"{ply:22}" for ply in line[number : number + 2]),
        )


def declare_analyze(parser: ArgumentParser) -> None:
    parser.set_defaults(run=_run)
    position.declare(parser)
    parser.add_argument("--verbose", action="store_true", help="show all of the best line")


def _run(options: Namespace) -> int:
    terminal.show(_render_lines(position.read_start(options), verbose=options.verbose))
    return 0
