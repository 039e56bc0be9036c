"""Grades the submissions of a whole class, each independently of the others."""

import contextlib
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from boardwork._errors import Cancelled, NotGraded, Unreadable, Unusable, UsageError
from boardwork._grading import suites
from boardwork._grading.assignments import (
    choose_edition,
    guess_edition,
    make_wanted,
)
from boardwork._grading.find import gathering
from boardwork._grading.find.files import scratch_folder
from boardwork._grading.find.roster import Roster, Student
from boardwork._grading.grade import grade_one, leave_untried
from boardwork._grading.model.edition import Edition
from boardwork._grading.model.results import Entry, Results
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.process import as_finished

_VOTES = 15


def _guess_class_edition(students: list[Student], settings: Settings) -> Edition | None:
    """The default edition of the assignment that most of the first few submissions are for."""
    votes: Counter[Edition] = Counter()
    for student in students:
        with scratch_folder() as scratch, contextlib.suppress(Unusable, OSError):
            submission = gathering.read(student.submission(scratch), scratch, make_wanted(settings))
            if edition := guess_edition(submission):
                votes[edition] += 1
        if votes.total() == _VOTES:
            break
    return votes.most_common(1)[0][0] if votes else None


def grade_class(
    roster: Roster,
    settings: Settings,
    progress: Callable[[int, int], None],
    deliver: Callable[[Entry], None],
) -> Results:
    """Grades all students in parallel, and returns their entries in order. After Ctrl-C, the
    students not yet graded have no report. `deliver` gets each entry as soon as it is ready, in the
    thread that graded it."""
    students = roster.students
    guess = None if settings.rules else _guess_class_edition(students, settings)
    edition, jobs = choose_edition(settings, guess), settings.workers
    suites.require_extra_tests(settings, make_wanted(settings))
    settings = replace(settings, rules=edition.choice, workers=1, progress=None)

    def finish(student: Student) -> Entry:
        deliver(entry := _grade(student, settings))
        return entry

    futures: list[Future[Entry]] = []
    with ThreadPoolExecutor(jobs) as pool:
        try:
            futures += (pool.submit(finish, student) for student in students)
            for done, _ in enumerate(as_finished(futures), 1):
                progress(done, len(students))
        except KeyboardInterrupt:
            settings.cancelled.set()
    entries = [future.result() for future in futures]
    entries += [Entry(student.person) for student in students[len(entries) :]]
    return Results(edition, entries, is_class=True, platform=roster.platform)


def _grade(student: Student, settings: Settings) -> Entry:
    if settings.cancelled.is_set():
        return Entry(student.person)
    try:
        with scratch_folder() as scratch:
            report = grade_one(student.submission(scratch), settings, one_student=True)
    except Unreadable as error:
        edition = choose_edition(settings)
        report = leave_untried(error, edition).build_report(edition, student.shown_path)
    except NotGraded as error:
        return Entry(student.person, reason=error.cause)
    except Cancelled:
        return Entry(student.person)
    except Exception as error:  # An error in one grade must not stop the rest of the class.
        reason = str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
        return Entry(student.person, reason=reason)
    notes = (*student.notes, *report.notes)
    return Entry(student.person, replace(report, path=student.shown_path, notes=notes))
