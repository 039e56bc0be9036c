"""Requests and answers in their binary form. `src/grading/protocol.rs` defines the numbers."""

import struct
from typing import NamedTuple

from boardwork import _core
from boardwork._core import Color

REQUEST = struct.Struct("6b")
ANSWER = struct.Struct("=Q")

_OPERATIONS, _CODES = _core._operations(), _core._codes()
LOAD, _RELOAD = (REQUEST.pack(_OPERATIONS[name], 0, 0, 0, 0, 0) for name in ("LOAD", "RELOAD"))
LOADS = (LOAD, _RELOAD)
MADE = ANSWER.pack(_CODES["TRUTHY"])
"""The answer of a constructor that returns."""
CRASHES = {
    crash: ANSWER.pack(_CODES[crash.upper()])
    for crash in ("stuck", "died", "out_of_memory", "out_of_disk")
}
"""The answer that the parent fills in for a call that cost the worker its life."""

Value = bool | int | str | Color
_VALUES: dict[int, Value] = {
    _CODES["FALSE"]: False,
    _CODES["TRUE"]: True,
    **{_CODES[state]: state for state in ("UNFINISHED", "X_WON", "O_WON")},
    **{_CODES[color.name]: color for color in Color},
    **{_CODES["NUMBER"] | number << 8: number for number in range(8)},
}


class Call(NamedTuple):
    operation: str
    """Such as `MOVE_X`."""
    slot: int
    arguments: tuple[int, ...]
    """Always four numbers. Those that the operation does not need are 0."""


def decode_calls(script: bytes) -> list[Call]:
    names = {number: name for name, number in _OPERATIONS.items()}
    requests = REQUEST.iter_unpack(script)
    return [Call(names[operation], slot, tuple(rest)) for operation, slot, *rest in requests]


def decode_value(answer: int | None) -> Value | None:
    """The value that a right answer stands for. A new object has none."""
    return _VALUES.get(answer or 0)


def count_calls(requests: bytes) -> int:
    """How many of these requests run the student's code."""
    operations = requests[:: REQUEST.size]
    ours = sum(operations.count(_OPERATIONS[name]) for name in ("LOAD", "RELOAD", "LOOK"))
    return len(operations) - ours
