"""Encodes what a call did as a 64-bit word. `Answer` in `src/grading/protocol.rs` decodes it."""

import ast
import functools
import zlib

from . import protocol, values

STATES = {"UNFINISHED": protocol.UNFINISHED, "X_WON": protocol.X_WON, "O_WON": protocol.O_WON}
COLORS = {"BLACK": protocol.BLACK, "WHITE": protocol.WHITE}


def encode(value: object) -> int:
    if value is None:
        return protocol.NOTHING
    if isinstance(value, bool):
        return protocol.TRUE if value else protocol.FALSE
    if isinstance(value, str) and (text := str.__str__(value)):
        return STATES.get(text) or protocol.TEXT | values.digest(text) << 8
    if type(value) is int and 0 <= value < 8:
        return protocol.NUMBER | value << 8
    return (protocol.TRUTHY if value else protocol.FALSY) | values.digest(value) << 8


def encode_exactly(value: object) -> int:
    """Encodes an answer by its value and type. The last four bits of the hash are the type's
    number. Stored suites hold these words, so they must not change."""
    value = values.unpack_array(value)
    if value is None or isinstance(value, bool):
        return encode(value)
    digest = zlib.crc32(values.write_answer(value).encode(errors="backslashreplace"))
    if isinstance(value, str):
        return protocol.TEXT | digest << 8
    kinds = (n for n, kind in enumerate(values.LITERAL_TYPES, 1) if isinstance(value, kind))
    number = next(kinds, 0)
    code = protocol.TRUTHY if not number or value else protocol.FALSY
    return code | (digest & ~15 | number) << 8


@functools.lru_cache(maxsize=1 << 16)
def encode_text(answer: str) -> int:
    """Encodes an answer in a suite: a literal, `raise` and a name, or nothing for a new game.
    What the call prints is left out."""
    answer = answer.partition("\n")[0]
    if answer.startswith("raise "):
        return protocol.RAISED | zlib.crc32(answer.encode()) << 8
    return encode_exactly(ast.literal_eval(answer)) if answer else protocol.TRUTHY


def encode_error(raised: BaseException, error: dict[str, object], expected: list[str]) -> int:
    """Encodes an exception as an answer. One whose class or base class is `expected` is encoded by
    that name. The NameError from `return false` or `return true` counts as a falsy or truthy value,
    since the logic that reached that line may be right."""
    for cls in type(raised).__mro__:
        if cls.__name__ in expected:
            return encode_text(f"raise {cls.__name__}")
    name = str(raised.name).lower() if isinstance(raised, NameError) else ""
    if name in ("true", "false"):
        return protocol.TRUTHY if name == "true" else protocol.FALSY
    return protocol.RAISED | _hash_error(error) << 8


def _hash_error(error: dict[str, object]) -> int:
    """Hashes an exception's type and the student's line that raised it, so that repeats of one
    error give the same answer.

    The line of a RecursionError is arbitrary, and is left out. An error with no line in the
    student's code, such as a missing method, is hashed by its message.
    """
    place = (error["file"], error["line"]) if error["line"] else error["message"]
    return zlib.crc32(repr((error["type"], error["type"] != "RecursionError" and place)).encode())
