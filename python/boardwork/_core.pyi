from enum import Enum
from typing import Literal, SupportsIndex, TypeAlias, TypedDict, type_check_only

from typing_extensions import Self, disjoint_base

__all__ = [
    "Bishop",
    "ChessPiece",
    "Color",
    "FBoard",
    "King",
    "Knight",
    "Pawn",
    "Queen",
    "Rook",
    "__version__",
    "_examine_board",
    "_examine_pieces",
    "_restore_board",
    "_restore_piece",
]
__version__: str

_State: TypeAlias = Literal["UNFINISHED", "X_WON", "O_WON"]
_Square: TypeAlias = tuple[int, int]

@disjoint_base
class FBoard:
    def __init__(self, rules: str = "row7") -> None: ...
    @classmethod
    def from_position(cls, text: str, rules: str = "row7") -> Self: ...
    def get_game_state(self) -> _State: ...
    def move_x(self, row: SupportsIndex, column: SupportsIndex) -> bool: ...
    def move_o(
        self,
        from_row: SupportsIndex,
        from_column: SupportsIndex,
        to_row: SupportsIndex,
        to_column: SupportsIndex,
    ) -> bool: ...
    def legal_x_moves(self) -> list[_Square]: ...
    def legal_o_moves(self) -> list[tuple[int, int, int, int]]: ...
    def get_board(self) -> list[list[str]]: ...
    def get_position(self) -> str: ...
    def print_board(self) -> None: ...
    def copy(self) -> Self: ...

class Color(Enum):
    BLACK = 1
    WHITE = 2

@disjoint_base
class ChessPiece:
    def __new__(cls, *args: object, **kwargs: object) -> Self: ...  # A subclass's pass through.
    def __init__(self, row: SupportsIndex, column: SupportsIndex, color: Color) -> None: ...
    def getRow(self) -> int: ...
    def getColumn(self) -> int: ...
    def getColor(self) -> Color: ...
    # `int` and not `SupportsIndex`, so that a subclass may declare `int`.
    def canMove(self, row: int, col: int) -> bool: ...
    def canKill(self, piece: ChessPiece) -> bool: ...
    def legal_moves(self) -> list[_Square]: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

class Bishop(ChessPiece): ...
class Knight(ChessPiece): ...
class Queen(ChessPiece): ...
class Rook(ChessPiece): ...
class Pawn(ChessPiece): ...
class King(ChessPiece): ...

def _restore_board(cls: type[FBoard], text: str, rules: str) -> FBoard: ...
def _restore_piece(cls: type[ChessPiece], row: int, column: int, color: Color) -> ChessPiece: ...

@type_check_only
class _BoardFault(TypedDict):
    rule: str
    method: str
    symptom: str
    calls: bytes
    board: str
    expected: str
    reason: str | None

@type_check_only
class _BoardOutcome(TypedDict):
    faults: list[_BoardFault]
    untried: list[str]
    other_edition: str | None
    start: str
    samples: list[bytes]
    coverage: list[tuple[str, int, int]]
    toured: tuple[int, int, int, int] | None
    out_of_time: bool

@type_check_only
class _PieceFault(TypedDict):
    rule: str
    method: str
    symptom: str
    pieces: list[str]
    count: int
    calls: bytes
    expected: str
    squares: tuple[list[_Square], list[_Square]] | None

@type_check_only
class _PiecesOutcome(TypedDict):
    faults: list[_PieceFault]
    tried: list[str]
    own_square: list[str]
    other_edition: bool
    out_of_time: bool

def _examine_board(subject: object, rules: str, exhaustive: bool) -> _BoardOutcome: ...
def _examine_pieces(subject: object, double_step: bool, names: list[str]) -> _PiecesOutcome: ...
