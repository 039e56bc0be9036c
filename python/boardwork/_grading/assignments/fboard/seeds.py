"""Words the faults of `src/grading/fboard/seeds.rs`."""

from boardwork import _core
from boardwork._grading.model.edition import Edition

_WHEN = {
    "starts_won": "a new board says that the game is already won",
    "x_moves_straight": "x can move along a row or a column",
    "x_jumps": "x can move more than one square along a diagonal",
    "x_misses_lower_rows": "x cannot move to a row with a lower number",
    "x_misses_higher_rows": "x cannot move to a row with a higher number",
    "x_lands_on_o": "x can move onto an o",
    "x_leaves_the_board": "x can step diagonally off the board",
    "o_moves_straight": "an o can move along a row or a column",
    "o_jumps": "an o can move more than one square along a diagonal",
    "o_takes_any_diagonal": "an o can move in a diagonal direction that only x may take",
    "o_misses_lower_columns": "an o cannot move to a column with a lower number",
    "o_misses_higher_columns": "an o cannot move to a column with a higher number",
    "o_lands_on_o": "an o can move onto another o",
    "o_lands_on_x": "an o can move onto x",
    "o_leaves_the_board": "an o can step diagonally off the board",
    "o_comes_from_off_the_board": "an o can be moved from a square that is off the board",
    "o_comes_from_an_empty_square": "an o can be moved from a square that has none",
    "takes_turns": "a side cannot move twice in a row",
    "square_stays_taken": "no piece can move to a square that a piece has left",
    "refusal_moves_x": "a refused move leaves x unable to make its next legal one",
    "refusal_is_none": "a refused move returns None instead of False",
    "x_never_wins": "x reaches its goal and the game goes on",
    "x_wins_early": "x wins one step before its goal",
    "o_never_wins": "x is trapped and the game goes on",
    "o_wins_early": "o wins although x still has one way out",
    "x_moves_after_a_win": "x can still move after the game is won",
    "o_moves_after_a_win": "an o can still move after the game is won",
}


def mistakes(edition: Edition) -> list[str]:
    return [_WHEN[name] for name in _core._board_seeds(edition.choice).names]
