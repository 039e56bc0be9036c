"""The classes written in Rust behave like ordinary Python classes."""

import copy
import inspect
import pickle
import weakref

import pytest

import boardwork
from boardwork import ChessPiece, Color, FBoard, Rook

COPIERS = [
    copy.copy,
    copy.deepcopy,
    *(
        lambda it, p=p: pickle.loads(pickle.dumps(it, p))
        for p in range(pickle.HIGHEST_PROTOCOL + 1)
    ),
]


class Named(FBoard):
    def __init__(self, name, *, rules="corner"):
        super().__init__(rules)
        self.name, self.history = name, []


class Slotted(FBoard):
    __slots__ = ("__secret", "unset")

    def __init__(self):
        self.__secret = 7


class Tower(Rook):
    def __new__(cls, name):
        return super().__new__(cls)

    def __init__(self, name):
        super().__init__(0, 7, Color.BLACK)
        self.name = name


@pytest.mark.parametrize("copier", [*COPIERS, FBoard.copy])
def test_a_copy_keeps_the_class_the_attributes_and_the_game(copier):
    board = Named("mine")
    board.move_x(row=1, column=1)
    twin = copier(board)
    assert (type(twin), twin.name, repr(twin)) == (Named, "mine", repr(board))
    assert twin.move_x(2, 2)
    assert twin.get_position() != board.get_position()
    assert copier(Slotted())._Slotted__secret == 7
    assert repr(copier(FBoard("corner"))) == repr(FBoard("corner"))


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copied_piece_is_equal(copier):
    assert copier(Rook(1, 2, Color.WHITE)) == Rook(1, 2, Color.WHITE)
    assert (copier(Tower("east")), copier(Tower("east")).name) == (Tower("east"), "east")


def test_a_deep_copy_follows_cycles():
    board = Named("mine")
    board.history.append(board)
    twin = copy.deepcopy(board)
    assert twin.history[0] is twin


def test_stored_pickles_still_open():
    board = pickle.loads(
        b"cboardwork._core\n_restore_board\n(cboardwork\nFBoard\n"
        b"V5o1o/6o1/7o/8/8/8/1x6/8\nVcorner\ntR."
    )
    assert repr(board) == "FBoard.from_position('5o1o/6o1/7o/8/8/8/1x6/8', rules='corner')"
    piece = pickle.loads(
        b"cboardwork._core\n_restore_piece\n(cboardwork\nRook\nI1\nI2\ncboardwork\nColor\n(I2\ntRtR."
    )
    assert piece == Rook(1, 2, Color.WHITE)
    analysis = pickle.loads(
        b"cboardwork._core\nanalyze\n(cboardwork._core\n_restore_board\n(cboardwork\nFBoard\n"
        b"Vo1o1o1o1/8/8/8/8/8/8/3x4\nVrow7\ntRVo\ntR."
    )
    assert analysis == boardwork.analyze(FBoard(), "o")
    move = pickle.loads(b"cboardwork\nRankedMove\n((I1\nI2\ntVo\nI44\ntR.")
    assert move == boardwork.analyze(FBoard()).moves[0]


@pytest.mark.parametrize("rules", ["row7", "corner"])
def test_a_repr_can_be_pasted_back(rules):
    board = FBoard(rules=rules)
    assert eval(repr(board)).legal_o_moves() == board.legal_o_moves()


def test_boards_compare_by_identity():
    assert len({FBoard(), FBoard()}) == 2


@pytest.mark.parametrize("make", [FBoard, lambda: Rook(0, 0, Color.WHITE)])
def test_weak_references_but_no_data_members(make):
    instance = make()
    assert all(callable(getattr(instance, name)) for name in dir(instance) if name[0] != "_")
    with pytest.raises(AttributeError):
        instance.extra = 1
    reference = weakref.ref(instance)
    assert reference() is instance
    del instance
    assert reference() is None


def test_unknown_arguments_are_refused():
    with pytest.raises(TypeError, match="size"):
        FBoard(size=9)


def test_help_has_signatures_and_words():
    assert str(inspect.signature(FBoard)) == "(rules='row7')"
    assert str(inspect.signature(Rook)) == "(row, column, color)"
    assert str(inspect.signature(FBoard().move_x)) == "(row, column)"
    names = [getattr(boardwork, name) for name in boardwork.__all__ if name[0] != "_"]
    methods = [m for cls in (FBoard, ChessPiece) for n, m in vars(cls).items() if n[0] != "_"]
    assert [each for each in names + methods if not each.__doc__] == []
