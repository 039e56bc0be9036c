"""Replaces sleeping in the student's code: a sleep returns at once, and advances every clock
instead."""

import datetime
import selectors
import threading
import time
from collections.abc import Callable
from typing import Any

_CLOCKS = ("time", "monotonic", "perf_counter", "clock_gettime")
_skipped = 0.0
"""The total of the skipped sleeps, in seconds. It is added to every clock reading."""


def skip_sleeps() -> None:
    sleep, main = time.sleep, threading.get_ident()

    def skip(seconds: float, /) -> None:
        """Replaces `time.sleep`. A background thread really sleeps, or its loop would spin and take
        the CPU from the calls being graded."""
        global _skipped
        is_a_pause = isinstance(seconds, (int, float)) and 0 <= seconds < 1e9
        if is_a_pause and threading.get_ident() == main:
            _skipped += seconds
        else:
            sleep(seconds)

    vars(time)["sleep"] = skip
    _patch_time()
    _patch_datetime()
    _patch_asyncio()


def _patch_time() -> None:
    def shift(clock: Callable[..., float], convert: Callable[[float], float]) -> object:
        return lambda *arguments: clock(*arguments) + convert(_skipped)

    def default_to_now(convert: Callable[[float], object]) -> object:
        return lambda seconds=None: convert(time.time() if seconds is None else seconds)

    names, strftime, asctime = vars(time), time.strftime, time.asctime
    for name in names.keys() & _CLOCKS:
        names[name] = shift(names[name], float)
        names[f"{name}_ns"] = shift(names[f"{name}_ns"], lambda seconds: round(seconds * 1e9))
    for name in ("gmtime", "localtime", "ctime"):
        names[name] = default_to_now(names[name])
    names["strftime"] = lambda form, when=None: strftime(form, when or time.localtime())
    names["asctime"] = lambda when=None: asctime(when or time.localtime())


def _patch_datetime() -> None:
    """Makes `datetime.now()` include the skipped sleeps. The built-in class cannot be patched, so
    it is replaced by a subclass."""
    real = datetime.datetime

    class AcceptsReal(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, real) if cls is Shifted else super().__instancecheck__(value)

    class Shifted(datetime.datetime, metaclass=AcceptsReal):
        __slots__ = ()

        @classmethod
        def now(cls, tz: datetime.tzinfo | None = None) -> Any:
            return cls.fromtimestamp(time.time(), tz)

        @classmethod
        def utcnow(cls) -> Any:
            return cls.now(datetime.timezone.utc).replace(tzinfo=None)

    Shifted.__module__ = Shifted.__name__ = Shifted.__qualname__ = "datetime"  # For pickle.
    vars(datetime)["datetime"] = Shifted


def _patch_asyncio() -> None:
    """Makes `asyncio.sleep` return at once, by patching the selector in which an event loop waits
    for its next timer. This has no effect on Windows."""
    threads = threading.active_count()

    class Selector(selectors.DefaultSelector):
        def select(self, timeout: float | None = None) -> Any:
            # Skip the wait only if nothing but a timer can end it: there is no new thread, and no
            # socket except the event loop's own.
            if timeout and len(self.get_map()) <= 1 and threading.active_count() <= threads:
                time.sleep(timeout)
                timeout = 0
            return super().select(timeout)

    vars(selectors)["DefaultSelector"] = Selector
