"""The student's view of a report. Every output for students starts from it."""

from collections.abc import Set
from dataclasses import replace

from boardwork._grading.model.edition import TESTS
from boardwork._grading.model.points import round_points
from boardwork._grading.model.report import (
    Fault,
    Report,
    RuleResult,
    advise_edition,
    describe_other_rules,
    get_other_rules,
    get_review,
    note_shared_fault,
)

_ADVICE = {
    " To finish the grade": " Ask the course staff about this part of the grade.",
    " Use --": "",
}
"""How a note's advice for the person who runs the grader begins, and what students get instead."""


def make_student_view(report: Report, hidden: Set[str]) -> Report:
    """A copy of the report that says nothing of the hidden rules, except for the sum of their
    points. Its total is unchanged. It also lacks what is for staff: the counts of calls, and advice
    on running the grader."""
    report = _remove_advice(report)
    results = [result for result in report.rules if result.rule in hidden]
    if not results:
        return replace(report, coverage=())
    earned = round_points(sum(result.score for result in results))
    most = round_points(sum(result.max_score for result in results))
    secret = {note for result in results for note in result.notes}
    # Most notes are about the student's tests, if those were run.
    notes = [] if TESTS in hidden else [note for note in report.notes if note not in secret]
    notes.append(f"The score includes {earned} of {most} points for rules that are hidden.")
    if review := get_review(report):
        rows = tuple(row for row in review.adjustments if row.rule not in hidden)
        review = replace(review, adjustments=rows)
    return replace(
        report,
        faults=tuple(
            _hide_other_rules(it, hidden) for it in report.faults if it.rule not in hidden
        ),
        rules=tuple(_hide_cause(it, hidden) for it in report.rules if it.rule not in hidden),
        notes=tuple(notes),
        coverage=(),
        tests=None if TESTS in hidden else report.tests,
        _review=review,
    )


def _remove_advice(report: Report) -> Report:
    def shorten(note: str) -> str:
        start = next((it for it in _ADVICE if it in note), None)
        return note.partition(start)[0] + _ADVICE[start] if start else note

    advice = advise_edition(report.other_edition or "")
    return replace(
        report,
        faults=tuple(replace(it, message=it.message.replace(advice, "")) for it in report.faults),
        rules=tuple(replace(it, notes=tuple(map(shorten, it.notes))) for it in report.rules),
        notes=tuple(map(shorten, report.notes)),
    )


def _hide_other_rules(fault: Fault, hidden: Set[str]) -> Fault:
    others = get_other_rules(fault)
    shown = tuple(rule for rule in others if rule not in hidden)
    # The last sentence names them, in other words if the report is from an earlier release.
    message = f"{fault.message.rpartition('. ')[0]}." if others else fault.message
    return replace(fault, message=message + describe_other_rules(shown), _also_fits=shown)


def _hide_cause(result: RuleResult, hidden: Set[str]) -> RuleResult:
    shares_a_hidden_fault = any(note_shared_fault(rule) in result.notes for rule in hidden)
    if result.blocked_by in hidden or shares_a_hidden_fault:
        return replace(result, blocked_by=None, notes=("The cause is shown later.",))
    return result
