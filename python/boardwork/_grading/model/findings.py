"""What the checks of one submission found, and how that becomes a score."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from boardwork._grading.model.edition import Edition, Rule
from boardwork._grading.model.report import Fault, Report, RuleResult, SuiteResult, sharing
from boardwork._text import printable

_NO_EVIDENCE = "No call showed that this rule is kept. To finish the grade, judge it by hand."


@dataclass(frozen=True)
class ExtraResult:
    """How one of the instructor's tests went."""

    name: str
    status: Literal["passed", "failed", "skipped"]
    fault: Fault | None = None


@dataclass
class Findings:
    """What an assignment's checks found, before any points are counted.

    Only this class decides a rule's status. With a fault, it has failed. Without one, it has passed
    only if it is among those `shown`. Otherwise it is blocked if a rule that it needs has failed,
    and untried if none has.
    """

    edition: Edition
    faults: list[Fault] = field(default_factory=list)
    shown: set[str] = field(default_factory=set)
    """The rules that the checks have shown to be kept, if they have no fault."""
    shared: dict[str, str] = field(default_factory=dict)
    """The rules that are broken by a fault which is reported under another, with that other."""
    shares: dict[str, float] = field(default_factory=dict)
    """The rules that earn a part of their points although they have faults, with that part."""
    untried: dict[str, str] = field(default_factory=dict)
    """The rules that no fault kept from being tried, each with what did and what to do about it."""
    remarks: dict[str, str] = field(default_factory=dict)
    """By rule: what to say rather than a plain "passed" or "failed"."""
    notes: list[str] = field(default_factory=list)
    coverage: list[str] = field(default_factory=list)
    calls: int = 0
    complete: bool = True
    other_edition: str | None = None
    sources: dict[str, str] = field(default_factory=dict)
    tests: SuiteResult | None = None
    unscored: dict[Path, list[ExtraResult]] = field(default_factory=dict)
    """The results of each test file that was run for no rule."""

    def report(self, path: str) -> Report:
        named = {*self._failed(), *self.shown, *self.untried, *self.remarks}
        if unknown := named - set(self.edition.rule_names):
            raise LookupError(f"{self.edition.name} has no rule {min(unknown)!r}")
        results = [self._result(rule) for rule in self.edition.rules]
        free = {result.rule for result in results if result.max_score == 0}
        notes = [
            *dict.fromkeys(it.notes[0] for it in results if it.status == "untried"),
            *(_as_note(fault) for fault in self.faults if self._is_free(fault, free)),
            *map(printable, self.notes),
            *self.edition.remarks,
        ]
        return Report(
            path=path,
            edition=self.edition.name,
            passed=all(result.status == "passed" or result.rule in free for result in results),
            score=round(sum(result.score for result in results), 6),
            max_score=round(self.edition.total, 6),
            faults=tuple(fault for fault in self.faults if not self._is_free(fault, free)),
            rules=tuple(results),
            notes=tuple(notes),
            coverage=tuple(self.coverage),
            calls=self.calls,
            complete=self.complete,
            other_edition=self.other_edition,
            tests=self.tests or self._no_tests(),
            _sources=self.sources,
        )

    def _no_tests(self) -> SuiteResult | None:
        seeded = self.edition.seeded
        return SuiteResult(0, 0, len(seeded), 0, seeded) if seeded else None

    def _failed(self) -> set[str]:
        return {*self.shared, *(fault.rule for fault in self.faults)}

    def _is_free(self, fault: Fault, free: set[str]) -> bool:
        return free >= {fault.rule, *(it for it in self.shared if self.shared[it] == fault.rule)}

    def _result(self, rule: Rule) -> RuleResult:
        name, points, description = rule.name, rule.points, rule.description
        remark: tuple[str, ...] = (self.remarks[name],) if name in self.remarks else ()
        if faults := [fault for fault in self.faults if fault.rule == name]:
            notes = remark if points else tuple(map(_as_note, faults))
            score = round(points * self.shares[name], 2) if name in self.shares else 0
            return RuleResult(name, description, "failed", score, points, notes=notes)
        if name in self.shared:
            notes = (sharing(self.shared[name]),)
            return RuleResult(name, description, "failed", 0, points, notes=notes)
        if name in self.shown and name not in self.untried:
            return RuleResult(name, description, "passed", points, points, notes=remark)
        causes = [it for it in self.edition.prerequisites(rule) if it in self._failed()]
        if causes and name not in self.untried:
            cause = self.shared.get(causes[0], causes[0])
            return RuleResult(name, description, "blocked", 0, points, cause)
        notes = (self.untried.get(name, _NO_EVIDENCE),)
        return RuleResult(name, description, "untried", 0, points, notes=notes)


def _as_note(fault: Fault) -> str:
    """A fault under a rule that is worth nothing is only a note."""
    return printable(f"{fault.rule} (worth 0 points): {fault.message}")
