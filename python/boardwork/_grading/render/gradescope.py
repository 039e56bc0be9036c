"""A report as Gradescope's `results.json`."""

import json
from dataclasses import replace

from boardwork._errors import UsageError
from boardwork._grading.model.edition import VISIBILITIES, Edition
from boardwork._grading.model.points import round_points
from boardwork._grading.model.report import Report
from boardwork._grading.model.results import Results
from boardwork._grading.model.review import scale_rules
from boardwork._grading.render import text
from boardwork._grading.render.hidden import make_student_view

_OUTPUT_LIMIT = 10_000


def render(results: Results) -> bytes:
    if results.single is None:
        raise UsageError("Gradescope's format is for one submission")
    return render_report(results.single, results.edition).encode()


def _truncate(output: str) -> str:
    """Truncates long output at a line end, so that no value is cut short and misread."""
    if len(output) <= _OUTPUT_LIMIT:
        return output
    return output[:_OUTPUT_LIMIT].rpartition("\n")[0] + "\n(The rest is left out.)\n"


def render_report(report: Report, edition: Edition, visibility: str = "visible") -> str:
    """A report as the text of `results.json`. The edition's `[hidden]` table overrides the
    visibility of individual rules."""
    report, hidden = scale_rules(report), edition.hidden

    def rank_visibility(rule: str) -> int:
        return max(map(VISIBILITIES.index, (visibility, hidden.get(rule, visibility))))

    views = [
        make_student_view(
            report,
            {result.rule for result in report.rules if rank_visibility(result.rule) > moment},
        )
        for moment in range(len(VISIBILITIES))
    ]
    outputs = [
        _render_rule(views[rank_visibility(result.rule)], result.rule) for result in report.rules
    ]
    soonest = views[VISIBILITIES.index(visibility)]
    last = max(report.rules, key=lambda result: rank_visibility(result.rule))
    score: float | None = report.score
    output = "\n".join([text.summary(report), *text.headline(report)])
    if count := len(report.rules) - len(soonest.rules):
        # Omit the total score and the notes, which could reveal a hidden rule's result. Gradescope
        # then adds up the rules' scores itself.
        outputs[report.rules.index(last)] += f"\n{output}\n"
        earned = round_points(sum(result.score for result in soonest.rules))
        most = round_points(sum(result.max_score for result in soonest.rules))
        shown = f"{earned} of {most} points on the rules that are shown. Hidden for now: {count}."
        quiet = replace(soonest, notes=tuple(edition.notes), _review=None)
        output = "\n".join([shown, *text.headline(quiet)])
        score = None
    tests: list[dict[str, object]] = [
        {
            "name": f"{result.rule}: {result.description}",
            "name_format": "text",
            "number": str(number),
            "score": result.score,
            "max_score": result.max_score,
            "status": "passed" if result.score == result.max_score else "failed",
            "output": _truncate(own),
            "output_format": "text",
            "visibility": VISIBILITIES[rank_visibility(result.rule)],
        }
        for number, (result, own) in enumerate(zip(report.rules, outputs, strict=True), 1)
    ]
    return write_document(score, output, visibility, tests)


def _render_rule(report: Report, rule: str) -> str:
    return text.rule_text(report, next(result for result in report.rules if result.rule == rule))


def write_document(
    score: float | None, output: str, visibility: str, tests: list[dict[str, object]]
) -> str:
    result = {
        **({} if score is None else {"score": score}),
        "output": _truncate(output),
        "output_format": "text",
        "visibility": visibility,
        "stdout_visibility": "hidden",
        "tests": tests,
    }
    return json.dumps(result, indent=2) + "\n"
