"""What each assignment supplies to the pipeline in `grade.py`, and the wording that they share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from boardwork._grading.find.submission import Submission
from boardwork._grading.hints.case import Case
from boardwork._grading.languages.language import Language, Solution, Writer
from boardwork._grading.model.drawing import Drawing
from boardwork._grading.model.edition import Edition, Rules
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault, advise_edition
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.aliases import Aliases
from boardwork._grading.run.exam import ExamFault, Outcome
from boardwork._grading.run.process import CRASH_WORDS

if TYPE_CHECKING:
    from boardwork._core import _Seeds


class Selection(NamedTuple):
    """The source files chosen for grading, their language, and any notes or faults about the
    choice."""

    language: Language
    files: list[Path]
    findings: Findings


class Form(NamedTuple):
    """The result of checking a solution's names and declarations."""

    findings: Findings
    aliases: Aliases | None = None
    """None if the solution has none of the assignment's classes, so that nothing can be
    examined."""
    classes: tuple[str, ...] = ()
    """The assignment's classes that can be constructed."""
    unusable: Mapping[tuple[str, str], str] = MappingProxyType({})
    """Maps each (class, method) that is missing or misdeclared to the rule that then cannot
    pass."""
    left_out: tuple[str, ...] = ()
    """The optional classes that the solution does not have."""


@dataclass(frozen=True)
class Assignment:
    editions: tuple[Edition, ...]
    """The built-in editions, the default first."""
    languages: tuple[Language, ...]
    classes: tuple[str, ...]
    """A file that defines one of these classes is a solution."""
    methods: tuple[str, ...]
    file_names: tuple[str, ...]
    """The file names that the assignment prescribes."""
    resembles: Callable[[Submission, Path], bool]
    """Whether a file that defines none of the classes still seems meant for this assignment."""
    apply_file: Callable[[Edition, Rules], Edition]
    """Makes an instructor's own edition from a built-in one and an edition file."""

    # The steps of a grade, in order.
    select: Callable[[Submission, Edition, Settings], Selection]
    check_form: Callable[[Solution], Form]
    examine: Callable[[Solution, Form, Settings], object]
    """Runs the exam, and returns its `Outcome` as it comes from Rust."""
    exam_rules: tuple[str, ...]
    """The rules that the exam judges."""
    describe: Callable[[Solution, Outcome, ExamFault], Fault]
    make_case: Callable[[Solution, Outcome, ExamFault], Case | None]
    """Describes a fault for the hint search. None means that the fault gets no hints."""
    list_checks: Callable[[Edition, Outcome], object]
    """Returns the core checks that a cure must not break, as they come from Rust."""
    conclude: Callable[[Solution, Form, Outcome, Settings], Findings]
    """The assignment's own notes on the outcome, and any rules that it checks after the exam."""
    make_seeds: Callable[[Edition, Solution | None], "_Seeds"]
    """Without a solution, only the seeded faults' descriptions are of use."""
    arrange: Callable[[Findings, Edition], list[Fault]]
    """Puts all the faults in the order in which the report shows them."""


def build_fault(
    solution: Solution,
    found: ExamFault,
    message: str,
    *,
    reproduce: str | None,
    expected: str,
    drawing: Drawing | None,
) -> Fault:
    """A report's fault, from an exam's fault and the assignment's words for it."""
    error = found.result.error
    location = solution.submission.locate(error.file, error.line) if error else None
    return Fault(
        found.rules[0],
        message,
        reproduce,
        expected,
        found.result.text,
        str(location) if location else None,
        drawing.text() if drawing else None,
        found.affected_calls,
        _drawing=drawing,
    )


def write_last_call(found: ExamFault, expression: str, writer: Writer) -> list[str]:
    """The end of a fault's script: the last call, with a test of what it should do."""
    if found.expected is None:
        return writer.must_raise(expression)
    value, error = found.expected_value, found.result.error
    test = writer.statement(expression) if value is None else writer.must_return(expression, value)
    return writer.must_not_exit(test) if error and error.type == "SystemExit" else [test]


def describe_failure(found: ExamFault, writer: Writer) -> str:
    """What a call did instead of returning, such as "raises IndexError" or "never finishes"."""
    if found.symptom in CRASH_WORDS:
        return "never finishes" if found.symptom == "stuck" else CRASH_WORDS[found.symptom]
    kind = found.result.error.type if found.result.error else "an exception"
    special = {"SystemExit": "exits the program", "InputCalled": "calls input()"}
    return special.get(kind, f"{writer.RAISES} {kind}")


def describe_other_edition(name: str) -> str:
    return f"This submission implements the {name} edition of the assignment.{advise_edition(name)}"


def describe_clock_limit(settings: Settings) -> str:
    return (
        f"Some rules are untried: the clock limit of {settings.clock_seconds:g} s ran out during "
        "the core checks. To finish the grade, run it again with a higher --clock-limit, or make "
        "the code faster."
    )
