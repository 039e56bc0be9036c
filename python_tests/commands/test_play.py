import random

import pytest
from support import command

from boardwork import FBoard
from boardwork._cli.game import LEVELS, Turn, choose_move
from boardwork._cli.play import read_move


def play(typed, *arguments, **options):
    result = command("play", *arguments, stdin="".join(f"{it}\n" for it in typed), **options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.mark.parametrize(
    "text", ["1 4", "1,4", "(1, 4)", "[1;4]", "14", "0 3 1 4", "x 1 4", "fb.move_x(1, 4)"]
)
def test_moves_of_x_are_read_as_people_type_them(text):
    assert read_move(text, Turn(FBoard(), "x")) == (1, 4)


@pytest.mark.parametrize(
    "text", ["7 0 6 1", "7,0 6,1", "(7, 0) -> (6, 1)", "(7,0)-(6,1)", "7 0 to 6 1", "70-61"]
)
def test_moves_of_o_are_read_as_people_type_them(text):
    assert read_move(text, Turn(FBoard(), "o")) == (7, 0, 6, 1)


@pytest.mark.parametrize(
    ("side", "text", "words"),
    [
        ("x", "-1 2", "off the board"),
        ("x", "1 3", "diagonally"),
        ("x", "5 5 1 4", r"x is on \(0, 3\)"),
        ("x", "1.4", "Type the row"),
        ("x", "9" * 5000, "Type the row"),
        ("o", "6 1 5 0", "no o"),
        ("o", "6 1", "Type the row"),
    ],
)
def test_a_bad_move_says_why(side, text, words):
    with pytest.raises(ValueError, match=words):
        read_move(text, Turn(FBoard(), side))


def winner(x_level, o_level, seed):
    turn, rng = Turn(FBoard(), "x"), random.Random(seed)
    while not turn.is_over:
        level = x_level if turn.side == "x" else o_level
        turn = turn.after(turn.analysis.best_move and choose_move(turn, level, rng))
    return turn.analysis.winner


def test_the_levels_run_from_beatable_to_perfect():
    wins = [sum(winner("medium", level, seed) == "o" for seed in range(60)) for level in LEVELS]
    assert wins == sorted(set(wins))
    assert wins[0] < 6
    assert wins[-1] == 60


def test_a_lost_perfect_player_leaves_the_most_ways_to_go_wrong():
    turn, rng, differed = Turn(FBoard(), "x"), random.Random(1), False
    while not turn.is_over:
        move = choose_move(turn, "perfect", rng)
        if turn.side == "x":
            replies = {it.move: turn.after(it.move).analysis.moves for it in turn.analysis.moves}
            traps = {key: sum(it.winner == "x" for it in value) for key, value in replies.items()}
            assert traps[move] == max(traps.values())
            differed |= len(set(traps.values())) > 1
        turn = turn.after(move)
    assert differed


def test_a_seed_repeats_a_game():
    typed = ["1 4", "0 3"] * 4
    games = [play(typed, "--level", "easy", "--seed", seed).partition("\n\n")[2] for seed in "112"]
    assert games[0] == games[1] != games[2]


def test_hint_undo_and_quit():
    output = play(["undo", "hint", "1 4", "undo", "quit", "1 2"], "--seed", "1")
    assert "no move of yours" in output
    assert "Best is x (0, 3) -> (1, " in output
    assert output.partition("Took back x (0, 3) -> (1, 4).")[2].count(str(FBoard())[:17]) == 1
    assert output.endswith("left unfinished.\n")


def test_two_people_finish_and_see_the_move_that_threw_the_win_away():
    typed = [
        "1 4",
        "7 2 6 1",
        "2 5",
        "6 1 5 0",
        "3 4",
        "5 0 4 1",
        "4 3",
        "4 1 3 0",
        "5 2",
        "3 0 2 1",
    ]
    output = play([*typed, "6 1", "2 1 1 0", "7 2"], "--side", "both")
    assert "x wins: x has reached its goal." in output
    assert "threw the win away" in output
    assert " wins: " in output.splitlines()[-1]  # So the last position is on any screen.


def test_a_terminal_that_is_not_utf8_gets_plain_text():
    output = play(["\u265e", "1 4"], env={"PYTHONIOENCODING": "ascii"})
    assert output.isascii()
    assert "\x1b" not in output
