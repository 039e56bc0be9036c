import enum
from itertools import product

import pytest

import chess
from boardwork import Bishop, ChessPiece, Color, King, Knight, Pawn, Queen, Rook

PIECES = [Bishop, Knight, Queen, Rook, Pawn, King]
SQUARES = list(product(range(8), repeat=2))
WHITE, BLACK = Color.WHITE, Color.BLACK
OTHER = {WHITE: BLACK, BLACK: WHITE}
each_piece = pytest.mark.parametrize("piece", PIECES)


def by_python_chess(piece, row, column, color):
    """The squares that python-chess lets a lone piece move to, and those that it attacks."""
    board, origin = chess.Board(None), chess.square(column, row)
    board.turn = chess.WHITE if color is WHITE else chess.BLACK
    board.set_piece_at(origin, chess.Piece(getattr(chess, piece.__name__.upper()), board.turn))
    moves = {divmod(move.to_square, 8) for move in board.pseudo_legal_moves}
    if piece is Pawn:  # The assignment has no double step.
        moves = {square for square in moves if abs(square[0] - row) == 1}
    return moves, {divmod(square, 8) for square in board.attacks(origin)}


@each_piece
@pytest.mark.parametrize("color", Color)
def test_every_square_agrees_with_python_chess(piece, color):
    for row, column in SQUARES:
        ours = piece(row, column, color)
        moves, attacks = by_python_chess(piece, row, column, color)
        assert (ours.getRow(), ours.getColumn(), ours.getColor()) == (row, column, color)
        assert ours.legal_moves() == sorted(moves)
        for target in product(range(-3, 11), repeat=2):
            assert ours.canMove(*target) is (target in moves)
        for target, victim in product(SQUARES, PIECES):
            assert ours.canKill(victim(*target, OTHER[color])) is (target in attacks)
            assert ours.canKill(victim(*target, color)) is False


@each_piece
def test_bad_arguments_are_named(piece):
    with pytest.raises(ValueError, match="row must be from 0 to 7, not -1"):
        piece(-1, 0, WHITE)
    with pytest.raises(ValueError, match=f"column must be from 0 to 7, not {10**30}"):
        piece(0, 10**30, WHITE)
    with pytest.raises(TypeError, match=r"color must be Color\.BLACK or Color\.WHITE, not str"):
        piece(0, 0, "WHITE")
    with pytest.raises(TypeError, match="col must be an integer, not float"):
        piece(0, 0, WHITE).canMove(1, 1.0)
    with pytest.raises(TypeError, match="piece must be a ChessPiece, not tuple"):
        piece(0, 0, WHITE).canKill((1, 1))


@each_piece
def test_pieces_are_read_only_values(piece):
    ours = piece(row=1, column=2, color=WHITE)
    assert isinstance(ours, ChessPiece)
    assert eval(repr(ours)) == ours != (1, 2, WHITE)
    others = {piece(2, 1, WHITE), piece(1, 2, BLACK), *(each(1, 2, WHITE) for each in PIECES)}
    assert ours in others
    assert len(others) == 8
    with pytest.raises(AttributeError, match="read-only"):
        ours.__init__(5, 5, BLACK)
    assert ours == piece(1, 2, WHITE)


def test_color_is_an_enum():
    assert issubclass(Color, enum.Enum)
    assert [color.name for color in Color] == ["BLACK", "WHITE"]


def test_the_interface_cannot_be_instantiated():
    for cls in (ChessPiece, type("Idle", (ChessPiece,), {})):
        with pytest.raises(TypeError, match=f"{cls.__name__} cannot be instantiated"):
            cls(0, 0, WHITE)


@pytest.mark.parametrize("base", [ChessPiece, Rook])
def test_can_kill_and_legal_moves_follow_a_subclass(base):
    class Camel(base):
        def canMove(self, row, col):
            return {abs(row - self.getRow()), abs(col - self.getColumn())} == {1, 3}

    camel = Camel(0, 0, WHITE)
    assert camel.legal_moves() == [(1, 3), (3, 1)]
    assert camel.canKill(Pawn(1, 3, BLACK)) is True
    assert camel.canKill(Pawn(1, 3, WHITE)) is camel.canKill(Pawn(0, 3, BLACK)) is False
    assert Rook(0, 5, BLACK).canKill(camel) is True


def test_a_subclass_can_combine_pieces_and_override_getters():
    class Amazon(Queen, Knight):
        def canMove(self, row, col):
            return Queen.canMove(self, row, col) or Knight.canMove(self, row, col)

        def getRow(self):
            return 7

    amazon = Amazon(0, 0, WHITE)
    assert [amazon.canMove(*to) for to in [(5, 1), (7, 5), (2, 1)]] == [True, True, False]
    assert Rook(7, 7, BLACK).canKill(amazon)


def test_a_pawn_subclass_that_leaps_still_kills_diagonally():
    class Leaper(Pawn):
        def canMove(self, row, col):
            return super().canMove(row, col) or (row, col) == (3, self.getColumn())

    pawn = Leaper(1, 1, WHITE)
    assert pawn.legal_moves() == [(2, 1), (3, 1)]
    assert [pawn.canKill(Rook(*at, BLACK)) for at in [(2, 2), (3, 1)]] == [True, False]


def test_a_subclass_that_forgets_super_init_is_told():
    class Forgetful(Rook):
        def __init__(self):
            pass

    with pytest.raises(AttributeError, match=r"super\(\).__init__"):
        Forgetful().getRow()
