"""A file of feedback for each student."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from boardwork._grading.model.report import Report
from boardwork._grading.model.results import Entry
from boardwork._grading.render import html, text


class Form(NamedTuple):
    suffix: str
    render: Callable[[Report, str], str]
    """Takes a report, and the student's name."""


def _text(report: Report, student: str) -> str:
    return text.plain(text.report_lines(report, student, verbose=True))


TEXT, PAGE = Form(".txt", _text), Form(".html", html.page)


def write(entries: list[Entry], folder: Path, form: Form) -> None:
    """One file for each student who was graded, under a name that every system accepts."""
    taken: set[str] = set()
    for entry in entries:
        stem = re.sub(r"[^\w .()-]", "_", entry.student)[:60].strip(". ") or "student"
        while stem.casefold() in taken or re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem):
            stem += "_"
        taken.add(stem.casefold())
        if entry.report:
            contents = form.render(entry.report, entry.student)
            (folder / f"{stem}{form.suffix}").write_text(contents, encoding="utf-8")
