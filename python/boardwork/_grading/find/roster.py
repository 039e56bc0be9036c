"""Finds the students in a class's folder or archive."""

import contextlib
import re
import shutil
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from boardwork._errors import TooMuch, Unreadable, Unusable, UsageError
from boardwork._grading.find import (
    archives,
    files,
    gathering,
    gradescope,
    own_output,
    platforms,
    versions,
)
from boardwork._grading.find.decoding import read_text
from boardwork._grading.find.platforms import Upload
from boardwork._grading.find.submission import is_in_other_language
from boardwork._grading.find.wanted import NOTEBOOK, Wanted
from boardwork._grading.model.report import Adjustment
from boardwork._grading.model.results import Person
from boardwork._grading.model.suite import hash_bytes
from boardwork._text import FileNames, join_names, printable, suggest_word

_NOT_A_STUDENT = re.compile(r"(?i)(readme|license)(\.\w+)?|index\.html|.*\.(csv|xlsx|ya?ml|json)")


@dataclass(frozen=True)
class Student:
    person: Person
    unique_name: str
    """The name to use if another student has the same name."""
    shown_path: str
    folder: Path | None = None
    """The folder or archive that the student handed in."""
    loose: tuple[tuple[Path, str], ...] = ()
    """The separate files that the student handed in, if there is no `folder`. Each comes with the
    student's own name for it."""
    amended: Path | None = None
    """An earlier archive, some of whose files are replaced by the student's later, separate
    uploads."""
    notes: tuple[str, ...] = ()
    uploads: tuple[Path, ...] = ()
    """All of the student's entries in a platform's download, even those that are not graded."""
    unreadable: Unreadable | None = None
    """Why there is nothing that could be graded, if that is so."""
    doubts: tuple[str, ...] = ()
    """As in `Entry`."""
    adjustments: tuple[Adjustment, ...] = ()
    work: str = ""
    """The result of `hash_work` from before an adjustment replaced the files."""

    @property
    def paths(self) -> list[Path]:
        """The files and folders that the student handed in."""
        paths = [self.folder, self.amended, *(file for file, _ in self.loose), *self.uploads]
        return list(dict.fromkeys(path for path in paths if path))

    def hash_work(self) -> str:
        """A short code that changes whenever the student hands in other work, such as `w3fa9c1`.
        The letter keeps a spreadsheet from taking it for a number."""
        found = [path for path in self.paths if not path.is_dir()]
        for folder in filter(Path.is_dir, self.paths):
            with contextlib.suppress(Unusable, OSError):
                found += files.walk(folder)
        return "w" + hash_bytes(" ".join(sorted(map(files.hash_path, found))).encode())[:6]

    def submission(self, scratch: Path) -> Path:
        """A path that holds this student's work and nobody else's."""
        if self.unreadable:
            raise self.unreadable
        if self.folder:
            return self.folder
        own, names = scratch / "submission", FileNames()
        if self.amended:
            archives.unpack(self.amended, own)
        own.mkdir(exist_ok=True)
        earlier = [path for path in own.rglob("*") if path.is_file()]
        for entry in own.iterdir():
            names.add(entry.name)
        for file, name in sorted(self.loose, key=lambda pair: pair[1]):
            for place in [path for path in earlier if path.name == name] or [own / names.add(name)]:
                shutil.copyfile(file, place)
        return own


@dataclass(frozen=True)
class Roster:
    students: list[Student]
    """Every student once, sorted by name."""
    platform: str | None
    """The course platform that the download came from, such as "Canvas". None for a plain
    folder."""
    passed_over: tuple[Path, ...] = ()
    """The entries of the class's folder that belong to no student."""


@dataclass(frozen=True)
class _Download:
    entries: dict[str, Path]
    """The files and folders of the download, by the platform's names for them. Unpacking may have
    changed the names on disk."""
    shown: Path
    wanted: Wanted

    def where(self, name: str) -> str:
        return str(self.shown / name)

    @cached_property
    def handed_in(self) -> list[str]:
        """The names of the entries that may be a student's work."""
        return [
            name
            for name, entry in self.entries.items()
            if entry.is_dir() or not _NOT_A_STUDENT.fullmatch(name)
            if not _is_output(entry, self.wanted)
        ]


def read(path: Path, scratch: Path, wanted: Wanted, others: Collection[Path] = ()) -> Roster:
    """Finds the students in a folder or an archive. `others` are files and folders that are known
    not to be submissions, such as the edition file."""
    folder, names = path, {}
    try:
        if not path.is_dir():
            names = archives.unpack(path, folder := scratch / "class", files.CLASS)
    except Unusable as error:
        raise UsageError(
            f"--class takes a folder or an archive, and {path} is unusable. {error}"
        ) from None
    ignored, shown = {other.resolve() for other in others}, path
    seen: list[Path] = []
    while True:
        kept = [entry for entry in sorted(folder.iterdir()) if entry.resolve() not in ignored]
        seen += kept
        entries = {
            names.get(entry, entry.name): entry
            for entry in kept
            if not files.is_clutter(entry.name)
        }
        download = _Download(entries, shown, wanted)
        roster, listed = _build_roster(download), download.handed_in
        if roster.platform or len(listed) != 1 or not _wraps_a_class(entries[listed[0]], wanted):
            break
        folder, shown = entries[listed[0]], shown / listed[0]
        seen.remove(folder)
    if not roster.students:
        raise UsageError(f"{path} holds no submissions")
    taken = {own for student in roster.students for own in student.paths}
    passed_over = tuple(entry for entry in seen if entry not in taken)
    return Roster(_make_names_unique(roster.students), roster.platform, passed_over)


def find_person(text: str, people: Sequence[Person]) -> Person:
    """The student with this name, id or email address. An exact match comes before one that only
    differs in the ways that a spreadsheet or a typist changes text."""
    forms: list[Callable[[str], str]] = [str, _fold_label]
    for form in forms:
        matches = [person for person in people if form(text) in map(form, person.labels)]
        if len(matches) == 1:
            return matches[0]
        if matches:
            names = join_names((person.name for person in matches), "or")
            raise UsageError(printable(f"{text!r} could be {names}"))
    labels = [label for person in people for label in person.labels]
    nearest = suggest_word(text, labels, closeness=0)
    raise UsageError(printable(f"there is no student {text[:100]!r}; {nearest}"))


def _fold_label(label: str) -> str:
    """Makes `Jane  Doe` equal to `jane doe`, and `007` to `7` and `7.0`."""
    folded = " ".join(unicodedata.normalize("NFKC", label).casefold().removeprefix("'").split())
    return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", folded)


def _is_output(entry: Path, wanted: Wanted) -> bool:
    """Whether an entry is a handout, or looks like our output and holds no solution in any file."""
    if not own_output.is_ours(entry):
        return own_output.is_handout(entry)
    with contextlib.suppress(Unusable, OSError):
        for path in files.walk(entry) if entry.is_dir() else [entry]:
            text = read_text(path) if not archives.is_archive(path) else ""
            if any(kind.parse(text).shapes.keys() & wanted.classes for kind in wanted.kinds):
                return False
    return True


def _wraps_a_class(entry: Path, wanted: Wanted) -> bool:
    if not entry.is_dir() or entry.is_symlink():
        return False
    try:
        inside = _Download(
            {child.name: child for child in entry.iterdir() if not files.is_clutter(child.name)},
            entry,
            wanted,
        )
        if _build_roster(inside).platform:
            return True
        with files.scratch_folder() as scratch:
            return gathering.looks_like_a_class(gathering.read(entry, scratch, wanted))
    except (Unusable, OSError) as error:
        return isinstance(error, TooMuch)


def _build_roster(download: _Download) -> Roster:
    """Detects the course platform, and lists the students. A platform matches if at least half of
    the entries follow its naming pattern. Each other entry counts as one more student."""
    entries, handed_in = download.entries, download.handed_in
    if gradescope.METADATA in entries:
        return Roster(list(_read_gradescope_export(download)), "Gradescope")
    for platform, reader in platforms.READERS.items():
        uploads = reader(list(entries))
        uploads = {
            name: upload
            for name, upload in uploads.items()
            if not (upload.name and entries[name].is_dir())
        }
        others = [name for name in handed_in if name not in uploads]
        by_owner: dict[str, dict[str, Upload]] = {}
        for name, upload in uploads.items():
            by_owner.setdefault(upload.owner, {})[name] = upload
        if not uploads or len(uploads) < len(others):
            continue
        if platform != platforms.CANVAS or not _is_false_canvas_match(download, uploads):
            students = [
                _make_student_from_uploads(download, own_uploads)
                for own_uploads in by_owner.values()
            ]
            return Roster(
                students + [_make_student_from_entry(download, name) for name in others], platform
            )
    return Roster([_make_student_from_entry(download, name) for name in handed_in], None)


def _is_false_canvas_match(download: _Download, uploads: dict[str, Upload]) -> bool:
    """Whether names only look like Canvas's. Parsed that way, `hw_10_1_ann.py` and `hw_10_2_bo.py`
    would both belong to a student `hw`. The signs are that most students share one name, or that
    the only student has several solutions."""
    owners = {upload.owner: upload.student for upload in uploads.values()}
    if len(owners) > 1:
        namesakes = max(Counter(owners.values()).values())
        return namesakes == len(owners) or namesakes > max(2, len(owners) / 2)
    listed = {
        Path(upload.name): download.entries[name] for name, upload in uploads.items() if upload.name
    }
    with files.scratch_folder() as scratch:
        try:
            submission = gathering.read_files(download.shown, listed, scratch, download.wanted)
            return gathering.looks_like_a_class(submission)
        except Unusable:
            return False


def _make_student_from_entry(download: _Download, name: str) -> Student:
    entry, where = download.entries[name], download.where(name)
    if entry.is_dir():
        return Student(Person(name), name, where, entry)
    if archives.is_archive(entry):
        return Student(Person(archives.strip_suffixes(Path(name))), name, where, entry)
    person = Person(name.removesuffix(entry.suffix))
    # The file is named after the student, so give it the prescribed name and do not charge for
    # that.
    return Student(
        person, name, where, loose=((entry, download.wanted.get_prescribed_name(entry)),)
    )


def _make_student_from_uploads(download: _Download, uploads: dict[str, Upload]) -> Student:
    """Builds a student from the uploads of their last attempt, without the files that later uploads
    replace."""
    entries, attempt = download.entries, _find_last_attempt(download, uploads)
    numbered = [
        (entries[name], upload.name or "", upload.version) for name, upload in attempt.items()
    ]
    current = versions.select_current(numbered, download.wanted)
    graded = {name: upload for name, upload in attempt.items() if entries[name] in current.files}
    unreadable = _find_obstacle(uploads, graded)
    notes, doubts = ([], []) if unreadable else _describe_attempts(uploads, graded, current)
    folder, loose = None, []
    for name, upload in graded.items():
        if entries[name] == current.amended:
            notes.append(f"Files that came after {upload.name} took the place of those in it.")
        elif upload.name:
            loose.append((entries[name], upload.name))
        else:
            folder = folder or entries[name]
    person = _make_person(list((graded or uploads).values()))
    return Student(
        person,
        unique_name=f"{person.name}_{person.id}" if person.id else person.name,
        shown_path=download.where(next(iter(graded or uploads))),
        folder=folder,
        loose=tuple(loose),
        amended=current.amended,
        notes=tuple(map(printable, notes)),
        uploads=tuple(entries[name] for name in uploads),
        unreadable=unreadable,
        doubts=tuple(map(printable, doubts)),
    )


def _find_obstacle(uploads: dict[str, Upload], graded: dict[str, Upload]) -> Unreadable | None:
    if not graded:
        cause = "No file was handed in, only typed text, a link or a comment."
        return Unreadable(cause, "hand in the source file")
    attempts = sorted({upload.attempt for upload in uploads.values()})
    if attempts[1:] and not all(upload.is_dated for upload in uploads.values()):
        cause = f"Cannot tell which attempt is the latest: {join_names(attempts, 'or')}."
        return Unreadable(cause, "keep only the latest")
    return None


def _find_last_attempt(download: _Download, uploads: dict[str, Upload]) -> dict[str, Upload]:
    """The uploads of the latest attempt that has code, or else of the latest that has any file."""
    work = {name: upload for name, upload in uploads.items() if upload.name is not None}
    code = [work[name] for name in work if _may_be_code(download.entries[name], download.wanted)]
    last = max((upload.attempt for upload in code or work.values()), default="")
    return {name: upload for name, upload in work.items() if upload.attempt == last}


def _make_person(uploads: list[Upload]) -> Person:
    first = uploads[0]
    is_late = None if first.is_late is None else any(upload.is_late for upload in uploads)
    return Person(first.student, first.id, is_late=is_late)


def _may_be_code(entry: Path, wanted: Wanted) -> bool:
    paths = entry.rglob("*") if entry.is_dir() else [entry]
    return any(
        wanted.is_source(path)
        or archives.is_archive(path)
        or path.suffix.lower() == NOTEBOOK
        or is_in_other_language(path)
        for path in paths
    )


def _describe_attempts(
    uploads: dict[str, Upload], graded: dict[str, Upload], current: versions.Current
) -> tuple[list[str], list[str]]:
    """Notes on the uploads that were not graded, and doubts about those that may be what the
    student meant."""
    notes, doubts = [], []
    attempt = next(iter(graded.values())).attempt
    if earlier := sorted(
        {
            upload.attempt or name
            for name, upload in uploads.items()
            if name not in graded and upload.name is not None and upload.attempt <= attempt
        }
    ):
        notes.append(
            f"The latest attempt was graded. Earlier, and not graded: {join_names(earlier)}."
        )
    if current.rivals:
        rivals = join_names(current.rivals)
        doubts.append(f"{rivals} came in that order; the report says which was graded.")
    if later := sorted({upload.attempt for upload in uploads.values() if upload.attempt > attempt}):
        dates = join_names(later)
        notes.append(f"The attempt of {dates} has no code, so the one before was graded.")
        doubts.append(f"The later attempt of {dates} has no code that could be graded.")
    return notes, doubts


def _read_gradescope_export(download: _Download) -> Iterator[Student]:
    submitters = gradescope.read_submitters(download.entries[gradescope.METADATA])
    yield from (
        _make_student_from_entry(download, name)
        for name in download.handed_in
        if name not in submitters
    )
    for folder, people in submitters.items():
        for person in people:
            entry = download.entries.get(folder)
            missing = (
                None if entry else Unreadable(f"The export has no {folder}.", "export it again")
            )
            unique_name = f"{person.name} ({folder})"
            yield Student(person, unique_name, download.where(folder), entry, unreadable=missing)


def _rename(student: Student) -> Student:
    person = replace(student.person, name=student.unique_name, shared_name=student.person.name)
    return replace(student, person=person)


def _make_names_unique(students: list[Student]) -> list[Student]:
    count = Counter(student.person.name for student in students)
    renamed = (
        _rename(student) if count[student.person.name] > 1 else student for student in students
    )
    return sorted(
        renamed, key=lambda student: (student.person.name.casefold(), student.person.name)
    )
