"""The files in a folder, and the limits on what students hand in."""

import tempfile
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from boardwork._errors import TooMuch
from boardwork._grading.model.settings import MB

SOURCE_LIMIT = 1 * MB
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "Icon\r"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
"""A folder that holds one of these is a Python environment, whatever its name."""
ENVIRONMENT_PARTS = (
    "bin",
    "scripts",
    "lib",
    "lib64",
    "library",
    "dlls",
    "include",
    "share",
    "conda-meta",
)
"""Only these folders in one are clutter, since some students keep their own files there too."""


@dataclass(frozen=True)
class Limits:
    """How much a folder or a zip may hold, clutter aside."""

    entries: int = 5_000
    packed: int = 20 * MB
    unpacked: int = 100 * MB
    any_link: bool = False
    """Whether to pass over a link that leaves the zip. No link is ever unpacked."""


SUBMISSION = Limits()
CLASS = Limits(entries=100_000, packed=1024 * MB, unpacked=2048 * MB, any_link=True)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A file in it that stays locked, as on Windows, is left behind and costs nothing."""
    with tempfile.TemporaryDirectory(prefix="boardwork-", ignore_cleanup_errors=True) as name:
        yield Path(name).resolve()


def is_clutter(name: str) -> bool:
    """Whether tools, and not the student, made a file or folder of this name."""
    return name.startswith(".") or name in _CLUTTER or name.lower() in ("thumbs.db", "desktop.ini")


def _is_part_of_an_environment(folder: Path) -> bool:
    marks = (folder.with_name(name) for name in ENVIRONMENT_MARKS)
    return folder.name.lower() in ENVIRONMENT_PARTS and any(mark.exists() for mark in marks)


def walk(folder: Path) -> list[Path]:
    """The ordinary files under `folder`, shallowest first. No link is followed out of it."""
    files, waiting, seen = [], deque([folder]), 0
    while waiting:
        for path in sorted(waiting.popleft().iterdir()):
            if is_clutter(path.name):
                continue
            seen += 1
            if seen > SUBMISSION.entries:
                raise TooMuch(f"The folder holds more than {SUBMISSION.entries:,} files.")
            if path.is_dir():
                if not path.is_symlink() and not _is_part_of_an_environment(path):
                    waiting.append(path)
            elif path.is_file() and (
                not path.is_symlink() or path.resolve().is_relative_to(folder.resolve())
            ):
                files.append(path)
    return files
