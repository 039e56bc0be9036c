"""Which of a submission's files are Java, and which of those to compile."""

from collections.abc import Sequence
from pathlib import Path

from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import Declarations, SourceKind
from boardwork._grading.languages.java import syntax


def _is_test_file(path: Path, declared: Declarations) -> bool:
    """Whether a file has tests, or is a helper that uses JUnit's assertions."""
    asserts = any(name.startswith("assert") for name in declared.members)
    return declared.has_tests or (
        "junit" in declared.identifiers and ("Test" in path.name or asserts)
    )


KIND = SourceKind(
    ".java",
    "javac",
    decode=bytes.decode,
    accepts=syntax.accepts,
    parse=lambda text: syntax.parse(text).declarations,
    is_test_file=_is_test_file,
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
