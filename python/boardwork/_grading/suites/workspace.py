"""The copy of the instructor's files in which a file of extra tests runs.

The copy starts with the test's own folder, as far as a budget allows. If a run then asks for a file
that was left out, such as `../data/games.json`, that is added and the run is repeated. So the tests
see what they see under plain pytest, and nothing that the code writes reaches the originals.
"""

import contextlib
import shutil
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from boardwork._errors import Untried, Unusable
from boardwork._grading.find import files
from boardwork._grading.find.decoding import read_source
from boardwork._grading.find.wanted import Wanted
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.settings import MB

FOLDER = "extra-tests"
"""Where the copy lies among a worker's files. The hyphen keeps it from clashing with a package."""
_PARENTS_IN_REACH = 3
_FIRST_ENTRIES, _FIRST_BYTES = 1000, 10 * MB
_MOST_BYTES = 50 * MB


@dataclass
class Workspace:
    test: Path
    """An absolute path."""
    wanted: Wanted
    paths: set[Path]
    """The files and folders to copy. A folder does not bring its contents."""

    @classmethod
    def around(cls, test: Path, wanted: Wanted) -> "Workspace":
        folder = test.parent
        # An empty folder is enough to make a test look inside it.
        neighbours = filter(Path.is_dir, _list_entries(folder.parent)[:_FIRST_ENTRIES])
        conftest = folder.glob("conftest.py")
        return cls(test, wanted, {test, *conftest, *neighbours, *_list_within_budget(folder)})

    @property
    def _top(self) -> Path:
        return self.test.parents[:_PARENTS_IN_REACH][-1]

    def place(self, path: Path) -> Path:
        """Where the copy of a path lies among a worker's files."""
        return FOLDER / path.relative_to(self._top)

    def find_original(self, copy: str) -> Path | None:
        """The instructor's path for one that a worker names. None for a file of the student's."""
        path = Path(copy)
        if path.is_absolute():
            return path
        return self._top / path.relative_to(FOLDER) if path.is_relative_to(FOLDER) else None

    def add(self, used: Iterable[Path]) -> bool:
        """Adds what a run has opened or listed. Returns whether any of that was missing."""
        found = {path for path in used if path.is_relative_to(self._top) and path.exists()}
        found |= {entry for path in found for entry in _list_entries(path)}
        missing = found - self.paths
        self.paths |= missing
        if sum(map(_measure, self.paths)) > _MOST_BYTES:
            raise Untried(
                f"{self.test.name} was not run, because its files, such as "
                f"{max(self.paths, key=_measure).name}, exceed {_MOST_BYTES // MB} MB. "
                "To finish the grade, put it in a folder with only what it needs."
            )
        return bool(missing)

    def copy(self, into: Path) -> None:
        for path in sorted(self.paths):
            target = into / self.place(path)
            (target if path.is_dir() else target.parent).mkdir(parents=True, exist_ok=True)
            # A file that cannot be read matters only if a test asks for it, and then that says so.
            with contextlib.suppress(FileNotFoundError, PermissionError, Unusable):
                if path.parent == self.test.parent and path.suffix == ".py":
                    if not self.is_a_solution(path):
                        text = read_source(path, PYTHON.sources)
                        target.write_text(text, encoding="utf-8", errors="replace")
                elif path.is_file():
                    shutil.copyfile(path, target)

    def is_a_solution(self, path: Path) -> bool:
        """A solution beside the test is left out, or the test would import it in place of the
        student's code."""
        if path == self.test or path.parent != self.test.parent or path.suffix != ".py":
            return False
        classes = PYTHON.sources.parse(read_source(path, PYTHON.sources)).classes
        return path.name in self.wanted.file_names or not classes.isdisjoint(self.wanted.classes)


def _list_entries(folder: Path) -> list[Path]:
    with contextlib.suppress(OSError):
        return sorted(entry for entry in folder.iterdir() if not files.is_clutter(entry.name))
    return []


def _measure(path: Path) -> int:
    with contextlib.suppress(OSError):
        return path.stat().st_size if path.is_file() else 0
    return 0


def _list_within_budget(folder: Path) -> Iterator[Path]:
    """The entries under a folder, the shallowest first."""
    waiting, room = deque(_list_entries(folder)), _FIRST_BYTES
    for _ in range(_FIRST_ENTRIES):
        if waiting and (size := _measure(path := waiting.popleft())) <= room:
            room -= size
            waiting += _list_entries(path)
            yield path
