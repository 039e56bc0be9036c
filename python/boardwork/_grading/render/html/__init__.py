"""Results as one page that needs nothing else. The templates escape all that they are given."""

from functools import cache
from typing import TYPE_CHECKING
from unicodedata import category

from boardwork._grading.model.drawing import UNREAD, Board, Drawing
from boardwork._grading.model.report import Report, get_drawing, get_sources
from boardwork._grading.model.results import Results
from boardwork._grading.render import class_text, overview, text
from boardwork._text import printable

if TYPE_CHECKING:
    from jinja2 import Environment


def render(results: Results) -> bytes:
    if results.single:
        return page(results.single, results.single.path).encode()
    return _environment().get_template("class.html").render(results=results).encode()


def page(report: Report, name: str) -> str:
    return _environment().get_template("single.html").render(report=report, name=name)


def fragment(report: Report) -> str:
    """For a notebook, which has the source at hand."""
    return _environment().get_template("fragment.html").render(report=report)


def _faults_by_line(report: Report) -> dict[tuple[str, int], list[int]]:
    """For each line that is pointed at, the numbers of its faults."""
    found: dict[tuple[str, int], list[int]] = {}
    for number, fault in enumerate(report.faults, 1):
        for it in fault.lines:
            found.setdefault((it.file, it.line), []).append(number)
    return found


def _source_lines(source: str) -> list[str]:
    """The lines as they are, except that control codes are escaped."""
    escape = {c: printable(c) for c in set(source) if category(c) in ("Cc", "Cs") and c != "\t"}
    return [line.translate(str.maketrans(escape)) for line in source.removesuffix("\n").split("\n")]


def _choose_color(mark: str, drawing: Drawing) -> str:
    """A class of the style sheet. Marks that begin alike, as one side's do, get the same."""
    if not drawing.axes:
        return {"x": "x", "@": "x", "o": "o", "*": "o"}.get(mark, "other")
    initials = sorted({it[0] for board in drawing.boards for _, it in board.marks} - {"?", UNREAD})
    return dict(zip(initials, ("o", "x", "third"), strict=False)).get(mark[0], "other")


def _describe(board: Board, drawing: Drawing) -> str:
    """For a screen reader."""
    squares: dict[str, list[str]] = {}
    rows, columns = map(dict, drawing.list_axes())
    for (row, column), mark in sorted(board.marks):
        name = f"({rows.get(row, row)}, {columns.get(column, column)})"
        squares.setdefault(mark, []).append(name)
    return "; ".join(f"{mark} on {', '.join(them)}" for mark, them in squares.items()) or "empty"


@cache
def _environment() -> "Environment":
    import jinja2  # Every command imports this module, and only this format needs it.

    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(printable=printable)
    environment.tests.update(on_board=lambda column, row, it: it.is_on_board((row, column)))
    environment.globals.update(
        choose_color=_choose_color,
        class_text=class_text,
        overview=overview,
        describe=_describe,
        get_drawing=get_drawing,
        faults_by_line=_faults_by_line,
        source_lines=_source_lines,
        get_sources=get_sources,
        text=text,
    )
    return environment
