"""Somebody else's text, made safe to show."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass


def printable(text: str) -> str:
    """One line of somebody's text, with all that a terminal would act on written out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """Such as "Rook, Pawn and King"."""
    *most, last = names
    return f"{', '.join(most)} {conjunction} {last}" if most else last


class FileNames:
    """Gives out the names in one folder. Each is as near to the one asked for as every system
    allows, and differs from the others in more than letter case."""

    _LONGEST = 100
    """In bytes."""

    def __init__(self) -> None:
        self._taken: dict[str, int] = {}
        """Each name, with the last number that a name like it was given."""

    def add(self, wanted: str) -> str:
        safe = re.sub(r'[\x00-\x1f\x7f\ud800-\udfff<>:"/\\|?*]', "_", wanted).rstrip(". ") or "_"
        safe = re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", r"\1_", safe)
        suffix = "".join(re.findall(r"\.\w{1,8}$", safe))
        stem = safe.removesuffix(suffix).encode()[: self._LONGEST].decode(errors="ignore")
        name = (stem + suffix).rstrip(". ") or "_"
        alike = _folded(name)
        while _folded(name) in self._taken:
            self._taken[alike] += 1
            name = f"{stem}~{self._taken[alike]}{suffix}"
        self._taken[_folded(name)] = 1
        return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


@dataclass(frozen=True)
class Location:
    """A line of a student's file. It has no `code` if the file has no such line."""

    file: str
    line: int
    code: str

    @classmethod
    def within(cls, file: str, source: str, line: int) -> "Location":
        lines = source.split("\n")
        code = lines[line - 1].strip()[:200] if 0 < line <= len(lines) else ""
        return cls(printable(file), line, printable(code))

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.code else self.file

    def __str__(self) -> str:
        return f"{self.place}: {self.code}" if self.code else self.place


def written(location: Location | None) -> str | None:
    """A location as a `Fault` holds it."""
    return str(location) if location else None
