"""Compiles a Java submission in a scratch folder, and runs it with the worker."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

from boardwork._grading.find.files import Unusable
from boardwork._grading.find.submission import Submission
from boardwork._grading.model.report import Fault, printable
from boardwork._grading.model.rubric import UsageError
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.process import Process, hand_over
from boardwork._grading.run.subject import Place, Subject

_COMPILE_LIMIT = 60
# Short runs are fastest with the quick compiler and one collector thread.
_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Duser.language=en")
_ERROR = re.compile(r"sources[/\\](\d+)[/\\].*?\.java:(\d+): error: (.*)")
_INSTALL = (
    "Install one, such as Eclipse Temurin, or default-jdk-headless on Debian and Ubuntu, "
    "and put javac on PATH or set JAVA_HOME."
)


def jdk() -> tuple[str, str]:
    """The paths of javac and java."""
    home = os.environ.get("JAVA_HOME")
    javac = shutil.which("javac") or (home and shutil.which("javac", path=str(Path(home, "bin"))))
    if not javac:
        raise UsageError(f"grading Java needs a JDK, version 11 or later. {_INSTALL}")
    return javac, shutil.which("java", path=str(Path(javac).resolve().parent)) or "java"


def _check_version(javac: str) -> None:
    """Tells a JDK that is too old, or macOS's stand-in for one, from a fault of the student's."""
    result = subprocess.run([javac, "-version"], capture_output=True, text=True, errors="replace")
    version = re.search(r"javac (\d+)", result.stdout + result.stderr)
    if not version or int(version[1]) < 11:
        raise UsageError(
            f"grading Java needs a JDK, version 11 or later; {javac} is not one. {_INSTALL}"
        )


def prepare(
    submission: Submission, sources: list[Path], scratch: Path, settings: Settings
) -> tuple[Subject, list[Fault]]:
    """A subject with as many of the classes as compile, and the errors in the others."""
    base = scratch / "run"
    # A number for each file keeps spaces and accents in folder names away from javac.
    for number, path in enumerate(sources):
        copy = base / "sources" / str(number) / path.name
        copy.parent.mkdir(parents=True)
        copy.write_text(submission.sources[path], encoding="utf-8", errors="replace")
    (base / "classes").mkdir()
    shutil.copy(Path(__file__).with_name("worker") / "Worker.java", base)
    hand_over(base, settings)

    faults: list[Fault] = []
    remaining, gone = dict(enumerate(sources)), set[str]()
    deadline = time.monotonic() + _COMPILE_LIMIT
    while errors := _compile(base, remaining, deadline, settings):
        for number, (line, message) in errors.items():
            # A file that only misses a class which was left out has no fault of its own.
            if not gone & set(re.findall(r"\w+", message)):
                location = submission.locate(str(sources[number]), line) or ""
                message = (
                    f"{location.partition(':')[0]} does not compile: {printable(message[:300])}"
                )
                faults.append(Fault("import", message, location=location))
        for number in errors:
            text = submission.sources[remaining.pop(number)]
            gone.update(re.findall(r"\b(?:class|interface|enum|record)\s+(\w+)", text))

    compiled = sorted(
        it.relative_to(base / "classes") for it in (base / "classes").rglob("*.class")
    )
    names = [".".join(it.with_suffix("").parts) for it in compiled if it.parts[0] != "boardwork"]
    names = [name for name in names if name.isascii() and not re.search(r"\$\d", name)][:200]

    def command(exchange: Path, _: list[Place]) -> list[str]:
        options = [
            *_JVM,
            f"-Xmx{int(settings.memory_limit)}m",
            "-XX:-OmitStackTraceInFastThrow",
            "-XX:MaxJavaStackTraceDepth=12",
        ]
        return [jdk()[1], *options, "-cp", "classes", "boardwork.Worker", str(exchange), *names]

    return Subject(command, base, scratch, settings), faults[:10]


def _compile(
    base: Path, sources: dict[int, Path], deadline: float, settings: Settings
) -> dict[int, tuple[int, str]]:
    """Runs javac, and returns the first error in each file."""
    listing = [f'"sources/{number}/{path.name}"' for number, path in sources.items()]
    (base / "sources.txt").write_text("\n".join(["Worker.java", *listing]), encoding="utf-8")
    javac = jdk()[0]
    options = ["-proc:none", "-encoding", "UTF-8", "-nowarn", "-cp", "classes", "-d", "classes"]
    # Plain string concatenation, because the usual kind costs each new JVM a tenth of a second.
    options += ["-XDstringConcat=inline", *(f"-J{it}" for it in (*_JVM, "-Xmx512m"))]
    for stale in (base / "classes").rglob("*.class"):
        stale.unlink()
    process, output = Process([javac, *options, "@sources.txt"], base, settings), []
    try:
        while isinstance(line := process.receive(deadline, lambda: (None, _COMPILE_LIMIT)), bytes):
            output.append(line.decode(errors="replace").rstrip())
    finally:
        process.close()
    if line != "died":
        raise Unusable(f"The sources did not compile within {_COMPILE_LIMIT} s.")

    errors: dict[int, tuple[int, str]] = {}
    for index, text in enumerate(output):
        if (match := _ERROR.match(text)) and int(match[1]) in sources:
            details = [
                " ".join(it.split()) for it in output[index + 3 : index + 4] if "symbol:" in it
            ]
            message = "".join([match[3], *(f" ({it.removeprefix('symbol: ')})" for it in details)])
            errors.setdefault(int(match[1]), (int(match[2]), message))
    if errors or not (base / "classes/boardwork/Worker.class").exists():
        _check_version(javac)
        if not errors:
            raise Unusable(f"javac failed: {' '.join(output)[:300]}")
    return errors
