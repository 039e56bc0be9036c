"""Finds the hints for faults in Java code: the line that threw, or the `return` that decided.

For the second, a copy of the code is compiled in which each `return` reports to `Returns.java`.
"""

import contextlib
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from boardwork._grading.find.files import scratch_folder
from boardwork._grading.hints.case import Case, Hints, ListChecks
from boardwork._grading.languages.java import build, syntax
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.report import Location, SourceLine
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.protocol import LOAD
from boardwork._grading.run.subject import Subject

_DEEDS = {"damage": "changed the piece", "stuck": "never returned", "shared": "made both pieces"}


class _Decision(msgspec.Struct):
    value: bool
    chain: list[int]
    """The numbers of the statements that returned the value, the innermost first."""


class _Copy(NamedTuple):
    subject: Subject
    statements: list[Location]
    """Where each numbered `return` is."""


def find(solution: Solution, cases: list[Case], _: ListChecks, settings: Settings) -> list[Hints]:
    hints = [Hints(list(_describe_failure(solution, case))) for case in cases]
    wanted = [
        number
        for number, case in enumerate(cases)
        if case.kind in ("refused", "accepted") and isinstance(case.fault.expected_value, bool)
    ]
    if wanted:
        with _load_copy(solution, settings) as copy:
            for number in wanted:
                hints[number] = Hints(_list_deciding_lines(copy, cases[number]))
    return hints


def _describe_failure(solution: Solution, case: Case) -> Iterator[SourceLine]:
    """The line that threw. Or the method, if its fault is not in what it returns."""
    error, submission = case.fault.result.error, solution.submission
    if error and (location := submission.locate(error.file, error.line)):
        yield SourceLine(location.file, location.line, f"This line threw {error.type}.")
    elif case.kind in _DEEDS:
        declared = solution.program.classes[case.cls].find_methods(case.method)
        owner, name = (str(declared[0].owner), case.method) if declared else (case.cls, case.cls)
        why = f"{name if declared else 'This constructor'} {_DEEDS[case.kind]}."
        yield from solution.point_at(name, why, within=owner)


@contextlib.contextmanager
def _load_copy(solution: Solution, settings: Settings) -> Iterator[_Copy]:
    submission, statements, texts = solution.submission, list[Location](), {}
    for path in solution.files:
        file, edits = syntax.parse(submission.sources[path]), []
        for value, line in file.boolean_returns:
            # A plain `return false` passes on what a helper has just said in the condition above.
            begin = "-1" if value.text in ("true", "false") else "boardwork.Returns.begin()"
            call = f" boardwork.Returns.end({len(statements)}, {begin}, "
            edits += [syntax.insert(value.start, call), syntax.insert(value.end, ")")]
            statements.append(submission.line(path, line))
        texts[path] = file.rewrite(edits)
    with scratch_folder() as scratch:
        scratch.chmod(0o755 if settings.user else 0o700)
        with build.load_texts(submission, texts, scratch, settings) as program:
            program.subject.bind(solution.subject.aliases)
            yield _Copy(program.subject, statements)


def _list_deciding_lines(copy: _Copy, case: Case) -> list[SourceLine]:
    """The likeliest line for each piece that has the fault, and then the others."""
    chains = [_find_chain(copy, case, script) for script in case.scripts]
    # What several pieces wrongly accept is likelier to lack a check in the code that calls theirs.
    if case.kind == "accepted" and chains[1:]:
        chains = [chain[::-1] for chain in chains]
    places = [*(chain[0] for chain in chains if chain), *(it for own in chains for it in own[1:])]
    why = f"This line returned {case.fault.result.text}, which became the answer."
    return [SourceLine(it.file, it.line, why) for it in dict.fromkeys(places)]


def _find_chain(copy: _Copy, case: Case, script: bytes) -> list[Location]:
    """Empty unless this script gives the wrong answer too."""
    copy.subject.run([LOAD + script], "confirm")
    error = copy.subject.last_result.error
    with contextlib.suppress(msgspec.MsgspecError, IndexError):
        decision = msgspec.json.decode(str(error.message) if error else "", type=_Decision)
        if decision.value is not case.fault.expected_value:
            return [copy.statements[number] for number in decision.chain]
    return []
