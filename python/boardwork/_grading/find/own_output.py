"""Recognises the files that boardwork has written, by their contents."""

import contextlib
import re
from pathlib import Path

from boardwork._grading.find import files
from boardwork._grading.model.results import SEAL

_READ = 4096
"""How many bytes are read from each end of a file."""
_STARTS = {
    "text": rb".* \(.+ rules\)\r?\n",
    "text, for a class": rb"Student +Score  Rules broken",
    "csv": rb"(\xef\xbb\xbf)?student,status,score,max_score,",
    "canvas": rb"Student,ID,Section,[^,]*\r\n",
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
