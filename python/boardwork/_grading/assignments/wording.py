"""Phrases that the assignments share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from boardwork._grading.model.findings import Findings
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.process import MISHAPS
from boardwork._grading.run.replies import Raised

if TYPE_CHECKING:
    from boardwork._core import _Outcome

# The symptoms of a call that took its process down.
LOSSES = MISHAPS | {"stuck": "never returns"}
_UNSTEADY = (
    "Some rules are untried: the same calls went wrong once, and right in a new process. To finish "
    "the grade, make the answers independent of chance and time, and grade again."
)
_RESTARTED = (
    "After many calls, a process gave an answer that a new one did not. That costs nothing."
)


def mishap(symptom: str, error: Raised | None, raises: str) -> str:
    """What a call did instead of returning."""
    if symptom in LOSSES:
        return LOSSES[symptom]
    kind = error.type if error else "an exception"
    special = {"SystemExit": "exits the program", "InputCalled": "calls input()"}
    return special.get(kind, f"{raises} {kind}")


def other_edition(name: str) -> str:
    return (
        f"This submission implements the {name} edition of the assignment. "
        f"If that is the one that was set, grade it with --rules {name}."
    )


def assumed(slip: str, assumption: str) -> str:
    """The message for a slip of form that the other checks see past."""
    return f"{slip} The rest was graded {assumption}."


def no_constructor(cls: str, method: str) -> str:
    written = method.replace(f"_{cls}__", "__")
    slip = f"{cls} has no __init__, with two underscores on each side."
    return assumed(slip, f"with {written} in its place")


def record(
    outcome: "_Outcome", rules: Sequence[str], settings: Settings, findings: Findings
) -> None:
    """Records what an exam of these rules showed, and says what it left out."""
    findings.shown.update(it for it in rules if it in outcome.shown)
    findings.untried |= {it: _UNSTEADY for it in rules if it in outcome.unsteady}
    findings.complete = not outcome.caveats.out_of_time
    findings.other_edition = outcome.other_edition
    if outcome.caveats.was_cut:
        findings.untried |= dict.fromkeys(rules, cut_short(settings))
    elif outcome.caveats.out_of_time:
        limits = f"the time limit of {settings.seconds:g} s"
        if outcome.caveats.is_worn:
            limits += ", or the one on new processes,"
        findings.notes.append(
            f"The core checks all ran, but {limits} left out some of the wider search. That costs "
            "no points; --time-limit gives it more time."
        )
    if outcome.caveats.is_worn:
        findings.notes.append(_RESTARTED)


def cut_short(settings: Settings) -> str:
    return (
        f"Some rules are untried: the clock limit of {settings.clock_seconds:g} s ran out during "
        "the core checks. To finish the grade, run it again with a higher --clock-limit, or make "
        "the code faster."
    )
