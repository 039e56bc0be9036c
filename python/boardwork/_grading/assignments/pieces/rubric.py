"""The names that the chess-piece assignment prescribes, and its rubric."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal, NamedTuple

from boardwork import _core
from boardwork._grading.model.edition import IMPORT, INTERFACE, Edition, Rule
from boardwork._grading.run.replies import Class

NAMES = tuple(_core._piece_names())
CLASSES = (*NAMES, "ChessPiece", "Color")
BASE_KINDS = {
    "interface": "an interface",
    "abstract class": "an abstract class",
    "either": "an interface or an abstract class",
}
"""What ChessPiece must be in Java, for each value of the key `chess_piece`."""
CHOICES: dict[str, tuple[str, ...]] = {
    "king": ("required", "optional"),
    "double_step": (),
    "back_row_pawn": ("allowed", "refused", "either"),
    "chess_piece": tuple(BASE_KINDS),
}
"""The keys of an edition file's `[pieces]` table, with their values. No values means a boolean."""
Table = Mapping[str, str | bool]


class Signature(NamedTuple):
    """A method as the assignment declares it in Java."""

    returns: str
    name: str
    parameters: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.returns} {self.name}({', '.join(self.parameters)})"


# Each piece has three rules, such as `rook-class`, `rook-moves` and `rook-kills`.
Part = Literal["class", "moves", "kills"]
PARTS: tuple[Part, ...] = ("class", "moves", "kills")
# Each prescribed method, and which of a piece's three rules needs that method.
METHODS: dict[Signature, Part] = {
    Signature("int", "getRow"): "class",
    Signature("int", "getColumn"): "class",
    Signature("boolean", "canMove", ("int", "int")): "moves",
    Signature("boolean", "canKill", ("ChessPiece",)): "kills",
}
RENAMEABLE = (*CLASSES, *(method.name for method in METHODS), "getColor")
"""The keys of an edition file's `[names]` table."""

OFF_BOARD = "off-board"
OWN_COLOR = "own-color"
NO_SIDE_EFFECTS = "no-side-effects"
RETURN_VALUES = "return-values"
CONSTRUCTORS = "constructors"
_LOADING = (IMPORT, INTERFACE)


def name_rule(piece: str, part: Part) -> str:
    """The name of one of a piece's own rules."""
    return f"{piece.lower()}-{part}"


def _name_rules(part: Part) -> tuple[str, ...]:
    return tuple(name_rule(piece, part) for piece in NAMES)


def list_optional(table: Table) -> tuple[str, ...]:
    """The pieces that a submission may leave out."""
    return ("King",) if table["king"] == "optional" else ()


def name_base_kind(base: Class) -> str:
    """What a Java solution's ChessPiece is, in the words of the key `chess_piece`."""
    return "abstract class" if base.kind == "class" and base.is_abstract else base.kind


def _make_piece_rules(piece: str, optional: tuple[str, ...]) -> list[Rule]:
    if piece in optional:
        basics, moves, kills = 1, 1, 1
    elif optional:  # Required pieces get the points that the optional pieces do not.
        basics, moves, kills = 3, 7, 5
    else:
        basics, moves, kills = 3, 5, 4
    return [
        Rule(
            name_rule(piece, "class"),
            basics,
            f"{piece} keeps its row, column and colour",
            (*_LOADING, name_rule(piece, "moves"), *_name_rules("moves"), *_name_rules("class")),
        ),
        Rule(
            name_rule(piece, "moves"),
            moves,
            f"{piece}.canMove accepts the right squares",
            (name_rule(piece, "class"), *_LOADING),
        ),
        Rule(
            name_rule(piece, "kills"),
            kills,
            f"{piece}.canKill accepts the right opponents",
            (
                name_rule(piece, "class"),
                name_rule(piece, "moves"),
                NO_SIDE_EFFECTS,
                *_name_rules("class"),
            ),
        ),
    ]


def _make_edition(name: str, table: Table) -> Edition:
    constructors = 6 if table["back_row_pawn"] == "refused" else 0
    rules = (
        Rule(IMPORT, 3, "The code compiles or imports cleanly", is_basic=True),
        Rule(
            INTERFACE,
            4,
            "Every piece is a ChessPiece, and Color is an enum",
            (IMPORT,),
            is_basic=True,
        ),
        *(rule for piece in NAMES for rule in _make_piece_rules(piece, list_optional(table))),
        Rule(OFF_BOARD, 5, "No piece can move off the board", _name_rules("moves")),
        Rule(OWN_COLOR, 5, "No piece can kill its own colour", _name_rules("kills")),
        Rule(
            NO_SIDE_EFFECTS,
            3,
            "Asking, or making another piece, changes nothing",
            _name_rules("moves"),
        ),
        Rule(
            RETURN_VALUES,
            2,
            "canMove and canKill answer with a real true or false",
            _name_rules("moves"),
        ),
        Rule(
            CONSTRUCTORS,
            constructors,
            "Constructors refuse just the impossible squares",
            _name_rules("moves"),
        ),
    )
    return replace(Edition.build_in(name, rules), pieces={**table, "chess_piece": "interface"})


EDITIONS = tuple(_make_edition(name, table) for name, table in _core._piece_editions())
