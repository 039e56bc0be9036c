"""The settings of a grade. `OPTIONS` defines each one that a user can choose."""

import math
import os
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any, NamedTuple

from boardwork._errors import UsageError
from boardwork._grading.model.edition import TESTS, Rules, get_file, name_extra_rule

MB = 1 << 20
FILE_LIMIT = 100
"""The megabytes that one worker may write to files."""
_TIME_LIMIT, _EXHAUSTIVE_TIME_LIMIT = 20, 1800
_CLOCK_LIMIT, _CLOCK_FACTOR = 600, 4


class Option(NamedTuple):
    """One setting. `time_limit` is the flag `--time-limit`, the keyword `time_limit` of `grade`,
    and the key `time_limit` in an edition file's `[grading]` table."""

    kind: type
    """`bool`, `int`, `float`, `str`, or `dict` for points by name."""
    help: str
    metavar: str = ""
    bounds: tuple[float, float] | None = None
    """The least and the most that a number may be."""
    example: object = None
    """An example value for an edition file or an error message, if the default would not make a
    useful one."""
    is_a_flag: bool = True
    """Whether the setting has a command-line flag. If not, only an edition file can set it."""
    is_a_key: bool = True
    """Whether the setting is a key in an edition file's `[grading]` table. If not, the file sets it
    elsewhere."""


def _option(default: Any, *arguments: Any, **keywords: Any) -> Any:
    """A field of `Settings` that users can set. The other arguments are those of `Option`."""
    metadata = {"option": Option(*arguments, **keywords)}
    return field(default_factory=lambda: default, metadata=metadata)


def count_cpus() -> int:
    """How many processors this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


@dataclass(frozen=True)
class Settings:
    """The settings of a grade: first those that users choose, which are validated, and then
    internal ones."""

    rules: str | Rules | None = _option(
        None,
        str,
        "row7, corner, single-step, double-step, or a .toml file of your own "
        "(default: row7 or single-step, by the contents)",
        "EDITION",
        is_a_key=False,
    )
    points: Mapping[str, float] = _option(
        {},
        dict,
        "change a rule's points; a rule worth 0 only adds a note (repeatable)",
        "RULE=N",
        (0, 1_000_000),
        example="start=10",
        is_a_key=False,
    )
    exhaustive: bool = _option(
        False, bool, "also play every legal move from every reachable FBoard position"
    )
    time_limit: float | None = _option(
        None,
        float,
        f"the processor time for the search beyond the core checks (default: {_TIME_LIMIT}, "
        f"or {_EXHAUSTIVE_TIME_LIMIT} if exhaustive)",
        "SECONDS",
        (0.1, 1_000_000),
        example=_TIME_LIMIT,
    )
    call_limit: float = _option(
        3,
        float,
        "when a call or a top-level statement counts as stuck (default: 3)",
        "SECONDS",
        (0.01, 1_000_000),
    )
    memory_limit: int = _option(
        512, int, "memory for the student's code (default: 512)", "MB", (64, 1_000_000)
    )
    clock_limit: float | None = _option(
        None,
        float,
        "when to give up on a submission, by the clock "
        f"(default: {_CLOCK_LIMIT} plus {_CLOCK_FACTOR} times the time limit)",
        "SECONDS",
        (1, 10_000_000),
        example=_CLOCK_LIMIT + _CLOCK_FACTOR * _TIME_LIMIT,
    )
    tests: bool = _option(
        False,
        bool,
        "run the student's own tests, and count the seeded faults that they catch; "
        "giving the rule tests points does so too",
    )
    tests_for_full_marks: float = _option(
        100,
        float,
        "the percentage of the seeded faults that earns all the points for tests",
        bounds=(1, 100),
        example=80,
        is_a_flag=False,
    )
    junit: str | None = _option(
        None,
        str,
        "JUnit's jars (default: the newest of Debian's, Maven's, Gradle's and the submission's)",
        "CLASSPATH",
        example="lib",
    )
    extra_tests: Mapping[str, float] = _option(
        {},
        dict,
        "run a pytest or unittest file of your own, as one more rule (repeatable)",
        "FILE=POINTS",
        (0, 1_000_000),
        example="test_more.py=10",
        is_a_key=False,
    )
    line_hints: bool = _option(True, bool, "point at the lines to look at", is_a_flag=False)

    out_of: float | None = None
    """The points that the total is scaled to."""
    hint_seconds: float = 60
    """The own time after which the search for hints is given up. Its steps end it long before,
    unless a library call of the student's hangs."""
    unscored_tests: tuple[Path, ...] = ()
    """Test files that are run as extra tests are, but earn no points."""
    workers: int = field(default_factory=count_cpus)
    """How many workers may run one submission at once."""
    user: str | None = None
    """The account that runs the student's code, if it is not the current account."""
    hash_seed: int = 0
    """Decides the order of a set of strings in a Python worker."""
    progress: Callable[[int, int], None] | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)
    disturbed: threading.Event = field(default_factory=threading.Event)
    """Set when a process of this grade is killed from outside."""
    clock: Callable[[], float] = time.monotonic
    """The wall clock. Only the clock limit depends on it."""
    deadline: float = math.inf

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            value = getattr(self, name)
            if option.kind is dict:
                for key, points in value.items():
                    _require_within(option, f"the points of {key!r}", points)
            elif value is not None:
                _require_within(option, f"the {name.replace('_', ' ')}", value)

    @property
    def runs_tests(self) -> bool:
        """Whether the student's own tests are run."""
        return self.tests or TESTS in self.points

    @property
    def search_seconds(self) -> float:
        """The own time that the wider search may take."""
        if self.time_limit is not None:
            return self.time_limit
        return _EXHAUSTIVE_TIME_LIMIT if self.exhaustive else _TIME_LIMIT

    @property
    def clock_seconds(self) -> float:
        """How long one grade may take by the wall clock, whatever the reason."""
        if self.clock_limit is not None:
            return self.clock_limit
        return _CLOCK_LIMIT + _CLOCK_FACTOR * self.search_seconds

    def list_limits(self) -> list[float]:
        return [self.search_seconds, self.call_limit, self.memory_limit, self.clock_seconds]

    @property
    def is_past_deadline(self) -> bool:
        return self.clock() > self.deadline

    def start_clock(self) -> "Settings":
        """The same settings, for a grade that starts now."""
        return replace(
            self, deadline=self.clock() + self.clock_seconds, disturbed=threading.Event()
        )


OPTIONS: dict[str, Option] = {
    setting.name: setting.metadata["option"] for setting in fields(Settings) if setting.metadata
}


def _require_within(option: Option, what: str, value: object) -> None:
    if option.bounds:
        least, most = option.bounds
        if not isinstance(value, (int, float)) or not least <= value <= most:
            shown = "a huge one" if isinstance(value, int) and abs(value) >> 64 else repr(value)
            raise UsageError(f"{what} must be a number from {least:g} to {most:,}, not {shown}")


def merge_edition_settings(choices: Mapping[str, Any]) -> dict[str, Any]:
    """Keyword arguments for `Settings`. The user's choices override the settings in the edition
    file."""
    given = {name: value for name, value in choices.items() if value is not None}
    if not isinstance(given.get("rules"), Rules):
        return given
    file, given_tests = get_file(given["rules"]), given.get("extra_tests", {})
    replaced = set(map(name_extra_rule, given_tests))
    tests = {
        path: points
        for path, points in file.settings["extra_tests"].items()
        if name_extra_rule(path) not in replaced
    }
    points = {rule: number for rule, number in file.points.items() if rule not in replaced}
    points |= given.get("points", {})
    return {**file.settings, **given, "points": points, "extra_tests": tests | given_tests}
