"""The small changes that a slip in a line could be undone by."""

import ast
import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

_ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq)
_FAMILIES = (
    _ORDERS,
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
    (ast.Add, ast.Sub),
    (ast.And, ast.Or),
)
# No argument of any other call is changed, since it could be a command or the name of a file.
_HARMLESS = {"abs", "all", "any", "append", "len", "list", "max", "min", "range", "sum", "tuple"}


class Vocabulary(NamedTuple):
    """What a slip may have been written in place of."""

    names: list[str]
    attributes: list[str]
    strings: list[str]
    functions: set[str]

    @classmethod
    def of(cls, unit: ast.AST, everything: list[ast.AST], words: list[str]) -> "Vocabulary":
        own = list(ast.walk(unit))
        nodes = [it for tree in everything for it in ast.walk(tree)]
        names = [it.arg for it in own if isinstance(it, ast.arg) and it.arg != "self"]
        names += [it.id for it in own if isinstance(it, ast.Name) and isinstance(it.ctx, ast.Store)]
        stored = (
            it for it in nodes if isinstance(it, ast.Attribute) and isinstance(it.ctx, ast.Store)
        )
        texts = (
            it.value for it in nodes if isinstance(it, ast.Constant) and isinstance(it.value, str)
        )
        return cls(
            list(dict.fromkeys(names))[:10],
            list(dict.fromkeys(it.attr for it in stored))[:8],
            list(dict.fromkeys([*words, *(it for it in texts if len(it) <= 12)]))[:12],
            {it.name for it in nodes if isinstance(it, ast.FunctionDef)} | _HARMLESS,
        )


def _others(operator: ast.AST) -> list[Any]:
    family = next((it for it in _FAMILIES if type(operator) in it), ())
    return [other() for other in family if other is not type(operator)]


def _variants(node: ast.AST, words: Vocabulary) -> Iterator[ast.AST]:
    match node:
        case ast.Constant(bool() | None as value):
            yield from (ast.Constant(it) for it in (True, False) if it is not value)
        case ast.Constant(int(value)):
            yield from map(ast.Constant, {value - 1, value + 1, -value} - {value})
        case ast.Constant(str(value)):
            yield from (ast.Constant(it) for it in words.strings if it != value)
        case ast.Name(name, ast.Load() as context) if name in words.names:
            yield from (ast.Name(it, context) for it in words.names if it != name)
        case ast.Attribute(_, name, ast.Load()) if name in words.functions:
            assert isinstance(node, ast.expr)
            yield ast.Call(node, [], [])
        case ast.Attribute(owner, name, context) if name in words.attributes:
            yield from (ast.Attribute(owner, it, context) for it in words.attributes if it != name)
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.BinOp(left, operator, right):
            yield from (ast.BinOp(left, it, right) for it in _others(operator))
        case ast.BoolOp(operator, parts):
            yield from (ast.BoolOp(it, parts) for it in _others(operator))
            for index in range(len(parts)):
                rest = parts[:index] + parts[index + 1 :]
                yield ast.BoolOp(operator, rest) if len(rest) > 1 else rest[0]
        case ast.Compare(left, operators, rights):
            for index, comparison in enumerate(operators):
                for other in _others(comparison):
                    yield ast.Compare(
                        left, [*operators[:index], other, *operators[index + 1 :]], rights
                    )
        case ast.Call():
            yield ast.UnaryOp(ast.Not(), node)
        case ast.Pass() | ast.Return(None):
            yield from (ast.Return(ast.Constant(it)) for it in (True, False))
        case ast.Assign():
            yield ast.Pass()


def _slots(
    node: ast.AST, line: int, words: Vocabulary, within: int = 0
) -> Iterator[tuple[Any, Any, ast.AST]]:
    """Each node of the statements that begin on `line`, with what holds it and where."""
    if isinstance(node, ast.Call):
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
        fields = [("args", node.args)] if name in words.functions else []
    else:
        fields = list(ast.iter_fields(node))
    for field, value in fields:
        places = (
            [(value, *it) for it in enumerate(value)]
            if isinstance(value, list)
            else [(vars(node), field, value)]
        )
        for holder, key, child in places:
            if isinstance(child, ast.AST):
                start = child.lineno if isinstance(child, ast.stmt) else within
                if start == line:
                    yield holder, key, child
                yield from _slots(child, line, words, start)


def changes(unit: ast.stmt, line: int, words: Vocabulary) -> Iterator[None]:
    """Changes the tree in one way after another, and leaves it as it was."""
    for holder, key, node in list(_slots(unit, line, words, unit.lineno)):
        for variant in _variants(node, words):
            with contextlib.ExitStack() as stack:
                stack.callback(holder.__setitem__, key, node)
                holder[key] = ast.fix_missing_locations(ast.copy_location(variant, node))
                yield
