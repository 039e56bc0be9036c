"""The result of grading one submission. Every output format is a view of it."""

from dataclasses import dataclass
from typing import Literal


def printable(text: str) -> str:
    """One line of somebody's text, with all that a terminal would act on written out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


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


@dataclass(frozen=True)
class RuleResult:
    """The verdict on one rule. It earns all of its points or none."""

    rule: str
    description: str
    status: Literal["passed", "failed", "blocked"]
    score: float
    max_score: float
    blocked_by: str | None = None
    """The rule whose fault left no way to try this one."""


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
    """False if the time limit left some checks out."""
