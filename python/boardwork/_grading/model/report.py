"""The result of grading one submission. Every output format is a view of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from boardwork._grading.model.drawing import Drawing
from boardwork._grading.model.points import round_points
from boardwork._text import join_names, printable

Variation = tuple[str, str, str | bool]
"""A table, key and value of an edition file that would allow what a submission does."""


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
    """A hint: a line of the student's code to look at, and the reason."""

    file: str
    line: int
    why: str


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong with a submission."""

    rule: str
    message: str
    reproduce: str | None = None
    """A short script that fails on this submission and passes on a correct one."""
    expected: str | None = None
    actual: str | None = None
    location: str | None = None
    """The file, line number and text of the student's line where the error arose."""
    diagram: str | None = None
    affected_calls: int | None = None
    lines: tuple[SourceLine, ...] = ()
    """Up to three hints at lines of the student's code, the likeliest cause first."""
    _drawing: Drawing | None = field(default=None, repr=False)
    """The boards that `diagram` shows as text. The HTML report draws them as a picture."""
    _cause: str | None = field(default=None, repr=False, compare=False)
    """The line with a cure, or else the line that raised. Faults with the same cause are folded."""
    _also_fits: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """The other rules that the evidence leaves open."""


@dataclass(frozen=True)
class RuleResult:
    """The result of one rule. A failed rule earns a part of its points only if it is for tests, or
    if its fault also fits a cheaper rule."""

    rule: str
    description: str
    status: Literal["passed", "failed", "blocked", "untried", "marked"]
    """A rule is "marked" if a person has set its points, with `--adjustments`."""
    score: float
    max_score: float
    blocked_by: str | None = None
    """For a blocked rule, the other rule whose fault made this rule impossible to try."""
    notes: tuple[str, ...] = ()
    """What else there is to say about this rule, such as why it is untried."""


def note_shared_fault(rule: str) -> str:
    """The note for a rule that fails because of a fault which is reported under `rule`."""
    return f"It has the same fault as {rule}"


def list_lost_rules(results: Sequence[RuleResult], rule: str) -> list[RuleResult]:
    """The rules that lose points to the faults under `rule`: itself, those that share its fault,
    and those that it blocks."""
    return [
        result
        for result in results
        if rule in (result.rule, result.blocked_by) or note_shared_fault(rule) in result.notes
        if result.score < result.max_score
    ]


def count_lost_points(results: Iterable[RuleResult]) -> float:
    return round_points(sum(result.max_score - result.score for result in results))


@dataclass(frozen=True)
class SuiteResult:
    """How the student's own tests did."""

    ran: int
    passed: int
    seeded: int
    """How many seeded faults the student's tests were run against, one at a time."""
    caught: int
    missed: tuple[str, ...]
    """For each seeded fault that no test caught, a sentence that says what to test."""
    caught_by: tuple[tuple[str, str], ...] = ()
    """For each seeded fault that was caught: what it does, and the first test that failed on it."""


def describe_missed(seeded_faults: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"No test notices when {fault}." for fault in seeded_faults)


@dataclass(frozen=True)
class Adjustment:
    """One decision of a person about one student: a row of the `--adjustments` file."""

    rule: str | None = None
    points: float | None = None
    """The points of `rule`. Without a rule, they are added to the total."""
    comment: str = ""
    files: str | None = None
    """The path to grade in place of the submission, as the row gives it."""


@dataclass(frozen=True)
class Review:
    """How a final score follows from the grader's own."""

    grader_score: float
    grader_max_score: float
    adjustments: tuple[Adjustment, ...]
    unscaled_score: float
    unscaled_max_score: float
    """These two are the total after the adjustments, and before `--out-of`."""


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
    """A description of each group of checks that was run."""
    calls: int
    """How many calls the submission received."""
    complete: bool
    """False if a limit left some checks out."""
    other_edition: str | None = None
    """If the submission clearly implements another edition than the one graded, that edition's
    name."""
    tests: SuiteResult | None = None
    """The results of the student's own tests, or None if running them was not requested."""
    _sources: dict[str, str] | None = field(default=None, repr=False, compare=False)
    """The text of each file that was graded, by name. The HTML report lists these files."""
    _variations: tuple[Variation, ...] = field(default=(), repr=False, compare=False)
    _review: Review | None = field(default=None, repr=False)
    """None if the score is the grader's own."""


def list_standing_faults(report: Report) -> list[Fault]:
    """The faults that no person has overruled, by giving their rule all its points."""
    full = {it.rule for it in report.rules if it.status == "marked" and it.score == it.max_score}
    return [fault for fault in report.faults if fault.rule not in full]


def get_review(report: Report) -> Review | None:
    return report._review


def get_drawing(fault: Fault) -> Drawing | None:
    return fault._drawing


def remove_hints(fault: Fault) -> Fault:
    """The fault as it is when there has been no search for hints."""
    return replace(fault, lines=(), _cause=fault._cause and fault.location)


def get_cause(fault: Fault) -> str | None:
    return fault._cause


def get_other_rules(fault: Fault) -> tuple[str, ...]:
    return fault._also_fits


def describe_other_rules(rules: Sequence[str]) -> str:
    """The last sentence in the message of a fault that these rules would explain too."""
    if not rules:
        return ""
    names = join_names((f'"{rule}"' for rule in rules), "or")
    return f" The grader is not sure which rule this breaks: it may be {names} instead."


def advise_edition(name: str) -> str:
    """A sentence for the grader's user, about a submission that implements this other edition."""
    return f" If that is the one that was set, grade it with --rules {name}."


def get_sources(report: Report) -> dict[str, str]:
    return report._sources or {}


def get_variations(report: Report) -> tuple[Variation, ...]:
    return report._variations


# A pickle records each class's module. Use the public module, whose name will not change.
for _public in (SourceLine, Fault, RuleResult, SuiteResult, Report):
    _public.__module__ = "boardwork"
