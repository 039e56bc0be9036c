"""Grades one submission: find, run, judge, report."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from boardwork._grading.assignments.fboard import check as board
from boardwork._grading.assignments.pieces import check as pieces
from boardwork._grading.find.files import Crowded, Unusable
from boardwork._grading.find.submission import Submission
from boardwork._grading.model.report import Fault, Report, printable
from boardwork._grading.model.rubric import BOARD_EDITIONS, Findings, UsageError, rubric
from boardwork._grading.model.settings import CALL_LIMIT, MEMORY_LIMIT, Settings


def grade(
    path: str | os.PathLike[str],
    *,
    rules: str | None = None,
    points: Mapping[str, float] | None = None,
    exhaustive: bool = False,
    time_limit: float | None = None,
    call_limit: float = CALL_LIMIT,
    memory_limit: int = MEMORY_LIMIT,
) -> Report:
    """Grade one submission of either assignment: a file, a folder or a zip.

    The settings are those of `boardwork grade`; `points` maps rule names to numbers. Whatever is
    wrong with the submission is in the report. A ValueError means that grading could not start:
    a wrong setting, no such path, a whole class of submissions, or Java with no JDK.
    """
    settings = Settings(rules, points or {}, exhaustive, time_limit, call_limit, memory_limit)
    return grade_one(Path(path), settings)


def require(path: Path) -> None:
    if not path.exists():
        raise UsageError(f"there is no file or folder {path}")


def grade_one(path: Path, settings: Settings, *, one_student: bool = False) -> Report:
    """With `one_student`, nothing that the path holds is taken for a whole class."""
    if not one_student:
        require(path)
    edition = settings.rules or "row7"
    with scratch_folder(settings) as name:
        scratch = Path(name).resolve()
        try:
            submission = Submission.at(path, scratch)
            if not one_student and submission.looks_like_a_class():
                raise UsageError(
                    f"{path} holds several submissions. To grade a whole class, add --class; "
                    "to grade one, name its file or folder."
                )
            edition = settings.rules or submission.edition() or edition
            rubric(edition, settings.points)
            check = board.check if edition in BOARD_EDITIONS else pieces.check
            findings = check(submission, edition, scratch, settings)
        except Unusable as error:
            hint = " If it is a whole class, add --class." * (
                isinstance(error, Crowded) and not one_student
            )
            return unusable(str(path), f"{error}{hint}", edition, settings)
        except OSError as error:
            if not error.filename or not Path(error.filename).is_relative_to(path):
                raise
            reason = f"Cannot read {error.filename}: {error.strerror}."
            return unusable(str(path), reason, edition, settings)
    return findings.report(str(path), edition, settings.points)


def scratch_folder(settings: Settings) -> "tempfile.TemporaryDirectory[str]":
    scratch = tempfile.TemporaryDirectory(prefix="boardwork-", ignore_cleanup_errors=True)
    if settings.user:
        Path(scratch.name).chmod(0o755)
    return scratch


def unusable(path: str, reason: str, edition: str, settings: Settings) -> Report:
    """The report on a submission that could not be run at all."""
    findings = Findings()
    findings.stop(Fault("import", printable(reason)), edition)
    return findings.report(path, edition, settings.points)
