"""Which of a submission's files are Python, and which of those to import."""

import re
from collections.abc import Sequence
from importlib.util import decode_source
from pathlib import Path

from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import SourceKind
from boardwork._grading.languages.python import notebooks, syntax

_TEST_NAME = re.compile(r"(?i)(test.*|.*([_ .-]t|(?-i:T))est(s|er)?|conftest)\.py")

KIND = SourceKind(
    ".py",
    "Python",
    decode=decode_source,
    accepts=syntax.accepts,
    parse=syntax.parse,
    is_test_file=lambda path, _declared: bool(_TEST_NAME.fullmatch(path.name)),
    read_notebook=notebooks.read,
)


def select(submission: Submission, classes: Sequence[str]) -> list[Path]:
    """The file that the user named, or those that define the classes, or the only one."""
    if submission.named:
        return [submission.named]
    code = submission.code(KIND)
    if homes := [path for path in submission.homes(classes) if path in code]:
        return list(dict.fromkeys(homes))
    return code if len(code) == 1 else []
