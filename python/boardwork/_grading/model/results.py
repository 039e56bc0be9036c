"""All that one run of the grader has to show."""

from dataclasses import dataclass

from boardwork._grading.model.report import Report
from boardwork._grading.model.rubric import Edition


@dataclass(frozen=True)
class Entry:
    """A student's report, or why there is none. The reason is never the student's fault."""

    student: str
    report: Report | None = None
    reason: str = "grading was interrupted"


@dataclass(frozen=True)
class Results:
    """One entry for each student of a class, or the entry of a single submission."""

    edition: Edition
    entries: list[Entry]
    is_class: bool
    is_verbose: bool = False

    @property
    def single(self) -> Report | None:
        """The report, if this is no class."""
        return None if self.is_class else self.entries[0].report
