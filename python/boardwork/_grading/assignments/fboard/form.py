"""Checks the data members of an FBoard."""

from functools import partial

from boardwork._grading.assignments import one_class
from boardwork._grading.assignments.assignment import describe_clock_limit
from boardwork._grading.assignments.fboard import messages
from boardwork._grading.assignments.fboard.rubric import LIST_OF_LISTS
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.replies import Members


def judge_members(members: Members) -> set[str]:
    """The rules of form that a new board with these data members breaks."""
    has_grid = [8] * 8 in members.grids
    return one_class.judge_privacy(members) | (set() if has_grid else {LIST_OF_LISTS})


def check_members(solution: Solution, samples: list[bytes], settings: Settings) -> Findings:
    """Checks that a board's data members are private and include an 8x8 list of lists."""
    seen, faults = one_class.inspect_samples(solution, samples), []
    if seen and LIST_OF_LISTS in judge_members(seen[0][1]):
        message = "No data member of a new board is a list of 8 lists of 8."
        constructor = solution.point_at("__init__", "A new board gets its data members here.")
        faults.append(Fault(LIST_OF_LISTS, message, lines=constructor))
    write_calls = partial(messages.write_calls, edition=solution.edition)
    untried = [LIST_OF_LISTS] if settings.is_past_deadline else []
    return one_class.check_privacy(solution, seen, write_calls, "fb", settings) + Findings(
        faults,
        tested={LIST_OF_LISTS} if seen else set(),
        untried=dict.fromkeys(untried, describe_clock_limit(settings)),
    )
