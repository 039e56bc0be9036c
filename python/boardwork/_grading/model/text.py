"""Somebody else's text, made safe to show."""

from collections.abc import Iterable
from dataclasses import dataclass


def printable(text: str) -> str:
    """One line of somebody's text, with all that a terminal would act on written out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def listed(names: Iterable[str]) -> str:
    """Such as "Rook, Pawn and King"."""
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


@dataclass(frozen=True)
class Location:
    """A line of a student's file. It has no `code` if the file has no such line."""

    file: str
    line: int
    code: str

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}" if self.code else self.file

    def __str__(self) -> str:
        return f"{self.place}: {self.code}" if self.code else self.place


def written(location: Location | None) -> str | None:
    """A location as a `Fault` holds it."""
    return str(location) if location else None
