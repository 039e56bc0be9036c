"""Writes the Java statements of a script that shows a fault. It avoids `assert`, which Java skips
by default."""

from boardwork._grading.run.protocol import Value

RAISES = "throws"


def literal(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return f'"{value}"' if isinstance(value, str) else str(value)


def construct(cls: str, arguments: str) -> str:
    return f"new {cls}({arguments})"


def cast(cls: str, expression: str) -> str:
    return f"({cls}) {expression}"


def statement(expression: str) -> str:
    return f"{expression};"


def assign(cls: str, name: str, expression: str) -> str:
    return f"{cls} {name} = {expression};"


def must_have_type(expression: str, cls: str) -> str:
    return assign(cls, "answer", expression)


def must_return(expression: str, value: Value) -> str:
    if isinstance(value, bool):
        wrong = f"!{expression}" if value else expression
    else:
        wrong = f"{expression} != {literal(value)}"
    return f'if ({wrong}) throw new AssertionError("expected {literal(value)}");'


def must_raise(expression: str) -> list[str]:
    return [
        "try {",
        f"    {expression};",
        '    throw new AssertionError("it was accepted");',
        "} catch (Exception expected) {",
        "}",
    ]


def must_not_exit(statement: str) -> list[str]:
    """Returns the statement unchanged, because Java cannot catch `System.exit`."""
    return [statement]
