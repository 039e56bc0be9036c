"""Counts the seeded faults that the student's own tests catch.

A fault is caught when a test that passes without it fails with it. The tests run against the
student's own classes, since they may use the student's helpers and test points that the assignment
leaves open. If the classes have bugs, the tests also run with every answer corrected.
"""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from boardwork._errors import Untried
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.language import Function, Solution
from boardwork._grading.model.edition import TESTS
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault, SuiteResult, describe_missed
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites import assertions, java, python
from boardwork._grading.suites.runner import Mode, SuiteRunner, TestResult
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


def _find_baseline(runner: SuiteRunner, unit: int, mode: Mode) -> _Baseline:
    """Finds the tests that pass reliably without a seeded fault. A test may be flaky or depend on
    another, so the tests are rerun without the failures until no new test fails. The student's own
    answers are first tried without our hooks."""
    base = _Baseline(unit, mode)
    for round_ in range(_ROUNDS):
        left_out = base.left_out
        run = runner.run_all(unit, "plain" if (mode, round_) == ("own", 0) else mode, left_out)
        slow = [test for test in run.results if test.crash == "stuck" and test.key not in left_out]
        if slow and mode == "own" and round_ > 0:
            raise Untried(
                f"The tests were not graded, because {slow[0].name} passes, but is too slow once "
                "faults can be seeded. To finish the grade, give a higher --call-limit."
            )
        for result in run.results:
            if result.key not in base.results or base.results[result.key].status == "passed":
                base.results[result.key] = result
        if not base.select("passed") or (round_ > 0 and base.left_out == left_out):
            base.faults_reached = set(run.faults_reached if base.select("passed") else ())
            break
    return base


def _find_catcher(
    runner: SuiteRunner, bases: list[_Baseline], fault: int, seeds: "_Seeds"
) -> str | None:
    """The name of the first test that catches a seeded fault."""
    for base in bases:
        # A baseline does not see the nested calls that a fault in a getter would change.
        if fault in base.faults_reached or (fault in seeds.in_getters and base.select("passed")):
            for result in runner.run(base.unit, base.mode, base.left_out, fault).results:
                if result.status == "failed" and result.key not in base.left_out:
                    return str(result.name)
    return None


@dataclass
class _Tally:
    """The student's tests, grouped by their results."""

    functions: list[Function]
    """The functions in the test files."""
    has_faults: bool
    passed: list[TestResult] = field(default_factory=list)
    idle: list[TestResult] = field(default_factory=list)
    """The tests that have no assertion, and pass even when every answer is wrong."""
    expect_a_bug: list[TestResult] = field(default_factory=list)
    """The tests that pass, but fail an assertion once every answer is corrected."""
    found_a_bug: list[TestResult] = field(default_factory=list)
    """The tests that fail, but pass once every answer is corrected."""
    broken: list[TestResult] = field(default_factory=list)

    def add(self, runner: SuiteRunner, unit: int) -> list[_Baseline]:
        """Runs and groups the tests of one file or class. Returns the baselines to try seeded
        faults on."""
        own = _find_baseline(runner, unit, "own")
        right = _find_baseline(runner, unit, "right") if self.has_faults else own
        passed, failed = own.select("passed"), own.select("failed")
        are_right = {result.key for result in right.select("passed")}
        found_a_bug = [result for result in failed if result.key in are_right]
        self.passed += passed
        self.found_a_bug += found_a_bug
        self.broken += [result for result in failed if result.key not in are_right]
        self.expect_a_bug += [
            result
            for result in right.select("failed")
            if result.key not in own.left_out and result.has_failed_an_assertion
        ]
        if idle := [test for test in passed if assertions.is_missing(test.name, self.functions)]:
            results = runner.run_all(unit, "wrong", own.left_out).results
            self.idle += [test for test in idle if test in results]
        return [own, right] if found_a_bug else [own]


def grade(
    solution: Solution, seeds: "_Seeds", has_faults: bool, scratch: Path, settings: Settings
) -> Findings:
    prepare, advice = _FRAMEWORKS[solution.language.sources.suffix]
    suite, submission = prepare(solution, has_faults, scratch, settings), solution.submission
    files = submission.list_test_files(solution.language.sources)
    tally, seeded = _Tally(solution.list_functions(files), has_faults), solution.edition.seeded
    with SuiteRunner(suite, solution.subject, scratch, settings, seeds) as runner:
        bases = [base for unit in range(len(suite.units)) for base in tally.add(runner, unit)]
        catchers = {
            fault: _find_catcher(runner, bases, number, seeds)
            for number, fault in enumerate(seeded)
        }
    caught_by = tuple((fault, test) for fault, test in catchers.items() if test)
    missed = describe_missed(fault for fault, test in catchers.items() if not test)
    ran = len(tally.passed) + len(tally.found_a_bug) + len(tally.broken)
    result = SuiteResult(ran, len(tally.passed), len(seeded), len(caught_by), missed, caught_by)
    notes = [
        *_shorten([*suite.untried, *suite.left_out], "cannot be run"),
        *_describe_tests(tally, submission),
    ]
    if not ran and not notes:
        notes.append(f"{_describe_no_tests(files)} {advice}")
    remedy = "To finish the grade, run it again with a newer JUnit's jars under --junit."
    return Findings(
        notes=notes,
        tests=result,
        sources=submission.collect_texts(files),
        why_no_test="".join(notes[:1]),
        why_tests_untried=f"Some tests need a newer JUnit. {remedy}" if suite.untried else "",
    )


def score(findings: Findings, settings: Settings) -> Findings:
    """What the results of the student's tests mean for the rule `tests`. It earns all its points if
    they catch the percentage `tests_for_full_marks` of the seeded faults."""
    result, percentage = findings.tests, settings.tests_for_full_marks
    if result is None:
        return Findings()
    if TESTS not in settings.points:
        return Findings(notes=[] if result.seeded else [findings.why_tests_untried])
    share = 100 * result.caught / (percentage * result.seeded) if result.seeded else 0
    if share >= 1:
        return Findings(tested={TESTS})
    if findings.why_tests_untried:
        return Findings(untried={TESTS: findings.why_tests_untried})
    message = (
        f"The tests miss {len(result.missed)} of the {result.seeded} faults that were put into "
        "the code, one at a time."
    )
    if percentage < 100:
        message += f" Catching {math.ceil(percentage * result.seeded / 100)} earns full marks."
    if not result.passed and not result.caught:
        message = f"No test {'passed' if result.ran else 'ran'}. {findings.why_no_test}".strip()
    return Findings([Fault(TESTS, message)], tested={TESTS}, partial_credit={TESTS: share})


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
    wrong = [
        f"{test.name} expects a wrong answer, which the code gives too: once the answers are "
        f"right, it {describe(test)}. Fix the code and the test."
        for test in tally.expect_a_bug
    ]
    notes = [
        *_shorten(bugs, "have found a bug"),
        *_shorten(wrong, "expect a wrong answer"),
        *_shorten(broken, "fail"),
    ]
    if names := [test.name for test in tally.idle]:
        more = [f"{len(names) - _NAMED} more"] if len(names) > _NAMED else []
        notes.append(
            f"{join_names(names[:_NAMED] + more)} {'asserts' if len(names) == 1 else 'assert'} "
            "nothing. A test without an assertion passes even when every answer is wrong."
        )
    return notes


def _shorten(notes: list[str], verb: str) -> list[str]:
    more = [f"{len(notes) - _NAMED} more tests {verb}."] if len(notes) > _NAMED else []
    return notes[:_NAMED] + more


def _describe_no_tests(files: list[Path]) -> str:
    if files:
        return f"Found no test to run in {join_names(path.as_posix() for path in files[:_NAMED])}."
    return "No tests were handed in."
