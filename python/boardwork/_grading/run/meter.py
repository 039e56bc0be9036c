"""Measures a process's own time, memory and disk use, which do not depend on how busy the machine
is."""

import contextlib
import os
import sys
import time
from pathlib import Path

import psutil

_TICK = 0.01
"""The resolution of CPU times, in seconds. Reading them more often only slows small batches."""


class Meter:
    def __init__(self, process: psutil.Process) -> None:
        self._process = process
        self._running = self._waiting = 0.0
        self._was_idle = False
        self._next_reading = time.monotonic()

    @property
    def own_time(self) -> float:
        """The seconds that the process has spent running or blocked. Time spent waiting for a CPU
        is not included."""
        return self._running + self._waiting

    def read(self, interval: float = 0) -> None:
        """Updates `own_time`. `interval` is the least time since the previous reading, in seconds,
        and is counted if the process was blocked throughout."""
        if time.monotonic() < self._next_reading:
            return
        self._next_reading = time.monotonic() + _TICK
        with contextlib.suppress(psutil.Error):
            family = self._list_processes()
            # User and system time, then the same for finished children.
            running = sum(sum(process.cpu_times()[:4]) for process in family)
            is_idle = bool(interval) and running <= self._running and self._is_asleep()
            if is_idle and self._was_idle:
                self._waiting += interval
            self._running, self._was_idle = max(running, self._running), is_idle

    def measure_memory(self) -> int:
        """The process's resident memory, in bytes."""
        try:
            return sum(process.memory_info().rss for process in self._list_processes())
        except psutil.Error:
            return 0

    def _list_processes(self) -> list[psutil.Process]:
        # On Windows, a virtual environment's python.exe only starts the real one.
        return [self._process, *(self._process.children() if sys.platform == "win32" else [])]

    def _is_asleep(self) -> bool:
        # Only Linux shows whether a process is blocked or waiting for a CPU. Elsewhere, assume that
        # it is blocked if the machine has CPU to spare.
        if not psutil.LINUX:
            return psutil.cpu_percent() < 90
        return _sleeps(self._process) and all(map(_sleeps, self._process.children(recursive=True)))


def _sleeps(process: psutil.Process) -> bool:
    threads = (psutil.Process(thread.id) for thread in process.threads())
    return all(
        thread.status() in (psutil.STATUS_SLEEPING, psutil.STATUS_ZOMBIE) for thread in threads
    )


def measure_folder(folder: Path) -> int:
    """The bytes in the files under `folder`, each counted as at least one block."""
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with contextlib.suppress(OSError):
                total += max(Path(parent, name).lstat().st_size, 4096)
    return total
