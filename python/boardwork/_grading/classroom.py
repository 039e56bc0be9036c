"""Grades a whole class, with each submission on its own."""

import contextlib
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

from boardwork._grading.assignments import (
    chosen_edition,
    guess_edition,
    require_extra_tests,
    wanted,
)
from boardwork._grading.find.roster import Student
from boardwork._grading.find.submission import Submission
from boardwork._grading.grade import grade_one
from boardwork._grading.model.errors import Cancelled, NotGraded, Unusable, UsageError
from boardwork._grading.model.results import Entry, Results
from boardwork._grading.model.rubric import Edition
from boardwork._grading.model.settings import Settings

_VOTES = 15


def _common_edition(students: list[Student], settings: Settings) -> Edition | None:
    """The default edition of the assignment that most of the first few submissions are for."""
    votes: Counter[Edition] = Counter()
    for student in students:
        with tempfile.TemporaryDirectory() as name, contextlib.suppress(Unusable, OSError):
            submission = Submission.at(student.submission(Path(name)), Path(name), wanted(settings))
            if edition := guess_edition(submission):
                votes[edition] += 1
        if votes.total() == _VOTES:
            break
    return votes.most_common(1)[0][0] if votes else None


def grade_class(
    students: list[Student], settings: Settings, progress: Callable[[int, int], None]
) -> Results:
    """One entry for each student, in order. After Ctrl-C, those not yet graded have no report."""
    edition = chosen_edition(
        settings, None if settings.rules else _common_edition(students, settings)
    )
    require_extra_tests(settings)
    jobs = settings.workers
    settings = replace(settings, rules=edition.own or edition.name, workers=1, progress=None)
    futures: list[Future[Entry]] = []
    with ThreadPoolExecutor(jobs) as pool:
        try:
            futures += (pool.submit(_grade, student, settings) for student in students)
            for done, _ in enumerate(as_completed(futures), 1):
                progress(done, len(students))
        except KeyboardInterrupt:
            settings.cancelled.set()
    entries = [future.result() for future in futures]
    entries += [Entry(student.name) for student in students[len(entries) :]]
    return Results(edition, entries, is_class=True)


def _grade(student: Student, settings: Settings) -> Entry:
    if settings.cancelled.is_set():
        return Entry(student.name)
    try:
        with tempfile.TemporaryDirectory(prefix="boardwork-") as scratch:
            report = grade_one(student.submission(Path(scratch)), settings, one_student=True)
    except NotGraded as error:
        return Entry(student.name, reason=error.cause)
    except Cancelled:
        return Entry(student.name)
    except Exception as error:  # Whatever it is, it must not stop the others.
        reason = str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
        return Entry(student.name, reason=reason)
    return Entry(student.name, replace(report, path=student.shown_path))
