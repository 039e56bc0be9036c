"""Runs a Python submission from a scratch copy, so that its folder stays as it was."""

import json
import re
import shutil
import sys
from pathlib import Path

from boardwork._grading.find import files
from boardwork._grading.find.submission import Submission
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.process import hand_over
from boardwork._grading.run.replies import Outline, Raised
from boardwork._grading.run.subject import Place, Subject

WORKERS = Path(__file__).with_name("worker")
USES_REFERENCE = Fault(
    "import", "The submission imports boardwork's own classes. It has to define its own."
)


def prepare(
    submission: Submission, entries: list[Path], scratch: Path, settings: Settings
) -> Subject:
    """A subject that imports the `entries`, with the submission's other modules within reach."""
    base = scratch / "run"
    root = base / (re.sub(r"\W", "_", submission.root.resolve().name) or "submission")
    submission.copy_sources(root)
    _copy_data(submission, root)
    shutil.copytree(WORKERS, scratch / "workers", ignore=shutil.ignore_patterns("__*", "*.java"))
    code = "\n".join(submission.sources[path] for path in submission.code())
    folders = [folder for entry in entries for folder in (root / entry).parents]
    job = {
        "root": str(base),
        "path": [str(it) for it in dict.fromkeys(folders) if it.is_relative_to(base)],
        "entries": [(_module_name(root / it, base, code), str(root / it)) for it in entries],
        "memory": int(settings.memory_limit * files.MB),
    }
    hand_over(base, settings)
    # Another account gets the bare interpreter: it may have no way into our environment.
    python = str(Path(sys.executable).resolve()) if settings.user else sys.executable

    def command(exchange: Path, skip: list[Place]) -> list[str]:
        worker, details = scratch / "workers" / "main.py", json.dumps(job | {"skip": skip})
        return [python, "-B", "-X", "utf8", str(worker), str(exchange), details]

    return Subject(command, (root / entries[0]).parent, scratch, settings)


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


def import_faults(submission: Submission, subject: Subject, outline: Outline | None) -> list[Fault]:
    """What went wrong while importing: the first trouble in each file."""
    guard = "Put code that is not part of a class under `if __name__ == '__main__':`."
    faults: dict[str, Fault] = {}

    def add(file: str, line: int, message: str, actual: str | None = None) -> None:
        location = submission.locate(file, line)
        where = location.partition(":")[0] if location else "the file"
        fault = Fault(
            "import",
            message.replace("{where}", where, 1),
            actual=actual,
            location=location,
        )
        faults.setdefault(file, fault)

    for (file, line), loss in subject.skipped:
        what = "ends the program" if loss == "died" else "never finishes"
        add(file, line, f"On import, the code at {{where}} {what}. {guard}")
    for error in outline.errors if outline else ():
        add(error.file, error.line, _explain(error, guard), str(error))
    if outline is None and not faults:
        return [Fault("import", "Python stopped before it had loaded the file.")]
    return list(faults.values())


def _explain(error: Raised, guard: str) -> str:
    if error.type in ("SyntaxError", "IndentationError", "TabError"):
        return f"There is a syntax error in {{where}} ({error})."
    if error.type == "InputCalled":
        return f"On import, the code at {{where}} calls input(). {guard}"
    if error.type == "SystemExit":
        return f"On import, the code at {{where}} exits. {guard}"
    return f"On import, the code at {{where}} raises {error}."
