"""The names that the chess-piece assignment prescribes, and its rubric."""

from typing import TYPE_CHECKING, Literal, NamedTuple

from boardwork import _core
from boardwork._grading.model.edition import IMPORT, INTERFACE, Edition, Rule

if TYPE_CHECKING:
    from boardwork._core import _PieceEdition

NAMES = tuple(_core._piece_names())
CLASSES = (*NAMES, "ChessPiece", "Color")
OPTIONAL = {edition.name: edition.optional for edition in _core._piece_editions()}
"""By edition: the pieces that a submission may leave out."""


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


def _make_piece_rules(piece: str, edition: "_PieceEdition") -> list[Rule]:
    if piece in edition.optional:
        basics, moves, kills = 1, 1, 1
    elif edition.optional:  # Required pieces get the points that the optional pieces do not.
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


def _make_edition(edition: "_PieceEdition") -> Edition:
    constructors = 6 if edition.restricts_constructors else 0
    rules = (
        Rule(IMPORT, 3, "The code compiles or imports cleanly", is_basic=True),
        Rule(
            INTERFACE,
            4,
            "Every piece is a ChessPiece, and Color is an enum",
            (IMPORT,),
            is_basic=True,
        ),
        *(rule for piece in NAMES for rule in _make_piece_rules(piece, edition)),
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
    return Edition.build_in(edition.name, rules)


EDITIONS = tuple(map(_make_edition, _core._piece_editions()))
