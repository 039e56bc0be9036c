"""One submission, as `gathering.py` has read it. Every later step of a grade takes this value."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from boardwork._errors import Unreadable, Unusable
from boardwork._grading.find import archives, namesakes
from boardwork._grading.find.files import is_old_copy
from boardwork._grading.find.wanted import Declarations, SourceKind, Wanted
from boardwork._grading.model.report import Location
from boardwork._text import printable

_SHOWN_LIMIT = 200_000
MOST_ARCHIVES = 10
_OTHER_LANGUAGES = (
    *(".c", ".cc", ".cpp", ".cxx", ".h", ".hpp", ".cs", ".fs", ".vb", ".go", ".rs", ".swift"),
    *(".js", ".mjs", ".jsx", ".ts", ".tsx", ".dart", ".rb", ".php", ".pl", ".lua", ".m", ".r"),
    *(".kt", ".scala", ".groovy", ".clj", ".hs", ".ml", ".rkt", ".scm", ".lisp", ".jl", ".pas"),
    *(".class", ".jar", ".pyc"),
)
"""The suffixes of source and compiled files in languages that the grader does not support."""


def _find_test_folder(path: Path) -> Path | None:
    """The innermost folder named `test` or `tests` above a file, unless a `src` lies between."""
    for folder in path.parents:
        if folder.name.lower() in ("test", "tests"):
            return folder
        if folder.name.lower() == "src":
            break
    return None


def is_in_other_language(path: Path) -> bool:
    return path.suffix.lower() in _OTHER_LANGUAGES


def abbreviate_paths(paths: list[Path]) -> str:
    names = ", ".join(path.as_posix() for path in paths[:6])
    return f"{names}, ..." if len(paths) > 6 else names


def refuse_language(paths: list[Path]) -> Unreadable:
    cause = f"This assignment cannot be graded in the language of {abbreviate_paths(paths)}."
    return Unreadable(cause, "hand in source code in the assignment's language")


@dataclass(frozen=True)
class Source:
    """A source file, decoded and parsed."""

    text: str
    declarations: Declarations
    size: int = 0
    """The bytes that count towards the limit on all of a submission's sources."""
    saved: bytes | None = None
    """The file as it was saved. None for a notebook, or if it could not be read."""
    error: Unusable | None = None
    """Why the file could not be read. Its text is then empty."""


@dataclass(frozen=True)
class Submission:
    """A submission's files, by their paths within it."""

    wanted: Wanted
    folder: Path
    """The folder that was handed in, or into which it was unpacked."""
    files: Mapping[Path, Path]
    """Where each file lies on disk. That of a nested archive is outside `folder`."""
    decoded: Mapping[Path, Source]
    """Those of the files that were read as source code."""
    named: Path | None = None
    """The file that the user asked to grade. None if they gave a folder or an archive."""
    broken_archives: Mapping[Path, Unusable] = field(default_factory=dict)

    @cached_property
    def sources(self) -> dict[Path, str]:
        return {path: source.text for path, source in self.decoded.items()}

    @property
    def errors(self) -> list[Unusable]:
        """Why some source files and archives could not be read."""
        errors = [source.error for source in self.decoded.values() if source.error]
        return [*errors, *self.broken_archives.values()]

    @property
    def archives(self) -> list[Path]:
        return list(filter(archives.is_archive, self.files))

    def has_a_solution(self) -> bool:
        return bool(self.find_defining_files(*self.wanted.classes))

    def parse(self, path: Path) -> Declarations:
        return self.decoded[path].declarations

    def code(self, kind: SourceKind | None = None) -> list[Path]:
        """The sources that are not the student's own tests, in one language or in any."""
        code = [path for path in self.sources if path not in self.tests]
        return [path for path in code if kind in (None, self.wanted.get_kind(path))]

    def parse_code(self) -> list[Declarations]:
        return list(map(self.parse, self.code()))

    @cached_property
    def tests(self) -> set[Path]:
        """The source files that belong to the student's tests, by their contents or their folder.
        The only file with a solution is never counted as a test. If the whole solution is in a
        folder named `test`, being in that folder does not make a file a test."""
        by_content = {
            path
            for path in self.sources
            if self.wanted.get_kind(path).is_test_file(path, self.parse(path))
        }
        folders = {path: _find_test_folder(path) for path in self.sources}
        wanted = self.wanted.classes
        definers = [path for path in self.sources if self.parse(path).classes.intersection(wanted)]
        unmarked = [path for path in definers if path not in by_content]
        solution = [path for path in unmarked if not folders[path]] or unmarked or definers
        in_use = {None, *(folders[path] for path in solution)}
        by_folder = {path for path, folder in folders.items() if folder not in in_use}
        return (by_content | by_folder) - {*solution, self.named}

    def defines(self, path: Path, *names: str) -> bool:
        """Whether a file defines any of these classes, at the top level or nested."""
        declared = self.parse(path)
        return not (declared.classes | declared.nested_classes).isdisjoint(names)

    def list_test_files(self, kind: SourceKind) -> list[Path]:
        """The sources in one language that are the student's tests, or have some in them."""
        own = [path for path in self.sources if self.wanted.get_kind(path) == kind]
        return [path for path in own if path in self.tests or self.parse(path).has_tests]

    def rank(self, path: Path) -> tuple[bool, bool, int]:
        """A sort key for copies of a file, with the one to grade first: the file that the user
        named, then files outside backup folders, then the shallowest, with a bonus for being under
        `src`."""
        return (
            path != self.named,
            is_old_copy(path),
            len(path.parts) - ("src" in path.parts) * 2,
        )

    def choose_file(self, what: str, candidates: list[Path]) -> Path:
        """The candidate that `rank` puts first. Raises if there is a tie."""
        top = min(map(self.rank, candidates))
        winners = [path for path in candidates if self.rank(path) == top]
        if len(winners) > 1:
            cause = (
                f"Cannot tell which file is meant: {abbreviate_paths(winners)} each hold {what}."
            )
            raise Unreadable(cause, "keep only the one that is meant")
        return winners[0]

    def find_defining_files(self, *names: str) -> list[Path]:
        """The files, tests aside, that define any of these classes. A nested class counts only if
        no file has one at its top level, and a namesake does not count."""
        code = self.code()
        top_level = [path for path in code if self.parse(path).classes.intersection(names)]
        helpers = self.find_namesakes(*names) if top_level[1:] else set()
        paths = top_level or [path for path in code if self.defines(path, *names)]
        return [path for path in paths if path not in helpers]

    def find_namesakes(self, *names: str) -> set[Path]:
        """The files in which these classes are unrelated helpers, such as a `Pawn` that is only a
        sprite. See `namesakes.py`."""
        code = {path: self.parse(path) for path in self.code()}
        return namesakes.find(names, code, self.wanted) - {self.named}

    def choose_class_files(self, classes: Iterable[str]) -> list[Path]:
        """For each of these classes that the submission defines, the file to take the class
        from."""
        found = {name: self.find_defining_files(name) for name in classes}
        return [
            self.choose_file(f"a class {name}", paths) for name, paths in found.items() if paths
        ]

    def require_readable(self, path: Path) -> None:
        if error := self.decoded[path].error:
            raise error

    def collect_texts(self, paths: Iterable[Path]) -> dict[str, str]:
        """The text of the source files to show in a report, by relative path, up to a limit on
        their total size."""
        texts, room = {}, _SHOWN_LIMIT
        for path in paths:
            if len(self.sources[path]) <= room:
                texts[printable(path.as_posix())] = self.sources[path]
                room -= len(self.sources[path])
        return texts

    def line(self, path: Path, number: int) -> Location:
        return Location.within(path.as_posix(), self.sources[path], number)

    def locate(self, file: str, number: int) -> Location | None:
        """Finds a line of the student's source. `file` comes from a worker, and is either a bare
        file name or a path in the worker's copy of the submission."""
        if same_name := [path for path in self.sources if path.name == file]:
            return self.line(min(same_name, key=self.rank), number)
        parts = Path(file).parts
        matches = [path for path in self.sources if path.parts == parts[-len(path.parts) :]]
        return (
            self.line(max(matches, key=lambda path: len(path.parts)), number) if matches else None
        )
