"""A file of feedback for each student.

Each file ends with a checksum of its text. That shows later whether somebody has edited it.
"""

import re
import zlib
from collections.abc import Callable, Iterable, Set
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from boardwork._files import write_atomically
from boardwork._grading.model.points import round_points
from boardwork._grading.model.report import Report
from boardwork._grading.model.results import SEAL, Entry, Person
from boardwork._grading.render import html, text
from boardwork._grading.render.hidden import hide_rules
from boardwork._text import FileNames


class Form(NamedTuple):
    suffix: str
    render: Callable[[Report, str], str]
    """Renders one student's feedback from their report and their name."""
    last_line: str
    """The line for the checksum, with {} in its place."""

    def make_seal(self, body: bytes) -> bytes:
        """The last line for a file. The checksum is written in letters, so that it cannot be taken
        for a score."""
        letters = f"{zlib.crc32(body):08x}".translate(str.maketrans("0123456789", "ghijklmnop"))
        return self.last_line.format(SEAL + letters).encode()

    def is_edited(self, contents: bytes) -> bool:
        body = contents[: -len(self.make_seal(b""))]
        return bool(contents) and contents != body + self.make_seal(body)


def _render_text(report: Report, student: str) -> str:
    """Every fault and rule, without the counts of calls, which are meant for an instructor."""
    return text.plain(text.report_lines(replace(report, coverage=()), student, verbose=True))


TEXT = Form(".txt", _render_text, "\n({})\n")
PAGE = Form(".html", html.page, "<!-- {} -->\n")


class Folder:
    def __init__(
        self, folder: Path, form: Form, people: Iterable[Person], hidden: Set[str]
    ) -> None:
        """`people` is the whole class, so that a file's name does not depend on who is graded."""
        self._folder, self._form, self._hidden = folder, form, hidden
        names = FileNames()
        self._files = {
            person.name: folder / names.add(_make_file_stem(person.name) + form.suffix)
            for person in people
        }
        self.errors: list[OSError] = []
        """Errors from writing feedback files. They are collected and raised later, so that the
        grades are not lost."""
        self.remarks: list[str] = []
        """A sentence about each file that was kept because somebody has edited it."""

    def write(self, entry: Entry) -> None:
        if entry.report:
            report = _hide_and_say_so(entry.report, self._hidden)
            body = self._form.render(report, entry.student).encode(errors="backslashreplace")
            try:
                self._folder.mkdir(parents=True, exist_ok=True)
                self._write_unless_edited(self._files[entry.student], body)
            except OSError as error:
                self.errors.append(error)

    def _write_unless_edited(self, file: Path, body: bytes) -> None:
        """If `ann.txt` has been edited and the report has changed since, writes `ann+new.txt`."""
        seal, target = self._form.make_seal(body), file
        while target.is_file() and self._form.is_edited(contents := target.read_bytes()):
            if seal.strip() in contents:
                self.remarks.append(f"{target} has been edited, and was kept. It is up to date.")
                return
            target = target.with_stem(f"{target.stem}+new")
        write_atomically(target, body + seal)
        if target != file:
            self.remarks.append(f"{file} has been edited, and was kept. The new one is {target}.")


def _hide_and_say_so(report: Report, hidden: Set[str]) -> Report:
    results = [result for result in report.rules if result.rule in hidden]
    if not results:
        return report
    earned = round_points(sum(result.score for result in results))
    most = round_points(sum(result.max_score for result in results))
    shown = hide_rules(report, hidden)
    note = f"The score includes {earned} of {most} points for rules that are hidden."
    return replace(shown, notes=(*shown.notes, note))


def _make_file_stem(student: str) -> str:
    return re.sub(r"[^\w .()-]", "_", student)[:60].strip(". ") or "student"
