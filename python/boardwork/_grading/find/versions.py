"""Works out which of a student's uploads are replaced, wholly or partly, by later uploads."""

import contextlib
import re
from dataclasses import dataclass
from pathlib import Path

from boardwork._errors import Unusable
from boardwork._grading.find import archives, files, gathering
from boardwork._grading.find.wanted import Wanted


@dataclass(frozen=True)
class _Version:
    file: Path
    name: Path
    number: int
    classes: frozenset[str]
    """The assignment's classes that this upload defines."""
    sources: frozenset[str]
    """The names of the source files in this upload."""
    digest: str

    @property
    def is_archive(self) -> bool:
        return archives.is_archive(self.name)

    @property
    def stem(self) -> str:
        """The file name in lower case, without its suffix or a browser's number: `fboard` for
        `FBoard (1).py`."""
        return re.sub(r" ?\(\d+\)$", "", self.name.stem).casefold()

    def rivals(self, other: "_Version") -> bool:
        """Whether this later upload may be meant in place of `other`: it has some of the same
        classes, or it could not be read."""
        if self.number <= other.number or not other.classes or self.amends(other):
            return False
        if self.classes & other.classes:
            return self.digest != other.digest
        return not self.sources and (self.is_archive or not self.name.suffix)

    def amends(self, other: "_Version") -> bool:
        """Whether this upload is a newer copy of one of several source files in the archive
        `other`."""
        return self.number > other.number and other.is_archive and {self.name.name} < other.sources

    def replaces(self, other: "_Version") -> bool:
        """Whether this upload supersedes the earlier upload `other`. A later `FBoard_old.py` does
        not replace `FBoard.py`, and an archive with only a written report does not replace one with
        code."""
        if self.number <= other.number or not self.classes >= other.classes or self.amends(other):
            return False
        if not other.classes:
            return self.name == other.name or other.name.name in self.sources
        is_named_right = other.stem in map(str.casefold, other.classes)
        return self.stem == other.stem or self.is_archive or other.is_archive or not is_named_right


@dataclass(frozen=True)
class Current:
    """A student's uploads that no later upload replaces."""

    files: list[Path]
    amended: Path | None = None
    """An archive among `files`, some of whose contents are replaced by the other files."""
    rivals: tuple[str, ...] = ()
    """The names of uploads among `files` that each may be the solution, the earliest first."""


def select_current(uploads: list[tuple[Path, str, int]], wanted: Wanted) -> Current:
    """Drops the uploads that later ones replace. Each upload is a path, the student's name for the
    file, and a version number that grows with time."""
    if len({number for _, _, number in uploads}) < 2:
        return Current([file for file, _, _ in uploads])
    versions = [_read_version(file, name, number, wanted) for file, name, number in uploads]
    kept = [
        version for version in versions if not any(later.replaces(version) for later in versions)
    ]
    amended = (version.file for version in kept if any(later.amends(version) for later in kept))
    rivals = [
        version.name.name
        for version in sorted(kept, key=lambda version: version.number)
        if any(version.rivals(other) or other.rivals(version) for other in kept)
    ]
    return Current([version.file for version in kept], next(amended, None), tuple(rivals))


def _read_version(file: Path, name: str, number: int, wanted: Wanted) -> _Version:
    """Finds the classes and source files in one upload. A source file that is named after a class
    counts as defining the class, even if the file does not parse."""
    path, sources = Path(name), set()
    classes = {cls for cls in wanted.classes if path.stem == cls and wanted.is_source(path)}
    # Grading will say what is wrong with a file that cannot be read.
    with files.scratch_folder() as scratch, contextlib.suppress(Unusable, OSError):
        submission = gathering.read_files(file.parent, {path: file}, scratch, wanted)
        classes.update(filter(submission.find_defining_files, wanted.classes))
        sources = {source.name for source in submission.sources}
    return _Version(
        file, path, number, frozenset(classes), frozenset(sources), files.hash_path(file)
    )
