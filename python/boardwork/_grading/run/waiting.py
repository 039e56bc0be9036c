"""Waits for threads in a way that Ctrl-C can end. On Windows, it cannot end a plain wait."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import TypeVar

T = TypeVar("T")


def as_finished(futures: Iterable[Future[T]]) -> Iterator[Future[T]]:
    waiting = set(futures)
    while waiting:
        finished, waiting = wait(waiting, timeout=0.1, return_when=FIRST_COMPLETED)
        yield from finished
