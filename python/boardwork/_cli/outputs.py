"""Keeps a command from overwriting its inputs, or somebody's work."""

from collections.abc import Iterable
from pathlib import Path

from boardwork._errors import UsageError
from boardwork._files import require_writable
from boardwork._grading.edition_file.reading import list_files, list_test_files
from boardwork._grading.find.own_output import is_ours
from boardwork._grading.model.edition import Rules
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites import junit


def list_inputs(settings: Settings) -> list[Path]:
    """The instructor's files that these settings read."""
    inputs = junit.expand_classpath(settings.junit or "") if settings.runs_tests else []
    for test in settings.extra_tests:
        inputs += [*list_test_files(test, settings), Path(test).with_name("conftest.py")]
    if isinstance(settings.rules, Rules):
        inputs += list_files(settings.rules)
    return inputs


def require_no_input(output: Path, inputs: Iterable[Path]) -> None:
    """Raises if a file is one of the inputs, or if it is inside one and we did not write it."""
    for path in inputs if output.is_file() else ():
        is_inside = path.is_dir() and output.resolve().is_relative_to(path.resolve())
        is_taken = is_inside and not is_empty(output) and not is_ours(output)
        if is_taken or (path.exists() and path.samefile(output)):
            raise UsageError(f"writing {output} would overwrite an input; give another name")


def require_outside(output: Path, work: Iterable[Path]) -> None:
    """Raises if a file or folder to write is among a student's files."""
    for path in work:
        if output.resolve().is_relative_to(path.resolve()):
            raise UsageError(f"{output} would be part of the submission {path}; give another name")


def require_writable_folder(folder: Path) -> None:
    """Raises unless a folder exists or can be made, and takes new files. It does not make one."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        require_writable(existing / ".boardwork-probe")
    except OSError as error:
        raise UsageError(f"cannot write to the folder {folder}: {error.__cause__}") from None


def name_partial(output: Path) -> Path:
    """Where the results of an interrupted run go, if `output` holds earlier ones."""
    if not output.is_file() or is_empty(output):
        return output
    partial = output.with_name(f"{output.stem}.partial{output.suffix}")
    return partial if not partial.exists() or is_ours(partial) else name_partial(partial)


def is_empty(path: Path) -> bool:
    """Whether a file or folder holds nothing, as one that was made to receive output does."""
    return not any(path.iterdir()) if path.is_dir() else path.is_file() and not path.stat().st_size
