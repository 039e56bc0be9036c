"""A submission that can be called, whatever becomes of the processes that run it."""

import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from boardwork._grading import replies
from boardwork._grading.process import Loss, Process, hand_over
from boardwork._grading.replies import Members, Outline, Raised, Reply, Seen
from boardwork._grading.settings import Settings

Place = tuple[str, int]
# The command that starts a worker, given its exchange file and the statements to leave out.
Command = Callable[[Path, list[Place]], list[str]]

CALL_SIZE = 6
LOAD = bytes(CALL_SIZE)
_CAPACITY = 1 << 18
_STUCK, _DIED, _OUT_OF_MEMORY = b"\x0b", b"\x0c", b"\x0d"
# While searching, a call is given up on after this share of its limit. It gets all of the limit
# before anything is held against it.
_HASTE = 0.07


@dataclass(frozen=True)
class Result:
    """What the last call of a script did in a new process."""

    text: str
    error: Raised | None = None
    lost: bool = False


class _Worker:
    """One process, and the file through which it gets calls and gives answers."""

    def __init__(self, subject: "Subject") -> None:
        descriptor, name = tempfile.mkstemp(dir=subject.scratch)
        self.exchange = os.fdopen(descriptor, "r+b", buffering=0)
        self.exchange.truncate(_CAPACITY * (CALL_SIZE + 1))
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
        self._search_ends = self._all_ends = float("inf")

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
                self._search_ends = time.monotonic() + self.settings.seconds
                self._all_ends = self._search_ends + self.settings.seconds / 2 + 2 * limit
                return Outline.read(reply)
            self._drop(0)
            if worker.place is None:
                break
            self.skipped.append((worker.place, reply))
        return None

    def run(
        self, batches: list[bytes], purpose: Literal["search", "explain", "wait"]
    ) -> list[bytes]:
        """The answers to each batch, as `src/grading/subject.rs` describes."""
        deadline = self._search_ends if purpose == "search" else self._all_ends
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
        if purpose == "wait" and not answers[0].endswith((_STUCK, _OUT_OF_MEMORY)):
            self._patience = patience  # It was only slow.
        self.calls += sum(map(len, answers))
        return answers

    def progress(self, done: int, total: int) -> None:
        if self.settings.progress:
            self.settings.progress(done, total)

    def confirm(self, calls: bytes) -> Result | None:
        """Makes the calls in a new process. None means that they did not all get made."""
        self._drop(0)
        deadline = max(self._all_ends, time.monotonic() + self.settings.call_limit + 1)
        answers, reply = self._exchange(0, calls, deadline, self._patience)
        if len(answers) * CALL_SIZE < len(calls):
            return None
        if reply is not None:
            seen = Seen.read(reply)
            return Result(str(seen.error or seen.value), seen.error)
        text = {
            _STUCK: f"no answer within {self.settings.call_limit:g} s",
            _OUT_OF_MEMORY: f"it used up the {self.settings.memory_limit} MB of memory",
        }.get(answers[-1:], "the program ended")
        return Result(text, lost=True)

    def members_after(self, calls: bytes) -> Members | None:
        """The data members of the board that these calls make, if they do make one."""
        deadline = max(self._all_ends, time.monotonic() + self.settings.call_limit)
        answers, reply = self._exchange(0, LOAD + calls, deadline, self._patience)
        if reply is None or answers[1:2] != b"\x05":
            return None
        self._live[0].process.send("look 0")
        look = self._live[0].reply(deadline, lambda: (None, self.settings.call_limit))
        if isinstance(look, dict):
            return Members.read(look)
        self._drop(0)
        return None

    @property
    def is_out_of_time(self) -> bool:
        return time.monotonic() > self._search_ends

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
            if not isinstance(self._greet(self._live[number], deadline), dict):
                self._drop(number)
                return b"", None
        worker, count = self._live[number], len(calls) // CALL_SIZE

        def is_loading(done: int) -> bool:
            return calls[done * CALL_SIZE : (done + 1) * CALL_SIZE] in (LOAD, b"")

        def progress() -> tuple[int, float]:
            done = len(worker.answers(count))
            return done, 10 * self.settings.call_limit if is_loading(done) else patience

        worker.exchange.seek(0)
        worker.exchange.write(bytes(count) + calls)
        worker.process.send(f"run {count}")
        reply = worker.reply(deadline, progress)
        answers = worker.answers(count)
        if isinstance(reply, dict) and len(answers) == count:
            self.color_getters |= Seen.read(reply).color_getters
            return answers, reply
        self._drop(number)
        if (
            reply != "late"
            and not answers.endswith(_OUT_OF_MEMORY)
            and not is_loading(len(answers))
        ):
            answers += _STUCK if reply == "stuck" else _DIED
        return answers, None

    def _drop(self, number: int) -> None:
        if worker := self._live.pop(number, None):
            worker.close()
