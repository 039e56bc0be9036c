"""Adds the lines to look at to faults. That comes last, and changes no score."""

from dataclasses import replace

from boardwork._errors import NotGraded, Unusable
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.language import Case, Checks, Language, Program, Sort
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings

FAILURES: dict[str, Sort] = {
    "raised": "raised",
    "raised_after_move": "raised",
    "stuck": "stuck",
    "died": "lost",
    "out_of_memory": "lost",
    "out_of_disk": "lost",
}
_MOST = 3


def added(
    faults: list[Fault],
    language: Language,
    submission: Submission,
    program: Program,
    cases: list[Case],
    checks: Checks,
    settings: Settings,
) -> list[Fault]:
    """There is one case for each fault."""
    if not (cases and settings.line_hints):
        return faults
    try:
        found = language.lines(submission, program, cases, checks)
    except (NotGraded, Unusable, OSError):  # The grade stands without them.
        return faults
    return [
        replace(it, lines=tuple(lines[:_MOST])) for it, lines in zip(faults, found, strict=True)
    ]
