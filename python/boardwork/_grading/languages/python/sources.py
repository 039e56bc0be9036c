"""Which of a submission's files are Python, and which of those to import."""

import re
from collections.abc import Sequence
from pathlib import Path

from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import SourceKind

_TEST_NAME = re.compile(r"(?i)(test.*|.*([_ .-]t|(?-i:T))est(s|er)?|conftest)\.py")
_TEST = re.compile(r"(?m)^def test|^class .*\bTestCase\b|^class Test")


def _seems_a_test(path: Path, _text: str) -> bool:
    return bool(_TEST_NAME.fullmatch(path.name))


KIND = SourceKind(".py", "Python", accepts_bom=True, seems_a_test=_seems_a_test, test_marks=_TEST)


def select(submission: Submission, classes: Sequence[str]) -> list[Path]:
    """The file that the user named, or those that define the classes, or the only one."""
    if submission.named:
        return [submission.named]
    code = submission.code(KIND)
    if homes := [path for path in submission.homes(classes) if path in code]:
        return list(dict.fromkeys(homes))
    return code if len(code) == 1 else []
