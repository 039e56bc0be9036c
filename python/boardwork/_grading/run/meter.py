"""Measures what a process uses, in ways that other work on the machine does not change."""

import contextlib
import os
import sys
from pathlib import Path

import psutil


class Meter:
    def __init__(self, process: psutil.Process) -> None:
        self._process = process
        self._running = self._waiting = 0.0
        self._was_idle = False

    @property
    def own_time(self) -> float:
        """The seconds that it has run, or chosen to wait. Waiting for a processor is neither."""
        return self._running + self._waiting

    def read(self, interval: float = 0) -> None:
        """Takes a reading. At least `interval` seconds have passed since the last."""
        with contextlib.suppress(psutil.Error):
            family = self._list_processes()
            # The last two times are those of the children that have ended.
            running = sum(sum(process.cpu_times()[:4]) for process in family)
            is_idle = bool(interval) and running <= self._running and self._is_asleep()
            if is_idle and self._was_idle:
                self._waiting += interval
            self._running, self._was_idle = max(running, self._running), is_idle

    def measure_memory(self) -> int:
        """The bytes that it holds now."""
        try:
            return sum(process.memory_info().rss for process in self._list_processes())
        except psutil.Error:
            return 0

    def _list_processes(self) -> list[psutil.Process]:
        # On Windows, a virtual environment's python.exe only starts the real one.
        return [self._process, *(self._process.children() if sys.platform == "win32" else [])]

    def _is_asleep(self) -> bool:
        if not psutil.LINUX:  # No state tells sleep from waiting, but an idle machine does.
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
