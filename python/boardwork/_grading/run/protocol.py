"""The part of `src/grading/protocol.rs` that the parent of a worker has to know."""

import struct

from boardwork import _core

REQUEST_SIZE = 6
ANSWER = struct.Struct("=Q")

_OPERATIONS, _CODES = _core._operations(), _core._codes()
LOAD, _RELOAD = (
    bytes([_OPERATIONS[name]]).ljust(REQUEST_SIZE, b"\0") for name in ("LOAD", "RELOAD")
)
LOADS = (LOAD, _RELOAD)
MADE = ANSWER.pack(_CODES["TRUTHY"])
# The answers that the parent gives for a worker which cannot.
LOSSES = {
    loss: ANSWER.pack(_CODES[loss.upper()])
    for loss in ("stuck", "died", "out_of_memory", "out_of_disk")
}


def count_calls(requests: bytes) -> int:
    """How many of these requests call the student's code."""
    operations = requests[::REQUEST_SIZE]
    return len(operations) - sum(
        operations.count(_OPERATIONS[it]) for it in ("LOAD", "RELOAD", "LOOK")
    )
