"""One worker as its parent sees it: a process, a folder of its own, and the exchange file.

A worker first says that it is `ready`, then which statement it is `at` while it loads the code, and
then outlines the classes. Each of those is a line of JSON. After that it obeys these lines:

- `bind NAME=OTHER ...`: where the assignment says NAME, use the submission's OTHER. No reply.
  NAME is a class or `Class.method`, as the built-in editions have it. For tests, `Class:method` is
  as the edition that was set has it, and `module:` is bound to its file. `Class.__init__` is for
  any of the submission's classes.
- `run N`: the exchange file holds N zero words and then N requests. The worker overwrites one word
  with each answer, and replies with a description of the last call. So when it hangs or dies, the
  first zero names the call.
- `look`: it replies with the data members of the object in slot 0.
- `trace JSON`, `cure JSON`: Python's experiments for the lines behind a fault.

A worker that runs tests obeys `bind` and `test`, which `testing.py` describes.
"""

import bisect
import math
import shutil
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from boardwork._errors import NotGraded
from boardwork._grading.model.settings import MB, Settings
from boardwork._grading.run import replies
from boardwork._grading.run.process import Loss, Patience, Process, hand_over
from boardwork._grading.run.protocol import ANSWER, REQUEST_SIZE
from boardwork._grading.run.replies import Reply

Place = tuple[str, int]

_START_LIMIT = 60
"""The seconds of its own that an interpreter may take to start."""


@dataclass(frozen=True)
class Launch:
    """How to start the workers of one submission."""

    files: Path
    """Each worker gets a copy of this folder, so that none finds what another has written."""
    folder: Path
    """Where it starts, within that copy."""
    command: Callable[[Path, Path, list[Place]], list[str]]
    """Takes the copy, the exchange file and the statements to leave out."""
    overhead_mb: int
    """The memory that a worker needs beyond the limit for the student's code."""


def require_disk(folder: Path) -> None:
    """On a full disk, the student's own writes fail too."""
    if shutil.disk_usage(folder).free < MB:
        raise NotGraded(f"no space is left on the disk that holds {tempfile.gettempdir()}")


class Worker:
    def __init__(
        self, launch: Launch, skip: list[Place], scratch: Path, settings: Settings
    ) -> None:
        self._settings = settings
        self._home = Path(tempfile.mkdtemp(dir=scratch))
        copy, exchange = self._home / "files", self._home / "exchange"
        shutil.copytree(launch.files, copy, copy_function=shutil.copyfile)
        exchange.touch()
        hand_over(self._home, settings)
        self.process = Process(
            launch.command(copy, exchange, skip),
            copy / launch.folder,
            settings,
            memory_mb=settings.memory_limit + launch.overhead_mb,
            home=copy,
        )
        self._exchange = exchange
        self.place: Place | None = None
        """The top-level statement that it last began."""

    def greet(self) -> Reply | Loss:
        """The outline. Until the worker is ready, none of the student's code has run."""
        output = []
        while isinstance(line := self.process.receive(lambda: (None, _START_LIMIT)), bytes):
            if "ready" in (replies.parse(line) or {}):
                return self.reply(
                    lambda: (None, self._settings.call_limit * (1 if self.place else 10))
                )
            output.append(line[:300].decode(errors="replace").strip())
        if line == "late":
            return line
        raise NotGraded(
            f"a process for the submission did not start. {' '.join(output[-3:])}".strip()
        )

    def reply(self, patience: Patience, until: float = math.inf) -> Reply | Loss:
        while isinstance(line := self.process.receive(patience, until), bytes):
            reply = replies.parse(line)
            if reply is not None and "at" not in reply:
                return reply
            self.place = replies.place(reply or {}) or self.place
        return line

    def bind(self, names: Mapping[str, str]) -> None:
        self.process.send(" ".join(["bind", *map("=".join, names.items())]))

    def begin(self, requests: bytes) -> None:
        count = len(requests) // REQUEST_SIZE
        with self._exchange.open("r+b") as file:
            file.write(bytes(count * ANSWER.size) + requests)
        self.process.send(f"run {count}")

    def answers(self, count: int) -> bytes:
        """Those that it has given so far, of `count`."""
        with self._exchange.open("rb") as file:
            words = file.read(count * ANSWER.size)
        done = bisect.bisect(memoryview(words).cast("Q"), False, key=lambda word: word == 0)
        return words[: done * ANSWER.size]

    def close(self) -> None:
        self.process.close()
        shutil.rmtree(self._home, ignore_errors=True)
