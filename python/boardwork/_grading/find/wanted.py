"""What to look for. The assignments and the languages fill these in."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


def defines(text: str, name: str, indent: str = "[ \t]*") -> bool:
    """Whether a source seems to define a class of this name, which may be a pattern."""
    modifiers = r"(?:(?:public|final|abstract|static|sealed)\s+){0,4}"
    pattern = rf"(?m)^{indent}{modifiers}(?:class|interface|enum|record)\s+(?:{name})\b"
    return bool(re.search(pattern, text))


@dataclass(frozen=True)
class SourceKind:
    """The source files of one language."""

    suffix: str
    reader: str
    """The program that reads them, as students know it."""
    accepts_bom: bool
    seems_a_test: Callable[[Path, str], bool]
    """Whether a file, by its name or its text, seems to hold tests."""
    test_marks: re.Pattern[str]
    """What shows that a file has tests in it, even if it is also a part of the solution."""


@dataclass(frozen=True)
class Wanted:
    """The marks of a solution to any of the assignments."""

    classes: tuple[str, ...]
    file_names: tuple[str, ...]
    """The names that an assignment prescribes."""
    kinds: tuple[SourceKind, ...]

    def kind_of(self, path: Path) -> SourceKind:
        """By the suffix. A file with any other is taken to be of the first kind."""
        return next((it for it in self.kinds if it.suffix == path.suffix.lower()), self.kinds[0])

    def is_source(self, path: Path) -> bool:
        """Editors also save a prescribed file as text, such as `FBoard.py.txt`."""
        name, suffix = path.name.lower(), path.suffix.lower()
        if suffix == ".txt":
            return any(Path(it).stem.lower() in name for it in self.file_names)
        return any(kind.suffix == suffix for kind in self.kinds)

    def prescribed_name(self, path: Path) -> str:
        """The name that an assignment gives to a file of this sort, or else its own."""
        fitting = (it for it in self.file_names if Path(it).suffix == path.suffix.lower())
        return next(fitting, path.name)
