"""Writes the calls of a fault as Python."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from boardwork._grading.assignments.fboard import rubric as rules
from boardwork._grading.languages.python import script as writer
from boardwork._grading.model.edition import Edition

if TYPE_CHECKING:
    from boardwork._core import _BoardCall, _BoardFault


def statements(calls: "Iterable[_BoardCall]", edition: Edition) -> list[str]:
    names: dict[int, str] = {}
    lines = []
    for call in calls:
        name = names.setdefault(call.board, f"fb{len(names) + 1}" if names else "fb")
        if call.method == rules.CLASS:
            lines.append(f"{name} = {edition.named(rules.CLASS)}()")
        else:
            arguments = ", ".join(map(str, call.arguments))
            lines.append(f"{name}.{edition.named(call.method)}({arguments})")
    return lines


def reproduce(fault: "_BoardFault", edition: Edition, *, exits: bool) -> str:
    *setup, last = statements(fault.script.calls, edition)
    if fault.expected is not None:
        last = writer.must_return(last, fault.expected)
    return "\n".join([*writer.fold(setup), *(writer.must_not_exit(last) if exits else [last])])
