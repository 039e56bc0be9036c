"""Grades the submissions of a whole class, each independently of the others."""

import contextlib
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from boardwork._errors import Cancelled, NotGraded, Unreadable, Unusable, UsageError
from boardwork._grading import suites
from boardwork._grading.adjustments import Sheet
from boardwork._grading.assignments import (
    choose_edition,
    guess_edition,
    make_wanted,
)
from boardwork._grading.cache import Cache
from boardwork._grading.find import gathering
from boardwork._grading.find.files import scratch_folder
from boardwork._grading.find.roster import Roster, Student
from boardwork._grading.grade import collect_findings, report_unusable
from boardwork._grading.model.edition import Edition
from boardwork._grading.model.results import Entry
from boardwork._grading.model.review import build_final_report, scale_total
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


def fix_edition(roster: Roster, settings: Settings) -> Settings:
    """The settings, with the one edition that the whole class is graded under."""
    guess = None if settings.rules else _guess_class_edition(roster.students, settings)
    suites.require_extra_tests(settings, make_wanted(settings))
    return replace(settings, rules=choose_edition(settings, guess).choice)


def apply_adjustments(roster: Roster, sheet: Sheet, edition: Edition) -> list[Student]:
    """The students, each with their adjustments and with the files that those name. A folder that
    only exists to hold such files, like `repaired`, is no student."""
    rows = sheet.resolve([student.person for student in roster.students], edition)
    holders = {folder for files in sheet.list_files() for folder in files.resolve().parents}
    students = []
    for student in roster.students:
        person, adjustments = student.person, tuple(rows.get(student.person, ()))
        if files := next((row.files for row in adjustments if row.files), None):
            student = _replace_files(student, files, sheet.locate(files), edition)
        elif student.folder and student.folder.resolve() in holders and person not in rows:
            continue
        if files or any(row.points is not None for row in adjustments):
            person = replace(person, has_files=True)  # Somebody has now read what was handed in.
        students.append(replace(student, person=person, adjustments=adjustments))
    return students


def _replace_files(student: Student, shown: str, path: Path, edition: Edition) -> Student:
    """A repaired file is often named after the student, so it gets the prescribed name."""
    wanted = make_wanted(Settings(rules=edition.choice))
    name = wanted.get_prescribed_name(path)
    if path.is_file() and not edition.pieces and name != path.name:
        return Student(student.person, student.unique_name, shown, loose=((path, name),))
    return Student(student.person, student.unique_name, shown, path)


def grade_class(
    students: list[Student],
    settings: Settings,
    cache: Cache | None,
    progress: Callable[[int, int], None],
    deliver: Callable[[Entry], None],
) -> list[Entry]:
    """Grades the students in parallel, and returns their entries in order. After Ctrl-C, the
    students not yet graded have no report. `deliver` gets each entry as soon as it is ready, in the
    thread that graded it."""
    jobs, settings = settings.workers, replace(settings, workers=1, progress=None)

    def finish(student: Student) -> Entry:
        deliver(entry := _grade(student, settings, cache))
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
    return entries + [Entry(student.person) for student in students[len(entries) :]]


def _grade(student: Student, settings: Settings, cache: Cache | None) -> Entry:
    if settings.cancelled.is_set():
        return Entry(student.person)
    try:
        with scratch_folder() as scratch:
            path = student.submission(scratch)
            edition, findings = collect_findings(path, settings, student.person.name, cache)
    except Unreadable as error:
        edition, findings = choose_edition(settings), report_unusable(error)
    except NotGraded as error:
        return Entry(student.person, reason=error.cause)
    except Cancelled:
        return Entry(student.person)
    except Exception as error:  # An error in one grade must not stop the rest of the class.
        reason = str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"
        return Entry(student.person, reason=reason)
    report = build_final_report(findings, edition, student.shown_path, student.adjustments)
    report = replace(report, notes=(*student.notes, *report.notes))
    return Entry(student.person, scale_total(report, settings.out_of))
