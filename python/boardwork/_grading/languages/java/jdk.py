"""Finds the JDK, and compiles with it."""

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
# Short runs are fastest with the quick compiler and one collector thread.
_JVM = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Duser.language=en")
_SHARED = ("Aliases.java", "Channel.java", "Json.java", "Pause.java", "Piece.java", "Protocol.java")
"""What every worker needs."""
_OPTIONS = (
    *("-proc:none", "-encoding", "UTF-8", "-nowarn", "-parameters", "-d", "classes"),
    "-XDstringConcat=inline",  # The usual kind costs each new JVM a tenth of a second.
)
_COMPILE_LIMIT = 120
"""The seconds of its own that the compiler may take."""
_NEEDED = "grading Java needs a JDK, version 11 or later"
_INSTALL = (
    "Install one, such as Eclipse Temurin, or default-jdk-headless on Debian and Ubuntu, "
    "and put javac on PATH or set JAVA_HOME."
)


class CompileError(msgspec.Struct, frozen=True):
    """The first error in one file, or in one member of a test class."""

    round: int
    """How many times the compiler had been run again without failing files when this error
    showed."""
    source: int
    """The file's index in the list of sources."""
    line: int
    text: str
    """All of the compiler's message."""
    member: str
    """The name of the method that was left out, or empty if more than a method was."""
    java: int
    """The compiler's version."""

    @property
    def _symbol(self) -> str:
        """What the compiler could not find, such as "class Rook"."""
        fields = (line.partition(":") for line in self.text.splitlines()[1:])
        return next((value.strip() for name, _, value in fields if name.strip() == "symbol"), "")

    @property
    def message(self) -> str:
        first = self.text.partition("\n")[0].strip()
        return f"{first} ({self._symbol})" if self._symbol else first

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
    return [program, *_JVM, f"-Xmx{heap_mb}m"]


def _check_version() -> None:
    """Tells a JDK that is too old, or macOS's stand-in for one, from a fault of the student's."""
    javac = _find_javac()
    result = subprocess.run([javac, "-version"], capture_output=True, text=True, errors="replace")
    version = re.search(r"javac (\d+)", result.stdout + result.stderr)
    if not version or int(version[1]) < 11:
        raise UsageError(f"{_NEEDED}; {javac} is not one. {_INSTALL}")


def compile_what_compiles(
    folder: Path, sources: list[str], settings: Settings, libraries: Sequence[str] = ()
) -> list[CompileError]:
    """Compiles files in `folder` into its `classes`, and leaves out what has errors. The sources
    may name those of our own that go with them."""
    (folder / "classes").mkdir()
    shutil.copytree(_WORKER, folder, dirs_exist_ok=True)
    listing = "\n".join(f'"{source}"' for source in [*sources, *_SHARED])
    (folder / "sources.txt").write_text(listing, encoding="utf-8")
    grant_access(folder, settings)
    options = [*_OPTIONS, "-cp", os.pathsep.join(["classes", *libraries])]
    # Where there is no error to explain, javac alone is a quarter quicker.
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
