"""Submissions in Python."""

import re
from collections.abc import Sequence
from importlib.util import decode_source
from pathlib import Path

from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import SourceKind
from boardwork._grading.languages.language import Language
from boardwork._grading.languages.python import build, notebooks, script, syntax
from boardwork._grading.model.report import Fault

_TEST_NAME = re.compile(r"(?i)(test.*|.*([_ .-]t|(?-i:T))est(s|er)?|conftest)\.py")

_SOURCES = SourceKind(
    ".py",
    "Python",
    decode=decode_source,
    accepts=syntax.accepts,
    parse=syntax.parse,
    is_test_file=lambda path, _declared: bool(_TEST_NAME.fullmatch(path.name)),
    can_see=lambda _path, declared, other: other.stem in declared.identifiers,
    read_notebook=notebooks.read,
)


def _select(submission: Submission, classes: Sequence[str]) -> list[Path]:
    """The file that the user named, or else the files that define the classes, or the only file."""
    if submission.named:
        return [submission.named]
    code = submission.code(_SOURCES)
    if class_files := [path for path in submission.choose_class_files(classes) if path in code]:
        return list(dict.fromkeys(class_files))
    return code if len(code) == 1 else []


def _name_missing_package(fault: Fault) -> str | None:
    match = re.match(r"ModuleNotFoundError: No module named '(\w+)'", fault.actual or "")
    return match[1] if match else None


PYTHON = Language(
    _SOURCES,
    _select,
    build.load,
    syntax.list_functions,
    script,
    _name_missing_package,
    is_typed=False,
)
