"""How to grade."""

import math
import os
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from boardwork._errors import UsageError
from boardwork._grading.model.edition import TESTS, rule_of
from boardwork._grading.model.rules import Rules, contents_of

MB = 1 << 20
TIME_LIMIT = 20
EXHAUSTIVE_TIME_LIMIT = 1800
CALL_LIMIT = 3
MEMORY_LIMIT = 512
FILE_LIMIT = 100
"""The megabytes that one worker may have in files."""
CLOCK_LIMIT = 600
CLOCK_FACTOR = 4
"""The default limit by the clock also allows this many times the time limit."""


def cores() -> int:
    """How many processors this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _check(name: str, value: object, least: float, most: float) -> None:
    if not isinstance(value, (int, float)) or not least <= value <= most:
        raise UsageError(f"{name} must be a number from {least:g} to {most:,}, not {value!r}")


def with_the_files(choices: Mapping[str, Any]) -> dict[str, Any]:
    """Arguments for `Settings`: the user's, and for the rest those of their edition file."""
    given = {name: value for name, value in choices.items() if value is not None}
    if not isinstance(given.get("rules"), Rules):
        return given
    contents = contents_of(given["rules"])
    named = given.get("extra_tests", {})
    replaced = set(map(rule_of, named))
    files = contents.settings["extra_tests"]
    tests = {file: it for file, it in files.items() if rule_of(file) not in replaced}
    points = {rule: it for rule, it in contents.points.items() if rule not in replaced}
    points |= given.get("points", {})
    return {**contents.settings, **given, "points": points, "extra_tests": tests | named}


@dataclass(frozen=True)
class Settings:
    """The user's choices, checked, and what the caller adds to them."""

    rules: str | Rules | None = None
    points: Mapping[str, float] = field(default_factory=dict)
    exhaustive: bool = False
    time_limit: float | None = None
    call_limit: float = CALL_LIMIT
    memory_limit: int = MEMORY_LIMIT
    clock_limit: float | None = None
    tests: bool = False
    junit: str | None = None
    extra_tests: Mapping[str, float] = field(default_factory=dict)
    """The points for each of the instructor's test files."""
    line_hints: bool = True

    unscored_tests: tuple[Path, ...] = ()
    """Test files to run as those are, but for no rule."""
    workers: int = field(default_factory=cores)
    """How many processes may run one submission at once."""
    user: str | None = None
    """The account that runs the student's code, if not the current one."""
    progress: Callable[[int, int], None] | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)
    clock: Callable[[], float] = time.monotonic
    """Only the limit by the clock depends on it."""
    deadline: float = math.inf

    def __post_init__(self) -> None:
        for rule, points in [*self.points.items(), *self.extra_tests.items()]:
            _check(f"the points of {rule!r}", points, 0, 1_000_000)
        _check("the time limit", self.seconds, 0.1, 1_000_000)
        _check("the call limit", self.call_limit, 0.01, 1_000_000)
        _check("the memory limit", self.memory_limit, 64, 1_000_000)
        _check("the clock limit", self.clock_seconds, 1, 10_000_000)

    @property
    def runs_tests(self) -> bool:
        """Whether the student's own tests are run."""
        return self.tests or TESTS in self.points

    @property
    def seconds(self) -> float:
        """How much of the submission's own time the wider search may take."""
        if self.time_limit is not None:
            return self.time_limit
        return EXHAUSTIVE_TIME_LIMIT if self.exhaustive else TIME_LIMIT

    @property
    def clock_seconds(self) -> float:
        """The last resort: how long one grade may take, whatever the reason."""
        if self.clock_limit is not None:
            return self.clock_limit
        return CLOCK_LIMIT + CLOCK_FACTOR * self.seconds

    def started(self) -> "Settings":
        """The settings for a grade that starts now."""
        return replace(self, deadline=self.clock() + self.clock_seconds)

    @property
    def is_past_deadline(self) -> bool:
        return self.clock() > self.deadline
