"""A submission that can be called, whatever becomes of the processes that run it."""

import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from boardwork._grading.model.errors import Unusable
from boardwork._grading.model.settings import Settings
from boardwork._grading.run import replies
from boardwork._grading.run.process import Loss, Process, hand_over
from boardwork._grading.run.protocol import DIED, LOAD, MADE, OUT_OF_MEMORY, SIZE, STUCK
from boardwork._grading.run.replies import Members, Outline, Raised, Reply, Seen

Place = tuple[str, int]
# The command that starts a worker, given its exchange file and the statements to leave out.
Command = Callable[[Path, list[Place]], list[str]]

_CAPACITY = 1 << 18
# While searching, a call is given up on after this share of its limit. It gets all of the limit
# before anything is held against it.
_HASTE = 0.07
_LOADS_ONCE = "The code loaded once, but when it was loaded again it exited or never finished."


@dataclass(frozen=True)
class Result:
    """What the last call of a script did in a new process."""

    text: str
    error: Raised | None = None


class _Worker:
    """One process, and the file through which it gets calls and gives answers."""

    def __init__(self, subject: "Subject") -> None:
        descriptor, name = tempfile.mkstemp(dir=subject.scratch)
        self.exchange = os.fdopen(descriptor, "r+b", buffering=0)
        self.exchange.truncate(_CAPACITY * (SIZE + 1))
        hand_over(Path(name), subject.settings)
        command = subject.command(Path(name), [place for place, _ in subject.skipped])
        self.process = Process(command, subject.folder, subject.settings)
        self.place: Place | None = None

    def reply(self, deadline: float, patience: Callable[[], tuple[object, float]]) -> Reply | Loss:
        while isinstance(line := self.process.receive(deadline, patience), bytes):
            reply = replies.parse(line)
            if reply is not None and "at" not in reply:
                return reply
            self.place = replies.place(reply or {}) or self.place
            if time.monotonic() > deadline:
                return "late"
        return line

    def answers(self, count: int) -> bytes:
        self.exchange.seek(0)
        return self.exchange.read(count).partition(b"\0")[0]

    def close(self) -> None:
        self.process.close()
        self.exchange.close()


class Subject:
    """Runs batches of calls for the Rust core's exams, and starts a new worker when one is lost."""

    def __init__(self, command: Command, folder: Path, scratch: Path, settings: Settings) -> None:
        self.command, self.folder, self.scratch, self.settings = command, folder, scratch, settings
        self.workers = settings.workers
        self.calls = 0
        self.skipped: list[tuple[Place, Loss]] = []
        """The top-level statements that cost a process, and so are left out."""
        self.color_getters: dict[str, str] = {}
        self._live: dict[int, _Worker] = {}
        self._patience = settings.call_limit * _HASTE
        self._deadlines: dict[str, float] = {}

    def __enter__(self) -> "Subject":
        return self

    def __exit__(self, *_: object) -> None:
        for number in list(self._live):
            self._drop(number)

    def load(self) -> Outline | None:
        """Starts the first worker, and then the clock. None means that no worker would start."""
        while len(self.skipped) <= 3:
            worker = self._live[0] = _Worker(self)
            limit = self.settings.call_limit
            reply = self._greet(worker, time.monotonic() + 20 * limit + 60)
            if isinstance(reply, dict):
                now, seconds = time.monotonic(), self.settings.seconds
                ends = {"survey": 0.3 * seconds, "search": seconds}
                ends |= dict.fromkeys(("explain", "wait"), 1.5 * seconds + 2 * limit)
                self._deadlines = {purpose: now + end for purpose, end in ends.items()}
                return Outline.read(reply)
            self._drop(0)
            if worker.place is None:
                break
            self.skipped.append((worker.place, reply))
        return None

    def run(
        self, batches: list[bytes], purpose: Literal["survey", "search", "explain", "wait"]
    ) -> list[bytes]:
        """The answers to each batch, as `src/grading/subject.rs` describes."""
        deadline = self._deadlines[purpose]
        patience = self.settings.call_limit if purpose == "wait" else self._patience

        def on(number: int, batch: bytes) -> bytes:
            return self._exchange(number, batch, deadline, patience)[0]

        if min(len(batches), self.workers) == 1:
            answers = [on(0, batch) for batch in batches]
        else:
            with ThreadPoolExecutor(len(batches)) as pool:
                try:
                    answers = list(pool.map(on, range(len(batches)), batches))
                except KeyboardInterrupt:
                    self.settings.cancelled.set()
                    raise
        if purpose == "wait" and not answers[0].endswith((STUCK, OUT_OF_MEMORY)):
            self._patience = patience  # It was only slow.
        self.calls += sum(map(len, answers))
        return answers

    def progress(self, done: int, total: int) -> None:
        if self.settings.progress:
            self.settings.progress(done, total)

    def confirm(self, calls: bytes) -> Result | None:
        """Makes the calls in a new process. None means that they did not all get made."""
        self._drop(0)
        limit = self.settings.call_limit
        deadline = max(self._deadlines["wait"], time.monotonic() + 2 * limit + 1)
        answers, reply = self._exchange(0, calls, deadline, limit)
        if len(answers) * SIZE < len(calls):
            return None
        if reply is not None:
            seen = Seen.read(reply)
            return Result(str(seen.error or seen.value), seen.error)
        text = {
            STUCK: f"no answer within {self.settings.call_limit:g} s",
            OUT_OF_MEMORY: f"it used up the {self.settings.memory_limit} MB of memory",
        }.get(answers[-1:], "the program ended")
        return Result(text)

    def members_after(self, calls: bytes) -> Members | None:
        """The data members of the board that these calls make, if they do make one."""
        deadline = max(self._deadlines["wait"], time.monotonic() + self.settings.call_limit)
        answers, reply = self._exchange(0, LOAD + calls, deadline, self._patience)
        if reply is None or answers[1:2] != MADE:
            return None
        self._live[0].process.send("look 0")
        look = self._live[0].reply(deadline, lambda: (None, self.settings.call_limit))
        if isinstance(look, dict):
            return Members.read(look)
        self._drop(0)
        return None

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() > self._deadlines["search"]

    def _greet(self, worker: _Worker, deadline: float) -> Reply | Loss:
        limit = self.settings.call_limit
        # Starting an interpreter is not the student's doing.
        return worker.reply(deadline, lambda: (None, limit if worker.place else limit + 30))

    def _exchange(
        self, number: int, calls: bytes, deadline: float, patience: float
    ) -> tuple[bytes, Reply | None]:
        if time.monotonic() > deadline:
            return b"", None
        if number not in self._live:
            self._live[number] = _Worker(self)
            if not isinstance(greeting := self._greet(self._live[number], deadline), dict):
                self._drop(number)
                if greeting != "late":
                    raise Unusable(_LOADS_ONCE)
                return b"", None
        worker, count = self._live[number], len(calls) // SIZE

        def is_loading(done: int) -> bool:
            return calls[done * SIZE : (done + 1) * SIZE] in (LOAD, b"")

        def progress() -> tuple[int, float]:
            done = len(worker.answers(count))
            return done, 3 * self.settings.call_limit if is_loading(done) else patience

        worker.exchange.seek(0)
        worker.exchange.write(bytes(count) + calls)
        worker.process.send(f"run {count}")
        reply = worker.reply(deadline, progress)
        answers = worker.answers(count)
        if isinstance(reply, dict) and len(answers) == count:
            self.color_getters |= Seen.read(reply).color_getters
            return answers, reply
        self._drop(number)
        if reply == "late" or answers.endswith(OUT_OF_MEMORY) or len(answers) == count:
            return answers, None
        if is_loading(len(answers)):
            raise Unusable(_LOADS_ONCE)
        return answers + (STUCK if reply == "stuck" else DIED), None

    def _drop(self, number: int) -> None:
        if worker := self._live.pop(number, None):
            worker.close()
