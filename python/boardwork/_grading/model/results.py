"""All that one run of the grader has to show."""

from dataclasses import dataclass

from boardwork._grading.model.edition import Edition
from boardwork._grading.model.report import Report


@dataclass(frozen=True)
class Person:
    """Who handed in a submission, and how, as far as the download tells."""

    name: str
    id: str | None = None
    """The platform's."""
    email: str | None = None
    is_late: bool | None = None
    has_files: bool = True
    """Otherwise there is only typed text, a link or a comment, which has to be read by hand."""


@dataclass(frozen=True)
class Entry:
    """A student's report, or why there is none. The reason is never the student's fault."""

    person: Person
    report: Report | None = None
    reason: str = "grading was interrupted"

    @property
    def student(self) -> str:
        return self.person.name


@dataclass(frozen=True)
class Results:
    """One entry for each student of a class, or the entry of a single submission."""

    edition: Edition
    entries: list[Entry]
    is_class: bool
    platform: str | None = None
    """Whose download the class is, if anybody's."""
    is_verbose: bool = False
    column: str = ""
    """The title of the assignment in a gradebook."""

    @property
    def layout(self) -> str:
        """How the class was read, in a sentence."""
        if self.platform:
            return f"Read as a download from {self.platform}."
        return "Read as one folder, zip or file for each student."

    @property
    def single(self) -> Report | None:
        """The report, if this is no class."""
        return None if self.is_class else self.entries[0].report
