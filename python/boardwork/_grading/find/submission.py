"""The files of one submission."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from boardwork._grading.find import files, notebooks
from boardwork._grading.find.decoding import read_source
from boardwork._grading.find.wanted import SourceKind, Wanted, defines
from boardwork._grading.model.errors import TooMuch, Unusable
from boardwork._grading.model.location import Location
from boardwork._grading.model.settings import MB
from boardwork._grading.model.text import printable

_TOTAL_LIMIT = 20 * MB
_SHOWN_LIMIT = 200_000
MOST_ZIPS = 10
_OLD = r"(?i)(?<![a-z])(old|backups?|copy)(?![a-z])"


def is_old_copy(path: Path) -> bool:
    """Whether the name of a folder above a file says that it is not the work itself."""
    return any(re.search(_OLD, folder) for folder in path.parent.parts)


def _some(paths: list[Path]) -> str:
    names = ", ".join(path.as_posix() for path in paths[:6])
    return f"{names}, ..." if len(paths) > 6 else names


@dataclass
class Submission:
    """A submission's files. All paths are relative to `root`."""

    wanted: Wanted
    root: Path
    paths: list[Path]
    named: Path | None = None
    """The file that the user named, if they named no folder."""
    sources: dict[Path, str] = field(default_factory=dict)
    encodings: dict[Path, str] = field(default_factory=dict)
    """The sources that were saved in a form that their language refuses."""
    unreadable: dict[Path, Unusable] = field(default_factory=dict)
    size: int = 0
    """The bytes in the sources."""

    def has_a_solution(self) -> bool:
        return bool(self.definers("|".join(self.wanted.classes)))

    @property
    def zips(self) -> list[Path]:
        return [path for path in self.paths if path.suffix.lower() == ".zip"]

    def read(self, path: Path) -> str:
        file = self.root / path
        try:
            if path.suffix.lower() == notebooks.SUFFIX:
                text, encoding = notebooks.read(file), None
            else:
                text, encoding = read_source(file, self.wanted.kind_of(path))
        except Unusable as error:
            self.sources[path], self.unreadable[path] = "", error
            return ""
        self.size += min(file.stat().st_size, files.SOURCE_LIMIT)
        if self.size > _TOTAL_LIMIT:
            raise TooMuch(f"The source files exceed the limit of {_TOTAL_LIMIT // MB} MB.")
        self.sources[path] = text
        if encoding:
            self.encodings[path] = encoding
        return text

    def code(self, kind: SourceKind | None = None) -> list[Path]:
        """The sources that are not the student's own tests, in one language or in any."""
        code = [path for path in self.sources if not self.is_test(path)]
        return [path for path in code if kind in (None, self.wanted.kind_of(path))]

    def all_code(self) -> str:
        return "\n".join(self.sources[path] for path in self.code())

    def is_test(self, path: Path) -> bool:
        """Whether a source file is one of the student's own tests. The only solution never is."""
        if path == self.named or not self._seems_a_test(path):
            return False
        wanted = "|".join(self.wanted.classes)
        return not defines(self.sources[path], wanted, indent="") or any(
            self.defines(it, wanted) and not self._seems_a_test(it) for it in self.sources
        )

    def _seems_a_test(self, path: Path) -> bool:
        if self.wanted.kind_of(path).seems_a_test(path, self.sources[path]):
            return True
        folders = "/".join(["", *path.parts[:-1], ""]).lower().rpartition("/src/")[2]
        return bool({"test", "tests"} & {*folders.split("/")})

    def defines(self, path: Path, name: str) -> bool:
        return defines(self.sources[path], name)

    def test_files(self, kind: SourceKind) -> list[Path]:
        """The sources in one language that are the student's tests, or have some in them."""
        own = [path for path in self.sources if self.wanted.kind_of(path) == kind]
        return [it for it in own if self.is_test(it) or kind.test_marks.search(self.sources[it])]

    def rank(self, path: Path) -> tuple[bool, bool, int]:
        """Of several copies of a file, the lowest is meant: one near the top, or under `src`."""
        return path != self.named, is_old_copy(path), len(path.parts) - ("src" in path.parts) * 2

    def best(self, what: str, candidates: list[Path]) -> Path:
        """The one candidate of the lowest rank."""
        top = min(map(self.rank, candidates))
        winners = [path for path in candidates if self.rank(path) == top]
        if len(winners) > 1:
            raise TooMuch(f"Cannot tell which file is meant: {_some(winners)} each hold {what}.")
        return winners[0]

    def definers(self, name: str) -> list[Path]:
        """The files, tests aside, that seem to define a class."""
        return [path for path in self.code() if self.defines(path, name)]

    def homes(self, classes: Iterable[str]) -> list[Path]:
        """For each of the classes that is there, the one file that is meant to define it."""
        found = {name: self.definers(name) for name in classes}
        return [self.best(f"a class {name}", paths) for name, paths in found.items() if paths]

    def require_readable(self, path: Path) -> None:
        if path in self.unreadable:
            raise self.unreadable[path]

    def missing(self, what: str) -> Unusable:
        """Says that `what` is not there, and what is."""
        if self.unreadable:
            return next(iter(self.unreadable.values()))
        if len(self.zips) > MOST_ZIPS:
            return Unusable(f"Cannot tell which zip is meant: {_some(self.zips)}.")
        holds = f"It holds {_some(self.paths)}." if self.paths else "It is empty."
        return Unusable(f"Found no {what}. {holds}")

    def notes_on(self, paths: Sequence[Path]) -> list[str]:
        """What is odd about how these files were saved, and the zips that could not be opened."""
        notes = [
            f"{path.as_posix()} was passed over. {error}"
            for path, error in self.unreadable.items()
            if path.suffix.lower() == ".zip"
        ]
        notes += [
            f"{path.as_posix()} was read as one file of its code cells, and lines count from there."
            for path in paths
            if path.suffix.lower() == notebooks.SUFFIX
        ]
        notes += [
            f"{path.as_posix()} is saved as {self.encodings[path]}, which "
            f"{self.wanted.kind_of(path).reader} itself would refuse. "
            "It was graded all the same; save it as plain UTF-8."
            for path in paths
            if path in self.encodings
        ][:10]
        return notes

    def texts(self, paths: Iterable[Path]) -> dict[str, str]:
        """The sources to show in a report, by the name that locations give them."""
        texts, room = {}, _SHOWN_LIMIT
        for path in paths:
            if len(self.sources[path]) <= room:
                texts[printable(path.as_posix())] = self.sources[path]
                room -= len(self.sources[path])
        return texts

    def copy_sources(self, into: Path) -> None:
        """Writes the source files, in plain UTF-8, under `into`."""
        for path in self.sources:
            (into / path).parent.mkdir(parents=True, exist_ok=True)
            (into / path).write_text(self.sources[path], encoding="utf-8", errors="replace")

    def line(self, path: Path, number: int) -> Location:
        return Location.within(path.as_posix(), self.sources[path], number)

    def locate(self, file: str, number: int) -> Location | None:
        """A line of a source file, which a worker named by its name or by its copy's path."""
        if namesakes := [it for it in self.sources if it.name == file]:
            return self.line(min(namesakes, key=self.rank), number)
        parts = Path(file).parts
        matches = [it for it in self.sources if it.parts == parts[-len(it.parts) :]]
        return self.line(max(matches, key=lambda it: len(it.parts)), number) if matches else None
