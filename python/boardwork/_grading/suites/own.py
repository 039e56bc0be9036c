"""Counts the seeded faults that the student's own tests catch.

A fault is caught when a test that passes without it fails with it. The tests run against the
student's own classes, since they use the student's helpers and pin points that the assignment
leaves open. Where the classes have bugs, the tests also run with the answers put right.
"""

from dataclasses import dataclass, field
from pathlib import Path

from boardwork._grading.find.submission import Submission
from boardwork._grading.model.edition import TESTS
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault, SuiteResult
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites.examined import Examined, mishap
from boardwork._grading.suites.runner import Mode, Outcome, Tester
from boardwork._text import listed

_ROUNDS = 8
"""How often leaving out the tests that fail may make others fail, before a unit is given up."""
_NAMED = 20
"""How many tests of one sort a report names."""


@dataclass
class _Baseline:
    """The tests of one unit that pass, again and again, without a seeded fault."""

    unit: int
    mode: Mode
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    faults_met: set[int] = field(default_factory=set)

    def those(self, status: str) -> list[Outcome]:
        return [it for it in self.outcomes.values() if it.status == status]

    @property
    def left_out(self) -> set[str]:
        return {key for key, it in self.outcomes.items() if it.status != "passed"}


def _baseline(tester: Tester, unit: int, mode: Mode) -> _Baseline:
    """One test may depend on another, or on being run for the first time. So they are run until
    nothing new fails."""
    base = _Baseline(unit, mode)
    for round_ in range(_ROUNDS):
        left_out = base.left_out
        run = tester.run_all(unit, mode, left_out)
        for it in run.outcomes:
            if it.key not in base.outcomes or base.outcomes[it.key].status == "passed":
                base.outcomes[it.key] = it
        if not base.those("passed") or (round_ > 0 and base.left_out == left_out):
            base.faults_met = run.faults_met if base.those("passed") else set()
            break
    return base


def _catches(tester: Tester, base: _Baseline, fault: int) -> bool:
    if fault not in base.faults_met:
        return False
    return bool(tester.run(base.unit, base.mode, base.left_out, fault).failures() - base.left_out)


@dataclass
class _Tally:
    """The tests, by how they went."""

    passed: list[Outcome] = field(default_factory=list)
    idle: list[Outcome] = field(default_factory=list)
    """Those of the passed that pass whatever the answers are."""
    found_a_bug: list[Outcome] = field(default_factory=list)
    broken: list[Outcome] = field(default_factory=list)

    def add(self, tester: Tester, unit: int, *, may_have_bugs: bool) -> list[_Baseline]:
        """Sorts the tests of a unit. Returns the ways to run them under a fault."""
        bases = [own := _baseline(tester, unit, "own")]
        if may_have_bugs and own.those("failed"):
            bases.append(_baseline(tester, unit, "right"))
        are_right = {it.key for it in bases[-1].those("passed")}
        for it in own.those("failed"):
            (self.found_a_bug if it.key in are_right else self.broken).append(it)
        if passed := own.those("passed"):
            contrary = tester.run_all(unit, "wrong", own.left_out)
            still = {it.key for it in contrary.outcomes if it.status == "passed"}
            self.passed += passed
            self.idle += [it for it in passed if it.key in still]
        return bases


def check(examined: Examined, scratch: Path, settings: Settings, findings: Findings) -> None:
    solution, tally, seeded = examined.solution(settings), _Tally(), findings.edition.seeded
    suite = examined.language.testing.own(solution, scratch, settings)
    with examined.tester(solution, suite, scratch, settings) as tester:
        bases = [
            base
            for unit in range(len(suite.units))
            for base in tally.add(tester, unit, may_have_bugs=solution.gives_wrong_answers)
        ]
        missed = tuple(
            sentence
            for fault, sentence in enumerate(seeded)
            if not any(_catches(tester, base, fault) for base in bases)
        )
    ran = len(tally.passed) + len(tally.found_a_bug) + len(tally.broken)
    result = SuiteResult(ran, len(tally.passed), len(seeded), len(seeded) - len(missed), missed)
    findings.tests = result
    findings.notes += _some(list(suite.left_out), "cannot be run")
    findings.notes += _notes(tally, solution.submission)
    if not ran and not suite.left_out:
        findings.notes.append(_none_found(solution.submission, examined))
    if TESTS in settings.points:
        _score(result, findings)


def _score(result: SuiteResult, findings: Findings) -> None:
    findings.shown.add(TESTS)
    findings.shares[TESTS] = result.caught / result.seeded
    if result.missed:
        message = (
            f"The tests miss {len(result.missed)} of the {result.seeded} faults that were put into "
            "the code, one at a time."
        )
        findings.faults.append(Fault(TESTS, message if result.ran else "No test ran."))


def _notes(tally: _Tally, submission: Submission) -> list[str]:
    def what(test: Outcome) -> str:
        location = submission.locate(test.error.file, test.error.line) if test.error else None
        return mishap(test) + (f" ({location.place})" if location else "")

    bugs = [
        f"{it.name} has found a bug in the code: it {what(it)}, and passes once the answers are "
        "right. It counts, so keep it and fix the code."
        for it in tally.found_a_bug
    ]
    broken = [f"{it.name} {what(it)}, so it catches nothing." for it in tally.broken]
    notes = [*_some(bugs, "have found a bug"), *_some(broken, "fail")]
    if names := [it.name for it in tally.idle]:
        more = [f"{len(names) - _NAMED} more"] if len(names) > _NAMED else []
        notes.append(
            f"Even with every answer made wrong, {listed(names[:_NAMED] + more)} still "
            f"{'passes' if len(names) == 1 else 'pass'}. Unless a test is about something else, "
            "such as a constructor, it needs to assert what the answer is."
        )
    return notes


def _some(notes: list[str], verb: str) -> list[str]:
    more = [f"{len(notes) - _NAMED} more tests {verb}."] if len(notes) > _NAMED else []
    return notes[:_NAMED] + more


def _none_found(submission: Submission, examined: Examined) -> str:
    if files := submission.test_files(examined.language.sources):
        names = listed(it.as_posix() for it in files[:_NAMED])
        return f"Found no test to run in {names}. {examined.language.testing.advice}"
    return f"No tests were handed in. {examined.language.testing.advice}"
