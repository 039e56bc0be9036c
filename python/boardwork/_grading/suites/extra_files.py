"""Reads a test file of the instructor's, with the files beside it that it needs."""

import contextlib
from pathlib import Path

from boardwork._errors import Unusable, UsageError
from boardwork._grading.find import files
from boardwork._grading.find.decoding import read_source
from boardwork._grading.find.wanted import Wanted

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
            text = _read(path, wanted)
            declared = wanted.kind_of(path).parse(text)
            is_a_solution = path.name in wanted.file_names or declared.classes & {*wanted.classes}
            if path == test or not is_a_solution:
                found[name] = text.encode(errors="replace")
                waiting += [it for it in beside if it not in waiting and declared.needs(it)]
                if path.parent == test.parent and declared.error:
                    raise UsageError(f"the test file {path} has a syntax error ({declared.error})")
        elif path.is_file() and path.stat().st_size <= files.SOURCE_LIMIT:
            found[name] = path.read_bytes()
    return found


def _read(path: Path, wanted: Wanted) -> str:
    try:
        return read_source(path, wanted.kind_of(path))
    except Unusable as error:
        raise UsageError(str(error)) from None
