"""Gets tests ready for pytest, which runs those of unittest too."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from boardwork._errors import UsageError
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import build, sources
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites.extra_files import FOLDER
from boardwork._grading.suites.runner import Suite

ADVICE = "A test is a function, or a TestCase's method, whose name starts with test."


def own(solution: Solution, scratch: Path, settings: Settings) -> Suite:
    submission = solution.submission
    paths = submission.test_files(sources.KIND)
    paths = [it for it in paths if it.name not in ("conftest.py", "__init__.py")]
    job = _job([build.top_folder(submission) / it for it in paths], is_own=True)
    launch = build.prepare(submission, solution.sources, scratch, settings, job)
    return Suite(launch, [it.as_posix() for it in paths])


def extra(
    solution: Solution, files: Mapping[str, bytes], scratch: Path, settings: Settings
) -> Suite:
    name = next(iter(files))
    job = _job([Path(FOLDER, name)], is_own=False)
    launch = build.prepare(solution.submission, solution.sources, scratch, settings, job)
    for each, contents in files.items():
        (launch.files / FOLDER / each).parent.mkdir(parents=True, exist_ok=True)
        (launch.files / FOLDER / each).write_bytes(contents)
    return Suite(launch, [name])


def _job(units: list[Path], *, is_own: bool) -> dict[str, object]:
    """It says where pytest is, since a worker under another account is outside our environment."""
    spec = find_spec("pytest")
    if spec is None or spec.origin is None:
        raise UsageError("running tests needs pytest. Install it with: pip install pytest")
    site = Path(spec.origin).parent.parent
    return {"units": list(map(str, units)), "is_own": is_own, "site": str(site)}
