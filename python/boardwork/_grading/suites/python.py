"""Prepares Python tests for a worker. It runs them with pytest, which runs unittest's tests too."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from boardwork._errors import UsageError
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import build
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites.runner import Suite

ADVICE = "A test is a function, or a TestCase's method, whose name starts with test."
EXTRA_FOLDER = "extra-tests"
"""The folder in a worker's copy that holds the instructor's test files. The hyphen keeps it from
clashing with a package that the student imports."""


def prepare_own(solution: Solution, _has_faults: bool, scratch: Path, settings: Settings) -> Suite:
    submission = solution.submission
    paths = submission.list_test_files(solution.language.sources)
    paths = [path for path in paths if path.name not in ("conftest.py", "__init__.py")]
    job = _make_job([build.name_top_folder(submission) / path for path in paths], is_own=True)
    launch = build.prepare(submission, solution.files, scratch, settings, job)
    return Suite(launch, [path.as_posix() for path in paths])


def prepare_extra(
    solution: Solution, contents: Mapping[str, bytes], scratch: Path, settings: Settings
) -> Suite:
    """`contents` has the instructor's test file first, and then the files that it needs."""
    test = next(iter(contents))
    job = _make_job([Path(EXTRA_FOLDER, test)], is_own=False)
    launch = build.prepare(solution.submission, solution.files, scratch, settings, job)
    for name, data in contents.items():
        (launch.files / EXTRA_FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
        (launch.files / EXTRA_FOLDER / name).write_bytes(data)
    return Suite(launch, [test])


def _make_job(units: list[Path], *, is_own: bool) -> dict[str, object]:
    """The test configuration for a worker. It includes pytest's location, since a worker under
    another account runs outside our virtual environment."""
    spec = find_spec("pytest")
    if spec is None or spec.origin is None:
        raise UsageError("running tests needs pytest. Install it with: pip install pytest")
    site = Path(spec.origin).parent.parent
    return {"units": list(map(str, units)), "is_own": is_own, "site": str(site)}
