"""What each step of a grade found, and how that becomes a report."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Literal

from boardwork._grading.model.edition import Edition, Rule
from boardwork._grading.model.points import round_points
from boardwork._grading.model.report import (
    Fault,
    Report,
    RuleResult,
    SuiteResult,
    Variation,
    count_lost_points,
    describe_missed,
    describe_other_rules,
    get_other_rules,
    list_lost_rules,
    note_shared_fault,
)
from boardwork._text import printable

_NO_EVIDENCE = (
    "The grader could not test this rule on this code. To finish the grade, judge it by hand."
)


@dataclass(frozen=True)
class ExtraResult:
    """The result of one of the instructor's extra tests."""

    name: str
    status: Literal["passed", "failed", "skipped"]
    fault: Fault | None = None


@dataclass(frozen=True)
class Findings:
    """What one step of a grade found. `first + second` holds the findings of both steps."""

    faults: Sequence[Fault] = ()
    tested: Set[str] = frozenset()
    """The rules that were tested enough to pass, if they have no fault."""
    shared_faults: Mapping[str, str] = field(default_factory=dict)
    """`{"rook-moves": "bishop-moves"}` means that the fault under `bishop-moves` breaks both."""
    blockers: Mapping[str, str] = field(default_factory=dict)
    """`{"x-wins": "no-turns"}` means that a fault under `no-turns` stopped x's winning games."""
    partial_credit: Mapping[str, float] = field(default_factory=dict)
    """The fraction of its points that a rule for tests earns despite its faults."""
    untried: Mapping[str, str] = field(default_factory=dict)
    """For each rule that could not be tried for a reason other than a fault: a message that gives
    the reason, and says how to finish the grade."""
    why_all_untried: str = ""
    """Such a message for every rule, if the submission could not be read."""
    rule_notes: Mapping[str, str] = field(default_factory=dict)
    """What to say about a rule in place of a plain "passed" or "failed"."""
    notes: Sequence[str] = ()
    coverage: Sequence[str] = ()
    calls: int = 0
    is_cut_short: bool = False
    """Whether a limit left some checks out."""
    is_disturbed: bool = False
    """Whether the clock limit ran out, or a process was killed from outside. Another run could then
    find something else."""
    other_files: Mapping[str, str] = field(default_factory=dict)
    """A checksum of each file or folder that the instructor's tests read, by its path."""
    other_edition: str | None = None
    variations: Sequence[Variation] = ()
    sources: Mapping[str, str] = field(default_factory=dict)
    lacks_hints: bool = False
    """Whether some faults could have hints, and the search for them was switched off."""
    tests: SuiteResult | None = None
    why_no_test: str = ""
    """Why none of the student's tests could catch a fault, if that is so."""
    why_tests_untried: str = ""
    """Like a message in `untried`, for the student's tests, whether or not those earn points."""
    unscored: Mapping[Path, list[ExtraResult]] = field(default_factory=dict)
    """The results of each test file in `Settings.unscored_tests`."""
    marks: Mapping[str, float] = field(default_factory=dict)
    """The points that a person has set for some rules."""

    def __add__(self, other: "Findings") -> "Findings":
        names = [member.name for member in fields(self)]
        return Findings(*(_merge(getattr(self, name), getattr(other, name)) for name in names))

    @property
    def failed(self) -> set[str]:
        return {*self.shared_faults, *(fault.rule for fault in self.faults)}

    def build_report(self, edition: Edition, path: str) -> Report:
        named = {*self.failed, *self.tested, *self.untried, *self.rule_notes}
        if unknown := named - set(edition.rule_names):
            raise LookupError(f"{edition.name} has no rule {min(unknown)!r}")
        exact = [self._result(edition, rule) for rule in edition.rules]
        results = list(map(_round_result, exact))
        free = {rule.name for rule in edition.rules if rule.points == 0}
        kept = {
            rule.name
            for rule, result in zip(edition.rules, exact, strict=True)
            if (result.score == result.max_score and result.status != "failed")
            or (rule.is_manual and result.status == "marked")
        }
        notes = [
            *dict.fromkeys(result.notes[0] for result in results if result.status == "untried"),
            *(_write_as_note(fault) for fault in self.faults if self._is_free(fault, free)),
            *map(printable, self.notes),
            *edition.notes,
        ]
        tests = self.tests
        if edition.seeded and tests is None:
            tests = SuiteResult(0, 0, len(edition.seeded), 0, describe_missed(edition.seeded))
            notes.append("No test ran, because the assignment's classes could not be loaded.")
        return Report(
            path=path,
            edition=edition.name,
            passed=kept | free == set(edition.rule_names),
            score=round_points(sum(result.score for result in exact)),
            max_score=edition.total,
            faults=tuple(self._order(edition, results, free)),
            rules=tuple(results),
            notes=tuple(notes),
            coverage=tuple(self.coverage),
            calls=self.calls,
            complete=not self.is_cut_short,
            other_edition=self.other_edition,
            tests=tests,
            _sources=dict(self.sources),
            _variations=tuple(self.variations),
        )

    def _order(self, edition: Edition, results: list[RuleResult], free: set[str]) -> list[Fault]:
        """The faults, in the order in which to fix them. Those under the basic rules come first,
        and tests come last. Between them, the costliest is first."""
        basic = [rule.name for rule in edition.rules if rule.is_basic]

        def rank(fault: Fault) -> tuple[int, bool, float]:
            cost = count_lost_points(list_lost_rules(results, fault.rule))
            return (
                (*basic, fault.rule).index(fault.rule),
                fault.rule in self.partial_credit,
                -cost,
            )

        faults = [fault for fault in self.faults if not self._is_free(fault, free)]
        notice = faults[: bool(self.other_edition)]  # That the work is for another edition.
        return [*notice, *sorted(faults[len(notice) :], key=rank)]

    def _is_free(self, fault: Fault, free: set[str]) -> bool:
        """Whether a fault breaks only `free` rules, which are worth no points."""
        sharing = (rule for rule, under in self.shared_faults.items() if under == fault.rule)
        return free >= {fault.rule, *sharing}

    def _result(self, edition: Edition, rule: Rule) -> RuleResult:
        """The only place that decides a rule's status. A person's mark comes first. Otherwise a
        rule with a fault has failed, one that was tested has passed, one that needs a failed rule
        is blocked, and any other is untried."""
        name, points, description = rule.name, rule.points, rule.description
        if name in self.marks:
            return RuleResult(name, description, "marked", self.marks[name], points)
        if rule.is_manual and not points:
            return RuleResult(name, description, "marked", 0, 0)
        note: tuple[str, ...] = (self.rule_notes[name],) if name in self.rule_notes else ()
        if faults := [fault for fault in self.faults if fault.rule == name]:
            notes = note if points else tuple(map(_write_as_note, faults))
            cost = max(_find_cost(edition, fault) for fault in faults)
            score = round_points(points * self.partial_credit.get(name, 0) + points - cost)
            return RuleResult(name, description, "failed", score, points, notes=notes)
        if name in self.shared_faults:
            notes = (note_shared_fault(self.shared_faults[name]),)
            return RuleResult(name, description, "failed", 0, points, notes=notes)
        if name in self.tested and name not in self.untried:
            return RuleResult(name, description, "passed", points, points, notes=note)
        causes = [needed for needed in edition.list_prerequisites(rule) if needed in self.failed]
        if causes and name not in self.untried:
            causes.sort(key=lambda needed: needed != self.blockers.get(name))
            cause = self.shared_faults.get(causes[0], causes[0])
            return RuleResult(name, description, "blocked", 0, points, cause)
        usual = (
            f"{name} has no mark yet." if rule.is_manual else self.why_all_untried or _NO_EVIDENCE
        )
        notes = (self.untried.get(name, usual),)
        return RuleResult(name, description, "untried", 0, points, notes=notes)


def _find_cost(edition: Edition, fault: Fault) -> float:
    """A fault that fits several rules costs only as much as the cheapest of them."""
    candidates = (fault.rule, *get_other_rules(fault))
    return min(rule.points for rule in edition.rules if rule.name in candidates)


def _round_result(result: RuleResult) -> RuleResult:
    return replace(
        result, score=round_points(result.score), max_score=round_points(result.max_score)
    )


def _merge(first: Any, second: Any) -> Any:
    """Merges one field of two `Findings`. Collections are joined. For single values, the first wins
    if it is set."""
    if isinstance(first, (dict, Set)):
        return first | second
    return [*first, *second] if isinstance(first, (list, tuple)) else first or second


def _write_as_note(fault: Fault) -> str:
    """A fault under a rule that is worth no points is reported as a note. That names no other
    rule, since one could be hidden from students."""
    message = fault.message.removesuffix(describe_other_rules(get_other_rules(fault)))
    return printable(f"{fault.rule} (worth 0 points): {message}")
