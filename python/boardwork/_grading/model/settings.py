"""How to grade, and the command-line options that say so."""

import os
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from boardwork._grading.model.rubric import EDITIONS, UsageError, rubric

TIME_LIMIT = 20
EXHAUSTIVE_TIME_LIMIT = 1800
CALL_LIMIT = 3
MEMORY_LIMIT = 512


def cores() -> int:
    """How many processors this process may use."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


def _check(name: str, value: object, least: float, most: float) -> None:
    if not isinstance(value, (int, float)) or not least <= value <= most:
        raise UsageError(f"{name} must be a number from {least:g} to {most:,}, not {value!r}")


@dataclass(frozen=True)
class Settings:
    """The user's choices, checked, and what the caller adds to them."""

    rules: str | None = None
    points: Mapping[str, float] = field(default_factory=dict)
    exhaustive: bool = False
    time_limit: float | None = None
    call_limit: float = CALL_LIMIT
    memory_limit: int = MEMORY_LIMIT

    workers: int = field(default_factory=cores)
    """How many processes may run one submission at once."""
    user: str | None = None
    """The account that runs the student's code, if not the current one."""
    progress: Callable[[int, int], None] | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        if self.rules is not None:
            if self.rules not in EDITIONS:
                known = ", ".join(EDITIONS)
                raise UsageError(f"unknown rules {self.rules!r}; the known ones are {known}")
            rubric(self.rules, self.points)
        for rule, points in self.points.items():
            _check(f"the points of {rule!r}", points, 0, 1_000_000)
        _check("the time limit", self.seconds, 0.1, 1_000_000)
        _check("the call limit", self.call_limit, 0.01, 1_000_000)
        _check("the memory limit", self.memory_limit, 64, 1_000_000)

    @property
    def seconds(self) -> float:
        """How long the search for faults may take."""
        if self.time_limit is not None:
            return self.time_limit
        return EXHAUSTIVE_TIME_LIMIT if self.exhaustive else TIME_LIMIT


OPTIONS: dict[str, dict[str, Any]] = {
    "--rules": {
        "choices": list(EDITIONS),
        "help": "the assignment and its edition (default: row7 or single-step, by the contents)",
    },
    "--points": {
        "action": "append",
        "metavar": "RULE=N",
        "help": "change a rule's points; a rule worth 0 only adds a note (repeatable)",
    },
    "--exhaustive": {
        "action": "store_true",
        "help": "also play every legal move from every reachable FBoard position",
    },
    "--time-limit": {
        "type": float,
        "metavar": "SECONDS",
        "help": f"when to stop looking for faults in a submission (default: {TIME_LIMIT}, "
        f"or {EXHAUSTIVE_TIME_LIMIT} with --exhaustive)",
    },
    "--call-limit": {
        "type": float,
        "metavar": "SECONDS",
        "help": f"when a call or a top-level statement counts as stuck (default: {CALL_LIMIT})",
    },
    "--memory-limit": {
        "type": int,
        "metavar": "MB",
        "help": f"memory for the student's code (default: {MEMORY_LIMIT})",
    },
}


def chosen(arguments: object) -> dict[str, Any]:
    """The `OPTIONS` that a parsed command line sets, as arguments for `Settings`."""
    names = [flag[2:].replace("-", "_") for flag in OPTIONS]
    values = {name: getattr(arguments, name, None) for name in names}
    values["points"] = dict(map(_points, values["points"] or ()))
    return {name: value for name, value in values.items() if value is not None}


def _points(option: str) -> tuple[str, float]:
    rule, _, number = option.partition("=")
    try:
        points = float(number)
    except ValueError:
        raise UsageError(f"--points takes RULE=N, such as start=10, not {option!r}") from None
    return rule.strip(), int(points) if points.is_integer() else points
