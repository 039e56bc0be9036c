"""The output formats. Each is a view of the same results."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from boardwork._grading.model.results import Results
from boardwork._grading.render import (
    canvas,
    class_text,
    csv,
    feedback,
    gradescope,
    html,
    json,
    tap,
    text,
)


@dataclass(frozen=True)
class Format:
    render: Callable[[Results], bytes | Iterable[text.Line]]
    """Gives a file's contents, or lines for a terminal."""
    one_student: bool = False
    """Whether it is for a platform that hands us one student at a time."""
    has_lines: bool = True
    """Whether it shows the lines to look at. If not, they need not be found."""
    feedback_form: feedback.Form = feedback.TEXT
    """The form of each student's file, with `--feedback`."""


def _render_text(results: Results) -> Iterable[text.Line]:
    if results.single:
        return text.report_lines(results.single, verbose=results.is_verbose)
    return class_text.render_lines(results)


FORMATS = {
    "text": Format(_render_text),
    "json": Format(json.render),
    "csv": Format(csv.render, has_lines=False),
    "canvas": Format(canvas.render, has_lines=False),
    "html": Format(html.render, feedback_form=feedback.PAGE),
    "gradescope": Format(gradescope.render, one_student=True),
    "tap": Format(tap.render, one_student=True),
}
