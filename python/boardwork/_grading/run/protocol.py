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
"""The answer that the parent records for a call that crashed or hung the worker, by kind of
crash."""

Value = bool | int | str | Color
VALUES: dict[int, Value] = {
    _CODES["FALSE"]: False,
    _CODES["TRUE"]: True,
    **{_CODES[state]: state for state in ("UNFINISHED", "X_WON", "O_WON")},
    **{_CODES[color.name]: color for color in Color},
    **{_CODES["NUMBER"] | number << 8: number for number in range(8)},
}


class DecodedCall(NamedTuple):
    operation: str
    """Such as `MOVE_X`."""
    slot: int
    arguments: tuple[int, ...]
    """The call's arguments, padded with zeros to four numbers."""


def decode_calls(script: bytes) -> list[DecodedCall]:
    names = {number: name for name, number in _OPERATIONS.items()}
    requests = REQUEST.iter_unpack(script)
    return [DecodedCall(names[operation], slot, tuple(rest)) for operation, slot, *rest in requests]


def decode_value(answer: int | None) -> Value | None:
    """The Python value that an expected answer encodes. None for a constructor's answer."""
    return VALUES.get(answer or 0)


def count_calls(requests: bytes) -> int:
    """How many of these requests run the student's code."""
    operations = requests[:: REQUEST.size]
    ours = sum(operations.count(_OPERATIONS[name]) for name in ("LOAD", "RELOAD", "LOOK"))
    return len(operations) - ours
