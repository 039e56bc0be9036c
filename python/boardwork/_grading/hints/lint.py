"""Finds slips in Python code without running it, such as a comparison whose result is dropped.

General linters have few of these checks, and those that have most take longer to start than the
whole search for hints may.
"""

import ast
import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from boardwork._grading.run.replies import Place

_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)
EVERYWHERE = ""
"""The function of a finding about data, which any call may depend on."""
COMPUTED = object()


class Finding(NamedTuple):
    place: Place
    function: str
    why: str
    is_strong: bool = True
    """False if correct code often has the same, such as a variable that is never read."""
    must_run: bool = False
    """Whether the slip matters only if its line runs, as with a comparison that is dropped."""


class Store(NamedTuple):
    """A statement that stores a value in a variable, such as `self._state = "O_WON"`, or that calls
    a setter to do so."""

    place: Place
    target: str
    value: object
    """`COMPUTED` unless it is a constant."""
    guards: list[Place]
    """The `if` statements round it, the innermost first."""


class Print(NamedTuple):
    place: Place
    text: str
    """The strings among its arguments."""
    guards: list[Place]


class Linter:
    def __init__(self, trees: Mapping[str, ast.Module]) -> None:
        """`trees` has each file's syntax tree, by the name that a worker has for the file."""
        self._trees = trees
        nodes = [node for tree in trees.values() for node in ast.walk(tree)]
        self._functions = {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}
        attributes = [node for node in nodes if isinstance(node, ast.Attribute)]
        self._members = {node.attr.strip("_") for node in attributes if _is_self(node.value)}
        self._read = {node.attr for node in attributes if isinstance(node.ctx, ast.Load)}

    def _list_functions(self) -> Iterator[tuple[str, ast.AST, ast.FunctionDef]]:
        for file, tree in self._trees.items():
            for owner in ast.walk(tree):
                for node in ast.iter_child_nodes(owner):
                    if isinstance(node, ast.FunctionDef):
                        yield file, owner, node

    def list_statements(self, functions: set[str]) -> list[Place]:
        """Where each statement of these functions begins."""
        return [
            (file, node.lineno)
            for file, _, function in self._list_functions()
            if function.name in functions
            for node in ast.walk(function)
            if isinstance(node, ast.stmt) and node is not function
        ]

    @cached_property
    def _statements(self) -> list[tuple[Place, ast.stmt, list[Place]]]:
        """Each statement, with the `if` statements round it."""

        def visit(
            file: str, node: ast.AST, guards: list[Place]
        ) -> Iterator[tuple[Place, ast.stmt, list[Place]]]:
            if isinstance(node, ast.stmt):
                yield (file, node.lineno), node, guards
            if isinstance(node, ast.If):
                guards = [(file, node.lineno), *guards]
            for child in ast.iter_child_nodes(node):
                yield from visit(file, child, guards)

        return [each for file, tree in self._trees.items() for each in visit(file, tree, [])]

    @cached_property
    def accessors(self) -> dict[str, str]:
        """The functions that only return a member, or only set one, each with that member."""
        found = {}
        for name, function in self._functions.items():
            match function.body[bool(ast.get_docstring(function)) :]:
                case [ast.Return(ast.Attribute() as it) | ast.Assign([ast.Attribute() as it])]:
                    found[name] = ast.unparse(it)
        return found

    @cached_property
    def assignments(self) -> list[Store]:
        found = []
        for place, statement, guards in self._statements:
            match statement:
                case ast.Assign([ast.Attribute() | ast.Name() as target], value):
                    name = ast.unparse(target)
                case ast.Expr(ast.Call(ast.Attribute(_, setter), [value])) if (
                    setter in self.accessors
                ):
                    name = self.accessors[setter]
                case _:
                    continue
            constant = value.value if isinstance(value, ast.Constant) else COMPUTED
            found.append(Store(place, name, constant, guards))
        return found

    def list_prints(self) -> Iterator[Print]:
        for place, statement, guards in self._statements:
            match statement:
                case ast.Expr(ast.Call(ast.Name("print"))):
                    parts = (it.value for it in ast.walk(statement) if isinstance(it, ast.Constant))
                    yield Print(place, " ".join(it for it in parts if isinstance(it, str)), guards)

    def get_statement(self, place: Place) -> ast.stmt | None:
        """The innermost statement that begins on a line."""
        return next((node for at, node, _ in reversed(self._statements) if at == place), None)

    def find_all(self) -> Iterator[Finding]:
        for file, owner, function in self._list_functions():
            nodes, name = list(ast.walk(function)), function.name
            found = [slip for node in nodes for slip in self._check_node(node)]
            for line, why in [*_check_definition(owner, function), *found]:
                yield Finding((file, line), name, why)
            for line, why in (slip for node in nodes for slip in self._check_call(node)):
                yield Finding((file, line), name, why)
            for line, why in (slip for node in nodes for slip in self._check_effect(node)):
                yield Finding((file, line), name, why, must_run=True)
            for line, why in (slip for node in nodes for slip in _find_repeats(node)):
                yield Finding((file, line), name, why, is_strong=False, must_run=True)
            for line, why, is_strong in self._check_variables(function):
                yield Finding((file, line), name, why, is_strong, must_run=True)
        for file, tree in self._trees.items():
            for row, usual in (odd for node in ast.walk(tree) for odd in _find_odd_rows(node)):
                why = f"This row has {len(row.elts)} items, and the other rows have {usual}."
                yield Finding((file, row.lineno), EVERYWHERE, why)

    def _check_call(self, node: ast.AST) -> Iterator[tuple[int, str]]:
        """A call through `self` passes one argument more than the method takes."""
        match node:
            case ast.Call(ast.Attribute() as callee, arguments) if method := self._resolve(callee):
                names = [each.arg for each in [*method.args.posonlyargs, *method.args.args]]
                is_plain = not (method.decorator_list or method.args.vararg)
                if is_plain and "self" not in names and len(names) == len(arguments):
                    why = f"{method.name} is called through self, but has no parameter for self."
                    yield method.lineno, why

    def find_handler(self, place: Place) -> Place | None:
        """The first `except` of the innermost `try` whose body holds a line."""
        file, line = place
        lines = [
            node.handlers[0].lineno
            for node in (ast.walk(self._trees[file]) if file in self._trees else ())
            if isinstance(node, ast.Try) and node.handlers
            if node.lineno < line < node.handlers[0].lineno
        ]
        return (file, min(lines)) if lines else None

    def _check_effect(self, node: ast.AST) -> Iterator[tuple[int, str]]:
        match node:
            case ast.Expr(ast.Compare()):
                yield node.lineno, "This line compares, and drops the result. It changes nothing."
            case ast.Expr(ast.Call(callee)) if function := self._resolve(callee):
                returns = (isinstance(n, ast.Return) and n.value for n in ast.walk(function))
                if any(returns) and not self._may_have_effect(function):
                    why = f"{function.name} only returns an answer, and this line ignores it."
                    yield node.lineno, why
            case ast.If(body=[ast.Pass()], orelse=[_, *_]):
                pass  # That is meant, as it usually is in an `else` or an `except`.
            case ast.FunctionDef() | ast.If() | ast.For() | ast.While():
                for statement in (it for it in node.body if isinstance(it, ast.Pass)):
                    yield statement.lineno, "This line ran, and it does nothing."

    def _resolve(self, node: ast.expr) -> ast.FunctionDef | None:
        """The student's function that `name` or `self.name` refers to."""
        match node:
            case ast.Name(name) | ast.Attribute(ast.Name("self"), name):
                return self._functions.get(name)
        return None

    def _may_have_effect(self, function: ast.FunctionDef) -> bool:
        """Whether a function, or one that it calls, stores, raises or calls an unknown method."""
        functions = [function]
        own_lists: set[str] = set()
        may_raise = True
        for node in (node for each in functions for node in ast.walk(each)):
            match node:
                case ast.Assign([ast.Name(name)], ast.List()):
                    own_lists.add(name)
                case ast.Call(ast.Attribute(ast.Name(name))) if name in own_lists:
                    pass
                case ast.Try():  # What it raises, it may catch.
                    may_raise = False
                case ast.Raise() if may_raise:
                    return True
                case ast.Call(callee) if called := self._resolve(callee):
                    functions += [] if called in functions else [called]
                case ast.Call(ast.Attribute()) | ast.Global():
                    return True
                case ast.Attribute(ctx=ctx) | ast.Subscript(ctx=ctx):
                    if not isinstance(ctx, ast.Load):
                        return True
        return False

    def _check_node(self, node: ast.AST) -> Iterator[tuple[int, str]]:
        for block in (getattr(node, name, None) for name in ("body", "orelse")):
            pairs = itertools.pairwise(block) if isinstance(block, list) else ()
            for jump, following in [pair for pair in pairs if isinstance(pair[0], _JUMPS)][:1]:
                yield following.lineno, f"This line can never run, because of line {jump.lineno}."
        match node:
            case ast.BoolOp(ast.Or(), [ast.Compare(), *others]):
                for part in [p for p in others if isinstance(p, (ast.Constant, ast.BinOp))][:1]:
                    text = ast.unparse(part)
                    yield (
                        node.lineno,
                        f"After the `or`, {text} stands alone. Repeat the comparison for it.",
                    )
            case ast.For(body=[*_, last]) | ast.While(body=[*_, last]):
                has_continue = any(isinstance(inner, ast.Continue) for inner in ast.walk(node))
                if (jump := _find_certain_return(last)) and not has_continue:
                    yield (
                        jump.lineno,
                        "With this return, the loop can never go round a second time.",
                    )
        for value in _list_tested_values(node):
            function = self._resolve(value) if isinstance(value, ast.Attribute) else None
            if function and not function.decorator_list:
                yield (
                    value.lineno,
                    f"This line names the method {function.name}, but does not call it.",
                )

    def _check_variables(self, function: ast.FunctionDef) -> Iterator[tuple[int, str, bool]]:
        nodes = list(ast.walk(function))
        loads = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
        shared = {
            name
            for node in nodes
            if isinstance(node, (ast.Global, ast.Nonlocal))
            for name in node.names
        }
        repeats = [n for n in nodes[1:] if isinstance(n, (ast.For, ast.While, ast.FunctionDef))]
        copies = set()
        for node in sorted((n for n in nodes if isinstance(n, ast.Assign)), key=lambda n: n.lineno):
            # Inside a loop, an earlier line may run later.
            around = [n.lineno for n in repeats if n.lineno < node.lineno <= (n.end_lineno or 0)]
            first = min(around, default=node.lineno + 1)
            read = shared | {load.id for load in loads if load.lineno >= first}
            match node.targets:
                case [ast.Name(name)]:
                    is_a_copy = isinstance(node.value, (ast.Subscript, ast.Attribute))
                    if name not in read:
                        why = (
                            f"This line sets the local variable {name}, which nothing reads later."
                        )
                        is_a_lost_update = name in copies and not is_a_copy
                        yield node.lineno, why, name.strip("_") in self._members or is_a_lost_update
                    if is_a_copy:
                        copies.add(name)
                case [ast.Attribute(_, name) as target] if name not in self._read:
                    why = f"This line sets {ast.unparse(target)}, which nothing reads."
                    yield node.lineno, why, False


def _is_self(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == "self"


def _check_definition(owner: ast.AST, function: ast.FunctionDef) -> Iterator[tuple[int, str]]:
    name, parameters = function.name, [*function.args.posonlyargs, *function.args.args]
    has_self = "self" in [parameter.arg for parameter in parameters]
    if isinstance(owner, ast.FunctionDef) and has_self:
        yield function.lineno, f"{name} is defined inside {owner.name}, so it is no method."
    nodes = list(ast.walk(function))
    is_bound = any(
        (isinstance(node, ast.arg) and node.arg == "self")
        or (isinstance(node, ast.Name) and _is_self(node) and isinstance(node.ctx, ast.Store))
        for node in nodes
    )
    if isinstance(owner, ast.ClassDef) and not is_bound and any(map(_is_self, nodes)):
        yield function.lineno, f"{name} uses self, but has no parameter of that name."


def _find_repeats(node: ast.AST) -> Iterator[tuple[int, str]]:
    """A part that was copied and not changed, as in `[(1, 1), (1, 1)]` or `a > 7 or a > 7`."""
    match node:
        case ast.BoolOp(_, parts) | ast.List([ast.Tuple(), *_] as parts):
            for text, count in Counter(map(ast.unparse, parts)).items():
                if count > 1:
                    yield node.lineno, f"This line has {text} more than once."


def _find_odd_rows(node: ast.AST) -> list[tuple[ast.List, int]]:
    """In a literal grid, the only row whose length is not that of the others, and that length."""
    rows = (
        [row for row in node.elts if isinstance(row, ast.List)]
        if isinstance(node, ast.List)
        else []
    )
    lengths = [len(row.elts) for row in rows]
    usual = max(lengths, key=lengths.count, default=0)
    odd = [(row, usual) for row in rows if len(row.elts) != usual]
    return odd if len(odd) == 1 and usual >= len(rows) - 1 > 3 else []


def _find_certain_return(node: ast.stmt) -> ast.Return | None:
    """The last `return` in a statement that returns on every path."""
    if isinstance(node, ast.If) and node.orelse and _find_certain_return(node.body[-1]):
        return _find_certain_return(node.orelse[-1])
    return node if isinstance(node, ast.Return) else None


def _list_tested_values(node: ast.AST) -> list[ast.expr]:
    """The expressions that a node uses only for their truth, or not at all."""
    match node:
        case ast.If(test) | ast.While(test) | ast.UnaryOp(ast.Not(), test) | ast.Expr(test):
            return [test]
        case ast.BoolOp(_, values):
            return values
    return []
