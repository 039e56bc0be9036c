"""Finds the line of the method that gave an answer, in whichever class declares it."""

from boardwork._grading.find.submission import Submission
from boardwork._grading.hints.case import Case, ListChecks
from boardwork._grading.languages.java import syntax
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.report import Location, SourceLine
from boardwork._grading.model.settings import Settings


def find(
    solution: Solution, cases: list[Case], _: ListChecks, _settings: Settings
) -> list[list[SourceLine]]:
    return [_lines(solution, case) for case in cases]


def _lines(solution: Solution, case: Case) -> list[SourceLine]:
    submission, error, lines = solution.submission, case.fault.result.error, []
    if error and (at := submission.locate(error.file, error.line)):
        lines.append(SourceLine(at.file, at.line, f"This line threw {error.type}."))
    declared = solution.program.classes[case.cls].find_methods(case.method)
    if declared:
        owner, name, what = str(declared[0].owner), case.method, f"{case.method} begins here"
    else:
        owner, name, what = case.cls, case.cls, "The constructor begins here"
    inherited = f", and {case.cls} inherits it" if owner != case.cls else ""
    did = {"damage": "changed the piece", "stuck": "never returned", "shared": "made both pieces"}
    at = _declaration(submission, owner, name)
    if at and at.line not in [it.line for it in lines if it.file == at.file]:
        why = f"{what}{inherited}. It {did.get(case.kind, 'is what was called')}."
        lines.append(SourceLine(at.file, at.line, why))
    return lines


def _declaration(submission: Submission, owner: str, name: str) -> Location | None:
    """Where a class declares a method or a constructor with a body."""
    for path in sorted(submission.find_defining_files(owner), key=submission.rank):
        for method in syntax.parse(submission.sources[path]).methods:
            if (method.owner, method.name) == (owner, name):
                return submission.line(path, method.line)
    return None
