"""Runs a Python submission from a scratch copy, so that its folder stays as it was."""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from boardwork._grading.find import files
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.language import Program, loading_fault
from boardwork._grading.model.location import Location
from boardwork._grading.model.report import Fault
from boardwork._grading.model.rubric import IMPORT
from boardwork._grading.model.settings import FILE_LIMIT, MB, Settings
from boardwork._grading.model.text import listed, printable
from boardwork._grading.run.process import MISHAPS
from boardwork._grading.run.replies import Outline, Raised
from boardwork._grading.run.subject import Subject
from boardwork._grading.run.worker import Launch, Place

_WORKER = Path(__file__).with_name("worker")
_OVERHEAD_MB = 32
_GUARD = "Put code that is not part of a class under `if __name__ == '__main__':`."


@contextmanager
def load(
    submission: Submission, entries: list[Path], scratch: Path, settings: Settings
) -> Iterator[Program]:
    with Subject(prepare(submission, entries, scratch, settings), scratch, settings) as subject:
        outline = subject.load()
        faults = _import_faults(submission, subject, outline)
        yield Program(subject, outline.classes if outline else {}, faults)


def top_folder(submission: Submission) -> Path:
    """Where a worker's copy has the submission's files."""
    return Path(re.sub(r"\W", "_", submission.root.resolve().name) or "submission")


def prepare(
    submission: Submission,
    entries: list[Path],
    scratch: Path,
    settings: Settings,
    tests: object = None,
) -> Launch:
    """For workers that import the `entries`, with the submission's other modules within reach.
    If they are to run `tests`, that is their part of the job."""
    base, top = scratch / "run", top_folder(submission)
    root = base / top
    submission.copy_sources(root)
    _copy_data(submission, root)
    worker = _WORKER
    if settings.user:  # That account may have no way to our own folder.
        worker = Path(shutil.copytree(_WORKER, scratch / "worker"))
    code = submission.all_code()
    folders = dict.fromkeys(folder for entry in entries for folder in (top / entry).parents)
    modules = [(_module_name(root / entry, base, code), top / entry) for entry in entries]
    # Another account gets the bare interpreter: it may have no way into our environment.
    python = str(Path(sys.executable).resolve()) if settings.user else sys.executable

    def command(copy: Path, exchange: Path, skip: list[Place]) -> list[str]:
        job = {
            "root": str(copy),
            "path": [str(copy / folder) for folder in folders],
            "entries": [(name, str(copy / path)) for name, path in modules],
            "skip": skip,
            "memory": int(settings.memory_limit * MB),
            "file_size": FILE_LIMIT * MB,
            "tests": tests,
        }
        return [python, "-B", "-X", "utf8", str(worker / "main.py"), str(exchange), json.dumps(job)]

    return Launch(base, (top / entries[0]).parent, command, _OVERHEAD_MB)


def _copy_data(submission: Submission, root: Path) -> None:
    """Copies the small files that the code mentions, and so may open."""
    others = [path for path in submission.paths if path not in submission.sources]
    code = "\n".join(submission.sources.values())
    for path in [path for path in others if path.name in code][:20]:
        if (submission.root / path).stat().st_size <= files.SOURCE_LIMIT:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(submission.root / path, root / path)


def _module_name(file: Path, base: Path, code: str) -> str:
    """The name that the submission's own imports use for a file.

    Under any other it would be loaded twice, and there would be two of each class.
    """
    *folders, stem = file.relative_to(base).with_suffix("").parts
    is_relative = re.search(r"(?m)^[ \t]*from\s+\.", code)
    for start in range(len(folders)):
        package = ".".join(folders[start:])
        is_top = (base.joinpath(*folders[: start + 1]) / "__init__.py").exists()
        if not all(map(str.isidentifier, [*folders[start:], stem])):
            continue
        in_use = re.search(rf"(?m)^[ \t]*(from|import)\s+{re.escape(package)}\b", code)
        shadowed = (file.parent / f"{folders[start]}.py").exists()
        if (in_use and not shadowed) or (is_relative and (is_top or start == len(folders) - 1)):
            for depth in range(start, len(folders)):
                (base.joinpath(*folders[: depth + 1]) / "__init__.py").touch()
            return f"{package}.{stem}"
    return stem if stem.isidentifier() and not stem.startswith("__") else "submission"


def _import_faults(
    submission: Submission, subject: Subject, outline: Outline | None
) -> list[Fault]:
    """What went wrong while importing: the first trouble in each file."""
    faults: dict[str, Fault] = {}
    for (file, line), loss in subject.skipped:
        location = submission.locate(file, line)
        message = f"On import, the code at {_place(location)} {MISHAPS[loss]}. {_GUARD}"
        faults.setdefault(file, loading_fault(message, location))
    firsts = {error.file: error for error in reversed(outline.errors if outline else ())}
    by_cause: dict[object, list[Raised]] = {}
    for error in reversed(firsts.values()):
        # Each file that needs a missing module fails in the same words.
        cause = str(error) if error.type in ("ImportError", "ModuleNotFoundError") else error
        by_cause.setdefault(cause, []).append(error)
    for error, *others in by_cause.values():
        location = submission.locate(error.file, error.line)
        message = _explain(error, _place(location))
        if others:
            message += (
                f" The same goes for {listed(printable(Path(it.file).name) for it in others)}."
            )
        fault = loading_fault(message, location, str(error))
        faults.setdefault(error.file, fault)
    if outline is None and not faults:
        return [Fault(IMPORT, "Python stopped before it had loaded the file.")]
    return list(faults.values())


def _place(location: Location | None) -> str:
    return location.place if location else "the file"


def _explain(error: Raised, place: str) -> str:
    if error.type in ("SyntaxError", "IndentationError", "TabError"):
        version = "{}.{}".format(*sys.version_info)
        return f"There is a syntax error in {place}, as Python {version} reads it ({error})."
    if error.type == "InputCalled":
        return f"On import, the code at {place} calls input(). {_GUARD}"
    if error.type == "ReferenceImported":
        return f"The code at {place} imports boardwork. A submission has to do without it."
    if error.type == "SystemExit":
        return f"On import, the code at {place} exits. {_GUARD}"
    return f"On import, the code at {place} raises {error}."
