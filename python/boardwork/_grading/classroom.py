"""Grades a whole class, with each submission on its own."""

import contextlib
import tempfile
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from dataclasses import dataclass, replace
from pathlib import Path

from boardwork._grading.find.files import Unusable
from boardwork._grading.find.roster import Student
from boardwork._grading.find.submission import Submission
from boardwork._grading.grade import grade_one
from boardwork._grading.model.report import Report
from boardwork._grading.model.rubric import UsageError
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.process import Cancelled

INTERRUPTED = "grading was interrupted"
_VOTES = 15


@dataclass(frozen=True)
class Entry:
    """A student's report, or why there is none. The reason is never the student's fault."""

    student: str
    report: Report | None = None
    reason: str = INTERRUPTED


def common_edition(students: list[Student]) -> str:
    """The default edition of the assignment that most of the first few submissions are for."""
    votes: Counter[str] = Counter()
    for student in students:
        with tempfile.TemporaryDirectory() as name, contextlib.suppress(Unusable, OSError):
            submission = Submission.at(student.submission(Path(name)), Path(name))
            votes.update(filter(None, [submission.edition()]))
        if votes.total() == _VOTES:
            break
    return votes.most_common(1)[0][0] if votes else "row7"


def grade_class(
    students: list[Student], settings: Settings, jobs: int, progress: Callable[[int, int], None]
) -> list[Entry]:
    """One entry for each student, in order. After Ctrl-C, those not yet graded have no report."""
    settings = replace(settings, workers=1, progress=None)
    futures: list[Future[Entry]] = []
    with ThreadPoolExecutor(jobs) as pool:
        try:
            futures += (pool.submit(_grade, student, settings) for student in students)
            for done, _ in enumerate(as_completed(futures), 1):
                progress(done, len(students))
        except KeyboardInterrupt:
            settings.cancelled.set()
    entries = [future.result() for future in futures]
    return entries + [Entry(student.name) for student in students[len(entries) :]]


def _grade(student: Student, settings: Settings) -> Entry:
    if settings.cancelled.is_set():
        return Entry(student.name)
    try:
        with tempfile.TemporaryDirectory(prefix="boardwork-") as scratch:
            report = grade_one(student.submission(Path(scratch)), settings, one_student=True)
    except Cancelled:
        return Entry(student.name)
    except Exception as error:  # Whatever it is, it must not stop the others.
        reason = str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
        return Entry(student.name, reason=reason)
    return Entry(student.name, replace(report, path=student.shown_path))
