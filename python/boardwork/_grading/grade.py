"""Grades one submission: finds its files, and has its assignment run and judge them."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from boardwork._errors import (
    NotGraded,
    TooMuch,
    Unreadable,
    Unusable,
    UsageError,
    is_the_machines_fault,
)
from boardwork._grading.assignments import (
    assignment_of,
    chosen_edition,
    guess_edition,
    require_extra_tests,
    wanted,
)
from boardwork._grading.edition_file.reading import named_rules
from boardwork._grading.find import gathering
from boardwork._grading.find.files import scratch_folder
from boardwork._grading.find.submission import Submission
from boardwork._grading.model.edition import IMPORT, Edition
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault, Report
from boardwork._grading.model.rules import Rules
from boardwork._grading.model.settings import Settings, with_the_files
from boardwork._text import printable


def grade(
    path: str | os.PathLike[str],
    *,
    rules: str | os.PathLike[str] | Rules | None = None,
    points: Mapping[str, float] | None = None,
    exhaustive: bool | None = None,
    time_limit: float | None = None,
    call_limit: float | None = None,
    memory_limit: int | None = None,
    clock_limit: float | None = None,
    tests: bool | None = None,
    junit: str | None = None,
    extra_tests: Mapping[str, float] | Mapping[Path, float] | None = None,
) -> Report:
    """Grade one submission of either assignment: a file, a folder or a zip.

    The settings are those of `boardwork grade`; `points` maps rule names to numbers, and
    `extra_tests` maps files to numbers. Whatever is wrong with the submission is in the report. A
    ValueError means that grading could not be done: a wrong setting, no such path, a whole class,
    Java with no JDK, or a full disk.
    """
    if not isinstance(path, (str, os.PathLike)):
        raise TypeError(
            "grade takes the path of a file, a folder or a zip, since it runs the code in a "
            "process of its own. Save the class in a file, and pass its name, as in "
            "grade('FBoard.py'). In a notebook, start the class's cell with %%writefile FBoard.py"
        )
    choices = {
        "rules": rules and named_rules(rules),
        "points": points,
        "exhaustive": exhaustive,
        "time_limit": time_limit,
        "call_limit": call_limit,
        "memory_limit": memory_limit,
        "clock_limit": clock_limit,
        "tests": tests,
        "junit": junit,
        "extra_tests": {os.fspath(file): it for file, it in (extra_tests or {}).items()},
    }
    return grade_one(Path(path), Settings(**with_the_files(choices)))


def require(path: Path) -> None:
    if not path.exists():
        raise UsageError(f"there is no file or folder {path}")


def grade_one(path: Path, settings: Settings, *, one_student: bool = False) -> Report:
    """With `one_student`, nothing that the path holds is taken for a whole class."""
    return findings_of(path, settings, one_student=one_student).report(str(path))


def findings_of(path: Path, settings: Settings, *, one_student: bool = False) -> Findings:
    if not one_student:
        require(path)
    try:
        require_extra_tests(settings)
        findings = _findings(path, settings.started(), one_student=one_student)
    except OSError as error:
        raise NotGraded(str(error)) from error
    if not settings.line_hints:  # Those of a fault in loading come without a search.
        findings.faults = [replace(it, lines=()) for it in findings.faults]
    return findings


def _findings(path: Path, settings: Settings, *, one_student: bool) -> Findings:
    guess = None
    with scratch_folder() as scratch:
        if settings.user:
            scratch.chmod(0o755)
        try:
            submission = gathering.read(path, scratch, wanted(settings))
            if not one_student and gathering.looks_like_a_class(submission):
                raise UsageError(
                    f"{path} holds several submissions. To grade a whole class, add --class; "
                    "to grade one, name its file or folder."
                )
            guess = guess_edition(submission)
            edition = chosen_edition(settings, guess)
            return _check(submission, edition, scratch, settings)
        except Unreadable as error:
            return leave_untried(error, chosen_edition(settings, guess))
        except Unusable as error:
            reason = str(error)
            if isinstance(error, TooMuch) and not one_student:
                reason += " If it is a whole class, add --class."
            return _unusable(reason, chosen_edition(settings, guess))
        except OSError as error:
            is_theirs = error.filename and Path(error.filename).is_relative_to(path)
            if not is_theirs or is_the_machines_fault(error):
                raise
            reason = f"Cannot read {error.filename}: {error.strerror}."
            return _unusable(reason, chosen_edition(settings, guess))


def _check(submission: Submission, edition: Edition, scratch: Path, settings: Settings) -> Findings:
    """Finding no solution costs points only if all that could hold one has been read."""
    unread = None if submission.has_a_solution() else submission.find_unread()
    try:
        findings = assignment_of(edition).check(submission, edition, scratch, settings)
    except Unusable as error:
        raise unread or error from None
    if unread and not findings.calls:
        raise unread
    return findings


def leave_untried(error: Unreadable, edition: Edition) -> Findings:
    note = printable(f"{error} To finish the grade, {error.remedy}, or judge it by hand.")
    return Findings(edition, untried=dict.fromkeys(edition.rule_names, note), complete=False)


def _unusable(reason: str, edition: Edition) -> Findings:
    return Findings(edition, [Fault(IMPORT, printable(reason))])
