"""Lists the small changes that could undo a slip in one statement. `cure_search.py` tries them."""

import ast
import contextlib
import copy
from collections.abc import Generator, Iterator
from typing import Any, NamedTuple

_OPERATOR_FAMILIES = (
    (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq),
    (ast.In, ast.NotIn),
    (ast.Is, ast.IsNot),
    (ast.Add, ast.Sub),
    (ast.And, ast.Or),
)
_BLOCKS = ("body", "orelse")
_FARTHEST_MOVE = 3
"""How many places a statement is moved up or down within its block."""
_LARGEST_TABLE = 40
"""The items of a literal with more nodes than this are not changed. There would be too many."""

Block = list[ast.stmt]
Change = list[tuple[Any, Any, Any]]
"""Each container in the syntax tree that changes, with the key or slice and the new value."""


class Vocabulary(NamedTuple):
    """What the student may have meant to write in place of a name or a string."""

    variables: list[str]
    members: list[str]
    strings: list[str]
    functions: set[str]

    @classmethod
    def collect(cls, unit: ast.AST, units: list[ast.AST], answers: list[str]) -> "Vocabulary":
        """Variables come from the one function or constant `unit`, and the rest from all
        `units`."""
        own, nodes = list(ast.walk(unit)), [node for tree in units for node in ast.walk(tree)]
        functions = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
        variables = [node.arg for node in own if isinstance(node, ast.arg) and node.arg != "self"]
        variables += [n.id for n in own if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
        members = [
            node.attr
            for node in nodes
            if isinstance(node, ast.Attribute) and node.attr not in functions
            if isinstance(node.ctx, ast.Store) or getattr(node.value, "id", "") == "self"
        ]
        constants = (node.value for node in nodes if isinstance(node, ast.Constant))
        strings = [
            *answers,
            *(text for text in constants if isinstance(text, str) and len(text) <= 12),
        ]
        return cls(
            list(dict.fromkeys(variables))[:10],
            list(dict.fromkeys(members))[:8],
            list(dict.fromkeys(strings))[:12],
            functions,
        )


def try_changes(
    unit: ast.stmt, line: int, words: Vocabulary
) -> Generator[tuple[int, int], None, None]:
    """Makes one change after another to the statements that begin on `line`. While each change is
    in the tree, it yields the line that changed, and for a statement that has moved the line of the
    last one that it has passed, or else 0. At the end the tree is as it was."""
    for changed_line, passed_line, change in list(_list_changes([unit], None, line, words)):
        with contextlib.ExitStack() as undo:
            for container, key, value in change:
                undo.callback(container.__setitem__, key, container[key])
                container[key] = value
            yield changed_line, passed_line


def _list_changes(
    block: Block, outer: tuple[Block, int] | None, line: int, words: Vocabulary
) -> Iterator[tuple[int, int, Change]]:
    """`outer` is the block and the index of the compound statement that holds `block`."""
    for index, statement in enumerate(block):
        if statement.lineno == line and not isinstance(statement, ast.FunctionDef):
            for container, key, node in list_parts(statement):
                for variant in vary_expression(node, words):
                    yield node.lineno, 0, [(container, key, _locate(variant, node))]
            for new in _vary_statement(statement, words) if outer else ():
                yield line, 0, [(block, index, _locate(new, statement))]
            if outer:
                yield from ((line, *move) for move in _move_statement(block, index, *outer))
        elif statement.lineno <= line <= (statement.end_lineno or 0):
            holders = [statement, *getattr(statement, "handlers", [])]
            for inner in (getattr(holder, name, []) for holder in holders for name in _BLOCKS):
                yield from _list_changes(inner, (block, index), line, words)


def _locate(new: Any, old: ast.AST) -> Any:
    return ast.fix_missing_locations(ast.copy_location(new, old))


def list_parts(node: ast.AST) -> Iterator[tuple[Any, Any, ast.expr]]:
    """Each expression in a statement, but not in the statements inside it, and what holds it."""
    if isinstance(node, ast.List) and sum(1 for _ in ast.walk(node)) > 2 * _LARGEST_TABLE:
        return
    for field, value in ast.iter_fields(node):
        items = enumerate(value) if isinstance(value, list) else [(field, value)]
        for key, child in items:
            if isinstance(child, ast.expr):
                yield value if isinstance(value, list) else vars(node), key, child
            if isinstance(child, (ast.expr, ast.comprehension)):
                yield from list_parts(child)


def _swap(operator: ast.AST) -> list[Any]:
    family = next((each for each in _OPERATOR_FAMILIES if type(operator) in each), ())
    return [other() for other in family if other is not type(operator)]


def vary_expression(node: ast.expr, words: Vocabulary) -> Iterator[ast.expr]:
    match node:
        case ast.Constant(bool() | None as value):
            yield from (ast.Constant(other) for other in (True, False) if other is not value)
        case ast.Constant(int(value)):
            yield from map(ast.Constant, {value - 1, value + 1, -value} - {value})
        case ast.Constant(str(value)):
            yield from (ast.Constant(text) for text in words.strings if text != value)
        case ast.Name(name, context) if name != "self":
            for member in [*words.members, *sorted(words.functions)]:  # A missing `self.`
                if member.strip("_") == name.strip("_"):
                    yield ast.Attribute(ast.Name("self", ast.Load()), member, context)
            if name in words.variables and isinstance(context, ast.Load):
                yield from (ast.Name(other, context) for other in words.variables if other != name)
        case ast.Attribute(_, name, ast.Load()) if name in words.functions:
            yield ast.Call(node, [], [])
        case ast.Attribute(owner, name, context) if name in words.members:
            yield from (ast.Attribute(owner, m, context) for m in words.members if m != name)
        case ast.Subscript(ast.Subscript(grid, row), column, context):
            yield ast.Subscript(ast.Subscript(grid, column, ast.Load()), row, context)
        case ast.Subscript(ast.Name(name) as text, ast.Constant(1), ast.Load()) if (
            name in words.variables
        ):
            yield ast.Subscript(text, ast.Slice(ast.Constant(1)), ast.Load())  # The 10 of "a10".
        case ast.List([left, right], context) | ast.Tuple([left, right], context):
            yield type(node)([right, left], context)
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.BinOp(left, operator, right):
            yield from (ast.BinOp(left, other, right) for other in _swap(operator))
        case ast.BoolOp(operator, parts):
            yield from (ast.BoolOp(other, parts) for other in _swap(operator))
            for index, part in enumerate(parts):
                before, after = parts[:index], parts[index + 1 :]
                yield ast.BoolOp(operator, before + after) if parts[2:] else (before + after)[0]
                first = before[-1] if before else None
                if isinstance(first, ast.Compare) and not isinstance(part, ast.Compare):
                    repeated = ast.Compare(first.left, first.ops[:1], [part])  # `a == 1 or 2`
                    yield ast.BoolOp(operator, [*before, repeated, *after])
        case ast.Compare(left, operators, rights):
            yield from _split_comparison(node)
            for index, comparison in enumerate(operators):
                for other in _swap(comparison):
                    yield ast.Compare(
                        left, [*operators[:index], other, *operators[index + 1 :]], rights
                    )
        case ast.Call(function, arguments, keywords):
            yield ast.UnaryOp(ast.Not(), node)
            if half := len(arguments) // 2:
                yield ast.Call(function, arguments[half:] + arguments[:half], keywords)


def _split_comparison(node: ast.expr) -> Iterator[ast.expr]:
    """`0 > x or x > 7` for `0 > x > 7`, and `a > 7 or b > 7` for `(a or b) > 7`."""
    match node:
        case ast.Compare(left, [first, second], [middle, right]):
            halves = ast.Compare(left, [first], [middle]), ast.Compare(middle, [second], [right])
            yield ast.BoolOp(ast.Or(), list(halves))
        case ast.Compare(ast.BoolOp(operator, parts), operators, rights):
            yield ast.BoolOp(operator, [ast.Compare(it, operators, rights) for it in parts])


def _vary_statement(node: ast.stmt, words: Vocabulary) -> Iterator[ast.stmt]:
    refuse: Block = [ast.Return(ast.Constant(False))]
    match node:
        case ast.If(ast.BoolOp(operator, parts), body, orelse):  # The same slip in each part.
            split = [next(_split_comparison(part), part) for part in parts]
            if split != parts:
                yield ast.If(ast.BoolOp(operator, split), body, orelse)
        case ast.Pass() | ast.Return(None):
            yield from (ast.Return(ast.Constant(value)) for value in (True, False))
        case ast.Assign([ast.Attribute() | ast.Subscript() as target], value):
            yield ast.AugAssign(target, ast.Add(), value)
        case ast.AugAssign(target, operator, value):
            yield ast.Assign([target], value)
            yield from (ast.AugAssign(target, other, value) for other in _swap(operator))
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield _assign(left, right)
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield ast.Return(value)
        case ast.Expr(ast.Call(ast.Attribute(row, "insert"), [index, value])):
            yield _assign(ast.Subscript(row, index, ast.Load()), value)
        case ast.Expr(ast.Call(ast.Attribute(_, name) | ast.Name(name)) as call):
            if name in words.functions:  # The result of a helper is ignored.
                yield ast.If(ast.UnaryOp(ast.Not(), call), refuse, [])
                yield ast.If(call, refuse, [])
                yield ast.Return(call)
    if isinstance(node, (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break)):
        yield ast.Pass()


def _assign(target: Any, value: ast.expr) -> ast.stmt:
    target = copy.copy(target)
    target.ctx = ast.Store()
    return ast.Assign([target], value)


def _move_statement(
    block: Block, index: int, outer: Block, place: int
) -> Iterator[tuple[int, Change]]:
    """Moves `block[index]` up or down, or changes its indentation by one level. `outer[place]` is
    the statement that holds `block`."""
    whole, statement = slice(None), block[index]
    before, after = block[:index], block[index + 1 :]
    rest = before + after
    near = [other for other in range(len(block)) if 0 < abs(other - index) <= _FARTHEST_MOVE]
    for target in sorted(near, key=lambda other: abs(other - index)):
        moved = [*rest[:target], statement, *rest[target:]]
        if not any(isinstance(each, ast.Return) for each in moved[:-1]):  # That only deletes code.
            yield block[target].lineno, [(block, whole, moved)]
    if before and (
        inner := getattr(before[-1], "orelse", None) or getattr(before[-1], "body", None)
    ):
        yield 0, [(inner, whole, [*inner, statement]), (block, whole, rest)]
    head, holder, tail = outer[:place], outer[place], outer[place + 1 :]
    if before and not isinstance(holder, ast.FunctionDef):
        yield 0, [(block, whole, before), (outer, whole, [*head, holder, *block[index:], *tail])]
    if rest and not isinstance(holder, ast.FunctionDef):
        yield 0, [(block, whole, rest), (outer, whole, [*head, statement, holder, *tail])]
