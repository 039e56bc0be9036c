"""Submissions in Java."""

from collections.abc import Sequence
from pathlib import Path

from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import Declarations, SourceKind
from boardwork._grading.languages.java import build, script, syntax
from boardwork._grading.languages.language import Language


def _is_test_file(path: Path, declared: Declarations) -> bool:
    """Whether a file has tests, or is a helper that uses JUnit's assertions."""
    asserts = any(name.startswith("assert") for name in declared.members)
    return declared.has_tests or (
        "junit" in declared.identifiers and ("Test" in path.name or asserts)
    )


def _can_see(path: Path, declared: Declarations, other: Path) -> bool:
    """Whether another file is in the same package, or is imported."""
    endings = tuple(f".{other.parent.name}.{name}" for name in (other.stem, "*"))
    return path.parent == other.parent or any(f".{n}".endswith(endings) for n in declared.imports)


_SOURCES = SourceKind(
    ".java",
    "javac",
    decode=bytes.decode,
    accepts=syntax.accepts,
    parse=lambda text: syntax.parse(text).declarations,
    is_test_file=_is_test_file,
    can_see=_can_see,
)


def _select(submission: Submission, classes: Sequence[str]) -> list[Path]:
    """All the Java files except tests and old copies of the classes."""
    class_files = submission.choose_class_files(classes)
    copies = {path for name in classes for path in submission.find_defining_files(name)}
    # A namesake can be compiled with the real classes only if it is in another package.
    packages = {syntax.parse(submission.sources[path]).package for path in class_files}
    for path in submission.find_namesakes(*classes):
        if syntax.parse(submission.sources[path]).package in packages:
            copies.add(path)
    copies -= set(class_files)
    # If a folder holds only old copies of the classes, skip its helper files too.
    stale = {path.parent for path in copies} - {path.parent for path in class_files}
    return [
        path
        for path in submission.code(_SOURCES)
        if path.name != "module-info.java" and path not in copies and path.parent not in stale
    ]


JAVA = Language(
    _SOURCES,
    _select,
    build.load,
    lambda text: syntax.parse(text).functions,
    script,
    build.name_missing_package,
    is_typed=True,
    packages=("openjdk-[0-9]+-jdk-headless",),
)
