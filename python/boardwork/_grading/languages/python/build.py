"""Runs a Python submission from a scratch copy, so that its folder stays as it was."""

import json
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from boardwork._grading.find import copying
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.language import Program, make_loading_fault
from boardwork._grading.model.edition import IMPORT
from boardwork._grading.model.report import Fault, Location
from boardwork._grading.model.settings import FILE_LIMIT, MB, Settings
from boardwork._grading.run.process import CRASH_WORDS
from boardwork._grading.run.replies import Outline, Place, Raised
from boardwork._grading.run.subject import Subject
from boardwork._grading.run.worker import Launch
from boardwork._text import join_names, printable

_WORKER = Path(__file__).with_name("worker")
_START = (
    "import gc, sys; gc.disable(); sys.path[0] = sys.argv.pop(1); "
    "from worker.main import main; main()"
)
"""The `python -c` code that starts a worker. It replaces the first entry of `sys.path`; with `-m`,
the student's folder would come first and could shadow the worker's imports. Those make no
garbage, so the collector is off until the student's code is loaded."""
_OVERHEAD_MB = 32
_GUARD = "Put code that is not part of a class under `if __name__ == '__main__':`."


@contextmanager
def load(
    submission: Submission, entries: list[Path], scratch: Path, settings: Settings
) -> Iterator[Program]:
    with Subject(prepare(submission, entries, scratch, settings), scratch, settings) as subject:
        outline = subject.load()
        faults = _describe_import_errors(submission, subject, outline)
        yield Program(subject, outline.index_classes() if outline else {}, faults)


def name_top_folder(submission: Submission) -> Path:
    """The name of the folder that holds the submission's files in a worker's copy. It is the
    original name only if the code imports through that name, and otherwise `submission`, so that a
    folder named `copy` cannot shadow the standard module."""
    name = submission.folder.resolve().name
    return Path(
        name if _is_imported(submission, list(submission.sources), Path(), name) else "submission"
    )


def prepare(
    submission: Submission,
    entries: list[Path],
    scratch: Path,
    settings: Settings,
    tests: object = None,
) -> Launch:
    """Copies the submission to a scratch folder, and returns how to start workers that import the
    files in `entries`. `tests` is the configuration for a worker that is to run tests."""
    base, top = scratch / "run", name_top_folder(submission)
    root = base / top
    copying.copy_sources(submission, root)
    copying.copy_data(submission, root)
    worker = _WORKER
    if settings.user:  # The student's account may be unable to read boardwork's folder.
        worker = Path(shutil.copytree(_WORKER, scratch / "package/worker"))
    modules = [(_name_module(submission, entry, base), top / entry) for entry in entries]
    # Plain Python would search the file's own folder, or the one that holds its top package.
    first = [path.parents[depth] for name, path in modules for depth in (0, name.count("."))]
    # An IDE also puts the parent folders on the path. Those go after the standard library.
    later = [folder for _, path in modules for folder in path.parents]
    # The student's account may be unable to read our virtual environment, so it gets the base
    # interpreter.
    python = str(Path(sys.executable).resolve()) if settings.user else sys.executable

    def command(copy: Path, exchange: Path, skip: list[Place]) -> list[str]:
        job = {
            "root": str(copy),
            "path": [str(copy / folder) for folder in dict.fromkeys(first)],
            "later_path": [
                str(copy / folder) for folder in dict.fromkeys(later) if folder not in first
            ],
            "entries": [(name, str(copy / path)) for name, path in modules],
            "skip": skip,
            "memory": int(settings.memory_limit * MB),
            "file_size": FILE_LIMIT * MB,
            "tests": tests,
            "hints": settings.line_hints,
        }
        arguments = [str(worker.parent), str(exchange), json.dumps(job)]
        return [python, "-B", "-X", "utf8", "-c", _START, *arguments]

    return Launch(base, (top / entries[0]).parent, command, _OVERHEAD_MB)


def _is_imported(submission: Submission, sources: list[Path], folder: Path, package: str) -> bool:
    """Whether `sources` import a folder of the submission as this package. `import copy` does not
    mean a folder named `copy`, but `import copy.rook` does if the folder holds `rook.py`."""
    inside = [path.relative_to(folder) for path in submission.sources if folder in path.parents]
    modules = {Path(path.parts[0]).stem for path in inside}
    if package in modules:  # As with `FBoard/FBoard.py`.
        return False
    names = {f"{package}.{module}" for module in modules}
    if "__init__" in modules and package not in sys.stdlib_module_names:
        names.add(package)
    imports = (name for path in sources for name in submission.parse(path).imports)
    return any(f"{name}.".startswith(f"{wanted}.") for name in imports for wanted in names)


def _name_module(submission: Submission, entry: Path, base: Path) -> str:
    """The name by which the submission's own imports know a file, such as `chess.rook`.

    Under any other name the file would be loaded twice, and there would be two of each class.
    Each package in the name gets an `__init__.py` in `base`, so that no installed one hides it.
    """
    *folders, stem = (name_top_folder(submission) / entry).with_suffix("").parts
    if not stem.isidentifier() or stem.startswith("__"):
        return "solution"
    if entry.suffix != ".py":  # `import` cannot find a notebook or a text file.
        return stem
    starts = [start for start in range(len(folders)) if "." not in "".join(folders[start:])]
    absolute = [
        start
        for start in starts
        if _is_imported(
            submission, submission.code(), Path(*folders[1 : start + 1]), folders[start]
        )
    ]
    imports = (name for declared in submission.parse_code() for name in declared.imports)
    if not (
        usable := absolute or (starts if any(name.startswith(".") for name in imports) else [])
    ):
        return stem
    for depth in range(usable[0], len(folders)):
        base.joinpath(*folders[: depth + 1], "__init__.py").touch()
    return ".".join([*folders[usable[0] :], stem])


def _describe_import_errors(
    submission: Submission, subject: Subject, outline: Outline | None
) -> list[Fault]:
    """The faults from importing the submission: the first error, crash or timeout in each file."""
    faults: dict[str, Fault] = {}
    for (file, line), crash in subject.skipped.items():
        location = submission.locate(file, line)
        message = (
            f"On import, the code at {_describe_place(location)} {CRASH_WORDS[crash]}. {_GUARD}"
        )
        faults.setdefault(file, make_loading_fault(message, location))
    firsts = {error.file: error for error in reversed(outline.errors if outline else ())}
    by_cause: dict[object, list[Raised]] = {}
    for error in reversed(firsts.values()):
        # Group by message, so that all files which import one missing module share a fault.
        cause = str(error) if error.type in ("ImportError", "ModuleNotFoundError") else error
        by_cause.setdefault(cause, []).append(error)
    for error, *others in by_cause.values():
        location = submission.locate(error.file, error.line)
        message = _explain(error, _describe_place(location))
        if others:
            names = join_names(printable(Path(other.file).name) for other in others)
            message += f" The same goes for {names}."
        fault = make_loading_fault(message, location, str(error))
        faults.setdefault(error.file, fault)
    if outline is None and not faults:
        return [Fault(IMPORT, "Python stopped before it had loaded the file.")]
    return list(faults.values())


def _describe_place(location: Location | None) -> str:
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
