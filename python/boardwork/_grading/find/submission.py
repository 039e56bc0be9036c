"""The files of one submission."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from boardwork._grading.find import files
from boardwork._grading.find.decoding import read_source
from boardwork._grading.find.wanted import SourceKind, Wanted, defines
from boardwork._grading.find.zips import unpack
from boardwork._grading.model.errors import TooMuch, Unusable
from boardwork._grading.model.settings import MB
from boardwork._grading.model.text import Location, printable

_TOTAL_LIMIT = 20 * MB
_SHOWN_LIMIT = 200_000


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
    too_large: dict[Path, Unusable] = field(default_factory=dict)

    @classmethod
    def at(cls, path: Path, scratch: Path, wanted: Wanted) -> "Submission":
        """Reads a file, a folder or a zip. A folder or zip that only wraps a zip is looked into."""
        if path.is_file() and path.suffix.lower() == ".zip":
            path = unpack(path, scratch / "outer" / "submission")
        if not path.is_dir():
            return cls._around(path, wanted)
        found = cls.folder(path, wanted)
        if len(found.zips) == 1 and not found.code():
            inner = unpack(path / found.zips[0], scratch / "inner" / "submission")
            return cls.folder(inner, wanted)
        return found

    @classmethod
    def folder(cls, folder: Path, wanted: Wanted) -> "Submission":
        found = cls(wanted, folder, [file.relative_to(folder) for file in files.walk(folder)])
        for file in found.paths:
            if wanted.is_source(file):
                found._read(file)
        return found

    @property
    def zips(self) -> list[Path]:
        return [path for path in self.paths if path.suffix.lower() == ".zip"]

    @classmethod
    def _around(cls, path: Path, wanted: Wanted) -> "Submission":
        """A file, and those beside it that it mentions, and so on. The folder may be anything."""
        if not path.is_file():
            raise Unusable(f"{path.name} is not an ordinary file.")
        beside = sorted(path.parent.iterdir())
        # The name as it is stored, which the user's may differ from in case.
        if path not in beside:
            path = next((it for it in beside if it.name.lower() == path.name.lower()), path)
        found = cls(wanted, path.parent, [Path(path.name)], named=Path(path.name))
        waiting = [it for it in beside if it != path and not files.is_clutter(it.name)]
        for file in found.paths:
            if file != found.named and not wanted.is_source(file):
                continue
            text = found._read(file)
            words = set(re.findall(r"\w+", text))
            for other in [it for it in waiting if it.stem in words or it.name in text]:
                waiting.remove(other)
                imported = rf"(from|import)\s+{re.escape(other.name)}\b"
                if other.is_dir() and not re.search(imported, text):
                    continue
                try:
                    inside = files.walk(other) if other.is_dir() else [other]
                except (Unusable, OSError):  # It is too large to be a part of the submission.
                    continue
                found.paths += [it.relative_to(found.root) for it in inside if it.is_file()]
        return found

    def _read(self, path: Path) -> str:
        if sum(map(len, self.sources.values())) > _TOTAL_LIMIT:
            raise TooMuch(f"The source files exceed the limit of {_TOTAL_LIMIT // MB} MB.")
        try:
            self.sources[path], encoding = read_source(self.root / path, self.wanted.kind_of(path))
        except Unusable as error:
            self.sources[path], self.too_large[path] = "", error
            return ""
        if encoding:
            self.encodings[path] = encoding
        return self.sources[path]

    def code(self, kind: SourceKind | None = None) -> list[Path]:
        """The sources that are not the student's own tests, in one language or in any."""
        code = [path for path in self.sources if not self.is_test(path)]
        return [path for path in code if kind in (None, self.wanted.kind_of(path))]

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

    def with_its_tests(self, others: Iterable[Path]) -> "Submission":
        """A named file does not mention its tests, so they are those beside it, or in `tests`, that
        mention it. The `others` are somebody else's, wherever they are."""
        theirs = {path.resolve() for path in others}
        own = [it for it in self.sources if (self.root / it).resolve() not in theirs]
        found = replace(self, sources={it: self.sources[it] for it in own})
        if self.named is None:
            return found
        kind, mention = self.wanted.kind_of(self.named), rf"\b{re.escape(self.named.stem)}\b"
        for folder in (self.root, self.root / "tests", self.root / "test"):
            for file in sorted(folder.glob(f"[!.]*{kind.suffix}")):
                path = file.relative_to(self.root)
                if path in found.sources or file.resolve() in theirs or not file.is_file():
                    continue
                text = found._read(path)
                is_a_test = found.is_test(path) or (
                    kind.test_marks.search(text)
                    and not found.defines(path, "|".join(self.wanted.classes))
                )
                if not is_a_test or not re.search(mention, text):
                    del found.sources[path]
        return found

    def best(self, what: str, candidates: list[Path]) -> Path:
        """The one candidate that is nearest to the top, or that is under `src`."""

        def rank(path: Path) -> tuple[bool, int]:
            return path != self.named, len(path.parts) - ("src" in path.parts) * 2

        top = min(map(rank, candidates))
        winners = [path for path in candidates if rank(path) == top]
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

    def looks_like_a_class(self) -> bool:
        """Whether several of the top-level files, folders and zips each hold a solution."""
        for name in () if self.named else self.wanted.classes:
            parts = [path.parts for path in self.definers(name) + self.zips]
            while len({it[0] for it in parts}) == 1 and all(len(it) > 1 for it in parts):
                parts = [it[1:] for it in parts]
            owners = {it[0] for it in parts}
            # One student's solution may have a few old copies beside it.
            main = [it for it in owners if re.fullmatch(rf"(?i)src|{name}([^.]*\.\w+)?", it)]
            if len(owners) - len(main) > (2 if main else 1):
                return True
        return False

    def require_readable(self, path: Path) -> None:
        if path in self.too_large:
            raise self.too_large[path]

    def missing(self, what: str) -> Unusable:
        """Says that `what` is not there, and what is."""
        if self.too_large:
            return next(iter(self.too_large.values()))
        if len(self.zips) > 1:
            return Unusable(f"Cannot tell which zip is meant: {_some(self.zips)}.")
        holds = f"It holds {_some(self.paths)}." if self.paths else "It is empty."
        return Unusable(f"Found no {what}. {holds}")

    def encoding_notes(self, paths: Iterable[Path]) -> list[str]:
        return [
            f"{path.as_posix()} is saved as {self.encodings[path]}, which "
            f"{self.wanted.kind_of(path).reader} itself would refuse. "
            "It was graded all the same; save it as plain UTF-8."
            for path in paths
            if path in self.encodings
        ][:10]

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

    def locate(self, file: str, line: int) -> Location | None:
        """A line of a source file, which a worker named by its copy's path or by its name."""
        parts = Path(file).parts
        matches = [it for it in self.sources if it.parts == parts[-len(it.parts) :]]
        matches = matches or [it for it in self.sources if it.name == file]
        if not matches:
            return None
        path = max(matches, key=lambda it: len(it.parts))
        lines = self.sources[path].split("\n")
        text = lines[line - 1].strip()[:200] if 0 < line <= len(lines) else ""
        return Location(printable(path.as_posix()), line, printable(text))
