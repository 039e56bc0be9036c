"""Finds the lines of the student's code to look at for each fault. Hints change no score."""

from boardwork._errors import NotGraded, Unusable
from boardwork._grading.hints import java, python
from boardwork._grading.hints.case import Case, Hints, ListChecks
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.settings import Settings

_FINDERS = {".py": python.find, ".java": java.find}
_MOST_LINES = 3


def find(
    solution: Solution, cases: list[Case | None], list_checks: ListChecks, settings: Settings
) -> list[Hints]:
    """The hints for each case. A case that is None gets none."""
    wanted = [case for case in cases if case and settings.line_hints]
    try:
        finder = _FINDERS[solution.language.sources.suffix]
        found = iter(finder(solution, wanted, list_checks, settings) if wanted else [])
    except (NotGraded, Unusable, OSError, RecursionError):  # The grade stands without hints.
        found = iter([])
    hints = [next(found, Hints()) if case else Hints() for case in cases]
    return [each._replace(lines=each.lines[:_MOST_LINES]) for each in hints]
