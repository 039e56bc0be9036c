"""A file of feedback for each student."""

import re
from pathlib import Path

from boardwork._grading.model.results import Entry
from boardwork._grading.render import text


def write(entries: list[Entry], folder: Path) -> None:
    """One text file for each student who was graded, under a name that every system accepts."""
    taken: set[str] = set()
    for entry in entries:
        stem = re.sub(r"[^\w .()-]", "_", entry.student)[:60].strip(". ") or "student"
        while stem.casefold() in taken or re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem):
            stem += "_"
        taken.add(stem.casefold())
        if entry.report:
            lines = text.report_lines(entry.report, entry.student)
            (folder / f"{stem}.txt").write_text(text.plain(lines), encoding="utf-8")
