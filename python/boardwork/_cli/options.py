"""The options that say how to grade. The commands and the pytest plugin share them."""

from argparse import Namespace
from typing import Any

from boardwork._errors import UsageError
from boardwork._grading.assignments import ASSIGNMENTS, EDITIONS
from boardwork._grading.edition_file.reading import named_rules
from boardwork._grading.model.settings import (
    CALL_LIMIT,
    CLOCK_FACTOR,
    CLOCK_LIMIT,
    EXHAUSTIVE_TIME_LIMIT,
    MEMORY_LIMIT,
    TIME_LIMIT,
    Settings,
    with_the_files,
)

_DEFAULTS = " or ".join(assignment.editions[0].name for assignment in ASSIGNMENTS)

SETTINGS: dict[str, dict[str, Any]] = {
    "--rules": {
        "metavar": "EDITION",
        "help": f"{', '.join(EDITIONS)}, or a .toml file of your own "
        f"(default: {_DEFAULTS}, by the contents)",
    },
    "--points": {
        "action": "append",
        "metavar": "RULE=N",
        "help": "change a rule's points; a rule worth 0 only adds a note (repeatable)",
    },
    "--exhaustive": {
        "action": "store_true",
        "default": None,
        "help": "also play every legal move from every reachable FBoard position",
    },
    "--tests": {
        "action": "store_true",
        "default": None,
        "help": "run the student's own tests, and count the seeded faults that they catch; "
        "--points tests=N does so for points",
    },
    "--junit": {
        "metavar": "CLASSPATH",
        "help": "JUnit's jars (default: Debian's, Maven's, Gradle's or the submission's)",
    },
    "--extra-tests": {
        "action": "append",
        "metavar": "FILE=POINTS",
        "help": "run a pytest or unittest file of your own, as one more rule (repeatable)",
    },
    "--time-limit": {
        "type": float,
        "metavar": "SECONDS",
        "help": f"the processor time for the search beyond the core checks (default: {TIME_LIMIT}, "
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
    "--clock-limit": {
        "type": float,
        "metavar": "SECONDS",
        "help": "the last resort: when to give up on a submission, by the clock "
        f"(default: {CLOCK_LIMIT} plus {CLOCK_FACTOR} times the time limit)",
    },
}
_PAIRS = {
    "points": "--points takes RULE=N, such as start=10",
    "extra_tests": "--extra-tests takes FILE=POINTS, such as test_more.py=10",
}


def settings(arguments: Namespace) -> Settings:
    return Settings(**chosen(arguments))


def chosen(arguments: Namespace) -> dict[str, Any]:
    """The `SETTINGS` that a command line and its edition file set, as arguments for `Settings`."""
    names = [flag[2:].replace("-", "_") for flag in SETTINGS]
    values = {name: getattr(arguments, name, None) for name in names}
    for name, usage in _PAIRS.items():
        if options := values[name]:
            values[name] = dict(_pair(it, usage) for it in options)
    return with_the_files(values | {"rules": values["rules"] and named_rules(values["rules"])})


def _pair(option: str, usage: str) -> tuple[str, float]:
    name, _, number = option.rpartition("=")
    try:
        points = float(number)
    except ValueError:
        raise UsageError(f"{usage}, not {option!r}") from None
    return name.strip(), int(points) if points.is_integer() else points
