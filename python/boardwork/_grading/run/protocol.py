"""The part of `src/grading/protocol.rs` that the parent of a worker has to know."""

from boardwork import _core

SIZE = 6
"""The bytes in one request."""
LOAD = bytes([_core._operations()["LOAD"]]).ljust(SIZE, b"\0")
MADE, STUCK, DIED, OUT_OF_MEMORY = (
    bytes([_core._codes()[name]]) for name in ("TRUTHY", "STUCK", "DIED", "OUT_OF_MEMORY")
)
