import random
import re
import threading

import plain
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from support import SQUARES, random_call

from boardwork import FBoard

START = "o1o1o1o1/8/8/8/8/8/8/3x4"


@pytest.mark.parametrize("rules", plain.EDITIONS)
def test_agrees_with_the_plain_model_on_random_calls(rules):
    rng, endings = random.Random(1), set()
    for _ in range(300):
        ours, model = FBoard(rules), plain.EDITIONS[rules]()
        for _ in range(400):
            method, arguments = random_call(rng, model.get_board())
            assert getattr(ours, method)(*arguments) is getattr(model, method)(*arguments)
            assert ours.get_game_state() == model.get_game_state()
        assert ours.get_board() == model.get_board()
        assert FBoard.from_position(ours.get_position(), rules).get_board() == model.get_board()
        endings.add(ours.get_game_state())
    assert endings == {"UNFINISHED", "X_WON", "O_WON"}


@pytest.mark.parametrize("far", [-1, 8, 127, 257, -255, 2**32 + 1, 2**63, 2**64 + 1, 10**30])
def test_any_integer_off_the_board_is_refused(far):
    board = FBoard()
    assert board.move_x(far, 4) is board.move_x(1, far) is False
    assert board.move_o(far, 0, 6, 1) is board.move_o(7, 0, 6, far) is False
    assert board.get_position() == START


@pytest.mark.parametrize("bad", [1.0, "1", None])
@pytest.mark.parametrize("name", ["from_row", "from_column", "to_row", "to_column"])
def test_a_coordinate_that_is_no_integer_is_named(name, bad):
    board = FBoard()
    arguments = {"from_row": 7, "from_column": 0, "to_row": 6, "to_column": 1, name: bad}
    with pytest.raises(TypeError, match=f"^{name} must be an integer, not {type(bad).__name__}"):
        board.move_o(**arguments)
    with pytest.raises(TypeError, match=r"^column must be"):
        board.move_x(10**30, bad)
    assert board.get_position() == START


def test_an_object_with_index_is_a_coordinate_and_may_use_the_board():
    board = FBoard()

    class One:
        def __index__(self):
            return len(board.legal_x_moves()) - 1

    assert board.move_x(One(), 4) is True


@pytest.mark.parametrize(
    ("text", "state", "o_moves"),
    [
        ("8/8/8/8/8/8/2o1o3/1o1x1o2", "O_WON", 0),
        ("x1o1o1o1/1o6/8/8/8/8/8/8", "X_WON", 0),
        ("8/8/8/8/8/1x6/8/1o1o1o1o", "UNFINISHED", 0),
        (START, "UNFINISHED", 7),
    ],
)
def test_the_state_follows_from_the_position(text, state, o_moves):
    board = FBoard.from_position(text)
    assert board.get_game_state() == state
    assert len(board.legal_o_moves()) == o_moves
    assert bool(board.legal_x_moves()) == (state == "UNFINISHED")


def test_legal_moves_fit_the_move_methods():
    board = FBoard()
    assert board.legal_x_moves() == [(1, 2), (1, 4)]
    assert [board.copy().move_o(*move) for move in board.legal_o_moves()] == [True] * 7


def test_get_board_is_a_fresh_copy():
    board = FBoard()
    board.get_board()[0][3] = "o"
    assert board.get_board()[0] == ["", "", "", "x", "", "", "", ""]


def test_print_board_shows_a_labelled_diagram(capsys):
    FBoard().print_board()
    lines = capsys.readouterr().out.splitlines()
    assert lines == str(FBoard()).splitlines()
    assert [lines[0], *lines[7:]] == ["7 o . o . o . o .", "0 . . . x . . . .", "  0 1 2 3 4 5 6 7"]


def test_case_and_surrounding_space_do_not_matter():
    assert FBoard.from_position(f"\ufeff \t{START.upper()}\u00a0\r\n").get_position() == START


@pytest.mark.parametrize(
    ("text", "rules", "message"),
    [
        ("8/8", "row7", "8 rows"),
        (START.replace("x", "\x1b"), "row7", r"row 0 has the character '\\u\{1b\}'"),
        (START.replace("x", "\ud800"), "row7", "row 0 has the character"),
        (START.replace("3x4", "8"), "row7", "exactly one x, not 0"),
        (START, "corner", r"\(0, 3\) is not a playable square .* must be even"),
        (START, "Row7", 'unknown rules "Row7".*"row7", "corner"'),
    ],
)
def test_bad_position_text_says_what_is_wrong(text, rules, message):
    with pytest.raises(ValueError, match=message):
        FBoard.from_position(text, rules=rules)


@given(st.lists(st.text("xoXO012345678 é", max_size=9), min_size=7, max_size=9))
def test_text_without_five_pieces_gives_a_value_error(rows):
    text = "/".join(rows)
    assume(sorted(re.findall("[xo]", text.lower())) != [*"oooox"])
    with pytest.raises(ValueError, match=r"row|exactly"):
        FBoard.from_position(text)


@given(
    st.lists(
        st.sampled_from([it for it in SQUARES if sum(it) % 2]), min_size=5, max_size=5, unique=True
    )
)
def test_any_placement_is_read_and_written_back(squares):
    rows = [[""] * 8 for _ in range(8)]
    for (row, column), mark in zip(squares, "xoooo", strict=True):
        rows[row][column] = mark
    dotted = "/".join("".join(mark or "." for mark in row) for row in reversed(rows))
    text = re.sub(r"\.+", lambda run: str(len(run[0])), dotted)
    board = FBoard.from_position(text)
    assert (board.get_board(), board.get_position()) == (rows, text)


def test_wrong_types_for_text_and_rules_are_named():
    with pytest.raises(TypeError, match="text must be a string, not bytes"):
        FBoard.from_position(START.encode())
    with pytest.raises(TypeError, match="rules must be a string, not int"):
        FBoard(7)


def test_threads_share_a_board_without_losing_a_move():
    board, made = FBoard(), []

    def shuttle():
        out = sum(board.move_x(1, 4) - board.move_x(0, 3) for _ in range(100_000))
        made.append(out)

    threads = [threading.Thread(target=shuttle) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (len(made), sum(made), board.get_position()) == (4, 0, START)


@pytest.mark.parametrize("rules", ["row7", "corner"])
def test_the_squares_of_the_pieces_agree_with_the_board(rules):
    board, rng = FBoard(rules), random.Random(1)
    for _ in range(300):
        grid = board.get_board()
        assert [board.get_x_square()] == [(r, c) for r, c in SQUARES if grid[r][c] == "x"]
        assert board.get_o_squares() == [(r, c) for r, c in SQUARES if grid[r][c] == "o"]
        method, arguments = random_call(rng, grid)
        getattr(board, method)(*arguments)
