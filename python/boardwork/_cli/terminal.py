"""Colour and progress bars where there is a terminal, and plain text where there is not."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterable, Iterator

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
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
