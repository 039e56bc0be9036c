"""A class's scores as a file that Canvas's gradebook imports."""

import csv
import io

from boardwork._grading.model.results import Entry, Results
from boardwork._grading.render import text
from boardwork._grading.render.csv import escape_cell


def _is_ready(entry: Entry) -> bool:
    """Whether a student's score can go in the Canvas file. The student needs an id, by which Canvas
    matches rows, and a finished grade, since Canvas would take any score as final."""
    person, report = entry.person, entry.report
    return bool(person.id and person.has_files and report and not text.untried(report))


def list_left_out(results: Results) -> list[str]:
    return [entry.student for entry in results.entries if not _is_ready(entry)]


def render(results: Results) -> bytes:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(["Student", "ID", "Section", results.column])
    for entry in results.entries:
        if entry.report and _is_ready(entry):
            writer.writerow([escape_cell(entry.student), entry.person.id, "", entry.report.score])
    return output.getvalue().encode(errors="replace")
