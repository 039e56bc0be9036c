"""Takes the rules that an instructor has hidden out of a report."""

from collections.abc import Set
from dataclasses import replace

from boardwork._grading.model.edition import TESTS
from boardwork._grading.model.report import Report, RuleResult, get_review, note_shared_fault


def hide_rules(report: Report, hidden: Set[str]) -> Report:
    """A copy of the report that does not mention the hidden rules. Its total is unchanged."""
    if not hidden:
        return report

    def hide_cause(result: RuleResult) -> RuleResult:
        if result.blocked_by in hidden or any(
            note_shared_fault(rule) in result.notes for rule in hidden
        ):
            return replace(result, blocked_by=None, notes=("The cause is shown later.",))
        return result

    secret = {note for result in report.rules if result.rule in hidden for note in result.notes}
    # Most notes are about the student's tests, if those were run.
    notes = () if TESTS in hidden else (note for note in report.notes if note not in secret)
    if review := get_review(report):
        rows = (
            replace(row, rule="A hidden rule") if row.rule in hidden else row
            for row in review.adjustments
        )
        review = replace(review, adjustments=tuple(rows))
    return replace(
        report,
        faults=tuple(fault for fault in report.faults if fault.rule not in hidden),
        rules=tuple(hide_cause(result) for result in report.rules if result.rule not in hidden),
        notes=tuple(notes),
        coverage=(),
        tests=None if TESTS in hidden else report.tests,
        _review=review,
    )
