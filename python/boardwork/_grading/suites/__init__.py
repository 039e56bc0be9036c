"""Runs test suites against a solution after its exam: the student's own, and the instructor's."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from boardwork._errors import Untried, UsageError
from boardwork._grading.find import gathering
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.edition import (
    IMPORT,
    TESTS,
    TESTS_RULE,
    VISIBILITIES,
    Edition,
    Rule,
    name_extra_rule,
)
from boardwork._grading.model.findings import ExtraResult, Findings
from boardwork._grading.model.report import Fault, SuiteResult
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites import extra, own
from boardwork._text import printable

if TYPE_CHECKING:
    from boardwork._core import _Seeds


def add_rules(edition: Edition, settings: Settings) -> Edition:
    """The edition, with a rule for each suite that the settings give points to."""
    rules = [*edition.rules, *([TESTS_RULE] if TESTS in settings.points else [])]
    for file, points in settings.extra_tests.items():
        name = name_extra_rule(file)
        taken = [rule.name for rule in (*rules, *edition.manual)]
        if name in taken or (name == TESTS and settings.runs_tests):
            raise UsageError(f"there is a rule {name} already, so give {file} another name")
        description = f"The tests in {printable(Path(file).name)} pass"
        rules.append(Rule(name, points, description, (IMPORT,)))
    return replace(edition, rules=tuple(rules))


def _list_extra_files(settings: Settings) -> list[Path]:
    return [*map(Path, settings.extra_tests), *settings.unscored_tests]


def require_extra_tests(settings: Settings) -> None:
    """Raises for a mistake in the instructor's test files, before anybody is graded."""
    for file in _list_extra_files(settings):
        extra.require_valid(file)


def run(
    solution: Solution, seeds: "_Seeds | None", has_faults: bool, scratch: Path, settings: Settings
) -> Findings:
    """Runs each suite that the settings ask for. `has_faults` says whether the exam found any.
    `seeds` is None unless the student's own tests are to run."""
    findings, extra_files = Findings(), _list_extra_files(settings)
    if settings.runs_tests or extra_files:
        submission = gathering.add_student_tests(solution.submission, extra_files)
        files = [path for path in solution.files if path in submission.sources]
        solution = replace(solution, submission=submission, files=files or solution.files)
    try:
        if seeds:
            folder = Path(tempfile.mkdtemp(dir=scratch))
            folder.chmod(scratch.stat().st_mode)
            findings += own.grade(solution, seeds, has_faults, folder, settings)
    except Untried as reason:
        nothing = SuiteResult(ran=0, passed=0, seeded=0, caught=0, missed=())
        findings += Findings(tests=nothing, why_tests_untried=str(reason))
    # Hidden tests come last, so that the code cannot show in a visible one what it saw there.
    hidden = solution.edition.hidden
    for file in sorted(
        map(Path, settings.extra_tests),
        key=lambda file: VISIBILITIES.index(hidden.get(name_extra_rule(file), "visible")),
    ):
        try:
            results, inputs = extra.grade(file, solution, scratch, settings)
            findings += extra.score(file, results) + inputs
        except Untried as reason:
            findings += Findings(untried={name_extra_rule(file): printable(str(reason))})
    for file in settings.unscored_tests:
        try:
            results, _ = extra.grade(file, solution, scratch, settings)
        except Untried as reason:
            fault = Fault(name_extra_rule(file), printable(str(reason)))
            results = [ExtraResult(file.name, "failed", fault)]
        findings += Findings(unscored={file: results})
    return findings
