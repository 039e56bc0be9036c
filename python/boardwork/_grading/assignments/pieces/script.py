"""Writes the calls of a fault in the submission's own language."""

from typing import TYPE_CHECKING

from boardwork._core import Color
from boardwork._grading.languages.language import Signature, Writer

if TYPE_CHECKING:
    from boardwork._core import _PieceFault


def first_use(piece: str, method: Signature | None, writer: Writer) -> str:
    """Code that needs a class, or one of its methods, to exist with the right types."""
    made = writer.construct(piece, f"1, 2, {writer.literal(Color.WHITE)}")
    if method is None:
        square = {"getRow": 1, "getColumn": 2}
        return "\n".join(writer.must_return(f"{made}.{it}()", square[it]) for it in square)
    arguments = {"canMove": "2, 2", "canKill": writer.cast("ChessPiece", made)}.get(method.name, "")
    return writer.must_have_type(f"{made}.{method.name}({arguments})", method.returns)


def reproduce(fault: "_PieceFault", color_getter: str, writer: Writer, *, exits: bool) -> str:
    *earlier, last = fault.calls
    # A single question needs no variables.
    is_inline = len(earlier) <= (2 if last.method == "canKill" else 1)
    pieces: dict[int, str] = {}
    lines: list[str] = []
    expression, made = "", 0
    for call in fault.calls:
        arguments = ", ".join(map(writer.literal, call.arguments))
        if call.piece is None:
            method = color_getter if call.method == "getColor" else call.method
            expression = (
                f"{pieces[call.slot]}.{method}({pieces[1] if method == 'canKill' else arguments})"
            )
            lines.append(writer.statement(expression))
            continue
        expression = pieces[call.slot] = writer.construct(call.piece, arguments)
        if not is_inline:
            pieces[call.slot] = ("piece", "other")[call.slot] + (str(made) if made > 1 else "")
            lines.append(writer.assign(call.piece, pieces[call.slot], expression))
            made += 1
    return "\n".join([*lines[:-1], *_check(fault, expression, writer, exits=exits)])


def _check(fault: "_PieceFault", expression: str, writer: Writer, *, exits: bool) -> list[str]:
    if fault.must_raise:
        return writer.must_raise(expression)
    if fault.expected is None:
        check = writer.statement(expression)
    else:
        check = writer.must_return(expression, fault.expected)
    return writer.must_not_exit(check) if exits else [check]
