"""What the checks of one submission found, and how that becomes a score."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from boardwork._grading.model.report import Fault, Report, RuleResult
from boardwork._grading.model.rubric import Edition, Rule
from boardwork._grading.model.text import printable


@dataclass
class Findings:
    """What an assignment's checks found, before any points are counted."""

    edition: Edition
    faults: list[Fault] = field(default_factory=list)
    blocked: dict[str, str] = field(default_factory=dict)
    """The rules that could not be tried, each with the rule whose fault is the reason."""
    notes: list[str] = field(default_factory=list)
    coverage: list[str] = field(default_factory=list)
    calls: int = 0
    complete: bool = True

    def stop(self, fault: Fault, *, spare: tuple[str, ...] = ()) -> None:
        """Records a fault that leaves no other rule to try, those in `spare` aside."""
        self.faults.insert(0, fault)
        self.blocked |= {name: fault.rule for name in self.edition.rule_names if name not in spare}

    def block(self, rule: str, likely: Iterable[str]) -> bool:
        """Blocks a rule by the first of the `likely` ones that has a fault, if any has."""
        failed = {fault.rule for fault in self.faults}
        if cause := next((other for other in likely if other in failed), None):
            self.blocked[rule] = cause
        return cause is not None

    def report(self, path: str) -> Report:
        named = {*self.blocked, *(fault.rule for fault in self.faults)}
        if unknown := named - set(self.edition.rule_names):
            raise LookupError(f"{self.edition.name} has no rule {min(unknown)!r}")
        results = [self._result(rule) for rule in self.edition.rules]
        free = {result.rule for result in results if result.max_score == 0}
        notes = [_as_note(fault) for fault in self.faults if fault.rule in free]
        return Report(
            path=path,
            edition=self.edition.name,
            passed=all(result.status == "passed" or result.rule in free for result in results),
            score=round(sum(result.score for result in results), 6),
            max_score=round(self.edition.total, 6),
            faults=tuple(fault for fault in self.faults if fault.rule not in free),
            rules=tuple(results),
            notes=(*notes, *map(printable, self.notes)),
            coverage=tuple(self.coverage),
            calls=self.calls,
            complete=self.complete,
        )

    def _result(self, rule: Rule) -> RuleResult:
        name, points, description = rule.name, rule.points, rule.description
        if faults := [fault for fault in self.faults if fault.rule == name]:
            notes = () if points else tuple(map(_as_note, faults))
            return RuleResult(name, description, "failed", 0, points, notes=notes)
        if name in self.blocked:
            return RuleResult(name, description, "blocked", 0, points, self.blocked[name])
        return RuleResult(name, description, "passed", points, points)


def _as_note(fault: Fault) -> str:
    """A fault under a rule that is worth nothing is only a note."""
    return printable(f"{fault.rule} (worth 0 points): {fault.message}")
