"""Reads a test file of the instructor's, with the files beside it that it needs."""

import ast
import contextlib
import re
from pathlib import Path

from boardwork._grading.find import files
from boardwork._grading.find.decoding import read_text
from boardwork._grading.find.wanted import Wanted, defines
from boardwork._grading.model.errors import Unusable, UsageError

FOLDER = "extra-tests"
"""Where a worker has these files. The folder for a submission's never has a hyphen."""


def read(test: Path, wanted: Wanted) -> dict[str, bytes]:
    """By name, the test file first. A solution beside it is left out, or it would be tested."""
    if not test.is_file():
        raise UsageError(f"there is no test file {test}")
    if test.suffix != ".py":
        raise UsageError(f"{test} is no Python file; extra tests are for pytest or unittest")
    beside = [
        it for it in sorted(test.parent.iterdir()) if it != test and not files.is_clutter(it.name)
    ]
    found, waiting = {}, [test, *(it for it in beside if it.name == "conftest.py")]
    for path in waiting:
        name = path.relative_to(test.parent).as_posix()
        if path.is_dir():
            with contextlib.suppress(Unusable):  # It is too large to be meant.
                waiting += files.walk(path)
        elif path.suffix == ".py":
            text = _text(path)
            if path == test or not _is_a_solution(path, text, wanted):
                found[name] = text.encode(errors="replace")
                waiting += [it for it in beside if it not in waiting and _is_needed(it, text)]
                if path.parent == test.parent:
                    _require_syntax(path, text)
        elif path.is_file() and path.stat().st_size <= files.SOURCE_LIMIT:
            found[name] = path.read_bytes()
    return found


def _text(path: Path) -> str:
    try:
        return read_text(path)
    except Unusable as error:
        raise UsageError(str(error)) from None


def _is_a_solution(path: Path, text: str, wanted: Wanted) -> bool:
    return path.name in wanted.file_names or defines(text, "|".join(wanted.classes), indent="")


def _is_needed(path: Path, text: str) -> bool:
    is_imported = re.search(rf"(?m)^\s*(from|import)\s+{re.escape(path.stem)}\b", text)
    is_quoted = re.search(rf"""["'/]{re.escape(path.name)}["'/]""", text)
    return bool(
        (is_imported and path.suffix in (".py", "")) or (is_quoted and path.suffix != ".py")
    )


def _require_syntax(path: Path, text: str) -> None:
    try:
        ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        cause = f"line {error.lineno}: {error.msg}" if isinstance(error, SyntaxError) else error
        raise UsageError(f"the test file {path} has a syntax error ({cause})") from None
