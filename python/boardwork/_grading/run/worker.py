"""The parent's side of one worker: a process, a folder of its own, and an exchange file.

Every message is one line of JSON. A worker sends `{"ready": true}`, then `{"at": PLACE}` before
each top-level statement of the student's, and then an outline of the classes. After that it obeys
commands such as `{"command": "run", "count": 3}`:

| Command | The worker |
|---|---|
| `bind` | uses the `aliases` from now on, and sends no reply |
| `run` | makes the `count` calls in the exchange file, and describes the last one |
| `inspect` | lists the data members of the object in slot 0 |
| `watch`, `list_lines` | runs `scripts` for the exam, and puts what it saw in the exchange file |
| `describe` | runs a `script`, and gives the names and values of some `slots` of the data |
| `trace`, `cure` | runs an experiment for `hints/python.py` |
| `test` | runs tests, as `suites/runner.py` describes |

The exchange file is binary. It holds a zero word for each call, and then the requests. The worker
overwrites each word with an answer, so if it hangs or dies, the first zero shows which call did it.
"""

import bisect
import contextlib
import functools
import json
import math
import os
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from boardwork._errors import NotGraded
from boardwork._grading.model.settings import MB, Settings
from boardwork._grading.run import replies
from boardwork._grading.run.process import Crash, Process, Timeout, grant_access
from boardwork._grading.run.protocol import ANSWER, REQUEST
from boardwork._grading.run.replies import Place, Reply

_START_LIMIT = 60
"""The seconds of own time that Python or the JVM may take to start."""


@dataclass(frozen=True)
class Launch:
    """How to start the workers of one submission."""

    files: Path
    """Each worker gets its own copy of this folder, so that it cannot see files that another worker
    wrote."""
    folder: Path
    """A worker's working directory, relative to its copy of `files`."""
    command: Callable[[Path, Path, list[Place]], list[str]]
    """Builds a worker's command line from its copy of `files`, the file for its requests and
    answers, and the top-level statements to skip."""
    overhead_mb: int
    """The memory that a worker needs on top of the limit for the student's code."""


def require_disk(folder: Path) -> None:
    """Raises NotGraded if the disk is full, so that the student is not charged for the failures
    that would follow."""
    if shutil.disk_usage(folder).free < MB:
        raise NotGraded(f"no space is left on the disk that holds {tempfile.gettempdir()}")


class Worker:
    def __init__(
        self, launch: Launch, skip: list[Place], scratch: Path, settings: Settings
    ) -> None:
        self._settings = settings
        self._folder = Path(tempfile.mkdtemp(dir=scratch))
        copy, self._exchange = self._folder / "files", self._folder / "exchange"
        shutil.copytree(launch.files, copy, copy_function=shutil.copyfile)
        self._exchange.touch()
        grant_access(self._folder, settings)
        self.process = Process(
            launch.command(copy, self._exchange, skip),
            copy / launch.folder,
            settings,
            memory_mb=settings.memory_limit + launch.overhead_mb,
            disk_folder=copy,
        )
        self.is_loaded = False
        self.place: Place | None = None
        """The top-level statement of the student's that the worker began last."""

    def wait_until_loaded(self) -> Reply | Crash:
        """Waits for the worker to load the student's code, and returns its description of the
        classes. A failure before the worker says `ready` is the grader's, and raises NotGraded."""
        output, limit = [], self._settings.call_limit
        while isinstance(line := self.process.receive(lambda: (None, _START_LIMIT)), bytes):
            if "ready" in (replies.parse(line) or {}):
                self.is_loaded = True
                return self.receive(lambda: (None, limit if self.place else 10 * limit))
            output.append(line[:300].decode(errors="replace").strip())
        if line == "late":
            return line
        raise NotGraded(
            f"a process for the submission did not start. {' '.join(output[-3:])}".strip()
        )

    def send(self, command: str, **fields: object) -> None:
        encode = functools.partial(msgspec.to_builtins, enc_hook=str)
        self.process.send(json.dumps({"command": command, **fields}, default=encode))

    def receive(self, timeout: Timeout, until: float = math.inf) -> Reply | Crash:
        """The next reply. Progress messages, and lines that are not JSON, are passed over."""
        while isinstance(line := self.process.receive(timeout, until), bytes):
            reply = replies.parse(line)
            if reply is not None and "at" not in reply:
                return reply
            self.place = replies.read(reply or {}, replies.Progress).at or self.place
        return line

    def start_batch(self, requests: bytes) -> None:
        count = len(requests) // REQUEST.size
        with self._exchange.open("r+b") as file:
            file.write(bytes(count * ANSWER.size) + requests)
        self.send("run", count=count)

    def read_answers(self, count: int) -> bytes:
        """The answers that the worker has written so far, to a batch of `count` calls."""
        with self._exchange.open("rb") as file:
            words = file.read(count * ANSWER.size)
        done = bisect.bisect(memoryview(words).cast("Q"), False, key=lambda word: word == 0)
        return words[: done * ANSWER.size]

    def read_result(self, size: int) -> bytes:
        with self._exchange.open("rb") as file:
            return file.read(size)

    def list_files(self) -> set[object]:
        """A snapshot of the worker's copy of the files, which any change to them alters."""
        found: set[object] = set()
        for folder, _, names in os.walk(self._folder / "files"):
            found.add(folder)
            for path in (Path(folder, name) for name in names):
                with contextlib.suppress(OSError):
                    found.add((path, path.lstat().st_size, path.lstat().st_mtime_ns))
        return found

    def close(self) -> None:
        self.process.close()
        shutil.rmtree(self._folder, ignore_errors=True)
