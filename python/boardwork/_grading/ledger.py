"""Remembers which work each mark in an adjustments file was given for.

A row is tied to the work that its student has handed in when the row is first used. The record is
kept beside the sheet: `marks.work.json` for `marks.csv`.
"""

import json
from pathlib import Path

import msgspec

from boardwork._errors import UsageError
from boardwork._files import write_atomically
from boardwork._grading.adjustments import Row
from boardwork._grading.model.results import Person


def name_file(sheet: Path) -> Path:
    return sheet.with_suffix(".work.json")


class Ledger:
    def __init__(self, sheet: Path) -> None:
        self._file = name_file(sheet)
        data = self._file.read_bytes() if self._file.exists() else b"{}"
        try:
            self._before = msgspec.json.decode(data, type=dict[str, str])
        except (msgspec.DecodeError, UnicodeError):
            raise UsageError(
                f"{self._file} is damaged. Restore it, or delete it to confirm every row of "
                f"{sheet.name} for the work that is there now"
            ) from None
        self._now: dict[str, str] = {}

    def is_outdated(self, person: Person, row: Row, work: str) -> bool:
        """Whether a row judges other work than `work`. An addition to the total, such as a late
        penalty, judges no work."""
        mark = row.adjustment
        if not mark.files and (mark.rule is None or mark.points is None):
            return False
        key = f"{person.key}, {mark.rule or mark.files}, {mark.points}"
        self._now[key] = row.work or self._before.get(key, work)
        return self._now[key] != work

    def save(self) -> None:
        """Forgets the rows that are gone, so that one which is entered again is a new mark."""
        if self._now != self._before:
            write_atomically(self._file, f"{json.dumps(self._now, indent=2)}\n".encode())
