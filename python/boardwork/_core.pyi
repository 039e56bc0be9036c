from collections.abc import Sequence
from enum import Enum
from typing import Literal, SupportsIndex, TypeAlias, TypedDict, final, type_check_only

from typing_extensions import Self, disjoint_base

from boardwork import Rules

__all__ = [
    "Analysis",
    "Bishop",
    "ChessPiece",
    "Color",
    "FBoard",
    "King",
    "Knight",
    "Pawn",
    "Queen",
    "RankedMove",
    "Rook",
    "__version__",
    "_board_checks",
    "_board_editions",
    "_board_rules",
    "_board_seeds",
    "_codes",
    "_define_game",
    "_examine_board",
    "_examine_pieces",
    "_game",
    "_keeps_its_square",
    "_operations",
    "_piece_checks",
    "_piece_editions",
    "_piece_names",
    "_piece_rules",
    "_piece_seeds",
    "_refusal",
    "_restore_board",
    "_restore_piece",
    "_steps_to_goal",
    "analyze",
]
__version__: str

_State: TypeAlias = Literal["UNFINISHED", "X_WON", "O_WON"]
_Side: TypeAlias = Literal["x", "o"]
_Square: TypeAlias = tuple[int, int]
_Refusal: TypeAlias = Literal[
    "game_over",
    "source_off_board",
    "target_off_board",
    "no_piece",
    "not_diagonal",
    "backwards",
    "occupied",
]
_Failure: TypeAlias = Literal["raised", "stuck", "died", "out_of_memory", "out_of_disk"]
_Family: TypeAlias = Literal[
    "core",
    "moves",
    "closing_in",
    "neighbourhoods",
    "edges",
    "boards",
    "long_games",
    "traps",
    "unasked",
]

@disjoint_base
class FBoard:
    def __init__(self, rules: str | Rules = "row7") -> None: ...
    @classmethod
    def from_position(cls, text: str, rules: str | Rules = "row7") -> Self: ...
    def get_game_state(self) -> _State: ...
    # `int` and not `SupportsIndex`, so that a subclass may declare `int`.
    def move_x(self, row: int, column: int) -> bool: ...
    def move_o(self, from_row: int, from_column: int, to_row: int, to_column: int) -> bool: ...
    def legal_x_moves(self) -> list[_Square]: ...
    def legal_o_moves(self) -> list[tuple[int, int, int, int]]: ...
    def get_board(self) -> list[list[str]]: ...
    def get_position(self) -> str: ...
    def get_rules(self) -> str | Rules: ...
    def print_board(self) -> None: ...
    def copy(self) -> Self: ...
    def to_svg(self) -> str: ...
    def _repr_svg_(self) -> str: ...

def analyze(board: FBoard, to_move: str = "x") -> Analysis: ...

@final
class Analysis:
    @property
    def winner(self) -> _Side | None: ...
    @property
    def plies(self) -> int | None: ...
    @property
    def best_move(self) -> tuple[int, ...] | None: ...
    @property
    def moves(self) -> tuple[RankedMove, ...]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class RankedMove:
    def __new__(cls, move: Sequence[int], winner: _Side | None, plies: int | None) -> Self: ...
    @property
    def move(self) -> tuple[int, ...]: ...
    @property
    def winner(self) -> _Side | None: ...
    @property
    def plies(self) -> int | None: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

class Color(Enum):
    BLACK = 1
    WHITE = 2

@disjoint_base
class ChessPiece:
    def __init__(self, row: SupportsIndex, column: SupportsIndex, color: Color) -> None: ...
    def getRow(self) -> int: ...
    def getColumn(self) -> int: ...
    def getColor(self) -> Color: ...
    # `int` and not `SupportsIndex`, so that a subclass may declare `int`.
    def canMove(self, row: int, col: int) -> bool: ...
    def canKill(self, piece: ChessPiece) -> bool: ...
    def legal_moves(self) -> list[_Square]: ...
    def to_svg(self) -> str: ...
    def _repr_svg_(self) -> str: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

class Bishop(ChessPiece): ...
class Knight(ChessPiece): ...
class Queen(ChessPiece): ...
class Rook(ChessPiece): ...
class Pawn(ChessPiece): ...
class King(ChessPiece): ...

def _refusal(board: FBoard, move: tuple[int, ...]) -> _Refusal | None: ...
def _restore_board(cls: type[FBoard], text: str, rules: str | Rules) -> FBoard: ...
def _restore_piece(cls: type[ChessPiece], row: int, column: int, color: Color) -> ChessPiece: ...

@type_check_only
class _Game(TypedDict):
    x_start: _Square
    o_start: list[_Square]
    o_steps: list[_Square]
    goal: list[_Square]

def _game(rules: str | Rules) -> _Game: ...
def _steps_to_goal(rules: str | Rules) -> int: ...
def _define_game(rules: Rules, name: str, game: _Game) -> None: ...

# The rest is for the grader. `src/bindings/grading` has the classes, which are read-only.
def _operations() -> dict[str, int]: ...
def _codes() -> dict[str, int]: ...

@type_check_only
class _Check:
    requests: bytes
    answers: list[int]
    refusal: tuple[int, str] | None

@type_check_only
class _Caveats:
    was_cut: bool
    out_of_time: bool
    is_worn: bool

@type_check_only
class _Outcome:
    shown: list[str]
    unsteady: list[str]
    other_edition: str | None
    caveats: _Caveats

@type_check_only
class _BoardCall:
    board: int
    method: str
    arguments: list[int]

@type_check_only
class _BoardScript:
    calls: list[_BoardCall]
    requests: bytes

@type_check_only
class _Grid:
    x: list[_Square]
    o: list[_Square]
    unknown: list[_Square]

@type_check_only
class _BoardFault:
    rule: str
    method: str
    symptom: (
        Literal[
            "refused",
            "accepted",
            "not_made",
            "damage",
            "early_win",
            "missed_win",
            "moved_unreported",
            "value",
            "raised_after_move",
        ]
        | _Failure
    )
    script: _BoardScript
    is_testable: bool
    blamed: int
    positions: list[_Grid]
    grids: list[_Grid] | None
    squares: list[_Square]
    answer: int
    expected: bool | _State | None
    refusal: _Refusal | None

@type_check_only
class _Coverage:
    family: _Family
    played: int
    planned: int

@type_check_only
class _Toured:
    positions: int
    all_positions: int
    moves: int
    all_moves: int

@type_check_only
class _BoardOutcome(_Outcome):
    faults: list[_BoardFault]
    start: _Grid | None
    x_moves_from: _Square | None
    samples: list[_BoardScript]
    coverage: list[_Coverage]
    toured: _Toured | None

def _board_checks(edition: str | Rules) -> list[_Check]: ...
def _board_editions() -> list[str]: ...
def _board_rules(edition: str | Rules) -> list[str]: ...
def _examine_board(subject: object, edition: str | Rules, exhaustive: bool) -> _BoardOutcome: ...

@type_check_only
class _PieceCall:
    slot: int
    method: str
    piece: str | None
    arguments: list[int | Color]

@type_check_only
class _PieceDiagram:
    piece: _Square
    expected: list[_Square]
    actual: list[_Square]

@type_check_only
class _PieceFault:
    rules: list[str]
    method: str
    symptom: Literal["wrong", "other_edition", "off_board", "back_row"] | _Failure
    pieces: list[str]
    count: int
    calls: list[_PieceCall]
    requests: bytes
    expected: bool | int | Color | None
    must_raise: bool
    answer: int
    diagram: _PieceDiagram | None

@type_check_only
class _PiecesOutcome(_Outcome):
    faults: list[_PieceFault]
    has_working_piece: bool
    inheritors: list[str]
    own_square: list[str]

@type_check_only
class _PieceEdition:
    name: str
    optional: list[str]
    restricts_constructors: bool

def _piece_checks(edition: str, name: str) -> list[_Check]: ...
def _piece_editions() -> list[_PieceEdition]: ...
def _piece_names() -> list[str]: ...
def _piece_rules() -> list[str]: ...
def _keeps_its_square(subject: object, name: str) -> bool: ...
def _examine_pieces(subject: object, edition: str, names: list[str]) -> _PiecesOutcome: ...

@type_check_only
class _Seeds:
    names: list[str]
    def reply(self, question: str) -> str: ...

def _board_seeds(edition: str | Rules) -> _Seeds: ...
def _piece_seeds(edition: str) -> _Seeds: ...
