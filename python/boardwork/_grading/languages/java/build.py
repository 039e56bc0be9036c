"""Compiles a Java submission in a scratch folder, and starts a worker on it."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.java import jdk
from boardwork._grading.languages.language import Program
from boardwork._grading.model.report import Fault
from boardwork._grading.model.rubric import IMPORT
from boardwork._grading.model.settings import Settings
from boardwork._grading.model.text import printable
from boardwork._grading.run.process import hand_over
from boardwork._grading.run.subject import Place, Subject

_TRACES = ("-XX:-OmitStackTraceInFastThrow", "-XX:MaxJavaStackTraceDepth=12")


@contextmanager
def load(
    submission: Submission, sources: list[Path], scratch: Path, settings: Settings
) -> Iterator[Program]:
    """A program with as many of the classes as compile, and the errors in the others."""
    base = scratch / "run"
    # A number for each file keeps spaces and accents in folder names away from the compiler.
    copies = [f"sources/{number}/{path.name}" for number, path in enumerate(sources)]
    for path, copy in zip(sources, copies, strict=True):
        (base / copy).parent.mkdir(parents=True)
        (base / copy).write_text(submission.sources[path], encoding="utf-8", errors="replace")
    (base / "classes").mkdir()
    shutil.copytree(jdk.WORKER, base, dirs_exist_ok=True)
    hand_over(base, settings)
    errors = jdk.compile_what_compiles(base, [*copies, "Worker.java", "Protocol.java"], settings)
    names = _class_names(base / "classes")

    def command(exchange: Path, _: list[Place]) -> list[str]:
        java = [*jdk.java(int(settings.memory_limit)), *_TRACES]
        return [*java, "-cp", "classes", "boardwork.Worker", str(exchange), *names]

    with Subject(command, base, scratch, settings) as subject:
        outline = subject.load()
        faults = list(_faults(submission, sources, errors))[:10]
        yield Program(subject, outline.classes if outline else {}, faults)


def _class_names(folder: Path) -> list[str]:
    compiled = sorted(it.relative_to(folder) for it in folder.rglob("*.class"))
    names = [".".join(it.with_suffix("").parts) for it in compiled if it.parts[0] != "boardwork"]
    return [name for name in names if name.isascii() and not re.search(r"\$\d", name)][:200]


def _faults(
    submission: Submission, sources: list[Path], errors: list[jdk.CompileError]
) -> Iterator[Fault]:
    for error in errors:
        earlier = (
            submission.sources[sources[it.source]] for it in errors if it.round < error.round
        )
        gone = re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", "\n".join(earlier))
        location = submission.locate(str(sources[error.source]), error.line)
        # A file that only misses a class which was left out has no fault of its own.
        if location and set(gone).isdisjoint(re.findall(r"\w+", error.message)):
            message = f"{location.place} does not compile: {printable(error.message[:300])}"
            yield Fault(IMPORT, message, location=str(location))
