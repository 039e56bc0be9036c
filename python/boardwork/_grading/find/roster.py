"""Finds the students in a class's folder or zip."""

import base64
import contextlib
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from boardwork._grading.find import files
from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import Wanted
from boardwork._grading.find.zips import unpack
from boardwork._grading.model.errors import TooMuch, Unusable, UsageError

# Canvas renames Jane Doe's second FBoard.py to doejane_LATE_12345_678901_FBoard-1.py.
_CANVAS = re.compile(r"(?i)(?P<name>.+?)_(?:late_)?(?P<id>\d+)_(?:\d+_)?(?P<file>.+)")
_METADATA = "submission_metadata.yml"
_NOT_A_STUDENT = re.compile(r"(?i)(readme|license)(\.\w+)?|.*\.(csv|xlsx|ya?ml|json)")


@dataclass(frozen=True)
class Student:
    name: str
    unique_name: str
    """The name to use if another student has the same."""
    shown_path: str
    folder: Path | None = None
    """The folder or zip that was handed in."""
    loose: tuple[tuple[Path, str], ...] = ()
    """Or the files that were, each with the name that the student gave it."""

    def submission(self, scratch: Path) -> Path:
        """A path that holds this student's work and nobody else's."""
        if self.folder:
            return self.folder
        own = scratch / "submission"
        own.mkdir()
        taken = Counter(name.lower() for _, name in self.loose)
        for file, name in self.loose:
            # Two uploads of one file both stay, for the report to say that there are two.
            copy = own / file.name / name if taken[name.lower()] > 1 else own / name
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(file, copy)
        return own


def students(
    path: Path, scratch: Path, wanted: Wanted, *, ignore: Path | None = None
) -> list[Student]:
    """Everybody once, by name. `ignore` is where we write feedback."""
    try:
        folder = path if path.is_dir() else unpack(path, scratch / "class", files.CLASS)
    except Unusable as error:
        raise UsageError(
            f"--class takes a folder or a zip, and {path} is unusable. {error}"
        ) from None
    top = folder
    while len(entries := _entries(folder, ignore)) == 1 and _wraps_a_class(entries[0], wanted):
        folder = entries[0]
    found = list(
        _students(entries, _submitters(folder / _METADATA), path / folder.relative_to(top), wanted)
    )
    if not found:
        raise UsageError(f"{path} holds no submissions")
    names = Counter(student.name for student in found)
    unique = [it if names[it.name] == 1 else replace(it, name=it.unique_name) for it in found]
    return sorted(unique, key=lambda student: (student.name.casefold(), student.name))


def _entries(folder: Path, ignore: Path | None) -> list[Path]:
    return sorted(
        entry
        for entry in folder.iterdir()
        if not files.is_clutter(entry.name)
        and (
            entry.is_dir()
            or not _NOT_A_STUDENT.fullmatch(entry.name)
            or _CANVAS.fullmatch(entry.name)
        )
        and not (ignore and entry.resolve() == ignore.resolve())
    )


def _wraps_a_class(entry: Path, wanted: Wanted) -> bool:
    if not entry.is_dir() or entry.is_symlink():
        return False
    try:
        return (entry / _METADATA).exists() or Submission.folder(entry, wanted).looks_like_a_class()
    except (Unusable, OSError) as error:
        return isinstance(error, TooMuch)


def _students(
    entries: list[Path], submitters: dict[str, list[str]], shown: Path, wanted: Wanted
) -> Iterator[Student]:
    uploads: dict[tuple[str, str], list[tuple[Path, str]]] = {}
    for entry in entries:
        where = str(shown / entry.name)
        if entry.is_dir():
            for name in submitters.pop(entry.name, None) or [entry.name]:
                yield Student(
                    name, f"{name} ({entry.name})" if name != entry.name else name, where, entry
                )
        elif match := _CANVAS.fullmatch(entry.name):
            original = re.sub(r"-\d+(?=\.\w+$)", "", match["file"]).lstrip(".") or entry.name
            uploads.setdefault((match["name"], match["id"]), []).append((entry, original))
        elif entry.suffix.lower() == ".zip":
            yield Student(entry.stem, entry.name, where, entry)
        else:  # The file is named for its student, which is no fault of theirs.
            name = wanted.prescribed_name(entry)
            yield Student(entry.stem, entry.name, where, loose=((entry, name),))
    for (name, number), loose in uploads.items():
        yield Student(name, f"{name}_{number}", str(shown / loose[0][0].name), loose=tuple(loose))
    for folder, names in submitters.items():
        yield from (Student(name, f"{name} ({folder})", str(shown / folder)) for name in names)


def _submitters(metadata: Path) -> dict[str, list[str]]:
    """The students' names by folder, from the file that a Gradescope export carries."""
    if not metadata.is_file():
        return {}
    import yaml

    def read(node: Any, key: str) -> Any:
        return next((value for name, value in node.value if name.value == key), None)

    def text(node: Any) -> str:
        is_binary = node.tag.endswith("binary")  # How Ruby writes some names with accents.
        return (
            base64.b64decode(node.value).decode(errors="replace") if is_binary else str(node.value)
        )

    with (
        contextlib.suppress(yaml.YAMLError, ValueError, TypeError, AttributeError),
        metadata.open("rb") as file,
    ):
        document: Any = yaml.compose(file, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return {
            str(folder.value): [text(read(it, ":name")) for it in people.value]
            for folder, entry in document.value
            if (people := read(entry, ":submitters"))
        }
    raise UsageError(
        f"cannot read the students' names from {metadata}; remove it to use the folders' names"
    )
