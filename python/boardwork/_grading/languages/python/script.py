"""Writes the Python statements of a script that shows a fault."""

from textwrap import indent

from boardwork._core import Color
from boardwork._grading.run.protocol import Value

RAISES = "raises"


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


def must_not_exit(statement: str) -> list[str]:
    """Wraps statements so that `sys.exit()` fails the script. Otherwise an exit with status 0
    would look like a pass."""
    return [
        "try:",
        indent(statement, "    "),
        "except SystemExit:",
        "    assert False, 'it exited'",
    ]
