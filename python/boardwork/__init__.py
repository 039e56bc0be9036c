"""The FBoard game and the chess pieces, exactly as the two assignments define them."""

from boardwork._core import (
    Analysis,
    Bishop,
    ChessPiece,
    Color,
    FBoard,
    King,
    Knight,
    Pawn,
    Queen,
    RankedMove,
    Rook,
    __version__,
    analyze,
)

__all__ = [
    "Analysis",
    "Bishop",
    "ChessPiece",
    "Color",
    "FBoard",
    "Fault",
    "King",
    "Knight",
    "Pawn",
    "Queen",
    "RankedMove",
    "Report",
    "Rook",
    "RuleResult",
    "Rules",
    "SourceLine",
    "SuiteResult",
    "__version__",
    "analyze",
    "grade",
    "load_rules",
]

TYPE_CHECKING = False  # Importing `typing` would take longer than importing all of boardwork.
if TYPE_CHECKING:
    from boardwork._grading.edition_file.reading import load_rules
    from boardwork._grading.grade import grade
    from boardwork._grading.model.edition import Rules
    from boardwork._grading.report import Fault, Report, RuleResult, SourceLine, SuiteResult
else:

    def __getattr__(name: str) -> object:
        """Loads the grader on first use."""
        if name not in __all__:
            raise AttributeError(f"module 'boardwork' has no attribute {name!r}")
        from importlib import import_module

        modules = {"grade": "grade", "load_rules": "edition_file.reading", "Rules": "model.edition"}
        return getattr(import_module(f"boardwork._grading.{modules.get(name, 'report')}"), name)

    def __dir__() -> list[str]:
        return __all__


def _restore_rules(name: str, folder: str, text: str, suite: bytes = b"") -> "Rules":
    """Unpickles a `Rules`. Stored pickles refer to this function by name, so do not rename it."""
    from boardwork._grading.edition_file.reading import parse

    return parse(name, folder, text, suite)


del TYPE_CHECKING
