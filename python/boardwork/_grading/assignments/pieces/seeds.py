"""Words the faults of `src/grading/pieces/seeds.rs`."""

from boardwork import _core
from boardwork._grading.assignments.pieces import rubric as rules
from boardwork._grading.model.edition import Edition

_WHEN = {
    "bishop_moves_straight": "a bishop can move along a row or a column",
    "bishop_misses_a_diagonal": "a bishop cannot move so that its row rises as its column falls, "
    "or the reverse",
    "bishop_kills_anywhere": "a bishop can kill an opponent that it cannot reach",
    "knight_moves_too_far": "a knight can make too long a jump, such as three squares by one",
    "knight_misses_wide_moves": "a knight cannot jump two columns and one row",
    "knight_never_kills": "a knight cannot kill at all",
    "rook_moves_diagonally": "a rook can move diagonally",
    "rook_misses_its_column": "a rook cannot move along its column",
    "queen_moves_anywhere": "a queen can move to any square",
    "queen_misses_diagonals": "a queen cannot move diagonally",
    "queen_misses_straight_moves": "a queen cannot move along a row or a column",
    "black_pawn_moves_up": "a black pawn moves the wrong way",
    "white_pawn_moves_back": "a white pawn can move backwards",
    "pawn_moves_two": "a pawn can move two squares when it should not",
    "pawn_misses_its_leap": "a pawn on its starting row cannot move two squares",
    "pawn_moves_diagonally": "a pawn can move diagonally without killing",
    "pawn_kills_straight": "a pawn can kill the piece straight ahead of it",
    "pawn_never_kills": "a pawn cannot kill at all",
    "king_moves_two": "a king can move two squares",
    "king_misses_diagonals": "a king cannot move diagonally",
    "moves_below_zero": "a piece can make its usual move to a row or column below 0",
    "moves_past_seven": "a piece can make its usual move to a row or column above 7",
    "row_and_column_swapped": "getRow and getColumn give each other's answer",
    "wrong_color": "a piece says that it has the other colour",
}
_WHEN |= {
    f"{piece}_kills_its_own": f"a {piece} can kill a piece of its own colour"
    for piece in map(str.lower, rules.NAMES)
}


def mistakes(edition: Edition) -> list[str]:
    return [_WHEN[name] for name in _core._piece_seeds(edition.based_on).names]
