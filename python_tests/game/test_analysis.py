import copy
import pickle
import random

import pytest
from support import command

from boardwork import FBoard, RankedMove, analyze

STUCK_O = "8/8/8/8/8/1x6/8/1o1o1o1o"


def play(board, side, move):
    assert (board.move_x if side == "x" else board.move_o)(*move)


@pytest.mark.parametrize(
    ("rules", "side", "plies"),
    [("row7", "x", 44), ("row7", "o", 43), ("corner", "x", 36), ("corner", "o", 35)],
)
def test_best_moves_from_the_start_take_exactly_the_published_plies(rules, side, plies):
    board = FBoard(rules)
    for left in range(plies, 0, -1):
        analysis = analyze(board, to_move=side)
        assert (analysis.winner, analysis.plies) == ("o", left)
        play(board, side, analysis.best_move)
        side = "xo".replace(side, "")
    over = analyze(board, side)
    assert (board.get_game_state(), over.plies, over.best_move, over.moves) == (
        "O_WON",
        0,
        None,
        (),
    )


@pytest.mark.parametrize("rules", ["row7", "corner"])
def test_moves_are_all_the_legal_ones_best_first(rules):
    rng, winners = random.Random(1), set()
    for _ in range(100):
        board = FBoard(rules)
        for side in "xo" * 20:
            before, analysis = board.get_position(), analyze(board, side)
            legal = board.legal_x_moves() if side == "x" else board.legal_o_moves()
            assert sorted(it.move for it in analysis.moves) == legal
            assert board.get_position() == before
            if not legal:
                break
            merits = [
                0 if it.winner is None else (1 if it.winner == side else -1) / it.plies
                for it in analysis.moves
            ]
            assert merits == sorted(merits, reverse=True)
            assert analysis.moves[0] == RankedMove(
                analysis.best_move, analysis.winner, analysis.plies
            )
            winners.add(analysis.winner)
            play(board, side, rng.choice(legal))
    assert winners == ({"x", "o"} if rules == "row7" else {"x", "o", None})


def test_a_pass_counts_as_a_ply():
    analysis = analyze(FBoard.from_position(STUCK_O), "o")
    assert (analysis.winner, analysis.plies, analysis.best_move, analysis.moves) == (
        "x",
        10,
        None,
        (),
    )


def test_an_analysis_is_a_read_only_value():
    analysis = analyze(FBoard())
    with pytest.raises(AttributeError):
        analysis.winner = "x"
    assert pickle.loads(pickle.dumps(analysis)) == analysis != analyze(FBoard(), "o")
    assert copy.deepcopy(analysis.moves) == eval(repr(analysis.moves)) == analysis.moves


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match='to_move must be "x" or "o", not "white"'):
        analyze(FBoard(), "white")
    with pytest.raises(TypeError, match="board must be an FBoard, not str"):
        analyze(STUCK_O)


def test_the_command_shows_the_verdict_the_moves_and_the_line():
    lines = command("analyze", "--verbose").stdout.splitlines()
    assert "With x to move and perfect play: o wins in 44 plies." in lines
    assert lines[-1].split()[0] == "22."
    assert command("analyze").stdout.splitlines()[-1].startswith("Best line: x (0, 3) -> (1, 2), o")
    assert "o passes" in command("analyze", STUCK_O, "--to-move", "o").stdout
    drawn = command("analyze", "--verbose", "--rules", "corner", "7o/6o1/8/8/8/x1o1o3/8/8").stdout
    assert "perfect play: a draw." in drawn
    assert "and so on, for ever" in drawn.splitlines()[-1]


def test_the_command_says_what_is_wrong_with_a_position():
    result = command("analyze", "8/8")
    assert (result.returncode, "8 rows" in result.stderr) == (2, True)
