"""Writes the Python statements of a script that shows a fault."""

import ast
import itertools
from textwrap import indent

from boardwork._core import Color
from boardwork._grading.run.protocol import Value

RAISES = "raises"
_LONG_RUN = 12
"""So many calls in a row go in a list, if that is shorter."""
_WIDTH = 79


def literal(value: Value) -> str:
    return str(value) if isinstance(value, Color) else repr(value)


def construct(cls: str, arguments: str) -> str:
    return f"{cls}({arguments})"


def cast(cls: str, expression: str) -> str:
    return expression


def statement(expression: str) -> str:
    return expression


def assign(cls: str, name: str, expression: str) -> str:
    return f"{name} = {expression}"


def must_have_type(expression: str, cls: str) -> str:
    return expression


def must_return(expression: str, value: Value) -> str:
    return f"assert {expression} {'is' if isinstance(value, bool) else '=='} {literal(value)}"


def must_raise(expression: str, exception: str = "Exception") -> list[str]:
    return [
        "try:",
        f"    {expression}",
        f"except {exception}:",
        "    pass",
        "else:",
        "    assert False, 'it was accepted'",
    ]


def may_raise(statement: str) -> str:
    """Wraps a statement so that the script goes on after an exception."""
    return f"try:\n    {statement}\nexcept Exception:\n    pass"


def must_not_exit(statement: str) -> list[str]:
    """Wraps statements so that `sys.exit()` fails the script. Otherwise an exit with status 0
    would look like a pass."""
    return [
        "try:",
        indent(statement, "    "),
        "except SystemExit:",
        "    assert False, 'it exited'",
    ]


def fold_calls(lines: list[str]) -> list[str]:
    """The same script, with each long run of method calls as a list and a loop."""
    folded = []
    for are_calls, group in itertools.groupby(lines, lambda line: bool(_split_call(line))):
        run = list(group)
        loop = _write_loop(run) if are_calls and len(run) >= _LONG_RUN else run
        folded += loop if len(loop) < len(run) else run
    return folded


def _split_call(line: str) -> list[str]:
    """`["game.move", "1", "2"]` for `game.move(1, 2)`. Empty for any other line."""
    try:
        node = ast.parse(line).body[0]
    except SyntaxError:  # It is a part of a compound statement.
        return []
    match node:
        case ast.Expr(ast.Call(ast.Attribute() as method, arguments)):
            return [ast.unparse(part) for part in (method, *arguments)]
    return []


def _write_loop(lines: list[str]) -> list[str]:
    calls = list(map(_split_call, lines))
    if len({method for method, *_ in calls}) == 1:
        loop = ["for arguments in calls:", f"    {calls[0][0]}(*arguments)"]
        calls = [arguments for _, *arguments in calls]
    else:
        loop = ["for method, *arguments in calls:", "    method(*arguments)"]
    rows = ["calls = ["]
    for parts in calls:
        item = f"({', '.join(parts)}{',' * (len(parts) == 1)}),"
        if rows[1:] and len(rows[-1]) + len(item) < _WIDTH:
            rows[-1] += f" {item}"
        else:
            rows.append(f"    {item}")
    return [*rows, "]", *loop]
