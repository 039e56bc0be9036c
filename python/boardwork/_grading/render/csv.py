"""Results as a spreadsheet, with a row for each student."""

import csv
import io
import re

from boardwork._grading.model.report import Report
from boardwork._grading.model.results import Results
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
    rules = results.edition.rule_names
    about_tests = ["tests_caught", "tests_seeded"] if results.edition.seeded else []
    output = io.StringIO()
    writer = csv.writer(output)
    scores = ["score", "max_score", *map(escape_cell, rules)]
    writer.writerow(["student", "status", *scores, "faults", "id", "email", "late", *about_tests])
    for entry in results.entries:
        person, report = entry.person, entry.report
        not_graded = ["incomplete", *[""] * len(scores), escape_cell(f"Not graded: {entry.reason}")]
        late = {True: "true", False: "false", None: ""}[person.is_late]
        about = [escape_cell(person.id or ""), escape_cell(person.email or ""), late]
        if report and report.tests:
            about += [str(report.tests.caught), str(report.tests.seeded)]
        else:
            about += [""] * len(about_tests)
        grade = _make_grade_cells(report) if report else not_graded
        writer.writerow([escape_cell(person.name), *grade, *about])
    return output.getvalue().encode("utf-8-sig")


def _make_grade_cells(report: Report) -> list[object]:
    untried = text.untried(report)
    scores = [report.score, report.max_score, *(result.score for result in report.rules)]
    remarks = list(dict.fromkeys(note for result in untried for note in result.notes))
    remarks += [fault.message for fault in report.faults]
    if not report.complete and not untried:
        remarks.append("A limit left some checks out.")
    return [text.status(report), *scores, escape_cell(" | ".join(remarks)[:_CELL_LIMIT])]
