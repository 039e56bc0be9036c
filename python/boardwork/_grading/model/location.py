"""A line of a student's file, as a report names it."""

from dataclasses import dataclass

from boardwork._text import printable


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
