"""Says which calls of a fault to look into for its lines."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from boardwork._grading.assignments.fboard import rubric as rules
from boardwork._grading.hints.search import FAILURES
from boardwork._grading.languages.language import Case, Sort
from boardwork._grading.run.subject import Result

if TYPE_CHECKING:
    from boardwork._core import _BoardFault

_SORTS: dict[str, Sort] = FAILURES | {
    "refused": "refused",
    "accepted": "accepted",
    "not_made": "damage",
    "damage": "damage",
}


def of(found: "_BoardFault", names: Mapping[str, str], result: Result) -> Case:
    """`names` has the submission's for each of the usual ones."""
    sort = (
        "shared" if found.rule == rules.INDEPENDENT_BOARDS else _SORTS.get(found.symptom, "answer")
    )
    blamed, last = [found.blamed], len(found.script.calls) - 1
    if found.blamed != last:
        blamed.append(last)
    elif found.method == "get_game_state":
        # Most classes work the state out in the call before.
        blamed.insert(0, last - 1)
    requests = found.script.requests
    return Case(
        sort,
        found.rule,
        names[rules.CLASS],
        names.get(f"{rules.CLASS}.{found.method}", names[rules.CLASS]),
        requests,
        blamed,
        found.answer,
        result.error,
        "the move",
    )
