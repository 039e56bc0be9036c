"""Describes the files to look for in a submission. Each assignment and language supplies its own
names and parsers."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

NOTEBOOK = ".ipynb"


@dataclass(frozen=True)
class Declarations:
    """What a parser found in one source file. Comments and docstrings add nothing to it."""

    error: str | None
    """The first syntax error, if any. The other fields then hold what could still be read."""
    classes: frozenset[str]
    """The classes, interfaces and enums that no other class or function encloses."""
    nested_classes: frozenset[str]
    shapes: Mapping[str, frozenset[str]]
    """For each class, the names of its methods and of its base classes. Empty after an error."""
    imports: frozenset[str]
    """Dotted names: `from a import b` gives `a` and `a.b`. A relative import starts with a dot."""
    identifiers: frozenset[str]
    members: frozenset[str]
    """The names that follow a dot, such as `reset` in `self.reset()`."""
    strings: tuple[str, ...]
    has_tests: bool
    lines: Mapping[str, int]
    """The first line on which each class, method or data member is defined."""

    def opens(self, path: Path) -> bool:
        """Whether a string literal in this source names a file or folder, as "data/moves.csv" names
        `data`."""
        return path.name in self._path_parts

    @cached_property
    def _path_parts(self) -> set[str]:
        return {part for text in self.strings for part in text.replace("\\", "/").split("/")}

    def needs(self, path: Path) -> bool:
        """Whether the file imports or opens another file or folder that lies beside it."""
        if path.suffix in (".py", ""):
            modules = {name.lstrip(".").partition(".")[0] for name in self.imports}
            return path.stem in modules or (not path.suffix and self.opens(path))
        return self.opens(path)


@dataclass(frozen=True)
class SourceKind:
    """How to read the source files of one language."""

    suffix: str
    reader: str
    """The program that reads such a file, as students know it: "Python" or "javac"."""
    decode: Callable[[bytes], str]
    """Decodes a file's bytes as Python or javac would, or raises if they would fail."""
    accepts: Callable[[bytes], bool]
    """Whether Python or javac can parse a file's bytes exactly as they were saved."""
    parse: Callable[[str], Declarations]
    is_test_file: Callable[[Path, Declarations], bool]
    """Whether a file's name and contents say that it holds tests and not a solution."""
    can_see: Callable[[Path, Declarations, Path], bool]
    """Whether the file with this path and these declarations can use another file's classes."""
    read_notebook: Callable[[Path, Collection[str]], str] | None = None
    """Returns the code of a Jupyter notebook as one source file, given the assignment's classes."""


@dataclass(frozen=True)
class Wanted:
    """The class names, file names and languages by which a solution is recognised."""

    classes: tuple[str, ...]
    methods: tuple[str, ...]
    file_names: tuple[str, ...]
    """The file names that an assignment prescribes."""
    kinds: tuple[SourceKind, ...]

    def get_kind(self, path: Path) -> SourceKind:
        """The language of a file, by its suffix. An unknown suffix gives the first language."""
        return next(
            (kind for kind in self.kinds if kind.suffix == path.suffix.lower()), self.kinds[0]
        )

    def is_source(self, path: Path) -> bool:
        """Whether a file is source code. That includes `FBoard.py.txt`, as Notepad saves it."""
        name, suffix = path.name.lower(), path.suffix.lower()
        if suffix == ".txt":
            return any(Path(file_name).stem.lower() in name for file_name in self.file_names)
        return any(kind.suffix == suffix for kind in self.kinds)

    def get_prescribed_name(self, path: Path) -> str:
        """The prescribed file name that has this file's suffix, such as `FBoard.py` for `ann.py`.
        If there is none, the file's own name."""
        fitting = (name for name in self.file_names if Path(name).suffix == path.suffix.lower())
        return next(fitting, path.name)
