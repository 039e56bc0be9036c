"""Prepares Python tests for a worker. It runs them with pytest, which runs unittest's tests too."""

import os
import shutil
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from boardwork._errors import UsageError
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import build
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites.runner import PreparedTests
from boardwork._grading.suites.workspace import FOLDER, Workspace

ADVICE = "A test is a function, or a TestCase's method, whose name starts with test."


def prepare_own(
    solution: Solution, _has_faults: bool, scratch: Path, settings: Settings
) -> PreparedTests:
    submission = solution.submission
    paths = submission.list_test_files(solution.language.sources)
    paths = [path for path in paths if path.name not in ("conftest.py", "__init__.py")]
    job = _make_job([build.name_top_folder(submission) / path for path in paths])
    launch = build.prepare(submission, solution.files, scratch, settings, job)
    return PreparedTests(launch, [path.as_posix() for path in paths])


def prepare_extra(
    solution: Solution, workspace: Workspace, scratch: Path, settings: Settings
) -> PreparedTests:
    """The tests run in their own folder, as if the student's file had been put there."""
    submission, test = solution.submission, workspace.place(workspace.test)
    extra_path = [it for it in os.environ.get("PYTHONPATH", "").split(os.pathsep) if it]
    job = _make_job([test], [str(Path(it).absolute()) for it in extra_path])
    job["instructors"] = FOLDER
    launch = build.prepare(submission, solution.files, scratch, settings, job)
    workspace.copy(launch.files)
    for path in (launch.files / launch.folder).iterdir():
        target = launch.files / test.with_name(path.name)
        is_graded = path.name in (file.name for file in solution.files)
        is_data = path.suffix != ".py" and any(it.opens(path) for it in submission.parse_code())
        if (is_graded or is_data) and not target.exists():
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, target)
    return PreparedTests(launch, [workspace.test.name], is_timed_by_call=True)


def _make_job(units: list[Path], path: Sequence[str] = ()) -> dict[str, object]:
    """The test configuration for a worker. Its `path` includes pytest's location, since a worker
    under another account runs outside our virtual environment."""
    spec = find_spec("pytest")
    if spec is None or spec.origin is None:
        raise UsageError("running tests needs pytest. Install it with: pip install pytest")
    site = str(Path(spec.origin).parent.parent)
    return {"units": list(map(str, units)), "path": [*path, site], "instructors": None}
