"""Starts, watches and ends the processes that touch a student's code."""

import contextlib
import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Literal

import psutil

from boardwork._grading.model.errors import Cancelled
from boardwork._grading.model.settings import Settings

Loss = Literal["stuck", "died", "late"]

_POLL = 0.02
_LINE_LIMIT = 1 << 20
# However busy the machine is, a process gets this many times its limit by the clock, and no more.
_CLOCK_FACTOR = 10
_DROPPED = ("PYTHON", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA", "CLASSPATH", "COV_CORE")


class Process:
    """A child that talks in lines. Closing it ends all that it has started."""

    def __init__(self, command: Sequence[str], folder: Path, settings: Settings) -> None:
        self._cancelled = settings.cancelled
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_DROPPED)}
        fixed = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1"}
        kept = {k: os.environ[k] for k in ("PYTHONHOME", "PYTHONUSERBASE") if k in os.environ}
        self._child = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            cwd=folder,
            env=inherited | fixed | kept | dict.fromkeys(("TMPDIR", "TEMP"), str(folder)),
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            **_account(settings.user),
        )
        self._watched = psutil.Process(self._child.pid)
        self._lines: queue.Queue[bytes | None] = queue.Queue(maxsize=1000)
        self._closed = False
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as output:
            while not self._closed and (line := output.readline(_LINE_LIMIT)):
                self._lines.put(line)
        self._lines.put(None)

    def send(self, line: str) -> None:
        assert self._child.stdin
        with contextlib.suppress(OSError):  # It has died, as `receive` will find.
            os.write(self._child.stdin.fileno(), f"{line}\n".encode())

    def receive(
        self, deadline: float, patience: Callable[[], tuple[object, float]]
    ) -> bytes | Loss:
        """The next line, or why there is none.

        `patience` says how far the process has come, and how long it may stay there. Only time
        that it spends running or asleep counts, so a busy machine does not make it seem stuck.
        """
        mark: object = object()
        spent = used = since = then = 0.0
        polls_since_exit = 0
        while True:
            if self._cancelled.is_set():
                raise Cancelled
            with contextlib.suppress(queue.Empty):
                return self._lines.get(timeout=_POLL) or "died"
            now, (progress, limit) = time.monotonic(), patience()
            if now > deadline:
                return "late"
            total, asleep = self._usage()
            if progress != mark:
                mark, spent, since = progress, 0.0, now
            else:
                spent += max(total - used, 0) or (now - then) * asleep
            used, then = max(total, used), now
            # A process that it started may hold the pipe open after it has gone.
            polls_since_exit += self._child.poll() is not None
            if polls_since_exit > 25:
                return "died"
            if not polls_since_exit and (spent > limit or now - since > limit * _CLOCK_FACTOR):
                return "stuck"

    def _usage(self) -> tuple[float, bool]:
        """The processor time so far, and whether the process waits for something else."""
        try:
            # On Windows, a virtual environment's python.exe only starts the real one.
            family = self._watched.children() if sys.platform == "win32" else []
            total = sum(sum(each.cpu_times()[:2]) for each in [self._watched, *family])
            if not psutil.LINUX:  # No state tells sleep from waiting, but an idle machine does.
                return total, psutil.cpu_percent() < 90
            threads = (psutil.Process(thread.id) for thread in self._watched.threads())
            return total, all(it.status() == psutil.STATUS_SLEEPING for it in threads)
        except psutil.Error:
            return 0.0, False

    def close(self) -> None:
        self._closed = True
        with contextlib.suppress(psutil.Error):
            for descendant in self._watched.children(recursive=True):
                with contextlib.suppress(psutil.Error):
                    descendant.kill()
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        self._child.wait()
        assert self._child.stdin
        self._child.stdin.close()
        with contextlib.suppress(queue.Empty):  # Frees the reader, if it waits for room.
            while True:
                self._lines.get_nowait()


def _account(user: str | None) -> dict[str, Any]:
    """The arguments that make `Popen` run a command as `user`, with none of our groups."""
    if user is None or sys.platform == "win32":
        return {}
    import pwd

    return {"user": user, "group": pwd.getpwnam(user).pw_gid, "extra_groups": []}


def hand_over(folder: Path, settings: Settings) -> None:
    """Lets the account that runs the student's code use a scratch folder."""
    if settings.user:
        for path in [folder, *folder.rglob("*")]:
            if not path.is_symlink():
                shutil.chown(path, settings.user)
