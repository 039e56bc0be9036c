"""Starts, monitors and kills the processes that compile or run a student's code."""

import contextlib
import math
import os
import queue
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from pathlib import Path
from typing import Any, Literal, TypeVar

import psutil

from boardwork._errors import Cancelled
from boardwork._grading.model.settings import FILE_LIMIT, MB, Settings
from boardwork._grading.run.meter import Meter, measure_folder

T = TypeVar("T")
Crash = Literal["stuck", "died", "out_of_memory", "out_of_disk", "late"]
CRASH_WORDS: dict[str, str] = {
    "stuck": "never finishes",
    "died": "ends the program",
    "out_of_memory": "uses up all memory",
    "out_of_disk": "fills the disk",
}
"""The words in a report for each way in which a student's code can crash or hang its worker."""
# A callback that returns a progress marker and a timeout. The process counts as stuck if the marker
# stays the same for that many seconds of own time.
Timeout = Callable[[], tuple[object, float]]

_POLL = 0.02
_LINE_LIMIT = 1 << 20
_POLLS_AFTER_EXIT = 25
_OUTSIDE_SIGNALS = (9, 15)  # SIGKILL, which Windows does not name, and SIGTERM.
_DROPPED = ("PYTHON", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA", "CLASSPATH", "COV_CORE")


class Process:
    """A child process that exchanges lines of text over stdin and stdout. Closing it kills the
    child and all its descendants."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        settings: Settings,
        *,
        memory_mb: float,
        disk_folder: Path | None = None,
    ) -> None:
        """Starts the command in `folder`. The disk limit applies to `disk_folder`, which defaults
        to `folder`."""
        self._settings, self._memory, self._disk_folder = (
            settings,
            memory_mb * MB,
            disk_folder or folder,
        )
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_DROPPED)}
        fixed = {"PYTHONHASHSEED": str(settings.hash_seed), "OPENBLAS_NUM_THREADS": "1"}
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
            **_make_user_arguments(settings.user),
        )
        self._watched = psutil.Process(self._child.pid)
        self.meter = Meter(self._watched)
        if hasattr(self._watched, "rlimit"):
            with contextlib.suppress(psutil.Error, OSError, ValueError):
                self._watched.rlimit(psutil.RLIMIT_FSIZE, (FILE_LIMIT * MB, FILE_LIMIT * MB))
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
        with contextlib.suppress(OSError):  # The child has died, which `receive` will report.
            self._child.stdin.write(f"{line}\n".encode())
            self._child.stdin.flush()

    def receive(self, timeout: Timeout, until: float = math.inf) -> bytes | Crash:
        """The child's next line of output, or the kind of crash or timeout that prevented it. The
        result is "late" once the child's own time passes `until`, or the grade's deadline
        passes."""
        mark: object = object()
        since, polls_since_exit = 0.0, 0
        while True:
            if self._settings.cancelled.is_set():
                raise Cancelled
            if self._settings.is_past_deadline:
                return "late"
            with contextlib.suppress(queue.Empty):
                return self._lines.get(timeout=_POLL) or self._note_death()
            # The child may have exited while a grandchild still holds the pipe open.
            if self._child.poll() is not None:
                polls_since_exit += 1
                if polls_since_exit > _POLLS_AFTER_EXIT and self._lines.empty():
                    return self._note_death()
                continue
            self.meter.read(_POLL)
            progress, limit = timeout()
            if progress != mark:
                mark, since = progress, self.meter.own_time
            if self.meter.own_time > until:
                return "late"
            if self.meter.own_time - since > limit:
                return "stuck"
            if self.meter.measure_memory() > self._memory:
                return "out_of_memory"
            if measure_folder(self._disk_folder) > FILE_LIMIT * MB:
                return "out_of_disk"

    def _note_death(self) -> Crash:
        with contextlib.suppress(subprocess.TimeoutExpired):
            if -self._child.wait(timeout=1) in _OUTSIDE_SIGNALS:
                self._settings.disturbed.set()
        return "died"

    def has_succeeded(self) -> bool:
        """Waits for the child to exit, and returns whether its status is 0. Call this only after
        its output has ended."""
        return self._child.wait() == 0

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
        # Closing flushes, which fails if a line is still unsent.
        with contextlib.suppress(OSError):
            self._child.stdin.close()
        # Drain the queue, in case the reader thread is blocked on it.
        with contextlib.suppress(queue.Empty):
            while True:
                self._lines.get_nowait()


@contextlib.contextmanager
def killing_strays(scratch: Path) -> Iterator[None]:
    """Afterwards, kills each new process that came from a worker in `scratch`. That finds a daemon,
    which `Process.close` cannot: it has left its parent and its process group, but it has inherited
    the worker's TMPDIR or working directory."""
    before = set(psutil.pids())
    try:
        yield
    finally:
        for pid in set(psutil.pids()) - before:
            with contextlib.suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                folders = process.environ().get("TMPDIR", ""), process.cwd()
                if any(Path(folder).is_relative_to(scratch) for folder in folders):
                    process.kill()


def as_finished(futures: Iterable[Future[T]]) -> Iterator[Future[T]]:
    """Like `as_completed`, but polls, because on Windows Ctrl-C cannot interrupt a plain wait."""
    waiting = set(futures)
    while waiting:
        finished, waiting = wait(waiting, timeout=0.1, return_when=FIRST_COMPLETED)
        yield from finished


def _make_user_arguments(user: str | None) -> dict[str, Any]:
    """The arguments that make `Popen` run a command as `user`, with none of our groups."""
    if user is None or sys.platform == "win32":
        return {}
    import pwd

    return {"user": user, "group": pwd.getpwnam(user).pw_gid, "extra_groups": []}


def grant_access(folder: Path, settings: Settings) -> None:
    """Makes the account that runs the student's code the owner of a scratch folder, if there is
    such an account."""
    if settings.user:
        for path in [folder, *folder.rglob("*")]:
            if not path.is_symlink():
                shutil.chown(path, settings.user)
