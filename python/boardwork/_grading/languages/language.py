"""What the grader needs of a language."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Protocol

from boardwork._core import Color
from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import SourceKind
from boardwork._grading.model.edition import IMPORT
from boardwork._grading.model.location import Location
from boardwork._grading.model.report import Fault, SourceLine
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.replies import Class, Method, Raised
from boardwork._grading.run.subject import Subject
from boardwork._grading.suites.runner import Suite

if TYPE_CHECKING:
    from boardwork._core import _Check

Value = bool | int | str | Color


@dataclass(frozen=True)
class Program:
    """A submission that is ready to be called."""

    subject: Subject
    classes: Mapping[str, Class]
    faults: list[Fault]
    """What went wrong while it was compiled or imported."""


@dataclass(frozen=True)
class Signature:
    """A method as an assignment declares it."""

    returns: str
    name: str
    parameters: tuple[str, ...] = ()


def loading_fault(message: str, location: Location | None, actual: str | None = None) -> Fault:
    """A fault that showed while the code was compiled or imported."""
    if location is None:
        return Fault(IMPORT, message, actual=actual)
    line = SourceLine(location.file, location.line, "Loading the code went wrong here.")
    return Fault(
        IMPORT,
        message,
        actual=actual,
        location=str(location),
        lines=(line,) if location.code else (),
    )


Sort = Literal["refused", "accepted", "answer", "damage", "shared", "raised", "stuck", "lost"]


@dataclass(frozen=True)
class Case:
    """A fault in behaviour, as the search for its lines needs it."""

    sort: Sort
    """A yes was due, or a no, or another answer; an earlier call did damage, or objects share their
    data; or the call raised, never returned, or otherwise took its process down."""
    rule: str
    cls: str
    method: str
    requests: bytes
    blamed: list[int]
    """The places of the calls to look into, the likeliest first."""
    right: int | None
    """The right answer to the last call, as a worker writes it, if it has one."""
    error: Raised | None
    subject: str
    """What a no is said to, such as "the move"."""


Checks = Callable[[], Sequence["_Check"]]
"""Gives scripts with their right answers."""


class Form(Protocol):
    """Checks declarations. A language objects only to what it lets a student declare."""

    def is_interface(self, cls: Class) -> bool: ...

    def lacks_constructor(self, cls: Class) -> bool:
        """Whether a class has none, as when its name is mistyped."""

    def plain_type(self, name: str) -> str:
        """The assignment's name for a type that will do in its place."""

    def undeclared(self, interface: Class, methods: Sequence[str]) -> list[str]:
        """Those of the methods that cannot be called through an interface."""

    def no_method(self, name: str) -> str:
        """Says that there is no such method to call."""

    def wrong_signature(self, declared: Sequence[Method], wanted: Signature) -> str | None:
        """Says how a method's types differ from those wanted, if they do."""


class Writer(Protocol):
    """Writes the lines of a script that shows a fault."""

    RAISES: str
    """The language's verb for it."""

    def literal(self, value: Value) -> str: ...

    def construct(self, cls: str, arguments: str) -> str: ...

    def cast(self, cls: str, expression: str) -> str: ...

    def statement(self, expression: str) -> str: ...

    def assign(self, cls: str, name: str, expression: str) -> str: ...

    def must_have_type(self, expression: str, cls: str) -> str: ...

    def must_return(self, expression: str, value: Value) -> str: ...

    def must_raise(self, expression: str) -> list[str]: ...

    def must_not_exit(self, statement: str) -> list[str]: ...


@dataclass(frozen=True)
class Solution:
    """The files that were examined, and what the exam learnt of them."""

    submission: Submission
    sources: list[Path]
    names: Mapping[str, str]
    """For each of the assignment's names, the submission's."""
    gives_wrong_answers: bool


@dataclass(frozen=True)
class Testing:
    """Gets tests ready to run against a solution, in a scratch folder."""

    advice: str
    """Says what is taken for a test."""
    own: Callable[[Solution, Path, Settings], Suite]
    extra: Callable[[Solution, Mapping[str, bytes], Path, Settings], Suite] | None = None
    """Takes the instructor's test file, and then those that it needs."""
    packages: tuple[str, ...] = ()
    """As for a `Language`."""


@dataclass(frozen=True)
class Language:
    sources: SourceKind
    select: Callable[[Submission, Sequence[str]], list[Path]]
    """The files to load for the classes of these names."""
    load: Callable[[Submission, list[Path], Path, Settings], AbstractContextManager[Program]]
    """Builds and starts those files, in a scratch folder."""
    form: Form
    writer: Writer
    lines: Callable[[Submission, Program, list[Case], Checks], list[list[SourceLine]]]
    """For each case, the lines to look at, the likeliest first."""
    testing: Testing
    packages: tuple[str, ...] = ()
    """What it needs from Debian or Ubuntu. Each is a pattern, of which the newest will do."""
