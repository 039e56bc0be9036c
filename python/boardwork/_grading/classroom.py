"""Grades the submissions of a whole class, each independently of the others."""

import contextlib
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from boardwork._errors import Cancelled, NotGraded, Unreadable, Unusable, UsageError
from boardwork._grading import suites
from boardwork._grading.adjustments import Row, Sheet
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
from boardwork._grading.ledger import Ledger
from boardwork._grading.model.edition import Edition
from boardwork._grading.model.report import Adjustment
from boardwork._grading.model.results import Entry, Person
from boardwork._grading.model.review import build_final_report, scale_total
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.process import as_finished
from boardwork._text import join_names, printable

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
    suites.require_extra_tests(settings)
    return replace(settings, rules=choose_edition(settings, guess).choice)


def apply_adjustments(roster: Roster, sheet: Sheet, edition: Edition) -> Roster:
    """The roster with each student's adjustments, and with the files that those name."""
    rows = sheet.resolve([student.person for student in roster.students], edition)
    ledger = Ledger(sheet.path)
    students = [
        _adjust(student, rows[student.person], ledger, sheet, edition)
        if student.person in rows
        else student
        for student in roster.students
    ]
    ledger.save()
    stores = _find_stores(rows, sheet).intersection(
        student.folder.resolve()
        for student in students
        if student.folder and student.person not in rows
    )
    students = [it for it in students if not it.folder or it.folder.resolve() not in stores]
    return Roster(students, roster.platform, (*roster.passed_over, *sorted(stores)))


def _find_stores(rows: dict[Person, list[Row]], sheet: Sheet) -> set[Path]:
    """The folders, such as `repaired`, that hold nothing but replacements which are named after
    their students, such as `repaired/1031`."""
    copies = {
        path
        for person, own in rows.items()
        for row in own
        if row.adjustment.files
        if (path := sheet.locate(row.adjustment.files).resolve()).stem in person.labels
    }
    return {path.parent for path in copies if copies.issuperset(path.parent.glob("[!.]*"))}


def _adjust(
    student: Student, rows: list[Row], ledger: Ledger, sheet: Sheet, edition: Edition
) -> Student:
    """Applies a student's rows, except those that were given for earlier work."""
    work = student.hash_work()
    outdated = [row for row in rows if ledger.is_outdated(student.person, row, work)]
    current = (row.adjustment for row in rows if row not in outdated)
    adjustments = tuple(adjustment for adjustment in current if adjustment != Adjustment())
    files = next((adjustment.files for adjustment in adjustments if adjustment.files), None)
    is_settled = files or any(row.work == work for row in rows)
    doubts = [] if is_settled else list(student.doubts)
    if outdated:
        numbers = join_names(row.number for row in outdated)
        doubts.append(
            f"The work has changed since row {numbers} of {printable(sheet.path.name)} was given, "
            "so that was not applied. Delete it if it no longer holds."
        )
    if files:
        uploads = tuple(student.paths)
        student = replace(
            _replace_files(student, files, sheet.locate(files), edition), uploads=uploads
        )
    return replace(student, adjustments=adjustments, doubts=tuple(doubts), work=work)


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
    progress: Callable[[int, list[str]], None],
    deliver: Callable[[Entry], None],
) -> list[Entry]:
    """Grades the students in parallel, and returns their entries in order. After Ctrl-C, the
    students not yet graded have no report. `deliver` gets each entry as soon as it is ready, in the
    thread that graded it. `progress` gets the number of students who are done, and the names of
    those who are being graded."""
    jobs, settings = settings.workers, replace(settings, workers=1, progress=None)

    begun, done = dict[int, str](), set[int]()

    def report() -> None:
        progress(len(done), [name for number, name in begun.copy().items() if number not in done])

    def finish(number: int, student: Student) -> Entry:
        begun[number] = student.person.name
        report()
        deliver(entry := _grade(student, settings, cache))
        done.add(number)
        return entry

    futures: list[Future[Entry]] = []
    with ThreadPoolExecutor(jobs) as pool:
        try:
            futures += (pool.submit(finish, *job) for job in enumerate(students))
            for _ in as_finished(futures):
                report()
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
    work = student.doubts and (student.work or student.hash_work())
    advice = f"To confirm, write {work} in the column work of --adjustments."
    doubts = tuple(f"{doubt} {advice}" for doubt in student.doubts)
    return Entry(student.person, scale_total(report, settings.out_of), doubts=doubts)
