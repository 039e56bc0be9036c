"""A class's scores as a file that a course platform imports."""

import csv
import io
from collections.abc import Iterable, Sequence

from boardwork._errors import UsageError
from boardwork._grading.model.results import Entry, Results
from boardwork._grading.render import overview
from boardwork._grading.render.csv import escape_cell

_CANVAS_TOTALS = (
    *("Current Score", "Current Points", "Current Grade"),
    *("Final Score", "Final Points", "Final Grade"),
    *("Override Score", "Override Grade", "Override Status"),
)
"""Canvas drops a column whose title contains any of these."""
_CANVAS_HEADINGS = (
    *("Student", "LastName", "FirstName", "ID", "Section"),
    *("SIS User ID", "SIS Login ID", "Integration ID", "Root Account"),
)


def require_canvas_title(title: str) -> None:
    taken = [words for words in _CANVAS_TOTALS if words in title]
    if taken or title in _CANVAS_HEADINGS:
        raise UsageError(
            f"Canvas keeps {(*taken, title)[0]!r} for its own columns, and would drop this one. "
            "Rename the assignment in Canvas, and give its new title as --column"
        )


def _is_ready(entry: Entry) -> bool:
    """A platform matches rows by id, and takes any score as final."""
    return bool(entry.person.id) and overview.is_final(entry)


def list_left_out(results: Results) -> list[str]:
    return [entry.student for entry in results.entries if not _is_ready(entry)]


def _list_scores(results: Results) -> list[tuple[str, str | None, float]]:
    return [
        (escape_cell(entry.student), entry.person.id, entry.report.score)
        for entry in results.entries
        if entry.report and _is_ready(entry)
    ]


def _write_table(header: list[str], rows: Iterable[Sequence[object]]) -> bytes:
    output = io.StringIO()
    csv.writer(output).writerows([header, *rows])
    return output.getvalue().encode(errors="replace")


def render_canvas(results: Results) -> bytes:
    rows = ([name, id_, "", score] for name, id_, score in _list_scores(results))
    return _write_table(["Student", "ID", "Section", results.column], rows)


def render_moodle(results: Results) -> bytes:
    """The assignment's grading worksheet. The id in a download is a participant's number, which
    only this worksheet takes. Moodle itself writes `-` where there is no earlier grade."""
    rows = ([f"Participant {id_}", name, score, "-"] for name, id_, score in _list_scores(results))
    return _write_table(["Identifier", "Full name", "Grade", "Last modified (grade)"], rows)
