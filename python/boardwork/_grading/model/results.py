"""The results of one run of the grader, for a single submission or a class, ready to be
rendered."""

from dataclasses import dataclass

from boardwork._grading.model.edition import Edition
from boardwork._grading.model.report import Report

SEAL = "boardwork feedback "
"""The last line of a feedback file has this text, and then a checksum of the lines above it."""


@dataclass(frozen=True)
class Person:
    """A student, with the details that the course platform's download gives about them."""

    name: str
    id: str | None = None
    """The student's id on the course platform."""
    email: str | None = None
    is_late: bool | None = None
    shared_name: str | None = None
    """The name that another student has too, if `name` had to be made unique."""

    @property
    def labels(self) -> list[str]:
        """The texts by which a user can name this student."""
        return [label for label in (self.name, self.id, self.email, self.shared_name) if label]

    @property
    def key(self) -> str:
        """What tells this student from the others, from one download to the next."""
        return self.email or self.id or self.name


@dataclass(frozen=True)
class Entry:
    """A student's report, or why there is none. The reason is never the student's fault."""

    person: Person
    report: Report | None = None
    reason: str = "grading was interrupted"
    doubts: tuple[str, ...] = ()
    """What a person has to settle before the score is final, such as which upload counts."""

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
    """The course platform that the class was downloaded from, such as "Canvas". None for a plain
    folder."""
    is_verbose: bool = False
    encoding: str = "utf-8"
    """The encoding of the stream for a table. A character that it lacks is shown as an escape."""
    column: str = ""
    """The assignment's title, used as the column heading in the file for Canvas's gradebook."""
    is_reviewed: bool = False
    """Whether a score can differ from the grader's own, by adjustments, manual rules or scaling."""
    remarks: tuple[str, ...] = ()
    """What else the instructor should know about how the class was read."""

    @property
    def layout(self) -> str:
        """A sentence that says whether the class was read as a platform's download or as a plain
        folder."""
        if self.platform:
            return f"Read as a download from {self.platform}."
        return "Read as one folder, zip or file for each student."

    @property
    def single(self) -> Report | None:
        """The report of a single submission, or None when a whole class was graded."""
        return None if self.is_class else self.entries[0].report
