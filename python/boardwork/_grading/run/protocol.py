"""The calls that the core writes for a worker. `docs/architecture.md` describes the exchange."""

import struct
from enum import IntEnum

SIZE = 6
LOAD = bytes(SIZE)
# The answers that the parent itself has to know.
MADE, STUCK, DIED, OUT_OF_MEMORY = b"\x05", b"\x0b", b"\x0c", b"\x0d"


class Op(IntEnum):
    MOVE_X = 1
    MOVE_O = 2
    STATE = 3
    NEW_BOARD = 4
    NEW_PIECE = 5
    ROW = 6
    COLUMN = 7
    COLOR = 8
    CAN_MOVE = 9
    CAN_KILL = 10


# An operation, the object that it is for, and four arguments.
Call = tuple[Op, int, int, int, int, int]


def decode(calls: bytes) -> list[Call]:
    return [(Op(op), k, a, b, c, d) for op, k, a, b, c, d in struct.iter_unpack("6b", calls)]
