"""A file of feedback for each student.

Each file ends with a seal: a checksum of its text, and one of its student. That shows later whether
somebody has edited it, and whose it is.
"""

import re
import unicodedata
import zlib
from collections import Counter
from collections.abc import Callable, Collection, Set
from pathlib import Path
from typing import NamedTuple

from boardwork._files import write_atomically
from boardwork._grading.model.report import Report
from boardwork._grading.model.results import SEAL, Entry, Person
from boardwork._grading.model.settings import MB
from boardwork._grading.render import html, text
from boardwork._grading.render.hidden import make_student_view
from boardwork._text import fold_file_name, make_file_name

_SEAL = re.compile(rf"{SEAL}(?P<text>[a-p]{{8}})(?: (?P<owner>[a-p]{{8}}))?".encode())
_LARGEST = 20 * MB
_LONGEST_NAME = 200
"""In bytes. File systems allow 255, and the rest is for a suffix."""


def _hash(data: bytes) -> str:
    """A checksum in letters, so that it cannot be taken for a score."""
    return f"{zlib.crc32(data):08x}".translate(str.maketrans("0123456789", "ghijklmnop"))


def _hash_person(person: Person) -> str:
    return _hash(ascii(person.key).encode())


class FeedbackFormat(NamedTuple):
    suffix: str
    render: Callable[[Report, str], str]
    """Renders one student's feedback from their report and their name."""
    last_line: str
    """The line for the seal, with {} in its place."""


def _render_text(report: Report, student: str) -> str:
    return text.plain(text.report_lines(report, student, verbose=True))


TEXT = FeedbackFormat(".txt", _render_text, "\n({})\n")
PAGE = FeedbackFormat(".html", html.page, "<!-- {} -->\n")


class _Earlier(NamedTuple):
    """A file that an earlier run wrote."""

    stem: str
    """The file's name without its suffix or any `+new`."""
    owner: str | None
    """None if the seal does not say."""
    checksum: str
    """That of the text as it was written."""
    is_edited: bool


def _read_earlier(file: Path) -> _Earlier | None:
    form = {form.suffix: form for form in (TEXT, PAGE)}.get(file.suffix)
    if form is None or not file.is_file() or file.stat().st_size > _LARGEST:
        return None
    contents = file.read_bytes()
    if not (seals := list(_SEAL.finditer(contents))):
        return None
    seal, checksum = seals[-1], seals[-1]["text"].decode()
    body = contents.removesuffix(form.last_line.format(seal[0].decode()).encode())
    owner = seal["owner"].decode() if seal["owner"] else None
    return _Earlier(file.stem.partition("+new")[0], owner, checksum, _hash(body) != checksum)


class Folder:
    def __init__(
        self, folder: Path, form: FeedbackFormat, people: Collection[Person], hidden: Set[str]
    ) -> None:
        """`people` is the whole class, so that a file's name does not depend on who is graded."""
        self._folder, self._form, self._hidden = folder, form, hidden
        found = {file: _read_earlier(file) for file in folder.glob("*")}
        self._earlier = {file: earlier for file, earlier in found.items() if earlier}
        self._stems = _choose_stems(people, self._earlier.values())
        self._current: set[Path] = set()
        """The files that this run has written, or has decided to keep."""
        self.errors: list[OSError] = []
        """Errors from writing feedback files. They are collected and raised later, so that the
        grades are not lost."""
        self.remarks: list[str] = []
        """A sentence about each file that was kept because somebody has edited it."""
        self.removed: list[str] = []

    def write(self, entry: Entry) -> None:
        """Writes a student's report, and removes their outdated ones."""
        if not entry.report:
            return
        report = make_student_view(entry.report, self._hidden)
        body = self._form.render(report, entry.student).encode(errors="backslashreplace")
        stem, owner = self._stems[entry.person], _hash_person(entry.person)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._write_unless_edited(self._folder / (stem + self._form.suffix), body, owner)
            self._remove(lambda it: it.owner == owner if it.owner else it.stem == stem)
        except OSError as error:
            self.errors.append(error)

    def remove_the_rest(self) -> None:
        """After a whole class has been graded, any other report is outdated."""
        self._remove(lambda _: True)

    def _write_unless_edited(self, file: Path, body: bytes, owner: str) -> None:
        """If `ann.txt` has been edited and the report has changed since, writes `ann+new.txt`."""
        target = file
        while target.is_file() and target.stat().st_size:
            earlier = _read_earlier(target)
            if earlier and not earlier.is_edited:
                break
            self._current.add(target)
            if earlier and earlier.checksum == _hash(body):
                self.remarks.append(f"{target} has been edited, and was kept. It is up to date.")
                return
            target = target.with_stem(f"{target.stem}+new")
        self._current.add(target)
        seal = self._form.last_line.format(f"{SEAL}{_hash(body)} {owner}")
        write_atomically(target, body + seal.encode())
        if target != file:
            self.remarks.append(f"{file} has been edited, and was kept. The new one is {target}.")

    def _remove(self, is_outdated: Callable[[_Earlier], bool]) -> None:
        for file, earlier in self._earlier.items():
            if is_outdated(earlier) and file.exists():
                # On some systems, two spellings name one file.
                if any(it.exists() and file.samefile(it) for it in self._list_alike(file)):
                    continue
                self._current.add(file)
                if earlier.is_edited:
                    self.remarks.append(f"{file} is outdated, but has been edited, and was kept.")
                else:
                    file.unlink()
                    self.removed.append(file.name)

    def _list_alike(self, file: Path) -> list[Path]:
        name = fold_file_name(file.name)
        return [it for it in self._current.copy() if fold_file_name(it.name) == name]


def _choose_stems(people: Collection[Person], earlier: Collection[_Earlier]) -> dict[Person, str]:
    """Each student's name as a file's name. Where that is, or has been, another student's too, a
    checksum of the student is added."""
    plain = {person: _make_stem(person.name) for person in people}
    wanted = Counter(map(fold_file_name, plain.values()))
    owners = {fold_file_name(file.stem): file.owner for file in earlier if file.owner}
    stems = {}
    for person, stem in plain.items():
        own, name = _hash_person(person), fold_file_name(stem)
        has_needed_more = any(f"{name}{more}" in owners for more in (f"~{own}", f"_{person.id}"))
        is_free = name not in owners and wanted[name] == 1 and not has_needed_more
        stems[person] = stem if is_free or owners.get(name) == own else f"{stem}~{own}"
    return stems


def _make_stem(student: str) -> str:
    joiners = "\N{ZERO WIDTH JOINER}\N{ZERO WIDTH NON-JOINER}"
    visible = (c if unicodedata.category(c)[0] != "C" or c in joiners else "_" for c in student)
    stem = "".join(visible).strip(". ") or "student"
    return make_file_name(f"{stem}.txt", _LONGEST_NAME).removesuffix(".txt")
