"""A report as Gradescope's `results.json`."""

import json

from boardwork._grading.model.errors import UsageError
from boardwork._grading.model.report import Report
from boardwork._grading.model.results import Results
from boardwork._grading.render import text

VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")
_OUTPUT_LIMIT = 10_000


def render(results: Results) -> bytes:
    if results.single is None:
        raise UsageError("Gradescope's format is for one submission")
    return graded(results.single).encode()


def _bounded(output: str) -> str:
    """Cuts between lines, so that no value is left looking like another."""
    if len(output) <= _OUTPUT_LIMIT:
        return output
    return output[:_OUTPUT_LIMIT].rpartition("\n")[0] + "\n(The rest is left out.)\n"


def graded(report: Report, visibility: str = "visible") -> str:
    tests: list[dict[str, object]] = [
        {
            "name": f"{result.rule}: {result.description}",
            "name_format": "text",
            "number": str(number),
            "score": result.score,
            "max_score": result.max_score,
            "status": "passed" if result.score == result.max_score else "failed",
            "output": _bounded(text.rule_text(report, result)),
            "output_format": "text",
            "visibility": visibility,
        }
        for number, result in enumerate(report.rules, 1)
    ]
    output = "\n".join([text.summary(report), *text.headline(report)])
    return document(report.score, output, visibility, tests)


def document(score: float, output: str, visibility: str, tests: list[dict[str, object]]) -> str:
    result = {
        "score": score,
        "output": _bounded(output),
        "output_format": "text",
        "visibility": visibility,
        "stdout_visibility": "hidden",
        "tests": tests,
    }
    return json.dumps(result, indent=2) + "\n"
