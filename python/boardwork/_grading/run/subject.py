"""The subject of an exam: runs calls on a submission, and restarts workers that crash or hang."""

import contextlib
import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from boardwork._errors import NotGraded, Unusable
from boardwork._grading.model.settings import FILE_LIMIT, Settings
from boardwork._grading.run import replies
from boardwork._grading.run.aliases import Aliases
from boardwork._grading.run.exam import CallResult
from boardwork._grading.run.process import Crash, as_finished
from boardwork._grading.run.protocol import ANSWER, CRASHES, LOAD, LOADS, MADE, REQUEST, count_calls
from boardwork._grading.run.replies import BatchEnd, Members, Outline, Place, Reply
from boardwork._grading.run.worker import Launch, Worker, require_disk

Purpose = Literal["required", "core", "optional", "confirm"]
"""Why an exam runs a batch: as a required check, as a core check that a slow solution may leave
out, for the wider search, or to confirm a mistake. `src/grading/subject.rs` defines these."""

# While looking for mistakes, a call times out after this fraction of the call limit. A timeout is
# charged only if it is confirmed with the full limit.
_SEARCH_TIMEOUT_SHARE = 0.07
_CORE_SECONDS = 40
"""The own time for the core checks that a slow solution may leave out."""
_MAX_SKIPPED_STATEMENTS = 3
"""How many top-level statements may crash or hang a worker, and be skipped, before loading is given
up."""
_SCRIPTS_AT_ONCE = 100
_Hash = Annotated[int, msgspec.Meta(ge=0, lt=1 << 32)]
_Fact = tuple[_Hash, _Hash, _Hash]
_Change = tuple[list[_Fact], list[_Fact]]


@dataclass
class _Batch:
    """The result of sending a batch of requests to a worker."""

    answers: bytes = b""
    reply: Reply | None = None
    seconds: float = 0
    """The own time that the worker spent on the batch, in seconds."""


class Subject:
    """Runs batches of calls for an exam, and restarts a worker that crashes or hangs."""

    def __init__(self, launch: Launch, scratch: Path, settings: Settings) -> None:
        self._launch, self._scratch, self._settings = launch, scratch, settings
        self.workers = settings.workers
        self.calls = 0
        self.skipped: dict[Place, Crash] = {}
        """The top-level statements that killed a worker, which later workers skip."""
        self.last_result = CallResult("")
        """What the last call did, in the latest batch that was run to confirm a mistake."""
        self._aliases = Aliases()
        self._color_getters: dict[str, str] = {}
        self._live: dict[int, Worker] = {}
        self._search_timeout = settings.call_limit * _SEARCH_TIMEOUT_SHARE
        self._time_left = {
            "required": math.inf,
            "core": _CORE_SECONDS,
            "optional": settings.search_seconds,
        }

    def __enter__(self) -> "Subject":
        return self

    def __exit__(self, *_: object) -> None:
        self.close_workers()

    def load(self) -> Outline | None:
        """Starts the first worker, and returns the classes that it loaded. None if the student's
        code crashed or hung on every attempt."""
        if self.workers > 1:  # The wider search needs it, and it can load beside the first.
            self._start(1)
        for _ in range(_MAX_SKIPPED_STATEMENTS + 1):
            worker = self._start(0)
            reply = worker.wait_until_loaded()
            if reply == "died":  # It may have been killed from outside, so try once more.
                self._drop(0)
                worker = self._start(0)
                reply = worker.wait_until_loaded()
            require_disk(self._scratch)
            if isinstance(reply, dict):
                return replies.read(reply, Outline)
            if reply == "late":
                limit = self._settings.clock_seconds
                raise NotGraded(
                    f"the clock limit of {limit:g} s ran out before the code had loaded"
                )
            self.close_workers()
            if worker.place is None or worker.place in self.skipped:
                break
            self.skipped[worker.place] = reply
        return None

    def bind(self, aliases: Aliases) -> None:
        """Makes every worker use these aliases from now on."""
        self._aliases = aliases
        for worker in self._live.values():
            worker.send("bind", aliases=self.aliases)

    @property
    def aliases(self) -> Aliases:
        """The aliases that were bound, and the colour getters that workers have found since."""
        methods = dict(self._aliases.methods)
        for piece, getter in self._color_getters.items():
            if getter != "getColor" and getter.isidentifier():
                methods[piece] = {"getColor": getter} | methods.get(piece, {})
        return replace(self._aliases, methods=methods)

    def run(self, batches: list[bytes], purpose: Purpose) -> list[bytes]:
        """Runs batches of requests, in parallel if possible, and returns the answers to each.
        `src/grading/subject.rs` describes the contract."""
        if purpose == "confirm":
            return [self._confirm(batch) for batch in batches]
        at_once = min(len(batches), self.workers)
        allowance = self._time_left[purpose] / len(batches)

        def run_on_worker(number: int, requests: bytes) -> _Batch:
            return self._exchange(number, requests, self._search_timeout, allowance)

        if at_once == 1:
            done = [run_on_worker(0, batch) for batch in batches]
        else:
            with ThreadPoolExecutor(len(batches)) as pool:
                try:
                    futures = [pool.submit(run_on_worker, *job) for job in enumerate(batches)]
                    for future in as_finished(futures):
                        future.result()
                except KeyboardInterrupt:
                    self._settings.cancelled.set()
                    raise
            done = [future.result() for future in futures]
        self._time_left[purpose] -= sum(batch.seconds for batch in done)
        return [
            self._record_calls(requests, batch)
            for requests, batch in zip(batches, done, strict=True)
        ]

    def progress(self, done: int, total: int) -> None:
        if self._settings.progress:
            self._settings.progress(done, total)

    def inspect_members(self, calls: bytes) -> Members | None:
        """Runs a script, and lists the data members of the board that it constructs. None if that
        fails."""
        limit = self._settings.call_limit
        for _ in range(2):  # On a failure, retry once in a new worker.
            batch = self._exchange(0, LOAD + calls, limit)
            if batch.reply is not None and batch.answers.startswith(MADE, ANSWER.size):
                self._live[0].send("inspect")
                if isinstance(look := self._live[0].receive(lambda: (None, limit)), dict):
                    return replies.read(look, Members)
            self._drop(0)
        return None

    def experiment(self, command: str, job: Reply, seconds: float) -> tuple[Reply, float]:
        """Sends a command to a worker. Returns the reply and the own time that it took. The reply
        is empty if the worker crashes, or takes more than `seconds`."""
        worker = self._get_worker(0) if seconds > 0 else None
        if worker is None:
            return {}, 0
        meter = worker.process.meter
        meter.read()
        began = meter.own_time
        worker.send(command, **job)
        reply = worker.receive(lambda: (None, math.inf), began + seconds)
        meter.read()
        if not isinstance(reply, dict):
            self._drop(0)
        return reply if isinstance(reply, dict) else {}, meter.own_time - began

    def watch(self, scripts: list[tuple[bytes, int]]) -> list[list[_Change]]:
        """As `Subject::watch` in `src/grading/subject.rs`."""
        jobs = [(script.hex(), known) for script, known in scripts]
        return self._observe("watch", jobs, list[_Change])

    def trace(self, scripts: list[bytes]) -> list[list[_Hash]]:
        """As `Subject::trace`."""
        return self._observe("list_lines", [script.hex() for script in scripts], list[_Hash])

    def describe_slots(self, calls: bytes, slots: list[int]) -> dict[str, replies.SlotText]:
        """What some slots hold after a script, by their hashes."""
        job = {"script": (LOAD + calls).hex(), "slots": slots}
        reply, _ = self.experiment("describe", job, 10 * self._settings.call_limit)
        return replies.read(reply, replies.Slots).slots

    def _observe(self, command: str, jobs: Sequence[object], kind: Any) -> list[Any]:
        """A result for each job. It is empty where the worker failed, which costs no points."""
        results, seconds = [], 10 * self._settings.call_limit
        for start in range(0, len(jobs), _SCRIPTS_AT_ONCE):
            scripts = jobs[start : start + _SCRIPTS_AT_ONCE]
            reply, _ = self.experiment(command, {"scripts": scripts}, seconds)
            found = []
            with contextlib.suppress(LookupError, TypeError, msgspec.MsgspecError):
                data = self._live[0].read_result(reply["size"])
                found = msgspec.json.decode(data, type=list[kind])
            results += found if len(found) == len(scripts) else [[]] * len(scripts)
        return results

    def _record_calls(self, requests: bytes, batch: _Batch) -> bytes:
        self.calls += count_calls(requests[: len(batch.answers) // ANSWER.size * REQUEST.size])
        return batch.answers

    def _confirm(self, requests: bytes) -> bytes:
        self.close_workers()
        settings = self._settings
        batch = self._exchange(0, requests, settings.call_limit)
        require_disk(self._scratch)
        if batch.reply is not None:
            seen = replies.read(batch.reply, BatchEnd)
            self.last_result = CallResult(
                str(seen.error or seen.value), seen.error, seen.long_value
            )
        else:
            texts = {
                CRASHES["stuck"]: f"no answer within {settings.call_limit:g} s",
                CRASHES["out_of_memory"]: f"it used up the {settings.memory_limit} MB of memory",
                CRASHES["out_of_disk"]: f"it wrote more than {FILE_LIMIT} MB to files",
            }
            self.last_result = CallResult(
                texts.get(batch.answers[-ANSWER.size :], "the program ended")
            )
        if batch.reply is not None and batch.seconds > self._search_timeout:
            self._search_timeout = (
                settings.call_limit
            )  # The code is slow but does answer, so the short timeout would cut off good calls.
        return self._record_calls(requests, batch)

    def _exchange(
        self, number: int, requests: bytes, timeout: float, allowance: float = math.inf
    ) -> _Batch:
        """Sends requests to a worker, and collects the answers until a call crashes or times out.
        If the worker dies while reloading the code, the rest continues in a new worker, because the
        reload was the grader's doing and not the student's."""
        whole = _Batch()
        while requests and whole.seconds < allowance and (worker := self._get_worker(number)):
            count = len(requests) // REQUEST.size
            reply, seconds = self._wait(worker, requests, timeout, allowance - whole.seconds)
            answers = worker.read_answers(count)
            whole.answers += answers
            whole.seconds += seconds
            requests = requests[len(answers) // ANSWER.size * REQUEST.size :]
            if isinstance(reply, dict) and not requests:
                for piece, getter in replies.read(reply, BatchEnd).getters.items():
                    self._color_getters.setdefault(piece, getter)
                whole.reply = reply
                break
            self._drop(number)
            if reply == "late" or not requests or answers.endswith(CRASHES["out_of_memory"]):
                break
            if not requests.startswith(LOADS):
                whole.answers += CRASHES["died" if isinstance(reply, dict) else reply]
                break
            whole.answers += MADE
            requests = requests[REQUEST.size :]
        return whole

    def _wait(
        self, worker: Worker, requests: bytes, timeout: float, allowance: float
    ) -> tuple[Reply | Crash, float]:
        """Sends requests to a worker and waits. Returns its reply or crash, and the own time that
        it used."""

        def progress() -> tuple[int, float]:
            done = len(worker.read_answers(len(requests) // REQUEST.size)) // ANSWER.size
            is_ours = requests[done * REQUEST.size :][: REQUEST.size] in (*LOADS, b"")
            return done, 10 * self._settings.call_limit if is_ours else timeout

        meter = worker.process.meter
        meter.read()
        began = meter.own_time
        worker.start_batch(requests)
        reply = worker.receive(progress, began + allowance)
        meter.read()
        return reply, meter.own_time - began

    def _get_worker(self, number: int) -> Worker | None:
        """The worker with this number, which is started if necessary. None if the grade's deadline
        has passed."""
        if self._settings.is_past_deadline:
            return None
        worker = self._live.get(number) or self._start(number)
        if not worker.is_loaded:
            greeting = worker.wait_until_loaded()
            if not isinstance(greeting, dict):
                self._drop(number)
                require_disk(self._scratch)
                if greeting == "late":
                    return None
                raise Unusable(
                    "The code loaded once, but exited or never finished when loaded again."
                )
            worker.send("bind", aliases=self.aliases)
        return worker

    def _start(self, number: int) -> Worker:
        self._live[number] = Worker(self._launch, list(self.skipped), self._scratch, self._settings)
        return self._live[number]

    def _drop(self, number: int) -> None:
        if worker := self._live.pop(number, None):
            worker.close()

    def close_workers(self) -> None:
        for number in list(self._live):
            self._drop(number)
