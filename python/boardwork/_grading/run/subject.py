"""A submission that can be called, whatever becomes of the processes that run it."""

import json
import math
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from boardwork._errors import NotGraded, Unusable
from boardwork._grading.model.settings import FILE_LIMIT, Settings
from boardwork._grading.run.process import Loss
from boardwork._grading.run.protocol import (
    ANSWER,
    LOAD,
    LOADS,
    LOSSES,
    MADE,
    REQUEST_SIZE,
    count_calls,
)
from boardwork._grading.run.replies import Members, Outline, Raised, Reply, Seen
from boardwork._grading.run.waiting import as_finished
from boardwork._grading.run.worker import Launch, Place, Worker, require_disk

Purpose = Literal["required", "optional", "confirm"]
"""As in `src/grading/subject.rs`."""

# While searching, a call is given up on after this share of its limit. It gets all of the limit
# before anything is held against it.
_HASTE = 0.07
_SKIPS = 3
"""How many top-level statements may cost a process each."""


@dataclass(frozen=True)
class Result:
    """What the last call of a script did in a new process."""

    text: str
    error: Raised | None = None


@dataclass
class _Batch:
    """What came of some requests."""

    answers: bytes = b""
    reply: Reply | None = None
    seconds: float = 0
    """The submission's own time."""


class Subject:
    """Runs batches of calls for the Rust core's exams, and starts a new worker when one is lost."""

    def __init__(self, launch: Launch, scratch: Path, settings: Settings) -> None:
        self._launch, self._scratch, self._settings = launch, scratch, settings
        self.workers = settings.workers
        self.calls = 0
        self.skipped: list[tuple[Place, Loss]] = []
        """The top-level statements that cost a process, and so are left out."""
        self.names: Mapping[str, str] = {}
        """For each of the assignment's names that has been bound, the submission's."""
        self.color_getters: dict[str, str] = {}
        """By piece: the one that a worker found first."""
        self.confirmed: dict[bytes, Result] = {}
        """By its requests: what each script did that ran in a new process."""
        self._live: dict[int, Worker] = {}
        self._patience = settings.call_limit * _HASTE
        self._time_left = settings.seconds

    def __enter__(self) -> "Subject":
        return self

    def __exit__(self, *_: object) -> None:
        self._drop_all()

    def load(self) -> Outline | None:
        """Starts the first worker. None means that the student's code ended each one."""
        while len(self.skipped) <= _SKIPS:
            worker = self._start(0)
            reply = worker.greet()
            require_disk(self._scratch)
            if isinstance(reply, dict):
                return Outline.read(reply)
            if reply == "late":
                limit = self._settings.clock_seconds
                raise NotGraded(
                    f"the clock limit of {limit:g} s ran out before the code had loaded"
                )
            self._drop(0)
            if worker.place is None:
                break
            self.skipped.append((worker.place, reply))
        return None

    def bind(self, names: Mapping[str, str]) -> None:
        """From now on, workers use these of the submission's names for the assignment's."""
        self.names = dict(names)
        for worker in self._live.values():
            worker.bind(self.all_names)

    @property
    def all_names(self) -> dict[str, str]:
        """Those that were bound, and the getters that workers have found."""
        found = self.color_getters.items()
        getters = {f"{piece}.getColor": it for piece, it in found if it != "getColor"}
        return getters | dict(self.names)

    def run(self, batches: list[bytes], purpose: Purpose) -> list[bytes]:
        """The answers to each batch, as `src/grading/subject.rs` describes."""
        if purpose == "confirm":
            return [self._confirm(batch) for batch in batches]
        at_once = min(len(batches), self.workers)
        allowance = self._time_left / len(batches) if purpose == "optional" else math.inf

        def on(number: int, requests: bytes) -> _Batch:
            return self._exchange(number, requests, self._patience, allowance)

        if at_once == 1:
            done = [on(0, batch) for batch in batches]
        else:
            with ThreadPoolExecutor(len(batches)) as pool:
                try:
                    futures = [pool.submit(on, *each) for each in enumerate(batches)]
                    for future in as_finished(futures):
                        future.result()
                except KeyboardInterrupt:
                    self._settings.cancelled.set()
                    raise
            done = [future.result() for future in futures]
        if purpose == "optional":
            self._time_left -= sum(batch.seconds for batch in done)
        return [self._counted(requests, it) for requests, it in zip(batches, done, strict=True)]

    def progress(self, done: int, total: int) -> None:
        if self._settings.progress:
            self._settings.progress(done, total)

    def members_after(self, calls: bytes) -> Members | None:
        """The data members of the board that these calls make, if they do make one."""
        limit = self._settings.call_limit
        for _ in range(2):  # The second time is in a new process.
            batch = self._exchange(0, LOAD + calls, limit)
            if batch.reply is not None and batch.answers.startswith(MADE, ANSWER.size):
                self._live[0].process.send("look")
                if isinstance(look := self._live[0].reply(lambda: (None, limit)), dict):
                    return Members.read(look)
            self._drop(0)
        return None

    def experiment(self, command: str, job: object, seconds: float) -> tuple[Reply, float]:
        """A worker's reply to a command, which is empty if it fails or takes more than `seconds`
        of its own time, and the time that it took."""
        worker = self._worker(0) if seconds > 0 else None
        if worker is None:
            return {}, 0
        meter = worker.process.meter
        meter.read()
        began = meter.own_time
        worker.process.send(f"{command} {json.dumps(job)}")
        reply = worker.reply(lambda: (None, math.inf), began + seconds)
        meter.read()
        if not isinstance(reply, dict):
            self._drop(0)
        return reply if isinstance(reply, dict) else {}, meter.own_time - began

    def _counted(self, requests: bytes, batch: _Batch) -> bytes:
        self.calls += count_calls(requests[: len(batch.answers) // ANSWER.size * REQUEST_SIZE])
        return batch.answers

    def _confirm(self, requests: bytes) -> bytes:
        self._drop_all()
        settings = self._settings
        batch = self._exchange(0, requests, settings.call_limit)
        require_disk(self._scratch)
        if batch.reply is not None:
            seen = Seen.read(batch.reply)
            result = Result(str(seen.error or seen.value), seen.error)
        else:
            texts = {
                LOSSES["stuck"]: f"no answer within {settings.call_limit:g} s",
                LOSSES["out_of_memory"]: f"it used up the {settings.memory_limit} MB of memory",
                LOSSES["out_of_disk"]: f"it wrote more than {FILE_LIMIT} MB to files",
            }
            result = Result(texts.get(batch.answers[-ANSWER.size :], "the program ended"))
        self.confirmed[requests.removeprefix(LOAD)] = result
        if batch.reply is not None and batch.seconds > self._patience:
            self._patience = settings.call_limit  # It may have been given up on, but is only slow.
        return self._counted(requests, batch)

    def _exchange(
        self, number: int, requests: bytes, patience: float, allowance: float = math.inf
    ) -> _Batch:
        """Goes on in a new process wherever loading the code anew fails, which is our own doing."""
        whole = _Batch()
        while requests and whole.seconds < allowance and (worker := self._worker(number)):
            count = len(requests) // REQUEST_SIZE
            reply, seconds = self._wait(worker, requests, patience, allowance - whole.seconds)
            answers = worker.answers(count)
            whole.answers += answers
            whole.seconds += seconds
            requests = requests[len(answers) // ANSWER.size * REQUEST_SIZE :]
            if isinstance(reply, dict) and not requests:
                self.color_getters = Seen.read(reply).color_getters | self.color_getters
                whole.reply = reply
                break
            self._drop(number)
            if reply == "late" or not requests or answers.endswith(LOSSES["out_of_memory"]):
                break
            if not requests.startswith(LOADS):
                whole.answers += LOSSES["died" if isinstance(reply, dict) else reply]
                break
            whole.answers += MADE
            requests = requests[REQUEST_SIZE:]
        return whole

    def _wait(
        self, worker: Worker, requests: bytes, patience: float, allowance: float
    ) -> tuple[Reply | Loss, float]:
        """The worker's reply to some requests, and how much of its own time they took."""

        def progress() -> tuple[int, float]:
            done = len(worker.answers(len(requests) // REQUEST_SIZE)) // ANSWER.size
            is_ours = requests[done * REQUEST_SIZE :][:REQUEST_SIZE] in (*LOADS, b"")
            return done, 10 * self._settings.call_limit if is_ours else patience

        meter = worker.process.meter
        meter.read()
        began = meter.own_time
        worker.begin(requests)
        reply = worker.reply(progress, began + allowance)
        meter.read()
        return reply, meter.own_time - began

    def _worker(self, number: int) -> Worker | None:
        """A live worker, unless the clock has run out."""
        if self._settings.is_past_deadline:
            return None
        if number not in self._live:
            greeting = self._start(number).greet()
            if not isinstance(greeting, dict):
                self._drop(number)
                require_disk(self._scratch)
                if greeting == "late":
                    return None
                raise Unusable(
                    "The code loaded once, but exited or never finished when loaded again."
                )
            self._live[number].bind(self.all_names)
        return self._live[number]

    def _start(self, number: int) -> Worker:
        skip = [place for place, _ in self.skipped]
        self._live[number] = Worker(self._launch, skip, self._scratch, self._settings)
        return self._live[number]

    def _drop(self, number: int) -> None:
        if worker := self._live.pop(number, None):
            worker.close()

    def _drop_all(self) -> None:
        for number in list(self._live):
            self._drop(number)
