"""Draws the student's own board beside the right one, where that tells something."""

from typing import TYPE_CHECKING

from boardwork._grading.assignments.fboard import rubric as rules
from boardwork._grading.model.drawing import Board, Drawing

if TYPE_CHECKING:
    from boardwork._core import _BoardFault, _Grid

# What goes wrong under these depends on where the pieces stand.
_ABOUT_THE_POSITION = (rules.OCCUPIED, rules.O_SOURCE, rules.X_WINS, rules.O_WINS, rules.GAME_OVER)


def _board(title: str, grid: "_Grid") -> Board:
    marks = {"o": grid.o, "x": grid.x, "?": grid.unknown}
    return Board(title, {square: mark for mark, squares in marks.items() for square in squares})


def draw(found: "_BoardFault") -> Drawing | None:
    # Damage is there before the last call, and a wrong move shows after it.
    moment, when = (0, "Before") if found.symptom in ("damage", "not_made") else (1, "After")
    right = _board("should be", found.positions[moment])
    yours = _board("your board", found.grids[moment]) if found.grids else None
    squares = tuple(it for it in found.squares if 0 <= min(it) <= max(it) < 8)
    caption = f"{when} the last line"
    if yours and yours.marks != right.marks:
        unknown = "; ? is a marker that a new board lacks" if "?" in yours.marks.values() else ""
        return Drawing((yours, right), caption + unknown, squares)
    if found.rule in _ABOUT_THE_POSITION:
        return Drawing((yours or right,), caption, squares)
    return None
