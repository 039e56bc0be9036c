"""Makes the arguments of a suite's calls, and compares the answers that a hash cannot: those with
floats, objects, printed lines or no order. The builder describes the reference's answers with the
same functions."""

import ast
import functools
import math
from collections.abc import Iterable, Mapping
from types import CodeType
from typing import Any

from . import values

CLASS = "__class__"
TOLERANCE = 1e-9
"""Two floats are equal if they differ by no more than this, or by this fraction of the larger."""
_DEEPEST_OBJECT = 3
_MISSING = "(no such method)"
"""A missing getter is charged once, and not for each object that it would describe."""


class _ObjectSharer(ast.NodeTransformer):
    """Rewrites `Item(1)` as `_share("Item(1)", lambda: Item(1))`."""

    def visit_Call(self, node: ast.Call) -> Any:
        source = ast.unparse(node)
        if source == "set()":
            return node
        code = f"_share({source!r}, lambda: {ast.unparse(self.generic_visit(node))})"
        return ast.parse(code, mode="eval").body


@functools.cache
def _compile_arguments(text: str) -> CodeType:
    tree = ast.parse(text, mode="eval")
    allowed = (ast.Expression, ast.Constant, ast.Tuple, ast.List, ast.Set, ast.Dict, ast.UnaryOp)
    allowed_too = (ast.Call, ast.Name, ast.keyword, ast.Load, ast.USub)
    if not all(isinstance(node, allowed + allowed_too) for node in ast.walk(tree)):
        raise ValueError("the arguments are no literals")
    return compile(ast.unparse(_ObjectSharer().visit(tree)), "arguments", "eval")


class Arguments:
    """Makes the arguments for one game. Each call gets new lists and dictionaries, since the last
    may have changed them, but an object such as `Item("tea")` is made once."""

    def __init__(self, classes: Mapping[str, object], objects: dict[str, object]) -> None:
        self.objects = objects
        self._names = {**classes, "_share": self._share, "__builtins__": {"set": set}}

    def _share(self, source: str, construct: Any) -> object:
        if source not in self.objects:
            self.objects[source] = construct()
        return self.objects[source]

    def make(self, text: str) -> Any:
        """`text` is the source code of a tuple."""
        return eval(_compile_arguments(text), self._names)


def describe_objects(value: Any, getters: Mapping[str, list[str]], depth: int = 0) -> object:
    """An answer in which each object of a class in `getters` has become a dictionary, such as
    `{"__class__": "Item", "get_name": "tea"}`."""
    if type(value) in values.PLAIN or depth > 20:
        return value
    if isinstance(value, dict):
        return {key: describe_objects(part, getters, depth + 1) for key, part in value.items()}
    if isinstance(value, (list, tuple)):
        parts = [describe_objects(part, getters, depth + 1) for part in value]
        return parts if isinstance(value, list) else tuple(parts)
    name = next((cls.__name__ for cls in type(value).__mro__ if cls.__name__ in getters), None)
    if name is None:
        return value
    methods = getters[name] if depth < _DEEPEST_OBJECT else []
    answers = {it: getattr(value, it)() if hasattr(value, it) else _MISSING for it in methods}
    return {CLASS: name} | {it: describe_objects(answers[it], getters, depth + 1) for it in answers}


def split_lines(output: str) -> list[str]:
    """Printed lines as they are compared: without spaces at their ends, and none that is empty."""
    return [line.strip() for line in output.splitlines() if line.strip()]


def describe_misprint(printed: list[str], wanted: list[str]) -> str:
    for line in (line for line in wanted if line not in printed):
        return f"does not print the line {line!r}"
    for line in (line for line in printed if line not in wanted):
        return f"prints the line {line!r}"
    return "prints the right lines too often, too seldom or in another order"


def sort_items(value: Any) -> Any:
    """A list or tuple whose order does not count. Anything else is returned as it is."""
    if not isinstance(value, (list, tuple)):
        return value
    items = sorted(value, key=values.write_answer)
    return items if isinstance(value, list) else tuple(items)


def is_equal(actual: Any, right: Any, *, has_floats: bool) -> bool:
    """With `has_floats`, all numbers are compared as floats."""

    def are_equal(pairs: Iterable[tuple[Any, Any]]) -> bool:
        return all(is_equal(*pair, has_floats=has_floats) for pair in pairs)

    if actual is _MISSING:
        return True
    if has_floats and _is_a_number(actual) and _is_a_number(right):
        return math.isclose(actual, right, rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    if isinstance(right, dict):
        has_the_keys = isinstance(actual, dict) and actual.keys() == right.keys()
        return has_the_keys and are_equal((actual[key], right[key]) for key in right)
    if isinstance(right, (list, tuple)):
        is_as_long = isinstance(actual, type(right)) and len(actual) == len(right)
        return is_as_long and are_equal(zip(actual, right, strict=True))
    return values.write_answer(actual) == values.write_answer(right)


def _is_a_number(value: object) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool) and abs(value) < 1e300
