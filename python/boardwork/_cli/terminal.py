"""Colour and progress bars where there is a terminal, and plain text where there is not."""

import contextlib
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from boardwork._text import join_names, printable

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_PER_LINE = 15

# A style, as rich names it, and the text to show in it. The text is never read as markup.
Span = tuple[str, str]


def has_color() -> bool:
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


def show(lines: Iterable[Span | list[Span]]) -> None:
    """Prints lines. Each line is one (style, text) span, or a list of spans."""
    rows = [line if isinstance(line, list) else [line] for line in lines]
    if not has_color():
        print(
            "".join("".join(text for _, text in row).rstrip() + "\n" for row in rows),
            end="",
            flush=True,
        )
        return
    from rich.console import Console
    from rich.text import Text

    console = Console(soft_wrap=True)
    for row in rows:
        console.print(Text.assemble(*((text, style) for style, text in row)))


@contextlib.contextmanager
def progress_bar(title: str, *, wanted: bool = True) -> Iterator[Callable[[int, int], None]]:
    """Shows a progress bar if stderr is a terminal. Yields a callback `update(done, total)`."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    with _open_bar() as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


@contextlib.contextmanager
def class_progress(total: int) -> Iterator[Callable[[int, list[str]], None]]:
    """Shows who is being graded: beside a bar on a terminal, and in a line now and then in a log.
    Yields a callback `update(done, names)`."""
    last = time.monotonic()

    def describe(done: int, names: list[str]) -> str:
        now = f"; grading {join_names([printable(name) for name in names])}" if names else ""
        return f"{done} of {total} done{now}"

    def log(done: int, names: list[str]) -> None:
        nonlocal last
        if time.monotonic() >= last + _SECONDS_PER_LINE:
            last = time.monotonic()
            print(describe(done, names), file=sys.stderr, flush=True)

    if not sys.stderr.isatty():
        yield log
        return
    with _open_bar() as bar:
        task = bar.add_task("", total=total)
        yield lambda done, names: bar.update(
            task, completed=done, description=describe(done, names)
        )


def _open_bar() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = BarColumn(20), TimeRemainingColumn(), TextColumn("{task.description}", markup=False)
    return Progress(*columns, console=Console(stderr=True), transient=True)
