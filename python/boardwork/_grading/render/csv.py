"""Results as a spreadsheet, with a row for each student."""

import csv
import io
import re
from collections.abc import Iterable

from boardwork._grading.model.points import round_points
from boardwork._grading.model.report import Report, get_review, list_standing_faults
from boardwork._grading.model.results import Entry, Results
from boardwork._grading.render import text
from boardwork._text import printable

_CELL_LIMIT = 10_000


def escape_cell(value: str) -> str:
    """Escapes a CSV cell so that no spreadsheet runs it as a formula, even a spreadsheet that
    splits lines at semicolons."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", printable(value))


def render(results: Results) -> bytes:
    """The results as CSV. The file starts with a byte-order mark, without which Excel garbles
    accents."""
    rules = results.edition.rules
    header = ["student", "status", "score", "max_score"]
    header += [rule.name for rule in rules if not rule.is_manual]
    header += ["faults", "id", "email", "late"]
    header += ["tests_caught", "tests_seeded"] if results.edition.seeded else []
    header += [rule.name for rule in rules if rule.is_manual]
    header += ["grader_score", "added_points", "adjustments"] if results.is_reviewed else []
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(escape_cell, header))
    for entry in results.entries:
        cells = _make_cells(entry)
        scores = (
            {result.rule: result.score for result in entry.report.rules} if entry.report else {}
        )
        writer.writerow(cells.get(name, scores.get(name, "")) for name in header)
    return output.getvalue().encode("utf-8-sig")


def _make_cells(entry: Entry) -> dict[str, object]:
    """A student's cells, by column, except those of the rules."""
    person, report = entry.person, entry.report
    cells: dict[str, object] = {
        "student": escape_cell(person.name),
        "status": text.status(report) if report and not entry.doubts else "incomplete",
        "faults": _join_remarks(
            [*entry.doubts, *_list_remarks(report)] if report else [f"Not graded: {entry.reason}"]
        ),
        "id": escape_cell(person.id or ""),
        "email": escape_cell(person.email or ""),
        "late": {True: "true", False: "false", None: ""}[person.is_late],
    }
    if report is None:
        return cells
    if report.tests:
        cells |= {"tests_caught": report.tests.caught, "tests_seeded": report.tests.seeded}
    review = get_review(report)
    rows = review.adjustments if review else ()
    return cells | {
        "score": report.score,
        "max_score": report.max_score,
        "grader_score": review.grader_score if review else report.score,
        "added_points": round_points(sum(row.points or 0 for row in rows if not row.rule)),
        "adjustments": _join_remarks(" ".join(text.describe_adjustment(it).split()) for it in rows),
    }


def _list_remarks(report: Report) -> list[str]:
    untried = text.untried(report)
    remarks = list(dict.fromkeys(note for result in untried for note in result.notes))
    remarks += [fault.message for fault in list_standing_faults(report)]
    if not report.complete and not untried:
        remarks.append("A limit left some checks out.")
    return remarks


def _join_remarks(remarks: Iterable[str]) -> str:
    return escape_cell(" | ".join(remarks)[:_CELL_LIMIT])
