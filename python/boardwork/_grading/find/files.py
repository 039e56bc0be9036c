"""The files in a folder, and the limits on what students hand in."""

import hashlib
import os
import re
import tempfile
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from boardwork._errors import TooMuch
from boardwork._grading.model.settings import MB

SOURCE_LIMIT = 1 * MB
_OLD = r"(?i)(?<![a-z])(old|backups?|copy)(?![a-z])"
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "Icon\r"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
"""A folder that holds a file or folder with one of these names is a Python virtual or conda
environment."""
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
"""The subfolders of a Python environment that are ignored. The rest of the environment is read,
since some students keep their own files there."""


@dataclass(frozen=True)
class Limits:
    """Limits on the entries and bytes in a folder or an archive. Ignored files, such as
    `__pycache__`, do not count."""

    entries: int = 5_000
    packed: int = 20 * MB
    unpacked: int = 100 * MB
    any_link: bool = False
    """If true, a link that points outside the archive is skipped instead of being an error. No link
    is ever unpacked."""


SUBMISSION = Limits()
CLASS = Limits(entries=100_000, packed=1024 * MB, unpacked=2048 * MB, any_link=True)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder that is deleted afterwards. A file that cannot be deleted, such as a
    locked one on Windows, is left behind without an error."""
    with tempfile.TemporaryDirectory(prefix="boardwork-", ignore_cleanup_errors=True) as name:
        yield Path(name).resolve()


def is_clutter(name: str) -> bool:
    """Whether a file or folder is to be ignored because a tool made it, as with `.git` or
    `__pycache__`."""
    return name.startswith(".") or name in _CLUTTER or name.lower() in ("thumbs.db", "desktop.ini")


def _is_part_of_an_environment(folder: Path) -> bool:
    marks = (folder.with_name(name) for name in ENVIRONMENT_MARKS)
    return folder.name.lower() in ENVIRONMENT_PARTS and any(mark.exists() for mark in marks)


def require_few_entries(count: int) -> None:
    if count > SUBMISSION.entries:
        raise TooMuch(f"The folder holds more than {SUBMISSION.entries:,} files.")


def walk(folder: Path) -> list[Path]:
    """The regular files under `folder`, shallowest first. Tool-made files are skipped, and so are
    links that point outside the folder."""
    files, waiting, seen = [], deque([folder]), 0
    while waiting:
        for path in sorted(waiting.popleft().iterdir()):
            if is_clutter(path.name):
                continue
            seen += 1
            require_few_entries(seen)
            if path.is_dir():
                if not path.is_symlink() and not _is_part_of_an_environment(path):
                    waiting.append(path)
            elif path.is_file() and (
                not path.is_symlink() or path.resolve().is_relative_to(folder.resolve())
            ):
                files.append(path)
    return files


def is_old_copy(path: Path) -> bool:
    """Whether a file is under a folder whose name marks it as an old copy, such as `old` or
    `backup`."""
    return any(re.search(_OLD, folder) for folder in path.parent.parts)


def make_absolute(path: Path | str) -> Path:
    """An absolute path with no `..` in it. Unlike `resolve`, this keeps the name of a link."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def place_under(folder: str, paths: Collection[Path]) -> dict[Path, str]:
    """A place under `folder` for each file, such that they lie to each other as they do now."""
    top = os.path.commonpath([path.parent for path in paths]) if paths else ""
    return {path: f"{folder}/{path.relative_to(top).as_posix()}" for path in sorted(paths)}


def hash_path(path: Path) -> str:
    """A checksum of a file's contents, or of the names in a folder. Empty if there is nothing to
    read."""
    digest = hashlib.sha256()
    with suppress(OSError):
        if path.is_dir():
            names = sorted(entry.name for entry in path.iterdir() if not is_clutter(entry.name))
            return hashlib.sha256(ascii(names).encode()).hexdigest()
        if path.is_file():
            with path.open("rb") as file:
                while chunk := file.read(MB):
                    digest.update(chunk)
            return digest.hexdigest()
    return ""
