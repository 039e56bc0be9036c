"""Says which call of a fault to look into for its lines."""

from typing import TYPE_CHECKING

from boardwork import _core
from boardwork._grading.assignments.pieces import rubric as rules
from boardwork._grading.hints import search as lines
from boardwork._grading.languages.language import Case, Sort
from boardwork._grading.run.subject import Result

if TYPE_CHECKING:
    from boardwork._core import _Check, _PieceFault


def of(found: "_PieceFault", cls: str, method: str, result: Result) -> Case:
    sort: Sort = lines.FAILURES.get(found.symptom, "answer")
    blamed = len(found.calls) - 1
    if found.rules[0] == rules.NO_SIDE_EFFECTS and sort == "answer":
        sort = "shared" if found.method == "constructor" else "damage"
        blamed = next((n for n, it in enumerate(found.calls) if it.method == found.method), blamed)
    elif sort == "answer" and found.rules[0] != rules.RETURN_VALUES:
        if found.expected is True:
            sort = "refused"
        elif found.expected is False or found.must_raise:
            sort = "accepted"
    right = None if found.must_raise else found.answer
    what = "the kill" if found.method == "canKill" else "the square"
    return Case(
        sort, found.rules[0], cls, method, found.requests, [blamed], right, result.error, what
    )


def checks(edition: str, faults: "list[_PieceFault]") -> "list[_Check]":
    """For each piece that is the example of a fault."""
    pieces = dict.fromkeys(found.pieces[0] for found in faults)
    return [check for piece in pieces for check in _core._piece_checks(edition, piece)]
