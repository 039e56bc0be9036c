"""The result of grading one submission. Every output format is a view of it."""

from dataclasses import dataclass
from typing import Literal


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
    status: Literal["passed", "failed", "blocked", "untried"]
    score: float
    max_score: float
    blocked_by: str | None = None
    """The rule whose fault left no way to try this one."""
    notes: tuple[str, ...] = ()
    """What else there is to say about this rule, such as why it is untried."""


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
    other_edition: str | None = None
    """The edition that the submission plainly implements instead."""


# A pickle names a class by its module, and only the public name is sure to stay.
for _public in (Fault, RuleResult, Report):
    _public.__module__ = "boardwork"
