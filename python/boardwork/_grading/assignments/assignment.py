"""What the grader needs of an assignment."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.language import Language
from boardwork._grading.model.edition import Edition
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.rules import Rules
from boardwork._grading.model.settings import Settings


@dataclass(frozen=True)
class Assignment:
    editions: tuple[Edition, ...]
    """The default comes first."""
    languages: tuple[Language, ...]
    classes: tuple[str, ...]
    """A file that defines one of these is a solution."""
    methods: tuple[str, ...]
    resembles: Callable[[Submission, Path], bool]
    """Whether a file that defines none of them still seems meant for this assignment."""
    check: Callable[[Submission, Edition, Path, Settings], Findings]
    """Runs and judges a submission, in a scratch folder."""
    mistakes: Callable[[Edition], list[str]]
    """What each seeded fault does, as in "a rook can move diagonally"."""
    own_edition: Callable[[Rules], Edition]
    """The edition that a file describes, with the usual points."""
    file_names: tuple[str, ...] = ()
    """The names that it prescribes."""
