"""Phrases that the assignments share."""

from collections.abc import Iterable
from difflib import get_close_matches

from boardwork._grading.model.settings import Settings
from boardwork._grading.run.replies import Raised

UNREPEATABLE = "It did not happen again in a new process, so chance or time may play a part."
# The symptoms of a call that took its process down.
LOSSES = {
    "stuck": "never returns",
    "died": "ends the program",
    "out_of_memory": "uses up all memory",
}


def nearest(name: str, names: Iterable[str]) -> str:
    """A sentence that offers the one of `names` that is most like `name`, if any is."""
    by_lower = {each.lower(): each for each in sorted(names)}
    matches = get_close_matches(name.lower(), by_lower, n=1, cutoff=0.5)
    return f" The nearest name is {by_lower[matches[0]]}." if matches else ""


def mishap(symptom: str, error: Raised | None, raises: str) -> str:
    """What a call did instead of returning."""
    if symptom in LOSSES:
        return LOSSES[symptom]
    kind = error.type if error else "an exception"
    special = {"SystemExit": "exits the program", "InputCalled": "calls input()"}
    return special.get(kind, f"{raises} {kind}")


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
