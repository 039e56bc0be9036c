"""Runs a file of the instructor's extra tests against the student's code."""

import shutil
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from boardwork._errors import Untried, Unusable, UsageError
from boardwork._grading.find import files
from boardwork._grading.find.decoding import read_source
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.edition import name_extra_rule
from boardwork._grading.model.findings import ExtraResult, Findings
from boardwork._grading.model.report import Fault, Location
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.replies import Raised
from boardwork._grading.suites import python
from boardwork._grading.suites.runner import SuiteRunner, TestResult
from boardwork._grading.suites.workspace import Workspace

if TYPE_CHECKING:
    from boardwork._core import _Seeds

_MOST_FAULTS = 100
_SET_UP_ERRORS = ("ModuleNotFoundError", "FileNotFoundError", "SyntaxError", "IndentationError")
"""If a test's own line raises one of these, the test says nothing about the student's code."""


class ExtraRun(NamedTuple):
    tests: list[TestResult]
    used: set[Path]
    """The files that the tests opened, and the folders that they listed."""
    elsewhere: set[Path]
    """Those of them that the tests reached by an absolute path, and so not in the copy."""


def require_valid(test: Path) -> None:
    if not test.is_file():
        raise UsageError(f"there is no test file {test}")
    if test.suffix != ".py":
        raise UsageError(f"{test} is no Python file; extra tests are for pytest or unittest")
    for path in (test, *test.parent.glob("conftest.py")):
        try:
            error = PYTHON.sources.parse(read_source(path, PYTHON.sources)).error
        except Unusable as unusable:
            raise UsageError(str(unusable)) from None
        if error:
            raise UsageError(f"the test file {path} has a syntax error ({error})")


def run_once(
    workspace: Workspace,
    solution: Solution,
    scratch: Path,
    settings: Settings,
    seeds: "_Seeds | None" = None,
) -> ExtraRun:
    """Runs the tests among the files that the workspace has now. With `seeds`, the solution's
    answers are replaced by the right ones."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    folder.chmod(scratch.stat().st_mode)
    try:
        suite = python.prepare_extra(solution, workspace, folder, settings)
        with SuiteRunner(suite, solution.subject, folder, settings, seeds) as runner:
            tests = runner.run_all(0, "right" if seeds else "plain").results
    finally:  # A later run must not find a hidden test here.
        shutil.rmtree(folder, ignore_errors=True)
    used = {path for copy in runner.used if (path := workspace.find_original(copy))}
    return ExtraRun(tests, used, set(filter(Path.is_absolute, map(Path, runner.used))))


def run_in_full(
    workspace: Workspace,
    solution: Solution,
    scratch: Path,
    settings: Settings,
    seeds: "_Seeds | None" = None,
) -> ExtraRun:
    """Runs the tests until they have had every file that they ask for."""
    while True:
        run = run_once(workspace, solution, scratch, settings, seeds)
        if not workspace.add(run.used - run.elsewhere):
            return run


def find_obstacle(tests: list[TestResult], workspace: Workspace) -> str | None:
    """Why some test could not be run, whatever the student's code does."""
    for test in tests:
        error = test.error
        if test.crash == "died" and test.is_outside_any_test:
            return "pytest crashed"
        if error and not error.file:
            return str(error)
        if error and error.type in _SET_UP_ERRORS and workspace.find_original(error.file):
            return str(error)
    return None


def grade(
    file: Path, solution: Solution, scratch: Path, settings: Settings
) -> tuple[list[ExtraResult], Findings]:
    """The result of each test, and findings that say which files those depend on."""
    if solution.language is not PYTHON:
        raise Untried(
            f"{file.name} was not run, because it is in Python and the submission is not. "
            "To finish the grade, judge that by hand."
        )
    workspace = Workspace.around(files.make_absolute(file), solution.submission.wanted)
    tests, used, _ = run_in_full(workspace, solution, scratch, settings)
    if obstacle := find_obstacle(tests, workspace):
        raise Untried(
            f"{file.name} could not be run ({obstacle}). To finish the grade, give it what it "
            "needs. It can import the student's classes from boardwork."
        )
    results = []
    for test in tests:
        fault = None
        if test.status == "failed":
            location = _locate(test.error, workspace, solution) if test.error else None
            message = f"{test.name} {test.describe_failure()}"
            fault = Fault(
                name_extra_rule(file), message, location=str(location) if location else None
            )
        results.append(ExtraResult(str(test.name), test.status, fault))
    inputs = {*used, workspace.test, workspace.test.with_name("conftest.py")}
    return results, Findings(other_files={str(path): files.hash_path(path) for path in inputs})


def _locate(error: Raised, workspace: Workspace, solution: Solution) -> Location | None:
    path = workspace.find_original(error.file)
    if path is None or path not in workspace.paths:
        return solution.submission.locate(error.file, error.line)
    return Location.within(path.name, read_source(path, PYTHON.sources), error.line)


def score(file: Path, results: list[ExtraResult]) -> Findings:
    """The file's rule earns in proportion to the tests that pass. Skipped tests do not count."""
    if not results:
        raise UsageError(f"{file} has no tests that pytest finds")
    rule, faults = name_extra_rule(file), [result.fault for result in results if result.fault]
    passed = sum(result.status == "passed" for result in results)
    total = passed + len(faults)
    if not total:
        raise Untried(f"All of {file.name} was skipped. To finish the grade, judge that by hand.")
    shown = f"; the first {_MOST_FAULTS} failures are shown" if faults[_MOST_FAULTS:] else ""
    return Findings(
        faults[:_MOST_FAULTS],
        tested={rule},
        partial_credit={rule: passed / total},
        rule_notes={rule: f"{passed} of {total} tests pass{shown}"} if faults else {},
    )
