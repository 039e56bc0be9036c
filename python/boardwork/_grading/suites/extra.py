"""Reads a file of the instructor's extra tests, and runs it against the student's code."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from boardwork._errors import Untried, Unusable, UsageError
from boardwork._grading.find import files
from boardwork._grading.find.decoding import read_source
from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import Wanted
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.edition import name_extra_rule
from boardwork._grading.model.findings import ExtraResult, Findings
from boardwork._grading.model.report import Fault, Location
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.replies import Raised
from boardwork._grading.suites import python
from boardwork._grading.suites.runner import Runner

_MOST_FAULTS = 100


def read_files(test: Path, wanted: Wanted) -> dict[str, bytes]:
    """The test file, and then the files beside it that it needs, by name. A solution beside it is
    left out, or the tests would import that and not the student's code."""
    if not test.is_file():
        raise UsageError(f"there is no test file {test}")
    if test.suffix != ".py":
        raise UsageError(f"{test} is no Python file; extra tests are for pytest or unittest")
    beside = [path for path in sorted(test.parent.iterdir()) if not files.is_clutter(path.name)]
    found = {}
    waiting = list(dict.fromkeys([test, *(path for path in beside if path.name == "conftest.py")]))
    for path in waiting:
        name = path.relative_to(test.parent).as_posix()
        if path.is_dir():
            # A folder with too many files is not test data, so skip it.
            with contextlib.suppress(Unusable):
                waiting += files.walk(path)
        elif path.suffix == ".py":
            try:
                text = read_source(path, PYTHON.sources)
            except Unusable as error:
                raise UsageError(str(error)) from None
            declared = PYTHON.sources.parse(text)
            is_a_solution = path.name in wanted.file_names or declared.classes & {*wanted.classes}
            if path == test or not is_a_solution:
                found[name] = text.encode(errors="replace")
                waiting += [
                    other for other in beside if other not in waiting and declared.needs(other)
                ]
                if path.parent == test.parent and declared.error:
                    raise UsageError(f"the test file {path} has a syntax error ({declared.error})")
        elif path.is_file() and path.stat().st_size <= files.SOURCE_LIMIT:
            found[name] = path.read_bytes()
    return found


def run(file: Path, solution: Solution, scratch: Path, settings: Settings) -> list[ExtraResult]:
    if solution.language is not PYTHON:
        raise Untried(
            f"{file.name} was not run, because it is in Python and the submission is not. "
            "To finish the grade, judge that by hand."
        )
    contents = read_files(file, solution.submission.wanted)
    suite = python.prepare_extra(solution, contents, scratch, settings)
    with Runner(suite, solution.subject, scratch, settings) as runner:
        tests = runner.run_all(0, "plain").results
    results = []
    for test in tests:
        if test.error and test.error.type == "ModuleNotFoundError" and test.name == file.name:
            raise Untried(
                f"{file.name} could not be run ({test.error.message}). To finish the grade, "
                "install that module, or have the file import the student's classes from boardwork."
            )
        fault = None
        if test.status == "failed":
            location = _locate(test.error, contents, solution.submission) if test.error else None
            message = f"{test.name} {test.describe_failure()}"
            fault = Fault(
                name_extra_rule(file), message, location=str(location) if location else None
            )
        results.append(ExtraResult(str(test.name), test.status, fault))
    return results


def _locate(
    error: Raised, contents: Mapping[str, bytes], submission: Submission
) -> Location | None:
    path = Path(error.file)
    if path.parent.name != python.EXTRA_FOLDER or path.name not in contents:
        return submission.locate(error.file, error.line)
    return Location.within(path.name, contents[path.name].decode(), error.line)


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
