"""Finds the JDK, and compiles with it."""

import functools
import json
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import msgspec

from boardwork._errors import NotGraded, UsageError
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.process import Process, grant_access

_WORKER = Path(__file__).with_name("worker")
# Short runs are fastest with only the first-tier JIT compiler and the serial garbage collector.
_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Duser.language=en")
_SHARED = ("Aliases.java", "Channel.java", "Json.java", "Pause.java", "Piece.java", "Protocol.java")
"""The Java source files that every kind of worker needs."""
_OPTIONS = (
    *("-proc:none", "-encoding", "UTF-8", "-nowarn", "-parameters", "-d", "classes"),
    "-XDstringConcat=inline",  # The default (invokedynamic) costs each new JVM a tenth of a second.
)
_COMPILE_LIMIT = 120
"""The timeout for the Java compiler, in seconds of own time."""
_NEEDED = "grading Java needs a JDK, version 11 or later"
_INSTALL = (
    "Install one, such as Eclipse Temurin, or default-jdk-headless on Debian and Ubuntu, "
    "and put javac on PATH or set JAVA_HOME."
)


class CompileError(msgspec.Struct, frozen=True):
    """The first error in one file, or in one member of a test class."""

    round: int
    """The pass of the compiler in which this error appeared, from 0. Each pass leaves out the code
    that failed before."""
    source: int
    """The file's index in the list of sources."""
    line: int
    text: str
    """The compiler's whole message."""
    member: str
    """The test method that was removed because of this error. Empty if something else was removed,
    such as the whole file."""
    java: int
    """The Java version of the compiler, such as 17."""

    @property
    def _symbol(self) -> str:
        """What the compiler could not find, such as "class Rook"."""
        fields = (line.partition(":") for line in self.text.splitlines()[1:])
        return next((value.strip() for name, _, value in fields if name.strip() == "symbol"), "")

    @property
    def message(self) -> str:
        """The compiler's message on one line, without the place that it names."""
        first, *rest = (" ".join(line.split()) for line in self.text.strip().splitlines())
        details = "; ".join(line for line in rest if not line.startswith("location:"))
        return f"{first.rstrip(';')} ({self._symbol or details})" if details else first

    @property
    def missing(self) -> str | None:
        """The class that the compiler could not find, if that is the error."""
        kind, _, name = self._symbol.partition(" ")
        return name if kind == "class" else None


def _find_javac() -> str:
    home = os.environ.get("JAVA_HOME")
    javac = shutil.which("javac") or (home and shutil.which("javac", path=str(Path(home, "bin"))))
    if not javac:
        raise UsageError(f"{_NEEDED}. {_INSTALL}")
    return javac


def make_java_command(heap_mb: int) -> list[str]:
    """The start of a command that runs the JDK's own `java`."""
    program = shutil.which("java", path=str(Path(_find_javac()).resolve().parent)) or "java"
    return [program, *_JVM, f"-Xmx{heap_mb}m", "-Duser.home=."]


def spell_path(path: Path | str, folder: Path) -> str:
    """A path for the command line of a JVM that runs in `folder`. On Windows the JVM loses letters
    outside the ANSI code page, as in a user's name, so such a path is made relative."""
    try:
        return str(path) if str(path).isascii() else os.path.relpath(path, folder)
    except ValueError:  # It is on another drive.
        return str(path)


@functools.cache
def _ask_version(javac: str) -> str:
    result = subprocess.run([javac, "-version"], capture_output=True, text=True, errors="replace")
    return result.stdout + result.stderr


def describe_version() -> str:
    """The compiler's own words, such as "javac 17.0.9". Empty if there is no compiler."""
    try:
        return _ask_version(_find_javac())
    except UsageError:
        return ""


def _check_version() -> None:
    """Raises a UsageError if javac is older than version 11, or is the stub that macOS has when no
    JDK is installed."""
    version = re.search(r"javac (\d+)", describe_version())
    if not version or int(version[1]) < 11:
        raise UsageError(f"{_NEEDED}; {_find_javac()} is not one. {_INSTALL}")


def compile_what_compiles(
    folder: Path, sources: list[str], settings: Settings, libraries: Sequence[str] = ()
) -> list[CompileError]:
    """Compiles `sources` in `folder` into `folder`/classes, leaves out the code with errors, and
    returns the errors. `sources` may also name the worker's own Java files, which are copied
    there."""
    (folder / "classes").mkdir()
    shutil.copytree(_WORKER, folder, dirs_exist_ok=True)
    listing = "\n".join(f'"{source}"' for source in [*sources, *_SHARED])
    (folder / "sources.txt").write_text(listing, encoding="utf-8")
    grant_access(folder, settings)
    options = [
        *_OPTIONS,
        "-cp",
        os.pathsep.join(["classes", *(spell_path(jar, folder) for jar in libraries)]),
    ]
    # Try plain javac first. If there are no errors, it is a quarter faster than Compiler.java.
    javac = [
        _find_javac(),
        *(f"-J{option}" for option in (*_JVM, "-Xmx512m")),
        *options,
        "@sources.txt",
    ]
    if _run(javac, folder, settings)[0]:
        return []
    has_succeeded, output = _run(
        [*make_java_command(512), "Compiler.java", *options], folder, settings
    )
    if not has_succeeded or not (folder / "classes/boardwork/Channel.class").exists():
        _check_version()
        raise NotGraded(f"the Java compiler failed: {' '.join(output)[:300]}")
    return [msgspec.convert(json.loads(line), CompileError) for line in output if line[:1] == "{"]


def _run(command: list[str], folder: Path, settings: Settings) -> tuple[bool, list[str]]:
    """Whether a compiler succeeded, and what it printed."""
    process, output = Process(command, folder, settings, memory_mb=1024), []
    try:
        while isinstance(line := process.receive(lambda: (None, _COMPILE_LIMIT)), bytes):
            output.append(line.decode(errors="replace").rstrip())
        if line != "died":
            raise NotGraded(
                f"the Java compiler ran out of {'time' if line in ('stuck', 'late') else 'room'}"
            )
        return process.has_succeeded(), output
    finally:
        process.close()
