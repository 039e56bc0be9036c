"""Recognises the files that boardwork has written, by their contents."""

import contextlib
import re
from collections.abc import Mapping
from pathlib import Path

from boardwork._errors import Unusable
from boardwork._grading.find import files
from boardwork._grading.model.results import SEAL
from boardwork._grading.model.suite import hash_bytes

_READ = 4096
"""How many bytes are read from each end of a file."""
_STARTS = {
    "text": rb".* \(.+ rules\)\r?\n",
    "text, for a class": rb"Student +Score  Rules broken",
    "csv": rb"(\xef\xbb\xbf)?student,status,score,max_score,",
    "canvas": rb"Student,ID,Section,[^,]*\r\n",
    "moodle": rb"Identifier,Full name,Grade,Last modified \(grade\)\r\n",
    "json": rb'\{\n  "submissions": ',
    "gradescope": rb'\{\n(  "score": .*\n)?  "output": ',
    "tap": rb"TAP version 13\n1\.\.\d+\n# ",
    "html": rb"(?s:<!doctype html>.*\n\.boardwork \{)",
    "a suite": rb'\{"boardwork_suite":',
    "an autograder zip": rb"(?s:PK.{28}setup\.sh.*boardwork-student)",
}
"""How each kind of output starts."""
_CACHE_ENTRY = re.compile(r"[0-9a-f]{32}\.json")
"""A cache entry is known by its name, since it may be damaged."""
HANDOUT_CHECKSUM = ".boardwork-handout"
"""The file in a handout that holds its checksum."""


def is_ours(path: Path) -> bool:
    """Whether we wrote a file, or every file in a folder. An empty folder is not ours."""
    with contextlib.suppress(OSError, RecursionError):
        if path.is_dir():
            entries = [entry for entry in path.iterdir() if not files.is_clutter(entry.name)]
            entries.sort(key=Path.is_dir)
            return bool(entries) and not path.is_symlink() and all(map(is_ours, entries))
        if _CACHE_ENTRY.fullmatch(path.name):
            return True
        if path.is_file() and path.suffix.lower() not in (".py", ".java", ".ipynb"):
            with path.open("rb") as file:
                start = file.read(_READ)
                file.seek(max(0, path.stat().st_size - _READ))
                end = file.read()
            return SEAL.encode() in end or any(re.match(form, start) for form in _STARTS.values())
    return False


def hash_handout(folder: Path, contents: Mapping[Path, bytes]) -> bytes:
    """A checksum of a handout's files, and of its folder's name, so that a student's copy differs.
    It leaves out the Markdown text, which the instructor may edit."""
    hashes = sorted(hash_bytes(data) for path, data in contents.items() if path.suffix != ".md")
    return hash_bytes(ascii([folder.resolve().name, hashes]).encode()).encode()


def is_handout(folder: Path) -> bool:
    """Whether a folder is a handout that still has its name, and in which nobody has worked."""
    with contextlib.suppress(OSError, Unusable):
        checksum = (folder / HANDOUT_CHECKSUM).read_bytes()
        paths = files.walk(folder)
        if sum(path.stat().st_size for path in paths) <= files.SUBMISSION.unpacked:
            return checksum == hash_handout(folder, {path: path.read_bytes() for path in paths})
    return False
