"""Which of a submission's files are Java, and which of those to compile."""

import re
from collections.abc import Sequence
from pathlib import Path

from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import SourceKind

_JUNIT = re.compile(
    r"@(org\.junit[\w.]*\.)?((Parameterized|Repeated)?Test|TestFactory)\b|\bextends\s+TestCase\b"
)
_ASSERTS = re.compile(r"\bassert[A-Z]\w*\(")
_COMMENT_OR_TEXT = re.compile(
    r"""(?s)//[^\n]*|/\*.*?\*/|"{3}.*?"{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
)


def masked(text: str) -> str:
    """A source with spaces for its comments and quoted text, so that all else keeps its place."""
    return _COMMENT_OR_TEXT.sub(lambda it: re.sub(r".", " ", it[0]), text)


def _seems_a_test(path: Path, text: str) -> bool:
    return bool(_JUNIT.search(text)) or (
        "junit" in text and ("Test" in path.name or bool(_ASSERTS.search(text)))
    )


KIND = SourceKind(
    ".java", "javac", accepts_bom=False, seems_a_test=_seems_a_test, test_marks=_JUNIT
)


def select(submission: Submission, classes: Sequence[str]) -> list[Path]:
    """All the code, less the old copies of the classes."""
    homes = submission.homes(classes)
    copies = {path for name in classes for path in submission.definers(name)} - set(homes)
    # A folder of old copies holds old copies of the helpers too.
    stale = {path.parent for path in copies} - {path.parent for path in homes}
    return [
        path
        for path in submission.code(KIND)
        if path.name != "module-info.java" and path not in copies and path.parent not in stale
    ]
