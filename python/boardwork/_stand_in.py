"""Keeps a student's tests from passing unnoticed against the reference `FBoard.py` that boardwork
installs, instead of the student's own file."""

import atexit
import os
import sys
from collections.abc import Iterator

_RUNNERS = ("_pytest", "unittest")
_CODE_FOLDERS = ("src", "source", "lib", "app", "code", "main", "python", "fboard")
_USE_OURS = "To use the reference, write 'from boardwork import FBoard'."
_NOTICE = (
    "\nNOTE: these tests ran against boardwork's reference solution, and not against an FBoard.py "
    "of your own. To test yours, put its folder on PYTHONPATH."
)


def check(ours: str) -> None:
    """Runs when the reference `FBoard.py` is imported. Raises ImportError if the student seems to
    have an FBoard.py of their own. Otherwise, if a test imported it, prints a notice at exit."""
    importer, is_test = _find_importer()
    folders = [os.curdir, *(_list_likely_folders(importer) if is_test else ())]
    for theirs in (file for folder in folders for file in _find_entries(folder, "fboard.py")):
        if os.path.isfile(theirs) and not os.path.samefile(theirs, ours):
            raise ImportError(_describe_conflict(ours, os.path.abspath(theirs)))
    if is_test:
        # Print at exit, so that the notice follows the test runner's summary.
        atexit.register(lambda: print(_NOTICE, file=sys.stderr))


def _find_importer() -> tuple[str, bool]:
    """The file that is importing the reference `FBoard.py`, and whether the import is part of a
    test run."""
    files, is_test = [], False
    frame = sys._getframe(3)  # Past this function, `check` and FBoard.py.
    while True:
        is_test |= str(frame.f_globals.get("__name__")).partition(".")[0] in _RUNNERS
        if os.path.isfile(frame.f_code.co_filename) and "importlib" not in frame.f_code.co_filename:
            files.append(os.path.abspath(frame.f_code.co_filename))
            is_test |= not {"unittest", "pytest"}.isdisjoint(frame.f_code.co_names)
        if frame.f_back is None:
            return files[0] if files else "", is_test
        frame = frame.f_back


def _list_likely_folders(test: str) -> Iterator[str]:
    """The folders where a student's FBoard.py is likely to be, given a test file: the project's
    root, which may be above `tests`, and its source folders such as `src`."""
    folder = os.path.dirname(test)
    tops = [os.curdir, folder]
    for _ in range(3):
        folder, name = os.path.split(folder)
        if name.lower() in ("test", "tests", "testing"):
            tops.append(folder)
    for top in tops:
        yield top
        for inner in (path for name in _CODE_FOLDERS for path in _find_entries(top, name)):
            yield inner
            yield from (os.path.join(inner, name) for name in _list_folder(inner))


def _list_folder(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:  # Treat a missing or unreadable folder as empty.
        return []


def _find_entries(folder: str, name: str) -> list[str]:
    return [os.path.join(folder, entry) for entry in _list_folder(folder) if entry.lower() == name]


def _describe_conflict(ours: str, theirs: str) -> str:
    folder, name = os.path.split(theirs)
    rename = "" if name == "FBoard.py" else "rename it FBoard.py, then "
    run = "run 'python -m pytest' instead of 'pytest', or " if folder == os.getcwd() else ""
    return (
        f"'import FBoard' found boardwork's reference solution, {ours}, "
        f"but there is one of your own: {theirs}\n"
        f"To use that one, {rename}{run}put its folder on PYTHONPATH. {_USE_OURS}"
    )
