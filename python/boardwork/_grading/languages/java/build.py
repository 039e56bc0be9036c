"""Compiles a Java submission in a scratch folder, and starts a worker on it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.java import jdk, tidying
from boardwork._grading.languages.language import Program, loading_fault
from boardwork._grading.model.errors import NotGraded
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.model.text import listed, printable
from boardwork._grading.run.subject import Subject
from boardwork._grading.run.worker import Launch, Place

OVERHEAD_MB = 256
_TRACES = ("-XX:-OmitStackTraceInFastThrow", "-XX:MaxJavaStackTraceDepth=12")


@contextmanager
def load(
    submission: Submission, sources: list[Path], scratch: Path, settings: Settings
) -> Iterator[Program]:
    """A program with as many of the classes as compile, and the errors in the others."""
    base = scratch / "run"
    copies = write_sources(base, {path: submission.sources[path] for path in sources})
    errors = jdk.compile_what_compiles(base, [*copies, "Worker.java"], settings)
    if ours := [it for it in errors if it.source >= len(copies)]:
        raise NotGraded(f"the Java compiler failed on boardwork's own code: {ours[0].message}")
    names = class_names(base / "classes")

    def command(_copy: Path, exchange: Path, _skip: list[Place]) -> list[str]:
        java = [*jdk.java(int(settings.memory_limit)), *_TRACES]
        return [*java, "-cp", str(base / "classes"), "boardwork.Worker", str(exchange), *names]

    (scratch / "empty").mkdir()
    with Subject(
        Launch(scratch / "empty", Path(), command, OVERHEAD_MB), scratch, settings
    ) as subject:
        outline = subject.load()
        faults = list(_faults(submission, sources, errors))[:10]
        yield Program(subject, outline.classes if outline else {}, faults)


def write_sources(base: Path, texts: dict[Path, str], tests: int = 0) -> list[str]:
    """The first few may be tests. A number for each file keeps spaces and accents in folder names
    away from the compiler."""
    tidy, copies = tidying.tidier(texts.values()), []
    for number, (path, text) in enumerate(texts.items()):
        copies.append(copy := f"{'tests' if number < tests else 'sources'}/{number}/{path.name}")
        (base / copy).parent.mkdir(parents=True)
        (base / copy).write_text(tidy(text), encoding="utf-8", errors="replace")
    return copies


def class_names(folder: Path) -> list[str]:
    compiled = sorted(it.relative_to(folder) for it in folder.rglob("*.class"))
    names = [".".join(it.with_suffix("").parts) for it in compiled if it.parts[0] != "boardwork"]
    return [name for name in names if name.isascii() and not re.search(r"\$\d", name)][:200]


def _faults(
    submission: Submission, sources: list[Path], errors: list[jdk.CompileError]
) -> Iterator[Fault]:
    """One for each cause. All the files that need one missing class have the same cause."""
    by_cause: dict[object, list[jdk.CompileError]] = {}
    for error in errors:
        by_cause.setdefault(error.missing or error, []).append(error)
    for error, *others in by_cause.values():
        earlier = (
            submission.sources[sources[it.source]] for it in errors if it.round < error.round
        )
        gone = re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", "\n".join(earlier))
        location = submission.line(sources[error.source], error.line)
        # A file that only misses a class which was left out has no fault of its own.
        if set(gone).isdisjoint(re.findall(r"\w+", error.message)):
            cause = printable(error.message[:300])
            message = f"{location.place} does not compile: {cause} (with Java {error.java})"
            if others:
                names = listed(printable(sources[it.source].name) for it in [error, *others])
                message = (
                    f"There is no class {printable(str(error.missing))}, so {names} do not compile."
                )
            yield loading_fault(message, location)
