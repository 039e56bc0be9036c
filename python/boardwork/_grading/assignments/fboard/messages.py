"""Words a fault in an FBoard."""

from typing import TYPE_CHECKING

from boardwork._grading.assignments import names
from boardwork._grading.assignments.fboard import drawing, script
from boardwork._grading.assignments.fboard import rubric as rules
from boardwork._grading.assignments.wording import mishap
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.python import script as writer
from boardwork._grading.model.edition import Edition
from boardwork._grading.model.location import written
from boardwork._grading.model.report import Fault
from boardwork._grading.run.replies import Class, Raised
from boardwork._grading.run.subject import Result
from boardwork._text import listed

if TYPE_CHECKING:
    from boardwork._core import _BoardFault, _BoardOutcome, _Grid, _Refusal

REFUSALS: "dict[_Refusal, str]" = {
    "game_over": "the game has already been won",
    "source_off_board": "the square to move from is off the board",
    "target_off_board": "the square to move to is off the board",
    "no_piece": "there is no o on the square to move from",
    "not_diagonal": "it is not one square diagonally",
    "backwards": "an o may not go in that direction",
    "occupied": "the square to move to is occupied",
}


def word(
    found: "_BoardFault",
    result: Result,
    outcome: "_BoardOutcome",
    submission: Submission,
    cls: Class,
    edition: Edition,
) -> Fault:
    """The fault in a beginner's words. `result` is what its last call did in a new process."""
    error = result.error
    location = submission.locate(error.file, error.line) if error else None
    method = edition.named(found.method)
    if error and not location and (message := _unusable(found.method, error, cls, edition)):
        if found.method == rules.CLASS:
            location = submission.locate(cls.file, cls.line)
    elif found.symptom == "damage":
        message = _damage(found, method, outcome)
    else:
        message = _wrong_answer(found, method, result) or _failure(found, method, error)
    reproduce = None
    if found.is_testable:
        reproduce = script.reproduce(
            found, edition, exits=error is not None and error.type == "SystemExit"
        )
    else:
        calls = "; ".join(script.statements(found.script.calls, edition)[-12:])
        message += f" On your board, that shows in the last of these calls: {calls}."
    picture = drawing.draw(found)
    return Fault(
        found.rule,
        message,
        reproduce,
        "a new board" if found.expected is None else writer.literal(found.expected),
        result.text,
        written(location),
        picture.text() if picture else None,
        _drawing=picture,
    )


def _unusable(usual: str, error: Raised, cls: Class, edition: Edition) -> str:
    """Why a call did not even reach the student's code, if that is plain."""
    name, method = edition.named(rules.CLASS), edition.named(usual)
    if usual == rules.CLASS and error.type == "TypeError":
        return f"{name}() must work with no arguments, but raises {error}."
    if usual in rules.METHODS and not cls.named(method) and error.type == "AttributeError":
        others = {it.name for it in cls.methods} - set(map(edition.named, rules.METHODS))
        return f"{name} has no method {method}.{names.hint(method, others)}"
    return ""


def _damage(found: "_BoardFault", method: str, outcome: "_BoardOutcome") -> str:
    if found.rule == rules.START:
        return _wrong_start(outcome)
    if found.rule == rules.INDEPENDENT_BOARDS:
        return "Boards share their data: one board changes what another does."
    if found.rule == rules.BOARD_UPDATES:
        return f"A move by {method} leaves the board wrong, which shows in a later call."
    call = f"A move that {method} refuses" if rules.METHODS[found.method] else method
    return f"{call} changes the board, which shows in a later call."


def _wrong_start(outcome: "_BoardOutcome") -> str:
    grid, moves_from = outcome.start, outcome.x_moves_from
    if moves_from and (grid is None or moves_from not in grid.x):
        has = f" Its grid has {_pieces(grid)}." if grid else ""
        return (
            f"On a new board, x moves as if it stood on {moves_from}, which is not the start.{has}"
        )
    if grid is None:
        return "A new board does not have its pieces on their starting squares."
    return f"A new board has {_pieces(grid)}, which is not the start."


def _pieces(grid: "_Grid") -> str:
    def where(squares: list[tuple[int, int]]) -> str:
        if len(squares) > 8:
            return f"{len(squares)} squares"
        return listed(map(str, squares)) if squares else "no square"

    return f"x on {where(grid.x)}, and o on {where(grid.o)}"


def _wrong_answer(found: "_BoardFault", method: str, result: Result) -> str | None:
    gives = f"raises {result.error.type}" if result.error else f"returns {result.text}"
    expected = "" if found.expected is None else writer.literal(found.expected)
    reason = REFUSALS[found.refusal] if found.refusal else ""
    match found.symptom:
        case "refused" if found.rule == rules.NO_TURNS:
            return f"{method} insists on turns, but either side may move at any time."
        case "refused":
            return f"{method} refuses a legal move."
        case "accepted":
            return f"{method} accepts a move although {reason}."
        case "not_made":
            return f"{method} returns True without making the move, which shows in a later call."
        case "early_win" if found.rule == rules.O_WINS:
            return "The state says that o has won, though x can still move."
        case "early_win":
            return "The state says that x has won, though x has not reached its goal."
        case "missed_win" | "value" if found.rule == rules.X_WINS:
            return "x has reached its goal, but the state does not say 'X_WON'."
        case "missed_win" | "value" if found.rule == rules.O_WINS:
            return "x has no move left, but the state does not say 'O_WON'."
        case "value" if found.rule == rules.START:
            return "A new board says that the game is already won."
        case "moved_unreported":
            return f"{method} did move the piece, but {gives} where it should return True."
        case "value" if reason:
            made = f"{method} rightly makes no move, since {reason}"
            return f"{made}, but {gives} where it should return False."
        case "value":
            return f"{method} {gives} where it should return {expected}."
    return None


def _failure(found: "_BoardFault", method: str, error: Raised | None) -> str:
    name = f"{method}()" if found.method == rules.CLASS else method
    what = mishap(found.symptom, error, writer.RAISES)
    if found.symptom == "raised_after_move":
        return f"{name} makes a legal move and then {what}, where its test for a win belongs."
    if found.refusal:
        return f"{name} {what} on a move that it should refuse, because {REFUSALS[found.refusal]}."
    return f"{name} {what} on a legal move." if found.expected is True else f"{name} {what}."
