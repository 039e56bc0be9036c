"""Runs tests against a solution that has been examined: the student's own, and the instructor's."""

import tempfile
from dataclasses import replace
from pathlib import Path

from boardwork._errors import Untried, UsageError
from boardwork._grading.model.edition import IMPORT, TESTS, TESTS_RULE, Edition, Rule, rule_of
from boardwork._grading.model.findings import ExtraResult, Findings
from boardwork._grading.model.report import Fault, SuiteResult
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites import extra, own
from boardwork._grading.suites.examined import Examined
from boardwork._text import printable

__all__ = ["Examined", "check", "with_rules"]


def with_rules(edition: Edition, seeded: tuple[str, ...], settings: Settings) -> Edition:
    """The edition, with the rules for the tests that the settings ask for."""
    rules = list(edition.rules)
    if TESTS in settings.points:
        rules.append(TESTS_RULE)
    for file, points in settings.extra_tests.items():
        name = rule_of(file)
        if name in [it.name for it in rules] or (name == TESTS and settings.runs_tests):
            raise UsageError(f"there is a rule {name} already, so give {file} another name")
        rules.append(
            Rule(name, points, f"The tests in {printable(Path(file).name)} pass", (IMPORT,))
        )
    return replace(edition, rules=tuple(rules), seeded=seeded)


def check(examined: Examined, scratch: Path, settings: Settings, findings: Findings) -> None:
    def folder() -> Path:
        made = Path(tempfile.mkdtemp(dir=scratch))
        made.chmod(scratch.stat().st_mode)
        return made

    try:
        if settings.runs_tests:
            own.check(examined, folder(), settings, findings)
    except Untried as reason:
        findings.tests = SuiteResult(ran=0, passed=0, seeded=0, caught=0, missed=())
        if TESTS in settings.points:
            findings.untried[TESTS] = str(reason)
        else:
            findings.notes.append(str(reason))
    for file in map(Path, settings.extra_tests):
        try:
            extra.score(file, extra.run(file, examined, folder(), settings), findings)
        except Untried as reason:
            findings.untried[rule_of(file)] = printable(str(reason))
    for file in settings.unscored_tests:
        try:
            findings.unscored[file] = extra.run(file, examined, folder(), settings)
        except Untried as reason:
            fault = Fault(rule_of(file), printable(str(reason)))
            findings.unscored[file] = [ExtraResult(file.name, "failed", fault)]
