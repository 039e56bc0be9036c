"""A file of feedback for each student."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from boardwork._grading.model.report import Report
from boardwork._grading.model.results import Entry, Person
from boardwork._grading.render import html, text
from boardwork._text import FileNames


class Form(NamedTuple):
    suffix: str
    render: Callable[[Report, str], str]
    """Renders one student's feedback from their report and their name."""


def _render_text(report: Report, student: str) -> str:
    return text.plain(text.report_lines(report, student, verbose=True))


TEXT, PAGE = Form(".txt", _render_text), Form(".html", html.page)


class Folder:
    def __init__(self, folder: Path, form: Form) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._form = folder, form
        self._files: dict[Person, Path] = {}
        self.errors: list[OSError] = []
        """Errors from writing feedback files. They are collected and raised later, so that the
        grades are not lost."""

    def expect(self, people: Iterable[Person]) -> None:
        """Assigns each student's file name in advance, so that names do not depend on the order in
        which grades finish."""
        names, suffix = FileNames(), self._form.suffix
        self._files = {
            person: self._folder / names.add(_make_file_stem(person.name) + suffix)
            for person in people
        }

    def write(self, entry: Entry) -> None:
        if entry.report:
            contents = self._form.render(entry.report, entry.student)
            try:
                self._files[entry.person].write_text(contents, "utf-8", "backslashreplace")
            except OSError as error:
                self.errors.append(error)


def _make_file_stem(student: str) -> str:
    return re.sub(r"[^\w .()-]", "_", student)[:60].strip(". ") or "student"
