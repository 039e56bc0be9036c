"""Runs a test file of the instructor's against the student's code."""

from collections.abc import Mapping
from pathlib import Path

from boardwork._errors import Untried, UsageError
from boardwork._grading.find.submission import Submission
from boardwork._grading.model.edition import rule_of
from boardwork._grading.model.findings import ExtraResult, Findings
from boardwork._grading.model.location import Location, written
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.replies import Raised
from boardwork._grading.suites import extra_files as extra
from boardwork._grading.suites.examined import Examined, mishap
from boardwork._grading.suites.runner import Outcome

_MOST_FAULTS = 100


def run(file: Path, examined: Examined, scratch: Path, settings: Settings) -> list[ExtraResult]:
    prepare, solution = examined.language.testing.extra, examined.solution(settings)
    if prepare is None:
        raise Untried(
            f"{file.name} was not run, because it is in Python and the submission is not. "
            "To finish the grade, judge that by hand."
        )
    files = extra.read(file, solution.submission.wanted)
    suite = prepare(solution, files, scratch, settings)
    with examined.tester(solution, suite, scratch, settings) as tester:
        outcomes = tester.run_all(0, "plain").outcomes
    results = []
    for it in outcomes:
        location = _locate(it.error, files, solution.submission) if it.error else None
        if it.error and it.error.type == "ModuleNotFoundError" and it.name == file.name:
            raise Untried(
                f"{file.name} could not be run ({it.error.message}). To finish the grade, install "
                "that module, or have the file import the student's classes from boardwork."
            )
        results.append(ExtraResult(it.name, it.status, _fault(file, it, location)))
    return results


def _locate(error: Raised, files: Mapping[str, bytes], submission: Submission) -> Location | None:
    path = Path(error.file)
    if path.parent.name != extra.FOLDER or path.name not in files:
        return submission.locate(error.file, error.line)
    return Location.within(path.name, files[path.name].decode(), error.line)


def _fault(file: Path, outcome: Outcome, location: Location | None) -> Fault | None:
    if outcome.status != "failed":
        return None
    return Fault(rule_of(file), f"{outcome.name} {mishap(outcome)}", location=written(location))


def score(file: Path, results: list[ExtraResult], findings: Findings) -> None:
    """A test that is skipped counts neither way."""
    if not results:
        raise UsageError(f"{file} has no tests that pytest finds")
    faults = [it.fault for it in results if it.fault]
    passed = sum(it.status == "passed" for it in results)
    if not passed and not faults:
        raise Untried(f"All of {file.name} was skipped. To finish the grade, judge that by hand.")
    findings.shown.add(rule_of(file))
    findings.shares[rule_of(file)] = passed / (passed + len(faults))
    findings.faults += faults[:_MOST_FAULTS]
    if faults:
        shown = f"; the first {_MOST_FAULTS} failures are shown" if faults[_MOST_FAULTS:] else ""
        remark = f"{passed} of {passed + len(faults)} tests pass{shown}"
        findings.remarks[rule_of(file)] = remark
