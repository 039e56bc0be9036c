"""An edition's squares, in words."""

from collections.abc import Sequence

from boardwork._grading.model.drawing import Square
from boardwork._text import listed


def squares(some: Sequence[Square], conjunction: str) -> str:
    return listed(map(str, some), conjunction)


def goal(some: Sequence[Square]) -> str:
    for axis, name in enumerate(("row", "column")):
        if len(some) == 8 and len({it[axis] for it in some}) == 1:
            return f"{name} {some[0][axis]}"
    return squares(some, "or")
