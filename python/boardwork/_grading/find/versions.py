"""Tells which of a student's uploads a later one replaces."""

import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from boardwork._grading.find import files, gathering
from boardwork._grading.find.wanted import Wanted
from boardwork._grading.model.errors import Unusable
from boardwork._grading.model.text import FileNames


@dataclass(frozen=True)
class _Version:
    file: Path
    name: Path
    number: int
    classes: frozenset[str]
    """Those of the assignment that it holds."""

    @property
    def stem(self) -> str:
        """Less what a browser adds, as in `FBoard (1).py`."""
        return re.sub(r" ?\(\d+\)$", "", self.name.stem).casefold()

    def replaces(self, other: "_Version") -> bool:
        """`FBoard_old.py` does not replace `FBoard.py`, whenever it came. Nor does a zip with only
        a report replace one with the code."""
        if self.number <= other.number or not self.classes >= other.classes:
            return False
        if not other.classes:
            return self.name == other.name
        return self.stem == other.stem or ".zip" in (
            self.name.suffix.lower(),
            other.name.suffix.lower(),
        )


def replaced(uploads: list[tuple[Path, str, int]], wanted: Wanted) -> set[Path]:
    """Each upload is a file, the student's name for it, and a number that grows with time."""
    if len({number for _, _, number in uploads}) < 2:
        return set()
    versions = [
        _Version(it, Path(name), number, _classes(it, name, wanted)) for it, name, number in uploads
    ]
    return {it.file for it in versions if any(later.replaces(it) for later in versions)}


def _classes(file: Path, name: str, wanted: Wanted) -> frozenset[str]:
    """A source file that is named for a class counts as holding it, however broken it is."""
    named = {it for it in wanted.classes if Path(name).stem == it and wanted.is_source(Path(name))}
    with files.scratch_folder() as scratch:
        (scratch / "alone").mkdir()
        try:
            shutil.copyfile(file, scratch / "alone" / FileNames().add(name))
            submission = gathering.read(scratch / "alone", scratch, wanted)
        except (Unusable, OSError):  # Grading will say what is wrong with it.
            return frozenset(named)
        return frozenset(named).union(filter(submission.definers, wanted.classes))
