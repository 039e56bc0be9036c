"""Runs tests in a worker, and starts a new one when a test takes it down.

The command is `test MODE FAULT UNIT KEY...`. The worker loads the code anew, and runs the tests of
one unit, which is a file or a class, less those with these keys. FAULT is the number of the seeded
fault, or -1. Until it is done, it sends these:

- `{"begin": NAME, "key": KEY}`, and then `{"end": STATUS}`, with an `error` if there is one.
- `{"ask": QUESTION}`, about a call that a test makes. `src/grading/seeds.rs` describes the reply.
- `{"done": FAULTS}`, with those that would have changed an answer.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from boardwork._errors import Untried
from boardwork._grading.model.settings import Settings
from boardwork._grading.run import replies
from boardwork._grading.run.process import Loss
from boardwork._grading.run.replies import Raised, Reply
from boardwork._grading.run.worker import Launch, Place, Worker, require_disk

Mode = Literal["plain", "own", "right", "wrong"]
"""What the student's classes answer. With `plain` they are left alone. With `own` they give their
own answers, with `right` the right ones, and with `wrong` wrong ones, except where the seeded fault
applies."""

_FRAMEWORK_SECONDS = 5
"""What pytest or JUnit may take between tests, beyond the call limit."""
_BETWEEN_TESTS = "-"


@dataclass(frozen=True)
class Suite:
    """Tests that are ready to run."""

    launch: Launch
    units: Sequence[str]
    left_out: Sequence[str] = ()
    """A sentence for each test that had to be left out."""


@dataclass(frozen=True)
class Outcome:
    """How one test went."""

    name: str
    key: str
    status: Literal["passed", "failed", "skipped"] = "failed"
    error: Raised | None = None
    loss: Loss | None = None


@dataclass
class Run:
    """How the tests of one unit went."""

    outcomes: list[Outcome] = field(default_factory=list)
    faults_met: set[int] = field(default_factory=set)

    def failures(self) -> set[str]:
        return {it.key for it in self.outcomes if it.status == "failed"}


class Tester:
    def __init__(
        self,
        suite: Suite,
        names: Mapping[str, str],
        skipped: list[Place],
        scratch: Path,
        settings: Settings,
        reply: Callable[[str], str],
    ) -> None:
        """`names` and `skipped` are as the exam left them. `reply` answers a worker's question."""
        self._suite, self._names, self._skipped = suite, names, skipped
        self._scratch, self._settings, self._reply = scratch, settings, reply
        self._worker: Worker | None = None

    def __enter__(self) -> "Tester":
        return self

    def __exit__(self, *_: object) -> None:
        self._drop()

    def run_all(self, unit: int, mode: Mode, skip: Collection[str] = ()) -> Run:
        """Goes on past each test that takes its process down."""
        lost: dict[str, Outcome] = {}
        while True:
            run = self.run(unit, mode, [*skip, *lost])
            last = run.outcomes[-1] if run.outcomes else None
            if last is None or last.loss is None or last.key in (_BETWEEN_TESTS, *skip, *lost):
                return Run([*lost.values(), *run.outcomes], run.faults_met)
            lost[last.key] = last

    def run(self, unit: int, mode: Mode, skip: Collection[str], fault: int | None = None) -> Run:
        """Ends at the first test that takes its process down. Under a fault, that counts as
        noticing it, so a test that is only slow gets twice the time."""
        limit = self._settings.call_limit * (1 if fault is None else 2)
        between = Outcome(self._suite.units[unit], _BETWEEN_TESTS)
        worker, run, test = self._live_worker(), Run(), between
        worker.process.send(f"test {mode} {-1 if fault is None else fault} {unit} {' '.join(skip)}")
        while True:
            message = self._next(worker, limit + (_FRAMEWORK_SECONDS if test is between else 0))
            if not isinstance(message, dict) or ("done" in message and test is not between):
                self._drop()
                require_disk(self._scratch)
                loss = "died" if isinstance(message, dict) else message
                return Run([*run.outcomes, replace(test, loss=loss)])
            if "done" in message:
                return Run(run.outcomes, replies.faults_met(message))
            if "begin" in message:
                test = Outcome(*replies.test_begun(message))
            else:
                run.outcomes.append(Outcome(test.name, test.key, *replies.test_ended(message)))
                test = between

    def _next(self, worker: Worker, seconds: float) -> Reply | Loss:
        """The next message that is no question."""
        meter = worker.process.meter
        meter.read()
        until = meter.own_time + seconds
        while meter.own_time <= until:
            message = worker.reply(lambda: (None, math.inf), until)
            if message == "late":
                break
            if not isinstance(message, dict) or "ask" not in message:
                return message
            worker.process.send(self._reply(replies.question(message)))
            meter.read()
        self._require_time()
        return "stuck"

    def _live_worker(self) -> Worker:
        if self._worker is None:
            self._worker = Worker(self._suite.launch, self._skipped, self._scratch, self._settings)
            if not isinstance(self._worker.greet(), dict):
                self._require_time()
                raise Untried(
                    "The tests were not run, because the code exited or never finished when it was "
                    "loaded for them. To finish the grade, judge them by hand."
                )
            self._worker.bind(self._names)
        return self._worker

    def _require_time(self) -> None:
        if self._settings.is_past_deadline:
            raise Untried(
                f"The clock limit of {self._settings.clock_seconds:g} s ran out during the tests. "
                "To finish the grade, run it again with a higher --clock-limit."
            )

    def _drop(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None
