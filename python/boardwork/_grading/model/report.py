"""The result of grading one submission. Every output format is a view of it."""

from dataclasses import dataclass, field
from typing import Literal

from boardwork._grading.model.drawing import Drawing
from boardwork._text import printable


@dataclass(frozen=True)
class Location:
    """A line of a student's file. `code` is empty if the file has no such line."""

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


@dataclass(frozen=True)
class SourceLine:
    """A line of the student's that is worth a look, and what it was seen to do."""

    file: str
    line: int
    why: str


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong with a submission."""

    rule: str
    message: str
    reproduce: str | None = None
    """A few lines that fail on this submission and pass on a correct one."""
    expected: str | None = None
    actual: str | None = None
    location: str | None = None
    """The student's own file, line number and line."""
    diagram: str | None = None
    affected_calls: int | None = None
    lines: tuple[SourceLine, ...] = ()
    """Up to three, the likeliest first."""
    _drawing: Drawing | None = field(default=None, repr=False)
    """The boards that `diagram` shows as text. The page draws them as a picture."""


@dataclass(frozen=True)
class RuleResult:
    """The verdict on one rule. Only a rule for tests can earn a part of its points."""

    rule: str
    description: str
    status: Literal["passed", "failed", "blocked", "untried"]
    score: float
    max_score: float
    blocked_by: str | None = None
    """The rule whose fault left no way to try this one."""
    notes: tuple[str, ...] = ()
    """What else there is to say about this rule, such as why it is untried."""


def note_shared_fault(rule: str) -> str:
    """The note of a rule whose fault is reported under this one."""
    return f"It has the same fault as {rule}"


@dataclass(frozen=True)
class SuiteResult:
    """How the student's own tests did."""

    ran: int
    passed: int
    seeded: int
    """How many faults were put into the student's code, one at a time."""
    caught: int
    missed: tuple[str, ...]
    """For each fault that no test noticed, a sentence that says what to test."""


@dataclass(frozen=True)
class Report:
    """What `boardwork.grade` found."""

    path: str
    edition: str
    passed: bool
    score: float
    max_score: float
    faults: tuple[Fault, ...]
    rules: tuple[RuleResult, ...]
    notes: tuple[str, ...]
    coverage: tuple[str, ...]
    """What was tried, in words."""
    calls: int
    """How many calls the submission received."""
    complete: bool
    """False if a limit left some checks out."""
    other_edition: str | None = None
    """The edition that the submission plainly implements instead."""
    tests: SuiteResult | None = None
    """It is there if the student's tests were asked for."""
    _sources: dict[str, str] | None = field(default=None, repr=False, compare=False)
    """The text of each file that was graded, by name. The page lists these files."""


def get_drawing(fault: Fault) -> Drawing | None:
    return fault._drawing


def get_sources(report: Report) -> dict[str, str]:
    return report._sources or {}


# A pickle names a class by its module, and only the public name is sure to stay.
for _public in (SourceLine, Fault, RuleResult, SuiteResult, Report):
    _public.__module__ = "boardwork"
