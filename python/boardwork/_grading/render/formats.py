"""Reports for programs: JSON, CSV and Gradescope's results."""

import csv
import io
import json
import re
from dataclasses import asdict
from pathlib import Path

from boardwork._grading.classroom import Entry
from boardwork._grading.model.report import Report, printable
from boardwork._grading.model.rubric import EDITIONS
from boardwork._grading.render import text

VISIBILITIES = ("visible", "hidden", "after_due_date", "after_published")
_OUTPUT_LIMIT = 10_000


def as_json(entries: list[Entry], *, is_class: bool) -> str:
    graded = [(entry.student, entry.report) for entry in entries if entry.report]
    document: dict[str, object] = {
        "submissions": [({"student": name} if is_class else {}) | asdict(it) for name, it in graded]
    }
    if is_class:
        missed = [{"student": it.student, "reason": it.reason} for it in entries if not it.report]
        document |= {"complete": not missed, "not_graded": missed}
    return json.dumps(document, indent=2) + "\n"


def _cell(value: str) -> str:
    """Text that no spreadsheet takes for a formula, even one that splits lines at semicolons."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", printable(value))


def as_csv(entries: list[Entry], edition: str) -> str:
    """It starts with a byte-order mark, without which Excel garbles accents."""
    rules = [rule.name for rule in EDITIONS[edition]]
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(["student", "status", "score", "max_score", *rules, "faults"])
    for entry in entries:
        if report := entry.report:
            status = "passed" if report.passed else "failed"
            scores = [report.score, report.max_score, *(it.score for it in report.rules)]
            remarks = [fault.message for fault in report.faults]
            remarks += [] if report.complete else ["The time limit left some checks out."]
            row = [status, *scores, _cell(" | ".join(remarks)[:_OUTPUT_LIMIT])]
        else:
            row = ["incomplete", *[""] * (2 + len(rules)), _cell(f"Not graded: {entry.reason}")]
        writer.writerow([_cell(entry.student), *row])
    return "\ufeff" + output.getvalue()


def _bounded(output: str) -> str:
    """Cuts between lines, so that no value is left looking like another."""
    if len(output) <= _OUTPUT_LIMIT:
        return output
    return output[:_OUTPUT_LIMIT].rpartition("\n")[0] + "\n(The rest is left out.)\n"


def as_gradescope(report: Report, visibility: str = "visible") -> str:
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
    return gradescope_result(report.score, output, visibility, tests)


def gradescope_result(
    score: float, output: str, visibility: str, tests: list[dict[str, object]]
) -> str:
    result = {
        "score": score,
        "output": _bounded(output),
        "output_format": "text",
        "visibility": visibility,
        "stdout_visibility": "hidden",
        "tests": tests,
    }
    return json.dumps(result, indent=2) + "\n"


def write_feedback(entries: list[Entry], folder: Path) -> None:
    """One text file for each student who was graded, under a name that every system accepts."""
    taken: set[str] = set()
    for entry in entries:
        stem = re.sub(r"[^\w .()-]", "_", entry.student)[:60].strip(". ") or "student"
        while stem.casefold() in taken or re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", stem):
            stem += "_"
        taken.add(stem.casefold())
        if entry.report:
            lines = text.report_lines(entry.report, entry.student)
            (folder / f"{stem}.txt").write_text(text.plain(lines), encoding="utf-8")
