"""Runs a suite in a worker, and starts a new worker whenever a test kills the old one.

The parent sends `{"command": "test", "unit": 0, "mode": "own", "skip": [KEY, ...], "fault": -1,
"is_fault_in_getter": false}`. The worker loads the code anew, and runs the tests of that unit,
which is a file or a class, except those with the keys in `skip`. `fault` is the number of the
seeded fault, or -1. Only the outermost call of the assignment's methods is seeded, unless the fault
is in a getter. The worker sends:

- `{"begin": NAME, "key": KEY}` before each test, and `{"end": STATUS, "error": ...}` after it.
- `{"ask": CALL}` about a call that a test makes. `src/grading/seeds.rs` describes the reply.
- `{"used": PATH}` when one of the instructor's tests opens a file or lists a folder.
- `{"done": FAULTS}` at the end, with the seeded faults that would have changed some answer.
"""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from boardwork._errors import Untried
from boardwork._grading.model.settings import Settings
from boardwork._grading.run import replies
from boardwork._grading.run.process import CRASH_WORDS, Crash
from boardwork._grading.run.replies import Raised, TestEvent
from boardwork._grading.run.subject import Subject
from boardwork._grading.run.worker import Launch, Worker, require_disk

if TYPE_CHECKING:
    from boardwork._core import _Seeds

Mode = Literal["plain", "own", "right", "wrong"]
"""Which answers the student's classes give to tests. In `plain` the classes are left alone. In the
other modes they give their `own` answers, the `right` ones or `wrong` ones, except where the seeded
fault changes an answer."""

_FRAMEWORK_SECONDS = 5
"""The time that pytest or JUnit may take between two tests, on top of the call limit."""
_BETWEEN_TESTS = "-"
_HOOK_SLOWDOWN = 30
"""How many times longer than the call limit a test may take while its calls are intercepted."""
_CALLS_PER_TEST = 20
"""The same, if the suite is timed by call."""


@dataclass(frozen=True)
class PreparedTests:
    """Tests that are ready to run."""

    launch: Launch
    units: Sequence[str]
    """The names of the test files or classes."""
    left_out: Sequence[str] = ()
    """A sentence for each test that cannot be run, such as one that does not compile."""
    untried: Sequence[str] = ()
    """A sentence for each test that cannot be run through no fault of the student's."""
    is_timed_by_call: bool = False
    """Whether the call limit is for each call of the student's code, and not for a whole test."""


@dataclass(frozen=True)
class TestResult:
    name: str
    key: str
    """The id by which the worker recognises this test in a list of tests to skip."""
    status: Literal["passed", "failed", "skipped"] = "failed"
    error: Raised | None = None
    crash: Crash | None = None

    @property
    def is_outside_any_test(self) -> bool:
        return self.key == _BETWEEN_TESTS

    @property
    def has_failed_an_assertion(self) -> bool:
        """The types are such as AssertionError, ComparisonFailure and pytest's Failed."""
        return bool(self.error and re.search("Assert|Fail", self.error.type))

    def describe_failure(self) -> str:
        """How the test failed, in words such as "never finishes" or "fails with AssertionError"."""
        if self.crash:
            return CRASH_WORDS[self.crash]
        if self.error is None:
            return "fails"
        # Remove objects' addresses, which would differ from run to run.
        error = re.sub(r" at 0x[0-9a-fA-F]+|(?<=\w)@[0-9a-f]{5,8}\b", "", str(self.error))
        return "fails with " + "; ".join(re.split(r"(?:\\n[ +]*)+", error)[:2])


@dataclass(frozen=True)
class Run:
    """The results of one run of a test file or class."""

    results: list[TestResult]
    faults_reached: Collection[int] = ()
    """The seeded faults that would have changed an answer in this run."""


class SuiteRunner:
    def __init__(
        self,
        suite: PreparedTests,
        subject: Subject,
        scratch: Path,
        settings: Settings,
        seeds: "_Seeds | None" = None,
    ) -> None:
        """`subject` gives the aliases, and the top-level statements to skip, from the exam."""
        self._suite, self._subject, self._seeds = suite, subject, seeds
        self._scratch, self._settings = scratch, settings
        self._worker: Worker | None = None
        self._files: set[object] = set()
        """The state of the worker's folder before any test ran."""
        self._seconds: dict[tuple[int, str], float] = {}
        """The longest time that each test has taken to finish, by its unit and key."""
        self.used: set[str] = set()
        """The paths that the tests have used, as the worker names them."""

    def __enter__(self) -> "SuiteRunner":
        return self

    def __exit__(self, *_: object) -> None:
        self._close_worker()

    def run_all(self, unit: int, mode: Mode, skip: Collection[str] = ()) -> Run:
        """Runs all the tests of a file or class. If a test crashes or hangs the worker, the run is
        restarted without that test."""
        crashed: dict[str, TestResult] = {}
        while True:
            run = self.run(unit, mode, [*skip, *crashed])
            last = run.results[-1] if run.results else None
            if last is None or last.crash is None or last.key in (_BETWEEN_TESTS, *skip, *crashed):
                return Run([*crashed.values(), *run.results], run.faults_reached)
            crashed[last.key] = last

    def run(self, unit: int, mode: Mode, skip: Collection[str], fault: int = -1) -> Run:
        """Runs the tests of a file or class, and stops if one crashes or hangs the worker. A
        worker that dies may have been killed from outside, so that counts only if it repeats."""
        run = self._run_once(unit, mode, skip, fault)
        has_died = any(test.crash == "died" for test in run.results)
        return self._run_once(unit, mode, skip, fault) if has_died else run

    def _run_once(self, unit: int, mode: Mode, skip: Collection[str], fault: int) -> Run:
        between = TestResult(self._suite.units[unit], _BETWEEN_TESTS)
        worker, test = self._get_worker(), between
        results: list[TestResult] = []
        is_in_getter = bool(self._seeds and fault in self._seeds.in_getters)
        worker.send(
            "test",
            unit=unit,
            mode=mode,
            skip=list(skip),
            fault=fault,
            is_fault_in_getter=is_in_getter,
        )
        while True:
            key, meter = (unit, test.key), worker.process.meter
            meter.read()
            start = meter.own_time
            limit = self._choose_limit(mode, fault, self._seconds.get(key))
            event = self._receive(worker, start + limit + _FRAMEWORK_SECONDS * (test is between))
            if isinstance(event, str) or (event.done is not None and test is not between):
                self._close_worker()
                require_disk(self._scratch)
                crash = event if isinstance(event, str) else "died"
                return Run([*results, replace(test, crash=crash)])
            meter.read()
            self._seconds[key] = max(self._seconds.get(key, 0), meter.own_time - start)
            if event.done is not None:
                if worker.list_files() != self._files:  # Each run gets a clean folder.
                    self._close_worker()
                return Run(results, event.done)
            if event.begin is not None:
                test = TestResult(event.begin, event.key)
            else:
                results.append(replace(test, status=event.end, error=event.error))
                test = between

    def _choose_limit(self, mode: Mode, fault: int, longest: float | None) -> float:
        """The time for one test, which has taken up to `longest` to finish before.

        The call limit is for the test as the student runs it. The time that intercepting its calls
        adds is ours. With a seeded fault there is a wide margin, since a timeout counts as a catch.
        """
        limit = self._settings.call_limit
        if self._suite.is_timed_by_call:
            return _CALLS_PER_TEST * limit
        if mode == "plain" or longest is None:
            return limit
        return 2 * limit + 4 * longest if fault >= 0 or mode == "wrong" else _HOOK_SLOWDOWN * limit

    def _receive(self, worker: Worker, until: float) -> TestEvent | Crash:
        """The worker's next message about a test. Meanwhile, this answers the worker's queries
        about which seeded faults apply to a call."""
        meter = worker.process.meter
        silence = self._settings.call_limit if self._suite.is_timed_by_call else math.inf
        while meter.own_time <= until:
            reply = worker.receive(lambda: (None, silence), until)
            if reply == "late":
                break
            event = replies.read(reply, TestEvent) if isinstance(reply, dict) else reply
            if not isinstance(event, str) and event.used:
                self.used.add(event.used)
                continue
            if isinstance(event, str) or event.ask is None:
                return event
            is_valid = all(abs(number) < 1 << 31 for number in event.ask)
            worker.send(
                "answers", calls=self._seeds.look_up(event.ask) if self._seeds and is_valid else []
            )
            meter.read()
        self._require_time()
        return "stuck"

    def _get_worker(self) -> Worker:
        if self._worker is None:
            skip = list(self._subject.skipped)
            self._worker = Worker(self._suite.launch, skip, self._scratch, self._settings)
            if not isinstance(self._worker.wait_until_loaded(), dict):
                self._require_time()
                raise Untried(
                    "The tests were not run, because the code exited or never finished when it was "
                    "loaded for them. To finish the grade, judge them by hand."
                )
            self._worker.send("bind", aliases=self._subject.aliases)
            self._files = self._worker.list_files()
        return self._worker

    def _require_time(self) -> None:
        if self._settings.is_past_deadline:
            raise Untried(
                f"The clock limit of {self._settings.clock_seconds:g} s ran out during the tests. "
                "To finish the grade, run it again with a higher --clock-limit."
            )

    def _close_worker(self) -> None:
        if self._worker:
            self._worker.close()
        self._worker = None
