"""Results as a spreadsheet, with a row for each student."""

import csv
import io
import re

from boardwork._grading.model.results import Results
from boardwork._grading.model.text import printable
from boardwork._grading.render import text

_CELL_LIMIT = 10_000


def _cell(value: str) -> str:
    """Text that no spreadsheet takes for a formula, even one that splits lines at semicolons."""
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", printable(value))


def render(results: Results) -> bytes:
    """It starts with a byte-order mark, without which Excel garbles accents."""
    rules = results.edition.rule_names
    output = io.StringIO()
    writer = csv.writer(output)
    about_tests = ["tests_caught", "tests_seeded"] if results.edition.seeded else []
    header = ["student", "status", "score", "max_score", *map(_cell, rules), "faults", *about_tests]
    writer.writerow(header)
    for entry in results.entries:
        if report := entry.report:
            untried = text.untried(report)
            status = "incomplete" if untried else "passed" if report.passed else "failed"
            scores = [report.score, report.max_score, *(it.score for it in report.rules)]
            remarks = list(dict.fromkeys(note for it in untried for note in it.notes))
            remarks += [fault.message for fault in report.faults]
            if not report.complete and not untried:
                remarks.append("The time limit left some checks out.")
            row = [status, *scores, _cell(" | ".join(remarks)[:_CELL_LIMIT])]
            row += [report.tests.caught, report.tests.seeded] if report.tests else []
        else:
            row = ["incomplete", *[""] * (2 + len(rules)), _cell(f"Not graded: {entry.reason}")]
            row += [""] * len(about_tests)
        writer.writerow([_cell(entry.student), *row])
    return output.getvalue().encode("utf-8-sig")
