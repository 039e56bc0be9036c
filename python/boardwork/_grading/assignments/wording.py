"""Phrases and script lines that both assignments use."""

from collections.abc import Iterable
from difflib import get_close_matches

from boardwork._grading.model.settings import Settings
from boardwork._grading.run.replies import Raised

UNREPEATABLE = "It did not happen again in a new process, so chance or time may play a part."


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence that offers the one of `names` that is most like `name`, if any is."""
    by_lower = {each.lower(): each for each in sorted(names)}
    matches = get_close_matches(name.lower(), by_lower, n=1, cutoff=0.5)
    return f" The nearest name is {by_lower[matches[0]]}." if matches else ""


def mishap(symptom: str, error: Raised | None, raises: str = "raises") -> str:
    """What a call did instead of returning."""
    if symptom == "raised":
        kind = error.type if error else "an exception"
        special = {"SystemExit": "exits the program", "InputCalled": "calls input()"}
        return special.get(kind, f"{raises} {kind}")
    return {"stuck": "never returns", "memory": "uses up all memory"}.get(
        symptom, "ends the program"
    )


def out_of_time(settings: Settings) -> str:
    return (
        f"The time limit of {settings.seconds:g} s ran out, which costs no points; "
        "--time-limit raises it."
    )


def other_edition(name: str) -> str:
    return (
        f"This submission implements the {name} edition of the assignment. "
        f"If that is the one that was set, grade it with --rules {name}."
    )


def listed(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def must_not_exit(statement: str) -> list[str]:
    """Python that fails if `statement` exits. Left alone, an exit could look like success."""
    return ["try:", f"    {statement}", "except SystemExit:", "    assert False, 'it exited'"]


def fold(lines: list[str]) -> list[str]:
    """Python statements, with each long repetition written as a loop."""
    folded, start = [], 0
    while start < len(lines):
        for size in range(1, 5):
            block, times = lines[start : start + size], 1
            while lines[start + times * size : start + (times + 1) * size] == block:
                times += 1
            if times > 3:
                folded += [f"for _ in range({times}):", *(f"    {line}" for line in block)]
                start += times * size
                break
        else:
            folded.append(lines[start])
            start += 1
    return folded
