"""Words a fault in the chess pieces."""

from typing import TYPE_CHECKING

from boardwork._grading.assignments.pieces import drawing, script
from boardwork._grading.assignments.pieces import rubric as rules
from boardwork._grading.assignments.wording import LOSSES, mishap
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.language import Writer
from boardwork._grading.model.location import written
from boardwork._grading.model.report import Fault
from boardwork._grading.run.subject import Result
from boardwork._text import listed

if TYPE_CHECKING:
    from boardwork._core import _PieceFault


def word(
    found: "_PieceFault", result: Result, getter: str, submission: Submission, writer: Writer
) -> Fault:
    """The fault in a beginner's words. `result` is what its last call did in a new process."""
    error = result.error
    if found.expected is None:
        expected = "an exception" if found.must_raise else "a new piece"
    else:
        expected = writer.literal(found.expected)
    actual = "a new piece" if found.symptom in ("off_board", "back_row") else result.text
    location = submission.locate(error.file, error.line) if error else None
    method = {"getColor": getter, "constructor": "the constructor"}.get(found.method, found.method)
    if found.method == "getColor" and error and not location:
        problem = "there is no getter that returns the Color, such as getColor"
    elif found.symptom == "raised" or found.symptom in LOSSES:
        problem = f"{method} {mishap(found.symptom, error, writer.RAISES)}"
        if found.method == "constructor" and not found.must_raise:
            problem += " for a square that it should accept"
    else:
        gives = f"{writer.RAISES} {error.type}" if error else f"returns {actual}"
        problem = _meaning(found, method) or f"{method} {gives} where it should return {expected}"
    message = f"In {listed(found.pieces)}, {problem}."
    exits = error is not None and error.type == "SystemExit"
    picture = drawing.draw(found.diagram) if found.diagram else None
    return Fault(
        found.rules[0],
        message,
        script.reproduce(found, getter, writer, exits=exits),
        expected,
        actual,
        written(location),
        picture.text() if picture else None,
        found.count,
        _drawing=picture,
    )


def _meaning(found: "_PieceFault", method: str) -> str | None:
    """What a wrong answer means, if there is more to say than its value."""
    if found.symptom == "off_board":
        return "the constructor accepts a square off the board"
    if found.symptom == "back_row":
        return "the constructor accepts a pawn on its own back row"
    if found.rules[0] == rules.NO_SIDE_EFFECTS and found.method == "constructor":
        return "making a second piece changes the first: they share their data"
    if len(found.rules) > 1 and found.method in ("canMove", "canKill"):
        return f"{method} goes wrong in the same way, so look at the code that they share"
    return {
        rules.of(found.pieces[0], "moves"): "canMove is wrong about which squares it can move to",
        rules.of(found.pieces[0], "kills"): "canKill is wrong about which opponents it can kill",
        rules.OFF_BOARD: "canMove accepts a square off the board",
        rules.OWN_COLOR: "canKill accepts a piece of its own colour",
        rules.NO_SIDE_EFFECTS: f"{method} changes a piece, which shows in a later call",
    }.get(found.rules[0])
