"""Words a fault in an FBoard, and writes the script that shows it."""

from typing import TYPE_CHECKING

from boardwork._grading.assignments.wording import (
    UNREPEATABLE,
    fold,
    mishap,
    must_not_exit,
    nearest,
    other_edition,
)
from boardwork._grading.find.submission import Submission
from boardwork._grading.model.report import Fault
from boardwork._grading.run.protocol import Op, decode
from boardwork._grading.run.replies import Class
from boardwork._grading.run.subject import Result

if TYPE_CHECKING:
    from boardwork._core import _BoardFault, _BoardOutcome

METHODS = ("move_x", "move_o", "get_game_state")

# What a wrong answer means, by rule and then by symptom. "" stands for any symptom.
_MEANINGS = {
    "start": {"state": "A new board says that the game is already won."},
    "no-turns": {"": "{method} insists on turns, but either side may move at any time."},
    "board-updates": {
        "": "A move by {method} leaves the board wrong, which shows in a later call."
    },
    "no-side-effects": {"": "{quiet_call} changes the board, which shows in a later call."},
    "independent-boards": {"": "Boards share their data: one board changes what another does."},
    "x-wins": {"missed": "x has reached its goal, but the state does not say 'X_WON'."},
    "o-wins": {
        "missed": "x has no move left, but the state does not say 'O_WON'.",
        "state": "The state says that o has won, though x can still move.",
    },
    "": {
        "refused": "{method} refuses a legal move.",
        "accepted": "{method} accepts a move although {reason}.",
        "state": "The state says that x has won, though x has not reached its goal.",
        "value": "{method} returns {actual} where it should return {expected}.",
    },
}


def word(
    found: "_BoardFault",
    result: Result | None,
    outcome: "_BoardOutcome",
    submission: Submission,
    cls: Class,
) -> Fault | None:
    """The fault in a beginner's words, unless it was a lost process that did not happen again."""
    rule, method, symptom, expected = (
        found[key] for key in ("rule", "method", "symptom", "expected")
    )
    repeated = result is not None and result.text != expected
    if not repeated and symptom in ("stuck", "died", "memory"):
        return None
    actual = result.text if result and repeated else "something else"
    error = result.error if result else None
    location = submission.locate(error.file, error.line) if error else None
    meanings = _MEANINGS.get(rule, {})
    if expected in ("'X_WON'", "'O_WON'") and symptom in ("state", "value"):
        symptom = "missed" if "missed" in meanings else symptom
    meaning = meanings.get("") or meanings.get(symptom) or _MEANINGS[""].get(symptom)
    if other := outcome["other_edition"]:
        message = other_edition(other)
    elif (
        method in METHODS
        and method not in cls.methods
        and error
        and error.type == "AttributeError"
        and not location
    ):
        message = (
            f"FBoard has no method {method}.{nearest(method, set(cls.methods) - set(METHODS))}"
        )
    elif method == "FBoard" and error and error.type == "TypeError" and not location:
        message = f"FBoard() must work with no arguments, but raises {error}."
        location = submission.locate(cls.file, cls.line)
    elif rule == "start" and symptom in ("refused", "accepted"):
        message = f"A new board seems to have {outcome['start']}, which is not the start."
    elif meaning:
        quiet_call = method if method == "get_game_state" else f"A move that {method} refuses"
        message = meaning.format(
            method=method,
            quiet_call=quiet_call,
            reason=found["reason"],
            actual=actual,
            expected=expected,
        )
    else:
        name = "FBoard()" if method == "FBoard" else method
        when = (
            f" on a move that it should refuse, because {found['reason']}"
            if found["reason"]
            else " on a legal move" * (expected == "True")
        )
        if (rule, method) == ("o-wins", "move_o"):
            when += ", probably while it checks whether x is trapped"
        message = f"{name} {mishap(symptom, error)}{when}."
    return Fault(
        rule,
        message if repeated else f"{message} {UNREPEATABLE}",
        _script(found["calls"], expected, exits=bool(error and error.type == "SystemExit")),
        expected,
        actual,
        location,
        None if expected == "a new board" else found["board"],
    )


def statements(calls: bytes) -> list[str]:
    """The calls as Python."""
    names: dict[int, str] = {}
    lines = []
    for op, board, a, b, c, d in decode(calls):
        forms = {
            Op.MOVE_X: f".move_x({a}, {b})",
            Op.MOVE_O: f".move_o({a}, {b}, {c}, {d})",
            Op.STATE: ".get_game_state()",
            Op.NEW_BOARD: " = FBoard()",
        }
        lines.append(names.setdefault(board, f"fb{len(names) + 1}" if names else "fb") + forms[op])
    return lines


def _script(calls: bytes, expected: str, *, exits: bool) -> str:
    *setup, last = statements(calls)
    if expected != "a new board":
        last = f"assert {last} {'is' if expected in ('True', 'False') else '=='} {expected}"
    return "\n".join([*fold(setup), *([last] if not exits else must_not_exit(last))])
