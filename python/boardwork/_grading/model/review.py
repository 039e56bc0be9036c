"""Turns the grader's findings and a person's adjustments into the final score."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from boardwork._grading.model.edition import Edition
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.points import round_points
from boardwork._grading.model.report import Adjustment, Report, Review, RuleResult


def build_final_report(
    findings: Findings, edition: Edition, path: str, adjustments: Sequence[Adjustment]
) -> Report:
    """The report of a student in a class. Manual rules count, and the total is at least 0."""
    own = findings.build_report(edition, path)
    if not adjustments and not edition.manual:
        return own
    given = [(row.rule, row.points) for row in adjustments if row.points is not None]
    marked = findings + Findings(marks={rule: points for rule, points in given if rule})
    report = marked.build_report(edition.with_manual_rules(), path)
    score = round_points(max(0, report.score + sum(points for rule, points in given if not rule)))
    review = Review(own.score, own.max_score, tuple(adjustments), score, report.max_score)
    return replace(report, score=score, _review=review)


def scale_total(report: Report, out_of: float | None) -> Report:
    """The report with its total scaled to `out_of` points. Each rule keeps its own points."""
    if out_of is None:
        return report
    score, total = report.score, report.max_score
    return replace(
        report,
        score=round_points(score * out_of / total if total else 0),
        max_score=round_points(out_of),
        _review=report._review or Review(score, total, (), score, total),
    )


def scale_rules(report: Report) -> Report:
    """The report with each rule's points scaled so that they add up to its total exactly. That is
    for platforms which add up the rules themselves."""
    earned = _share_out(report.score, [result.score for result in report.rules])
    lost = _share_out(
        report.max_score - report.score,
        [result.max_score - result.score for result in report.rules],
    )
    rules: list[RuleResult] = [
        replace(result, score=score, max_score=round_points(score + loss))
        for result, score, loss in zip(report.rules, earned, lost, strict=True)
    ]
    return replace(report, rules=tuple(rules))


def _share_out(total: float, weights: list[float]) -> list[float]:
    """Splits `total` in proportion to `weights`. Rounding the running sum, and not each share,
    keeps the total: 1 in three equal shares is 0.33, 0.34 and 0.33."""
    factor = total / sum(weights) if any(weights) else 0
    sums = [round_points(factor * running) for running in accumulate(weights, initial=0.0)]
    return [round_points(after - before) for before, after in pairwise(sums)]
