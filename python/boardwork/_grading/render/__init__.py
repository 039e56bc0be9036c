"""The output formats. Each is a view of the same results."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from boardwork._grading.model.results import Results
from boardwork._grading.render import (
    class_text,
    csv,
    feedback,
    gradebooks,
    gradescope,
    html,
    json,
    tap,
    text,
)


@dataclass(frozen=True)
class Format:
    render: Callable[[Results], bytes | Iterable[text.Line]]
    """Renders the results, as the bytes of a file or as styled lines for a terminal."""
    one_student: bool = False
    """Whether the format is for a platform, such as Gradescope, that grades one student at a
    time."""
    has_lines: bool = True
    """Whether the format shows hints. If not, the search for hints is skipped."""
    platform: str | None = None
    """The platform that imports this format. The class must be a download from there."""
    feedback_form: feedback.FeedbackFormat = feedback.TEXT
    """The format, text or HTML, of the file that `--feedback` writes for each student."""


def _render_text(results: Results) -> Iterable[text.Line]:
    if results.single:
        return text.report_lines(results.single, verbose=results.is_verbose)
    return class_text.render_lines(results)


FORMATS = {
    "text": Format(_render_text),
    "json": Format(json.render),
    "csv": Format(csv.render, has_lines=False),
    "canvas": Format(gradebooks.render_canvas, has_lines=False, platform="Canvas"),
    "moodle": Format(gradebooks.render_moodle, has_lines=False, platform="Moodle"),
    "html": Format(html.render, feedback_form=feedback.PAGE),
    "gradescope": Format(gradescope.render, one_student=True),
    "tap": Format(tap.render, one_student=True),
}
