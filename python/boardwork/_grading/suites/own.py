"""Counts the seeded faults that the student's own tests catch.

A fault is caught when a test that passes without it fails with it. The tests run against the
student's own classes, since they may use the student's helpers and test points that the assignment
leaves open. If the classes have bugs, the tests also run with every answer corrected.
"""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.edition import TESTS
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault, SuiteResult
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites import java, python
from boardwork._grading.suites.runner import Mode, Runner, TestResult
from boardwork._text import join_names

if TYPE_CHECKING:
    from boardwork._core import _Seeds

_FRAMEWORKS = {
    ".py": (python.prepare_own, python.ADVICE),
    ".java": (java.prepare_own, java.ADVICE),
}
_ROUNDS = 8
"""The most times that a test file or class is rerun without its failing tests, to find a set of
tests that all pass."""
_NAMED = 20
"""The most tests that a report names in one list."""


@dataclass
class _Baseline:
    """The results of one test file or class in one mode, without any seeded fault."""

    unit: int
    mode: Mode
    results: dict[str, TestResult] = field(default_factory=dict)
    faults_reached: set[int] = field(default_factory=set)

    def select(self, status: str) -> list[TestResult]:
        return [result for result in self.results.values() if result.status == status]

    @property
    def left_out(self) -> set[str]:
        """The keys of the tests that do not pass, and so can catch nothing."""
        return {key for key, result in self.results.items() if result.status != "passed"}


def _find_baseline(runner: Runner, unit: int, mode: Mode) -> _Baseline:
    """Finds the tests that pass reliably without a seeded fault. A test may be flaky or depend on
    another, so the tests are rerun without the failures until no new test fails."""
    base = _Baseline(unit, mode)
    for round_ in range(_ROUNDS):
        left_out = base.left_out
        run = runner.run_all(unit, mode, left_out)
        for result in run.results:
            if result.key not in base.results or base.results[result.key].status == "passed":
                base.results[result.key] = result
        if not base.select("passed") or (round_ > 0 and base.left_out == left_out):
            base.faults_reached = set(run.faults_reached if base.select("passed") else ())
            break
    return base


def _catches(runner: Runner, base: _Baseline, fault: int) -> bool:
    if fault not in base.faults_reached:
        return False
    results = runner.run(base.unit, base.mode, base.left_out, fault).results
    return bool({result.key for result in results if result.status == "failed"} - base.left_out)


@dataclass
class _Tally:
    """The student's tests, grouped by their results."""

    passed: list[TestResult] = field(default_factory=list)
    idle: list[TestResult] = field(default_factory=list)
    """The tests that pass even when every answer is wrong."""
    found_a_bug: list[TestResult] = field(default_factory=list)
    """The tests that fail, but pass once every answer is corrected."""
    broken: list[TestResult] = field(default_factory=list)

    def add(self, runner: Runner, unit: int, *, has_faults: bool) -> list[_Baseline]:
        """Runs and groups the tests of one file or class. Returns the baselines to try seeded
        faults on."""
        bases = [own := _find_baseline(runner, unit, "own")]
        if has_faults and own.select("failed"):
            bases.append(_find_baseline(runner, unit, "right"))
        are_right = {result.key for result in bases[-1].select("passed")}
        for result in own.select("failed"):
            (self.found_a_bug if result.key in are_right else self.broken).append(result)
        if passed := own.select("passed"):
            results = runner.run_all(unit, "wrong", own.left_out).results
            still_pass = {result.key for result in results if result.status == "passed"}
            self.passed += passed
            self.idle += [result for result in passed if result.key in still_pass]
        return bases


def grade(
    solution: Solution, seeds: "_Seeds", has_faults: bool, scratch: Path, settings: Settings
) -> Findings:
    prepare, advice = _FRAMEWORKS[solution.language.sources.suffix]
    suite = prepare(solution, has_faults, scratch, settings)
    tally, seeded = _Tally(), solution.edition.seeded
    with Runner(suite, solution.subject, scratch, settings, seeds) as runner:
        units = range(len(suite.units))
        bases = [base for unit in units for base in tally.add(runner, unit, has_faults=has_faults)]
        missed = tuple(
            sentence
            for fault, sentence in enumerate(seeded)
            if not any(_catches(runner, base, fault) for base in bases)
        )
    ran = len(tally.passed) + len(tally.found_a_bug) + len(tally.broken)
    result = SuiteResult(ran, len(tally.passed), len(seeded), len(seeded) - len(missed), missed)
    notes = [
        *_shorten(list(suite.left_out), "cannot be run"),
        *_describe_tests(tally, solution.submission),
    ]
    if not ran and not suite.left_out:
        notes.append(f"{_describe_no_tests(solution)} {advice}")
    findings = Findings(notes=notes, tests=result)
    return findings + _score(result) if TESTS in settings.points else findings


def _score(result: SuiteResult) -> Findings:
    message = (
        f"The tests miss {len(result.missed)} of the {result.seeded} faults that were put into "
        "the code, one at a time."
    )
    return Findings(
        [Fault(TESTS, message if result.ran else "No test ran.")] if result.missed else [],
        tested={TESTS},
        partial_credit={TESTS: result.caught / result.seeded},
    )


def _describe_tests(tally: _Tally, submission: Submission) -> list[str]:
    def describe(test: TestResult) -> str:
        location = submission.locate(test.error.file, test.error.line) if test.error else None
        return test.describe_failure() + (f" ({location.place})" if location else "")

    bugs = [
        f"{test.name} has found a bug in the code: it {describe(test)}, and passes once the "
        "answers are right. It counts, so keep it and fix the code."
        for test in tally.found_a_bug
    ]
    broken = [f"{test.name} {describe(test)}, so it catches nothing." for test in tally.broken]
    notes = [*_shorten(bugs, "have found a bug"), *_shorten(broken, "fail")]
    if names := [test.name for test in tally.idle]:
        more = [f"{len(names) - _NAMED} more"] if len(names) > _NAMED else []
        notes.append(
            f"Even with every answer made wrong, {join_names(names[:_NAMED] + more)} still "
            f"{'passes' if len(names) == 1 else 'pass'}. Unless a test is about something else, "
            "such as a constructor, it needs to assert what the answer is."
        )
    return notes


def _shorten(notes: list[str], verb: str) -> list[str]:
    more = [f"{len(notes) - _NAMED} more tests {verb}."] if len(notes) > _NAMED else []
    return notes[:_NAMED] + more


def _describe_no_tests(solution: Solution) -> str:
    if files := solution.submission.list_test_files(solution.language.sources):
        return f"Found no test to run in {join_names(path.as_posix() for path in files[:_NAMED])}."
    return "No tests were handed in."
