"""Finds the line of the method that gave an answer, in whichever class declares it."""

import re

from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.java.sources import masked
from boardwork._grading.languages.language import Case, Checks, Program
from boardwork._grading.model.location import Location
from boardwork._grading.model.report import SourceLine


def find(
    submission: Submission, program: Program, cases: list[Case], _: Checks
) -> list[list[SourceLine]]:
    return [_lines(submission, program, case) for case in cases]


def _lines(submission: Submission, program: Program, case: Case) -> list[SourceLine]:
    lines = []
    if case.error and (at := submission.locate(case.error.file, case.error.line)):
        lines.append(SourceLine(at.file, at.line, f"This line threw {case.error.type}."))
    declared = program.classes[case.cls].named(case.method)
    if declared:
        owner, name, what = declared[0].owner, case.method, f"{case.method} begins here"
    else:
        owner, name, what = case.cls, case.cls, "The constructor begins here"
    inherited = f", and {case.cls} inherits it" if owner != case.cls else ""
    did = {"damage": "changed the piece", "stuck": "never returned", "shared": "made both pieces"}
    at = _declaration(submission, owner, name)
    if at and at.line not in [it.line for it in lines if it.file == at.file]:
        why = f"{what}{inherited}. It {did.get(case.sort, 'is what was called')}."
        lines.append(SourceLine(at.file, at.line, why))
    return lines


def _declaration(submission: Submission, owner: str, name: str) -> Location | None:
    """Where a class declares a method or a constructor with a body."""
    candidates = submission.definers(re.escape(owner))
    for path in sorted(candidates, key=submission.rank):
        code = masked(submission.sources[path])
        start = re.search(rf"\b(class|interface|record)\s+{re.escape(owner)}\b", code)
        pattern = re.compile(
            rf"(?<![\w.]){re.escape(name)}\s*\([^(){{}};]*\)\s*(throws[^{{}};]*)?{{"
        )
        if start and (match := pattern.search(code, start.end())):
            return submission.line(path, code.count("\n", 0, match.start()) + 1)
    return None
