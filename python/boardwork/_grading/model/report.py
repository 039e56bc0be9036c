"""The result of grading one submission. Every output format is a view of it."""

from dataclasses import InitVar, dataclass
from typing import Literal

from boardwork._grading.model.drawing import Drawing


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
    _drawing: InitVar[Drawing | None] = None
    """What `diagram` was drawn from. It is for our own views, and so no field."""

    def __post_init__(self, _drawing: Drawing | None) -> None:
        object.__setattr__(self, "_drawing", _drawing)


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


def sharing(rule: str) -> str:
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
    _sources: InitVar[dict[str, str] | None] = None
    """The text of each file that was graded. It is for our own views, and so no field."""

    def __post_init__(self, _sources: dict[str, str] | None) -> None:
        object.__setattr__(self, "_sources", _sources)

    def _repr_html_(self) -> str:
        from boardwork._grading.render import html

        return html.fragment(self)


def drawing_of(fault: Fault) -> Drawing | None:
    drawing: Drawing | None = vars(fault).get("_drawing")
    return drawing


def sources_of(report: Report) -> dict[str, str]:
    return vars(report).get("_sources") or {}


# A pickle names a class by its module, and only the public name is sure to stay.
for _public in (SourceLine, Fault, RuleResult, SuiteResult, Report):
    _public.__module__ = "boardwork"
