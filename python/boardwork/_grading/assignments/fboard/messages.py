"""Words a fault in an FBoard."""

from typing import TYPE_CHECKING

from boardwork._grading.assignments.fboard import rules, script
from boardwork._grading.assignments.wording import (
    LOSSES,
    UNREPEATABLE,
    mishap,
    nearest,
    other_edition,
)
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.python import writer
from boardwork._grading.model.report import Fault
from boardwork._grading.model.text import written
from boardwork._grading.run.replies import Class
from boardwork._grading.run.subject import Result

if TYPE_CHECKING:
    from boardwork._core import _BoardFault, _BoardOutcome, _Refusal

REFUSALS: "dict[_Refusal, str]" = {
    "game_over": "the game has already been won",
    "source_off_board": "the square to move from is off the board",
    "target_off_board": "the square to move to is off the board",
    "no_piece": "there is no o on the square to move from",
    "not_diagonal": "it is not one square diagonally",
    "backwards": "it takes an o backwards",
    "occupied": "the square to move to is occupied",
}

# What a wrong answer means, by rule and then by symptom. "" stands for any symptom.
_MEANINGS = {
    rules.START: {"state": "A new board says that the game is already won."},
    rules.NO_TURNS: {"": "{method} insists on turns, but either side may move at any time."},
    rules.BOARD_UPDATES: {
        "": "A move by {method} leaves the board wrong, which shows in a later call."
    },
    rules.NO_SIDE_EFFECTS: {"": "{quiet_call} changes the board, which shows in a later call."},
    rules.INDEPENDENT_BOARDS: {"": "Boards share their data: one board changes what another does."},
    rules.X_WINS: {"missed": "x has reached its goal, but the state does not say 'X_WON'."},
    rules.O_WINS: {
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
    rule, method = found.rule, found.method
    symptom: str = found.symptom
    expected = "a new board" if found.expected is None else writer.literal(found.expected)
    reason = REFUSALS[found.refusal] if found.refusal else None
    repeated = result is not None and result.text != expected
    if not repeated and symptom in LOSSES:
        return None
    actual = result.text if result and repeated else "something else"
    error = result.error if result else None
    location = submission.locate(error.file, error.line) if error else None
    meanings = _MEANINGS.get(rule, {})
    if found.expected in ("X_WON", "O_WON") and symptom in ("state", "value"):
        symptom = "missed" if "missed" in meanings else symptom
    meaning = meanings.get("") or meanings.get(symptom) or _MEANINGS[""].get(symptom)
    if other := outcome.other_edition:
        message = other_edition(other)
    elif (
        method in rules.METHODS
        and method not in cls.methods
        and error
        and error.type == "AttributeError"
        and not location
    ):
        others = set(cls.methods) - set(rules.METHODS)
        message = f"FBoard has no method {method}.{nearest(method, others)}"
    elif method == "FBoard" and error and error.type == "TypeError" and not location:
        message = f"FBoard() must work with no arguments, but raises {error}."
        location = submission.locate(cls.file, cls.line)
    elif rule == rules.START and symptom in ("refused", "accepted"):
        x, o = (", ".join(map(str, it)) or "no square" for it in (outcome.start.x, outcome.start.o))
        message = f"A new board seems to have x on {x} and o on {o}, which is not the start."
    elif meaning:
        quiet_call = method if method == "get_game_state" else f"A move that {method} refuses"
        message = meaning.format(
            method=method,
            quiet_call=quiet_call,
            reason=reason,
            actual=actual,
            expected=expected,
        )
    else:
        name = "FBoard()" if method == "FBoard" else method
        when = " on a legal move" if found.expected is True else ""
        if reason:
            when = f" on a move that it should refuse, because {reason}"
        if (rule, method) == (rules.O_WINS, "move_o"):
            when += ", probably while it checks whether x is trapped"
        message = f"{name} {mishap(symptom, error, writer.RAISES)}{when}."
    return Fault(
        rule,
        message if repeated else f"{message} {UNREPEATABLE}",
        script.reproduce(found, exits=bool(error and error.type == "SystemExit")),
        expected,
        actual,
        written(location),
        None if found.expected is None else found.position.diagram,
    )
