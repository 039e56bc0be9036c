"""What the grader needs from each programming language."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Protocol

from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import SourceKind
from boardwork._grading.model.edition import IMPORT, Edition
from boardwork._grading.model.report import Fault, Location, SourceLine
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.protocol import Value
from boardwork._grading.run.replies import Class
from boardwork._grading.run.subject import Subject

CONSTRUCTOR = "__init__"


@dataclass(frozen=True)
class Program:
    """A submission's code after it has been compiled or imported in a worker."""

    subject: Subject
    classes: Mapping[str, Class]
    faults: list[Fault]
    """The errors in compiling or importing the code."""


class Function(NamedTuple):
    """A function or method in the student's source."""

    owner: str
    """The class that declares it, or an empty string."""
    name: str
    """For a constructor, `CONSTRUCTOR` in every language."""
    parameters: tuple[str, ...]
    """Python's `self` is not among them."""
    uses: frozenset[str]
    """The names in it, such as `row`, `piece.getRow` and `super.canKill`. A member of any other
    expression is `?.name`. The keywords `assert`, `raise` and `throw` count as names."""
    is_unwritten: bool
    """Whether it has no code, or only says that it is not implemented."""


class Writer(Protocol):
    """Writes the lines of a script that shows a fault."""

    RAISES: str
    """The language's verb for an exception: "raises" or "throws"."""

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
class Language:
    sources: SourceKind
    select: Callable[[Submission, Sequence[str]], list[Path]]
    """Chooses the files to load for the classes with these names."""
    load: Callable[[Submission, list[Path], Path, Settings], AbstractContextManager[Program]]
    """Builds the chosen files in a scratch folder, and starts a worker on them."""
    list_functions: Callable[[str], list[Function]]
    writer: Writer
    name_missing_package: Callable[[Fault], str | None]
    """The package that a fault's code could not import, if that is the fault."""
    is_typed: bool
    """Whether the language declares types and interfaces, so that the grader can check those
    declarations."""
    packages: tuple[str, ...] = ()
    """The Debian packages to install on Gradescope, as patterns. The newest match is taken."""


@dataclass(frozen=True)
class Solution:
    """The loaded code of a submission. Every later step of a grade works from this."""

    submission: Submission
    edition: Edition
    language: Language
    files: list[Path]
    """The files that were loaded."""
    program: Program

    @property
    def subject(self) -> Subject:
        return self.program.subject

    def list_functions(self, paths: Iterable[Path]) -> list[Function]:
        texts = (self.submission.sources[path] for path in paths)
        return [function for text in texts for function in self.language.list_functions(text)]

    @cached_property
    def _methods(self) -> dict[tuple[str, str], Function]:
        """Of several overloads, this has one with code if any has."""
        functions = sorted(self.list_functions(self.files), key=lambda it: not it.is_unwritten)
        return {(it.owner, it.name): it for it in functions}

    def find_method(self, cls: str, name: str) -> Function | None:
        """The function that a class has, or inherits, under a name."""
        classes = self.program.classes
        owners = sorted(classes[cls].bases, key=lambda owner: -len(classes[owner].bases))
        return next(filter(None, (self._methods.get((owner, name)) for owner in owners)), None)

    def point_at(self, name: str, why: str, *, within: str = "") -> tuple[SourceLine, ...]:
        """The hint for a slip of form: the line that defines a name, if any does. The file that
        defines the class `within` is searched first."""
        submission = self.submission
        for path in [*submission.find_defining_files(within), *self.files, *submission.code()]:
            if line := submission.parse(path).lines.get(name):
                return (SourceLine(submission.line(path, line).file, line, why),)
        return ()


def make_loading_fault(message: str, location: Location | None, actual: str | None = None) -> Fault:
    """A fault that showed while the code was compiled or imported."""
    if location is None:
        return Fault(IMPORT, message, actual=actual)
    line = SourceLine(location.file, location.line, "Loading the code went wrong here.")
    lines = (line,) if location.code else ()
    return Fault(IMPORT, message, actual=actual, location=str(location), lines=lines)
