"""The classes written in Rust behave like ordinary Python classes."""

import copy
import gc
import inspect
import pickle
import weakref
from types import SimpleNamespace
from unittest import mock

import pytest

import boardwork
from boardwork import ChessPiece, Color, FBoard, Knight, Pawn, Rook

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
    assert vars(instance) == {}
    reference = weakref.ref(instance)
    assert reference() is instance
    del instance
    assert reference() is None


@pytest.mark.parametrize("make", [FBoard, lambda: Rook(0, 0, Color.WHITE)])
def test_attributes_are_kept_by_copies_and_their_cycles_are_collected(make):
    instance = make()
    instance.owner = "a"
    copiers = [*COPIERS, FBoard.copy] if make is FBoard else COPIERS
    for twin in (copier(instance) for copier in copiers):
        assert vars(twin) == {"owner": "a"}
        twin.owner = "b"
    assert instance.owner == "a"
    instance.itself = [instance]
    reference = weakref.ref(instance)
    del instance
    gc.collect()
    assert reference() is None


def test_a_boards_method_can_be_patched():
    board = FBoard()
    with mock.patch.object(board, "move_x", return_value="patched"):
        assert board.move_x(1, 4) == "patched"
    assert board.move_x(1, 4) is True


@pytest.mark.parametrize("owner", ["class", "object"])
def test_a_patched_can_move_is_followed(owner):
    rook, victim = Rook(0, 0, Color.WHITE), Knight(0, 5, Color.BLACK)
    with mock.patch.object(Rook if owner == "class" else rook, "canMove", return_value=False):
        assert (rook.canKill(victim), rook.legal_moves()) == (False, [])
    assert (rook.canKill(victim), len(rook.legal_moves())) == (True, 14)


@pytest.mark.parametrize("owner", ["Rook", "Knight", "rook", "knight", "ChessPiece"])
def test_a_patched_getter_is_followed(owner):
    rook, knight = Rook(0, 0, Color.WHITE), Knight(3, 5, Color.BLACK)
    owners = {"rook": rook, "knight": knight} | vars(boardwork)
    column = 5 if owner.lower() == "rook" else 0
    with mock.patch.object(owners[owner], "getColumn", return_value=column):
        assert rook.canKill(knight)
        assert rook.canMove(3, column)
        assert (3, column) in rook.legal_moves()
    assert not rook.canKill(knight)


@pytest.mark.parametrize(("row", "expected"), [(1, True), (2, False), (8, False)])
def test_any_object_with_the_getters_can_be_killed(row, expected):
    answers = {"getRow": row, "getColumn": 1, "getColor": Color.BLACK}
    fake = mock.Mock(spec=ChessPiece, **{f"{name}.return_value": answers[name] for name in answers})
    duck = SimpleNamespace(**{name: getattr(fake, name) for name in answers})
    assert [Pawn(0, 0, Color.WHITE).canKill(it) for it in (fake, duck)] == [expected] * 2


@pytest.mark.parametrize(
    ("victim", "message"),
    [
        (SimpleNamespace(getRow=int), "not SimpleNamespace: it has no method getColumn"),
        (mock.Mock(spec=ChessPiece), r"result of getRow\(\) must be an integer, not Mock"),
        (SimpleNamespace(getRow=int, getColumn=int, getColor=str), r"getColor\(\) must be Color"),
    ],
)
def test_nothing_else_can_be_killed(victim, message):
    with pytest.raises(TypeError, match=message):
        Rook(0, 0, Color.WHITE).canKill(victim)


def test_load_rules_knows_the_built_in_editions():
    rules = boardwork.load_rules("corner")
    assert (repr(rules), rules.x_start) == ("load_rules('corner')", (0, 0))
    assert pickle.loads(pickle.dumps(rules)) is rules
    assert pickle.dumps(FBoard(rules)) == pickle.dumps(FBoard("corner"))
    assert FBoard("corner").get_rules() == "corner"
    assert boardwork.load_rules("double-step").name == "double-step"


def test_unknown_arguments_are_refused():
    with pytest.raises(TypeError, match="size"):
        FBoard(size=9)


def test_help_has_signatures_and_words():
    assert str(inspect.signature(FBoard)) == "(rules='row7')"
    assert str(inspect.signature(Rook)) == "(row, column, color)"
    assert str(inspect.signature(FBoard().move_x)) == "(row, column)"
    names = [getattr(boardwork, name) for name in boardwork.__all__ if name[0] != "_"]
    methods = [m for cls in (FBoard, ChessPiece) for n, m in inspect.getmembers(cls) if n[0] != "_"]
    assert [each for each in names + methods if not each.__doc__] == []
