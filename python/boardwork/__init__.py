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
    "SourceLine",
    "SuiteResult",
    "__version__",
    "analyze",
    "grade",
]

TYPE_CHECKING = False  # Importing `typing` would take longer than all the rest.
if TYPE_CHECKING:
    from boardwork._grading.grade import grade
    from boardwork._grading.model.report import Fault, Report, RuleResult, SourceLine, SuiteResult
else:

    def __getattr__(name: str) -> object:
        """Loads the grader on first use."""
        if name not in __all__:
            raise AttributeError(f"module 'boardwork' has no attribute {name!r}")
        from boardwork._grading import grade
        from boardwork._grading.model import report

        return getattr(grade if name == "grade" else report, name)

    def __dir__() -> list[str]:
        return __all__


del TYPE_CHECKING
