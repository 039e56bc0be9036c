"""Makes pauses free: a sleep returns at once, and puts every clock forward instead."""

import datetime
import selectors
import threading
import time
from collections.abc import Callable
from typing import Any

_CLOCKS = ("time", "monotonic", "perf_counter", "clock_gettime")
_skipped = 0.0
"""The seconds by which the clocks are ahead."""


def skip_sleeps() -> None:
    sleep, main = time.sleep, threading.get_ident()

    def skip(seconds: float, /) -> None:
        """A background thread still sleeps, or its loop would take the processor from the game."""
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
    """The built-in class reads the system's clock and cannot be changed, so it gets a subclass."""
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
    """An event loop waits for its next timer in a selector, except on Windows."""
    threads = threading.active_count()

    class Selector(selectors.DefaultSelector):
        def select(self, timeout: float | None = None) -> Any:
            # Each loop watches one socket of its own. Any other, or a thread, may bring real news.
            if timeout and len(self.get_map()) <= 1 and threading.active_count() <= threads:
                time.sleep(timeout)
                timeout = 0
            return super().select(timeout)

    vars(selectors)["DefaultSelector"] = Selector
