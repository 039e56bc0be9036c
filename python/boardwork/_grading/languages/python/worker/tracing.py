"""Records what the student's lines do, as events of these kinds:

| Kind | When |
|---|---|
| `enter`, `end` | A function begins, or reaches its end |
| `no_return` | A function reaches its end, although it returns a value elsewhere |
| `run` | A statement begins |
| `test`, `loop` | The condition of an `if` or a `while` has its value |
| `value`, `compare` | A name, member or item is read; an item is compared with a constant |
| `index` | A computed index is negative |
| `assign`, `write` | A local variable is set; a member or an item is set |
| `cell` | An item of a list of lists is about to be set. The value is its two indices |
| `iterate`, `append` | A `for` loop begins; a list is appended to |
| `shift` | A list is changed by `insert`, `remove`, `pop` or `del` |
| `return` | A function returns |
"""

import ast
import builtins
import contextlib
import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import editing, values

HOOK = "_boardwork_saw"
LIMIT = 100_000
"""A call with more events than this is taken to be in an endless loop."""


class Endless(BaseException):
    """Raised inside a traced call that has run too many lines, to stop an endless loop."""


class Site(NamedTuple):
    """A place in the code, and the kind of thing that happens there."""

    kind: str
    path: str
    line: int
    function: str
    text: str


class Tracer:
    def __init__(self, units: list[editing.Unit]) -> None:
        self._sites: list[Site] = []
        self._copies = [
            (unit, _Instrumenter(unit, self._sites).function(copy.deepcopy(unit.node)))
            for unit in units
            if isinstance(unit.node, ast.FunctionDef)
        ]
        self.events: list[tuple[Site, object, str]] = []
        """Each with its value, and how that looked at the time."""
        self.shows_values = True

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        setattr(builtins, HOOK, self._saw)
        with contextlib.ExitStack() as stack:
            for unit, node in self._copies:
                stack.enter_context(unit.replaced(node))
            yield

    def _saw(self, number: int, value: object = None) -> object:
        site = self._sites[number]
        if len(self.events) >= LIMIT:
            raise Endless
        if site.kind in ("test", "loop"):
            value = bool(value)
        if site.kind != "index" or (type(value) is int and value < 0):
            self.events.append(
                (site, value, values.show_briefly(value) if self.shows_values else "")
            )
        return value


class _Instrumenter(ast.NodeTransformer):
    """Wraps each expression of interest in a call that records its value and passes it on."""

    def __init__(self, unit: editing.Unit, sites: list[Site]) -> None:
        self._path, self._sites = unit.path, sites
        self._name, self._line = "", 0

    def function(self, node: Any) -> Any:
        self._name, last = node.name, node.body[-1]
        self._line = node.lineno
        has_result = any(isinstance(inner, ast.Return) and inner.value for inner in ast.walk(node))
        first = ast.Expr(self._wrap("enter", None, node.name))
        body = self._block(node.body)
        self._line = last.lineno
        end = self._wrap("no_return" if has_result else "end", None, node.name)
        node.body = [first, *body, ast.Expr(end)]
        return ast.fix_missing_locations(node)

    def _wrap(self, kind: str, value: ast.expr | None, text: str = "") -> ast.expr:
        self._sites.append(Site(kind, self._path, self._line, self._name, text[:80]))
        arguments = [ast.Constant(len(self._sites) - 1), value or ast.Constant(None)]
        return ast.Call(ast.Name(HOOK, ast.Load()), arguments, [])

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        block: list[ast.stmt] = []
        for statement in statements:
            self._line = statement.lineno
            events = [self._wrap("run", None), *self._announce(statement)]
            results = list(self._read_back(statement))
            block += [*map(ast.Expr, events), self._statement(statement), *map(ast.Expr, results)]
        return block

    def _read_back(self, node: ast.stmt) -> Iterator[ast.expr]:
        """The event that says, after `score += 1` has run, what `score` now holds. A target with a
        call in it is not read again."""
        if isinstance(node, ast.AugAssign):
            text = ast.unparse(node.target)
            has_call = any(isinstance(part, ast.Call) for part in ast.walk(node.target))
            value = ast.List([], ast.Load()) if has_call else ast.parse(text, mode="eval").body
            yield self._wrap(
                "assign" if isinstance(node.target, ast.Name) else "write", value, text
            )

    def _announce(self, node: ast.stmt) -> Iterator[ast.expr]:
        """The events that say, before a statement runs, which list it is going to change."""
        match node:
            case ast.Assign([ast.Subscript(ast.Subscript(_, row), column)]):
                indices = copy.deepcopy(ast.Tuple([row, column], ast.Load()))
                if not any(isinstance(part, (ast.Call, ast.Slice)) for part in ast.walk(indices)):
                    yield self._wrap("cell", indices)
            case ast.Expr(ast.Call(ast.Attribute(owner, "append"))):
                yield self._wrap("append", None, ast.unparse(owner))
            case (
                ast.Expr(
                    ast.Call(ast.Attribute(ast.Subscript() as row, "insert" | "remove" | "pop"))
                )
                | ast.Assign(_, ast.Call(ast.Attribute(ast.Subscript() as row, "pop")))
                | ast.Delete([ast.Subscript(ast.Subscript() as row)])
            ):
                yield self._wrap("shift", None, ast.unparse(row))

    def _statement(self, node: Any) -> Any:
        if isinstance(node, ast.AnnAssign) and node.value:
            node = ast.copy_location(ast.Assign([node.target], node.value), node)
        if isinstance(node, (ast.If, ast.While)):
            kind = "test" if isinstance(node, ast.If) else "loop"
            node.test = self._wrap(kind, self.visit(node.test))
        elif isinstance(node, ast.Return):
            node.value = self._wrap("return", node.value and self.visit(node.value))
        elif isinstance(node, ast.Assign):
            target = node.targets[0]
            is_kept = any(isinstance(it, (ast.Attribute, ast.Subscript)) for it in ast.walk(target))
            text = ", ".join(
                map(ast.unparse, target.elts if isinstance(target, ast.Tuple) else [target])
            )
            node.value = self._wrap("write" if is_kept else "assign", self.visit(node.value), text)
            node.targets = [self.visit(it) for it in node.targets]
        elif isinstance(node, ast.For):
            names = ", ".join(map(ast.unparse, getattr(node.target, "elts", [node.target])))
            node.iter = self._wrap("iterate", self.visit(node.iter), names)
        elif isinstance(node, (ast.Expr, ast.AugAssign)):
            node.value = self.visit(node.value)
        holders = [node, *getattr(node, "handlers", []), *getattr(node, "cases", [])]
        for holder in () if isinstance(node, ast.ClassDef) else holders:
            for field in ("body", "orelse", "finalbody"):
                if getattr(holder, field, None):
                    setattr(holder, field, self._block(getattr(holder, field)))
        return node

    def _value(self, node: Any, inner: Any, text: str) -> Any:
        return self._wrap("value", inner, text) if isinstance(node.ctx, ast.Load) else inner

    def visit_Name(self, node: ast.Name) -> Any:
        return self._value(node, node, node.id)

    def visit_Attribute(self, node: ast.Attribute) -> Any:
        text = ast.unparse(node)
        return self._value(node, self.generic_visit(node), text)

    def visit_Subscript(self, node: ast.Subscript) -> Any:
        text, index = ast.unparse(node), node.slice
        # An index that is written as -1 or -count is meant.
        is_computed = not isinstance(index, ast.UnaryOp) and any(
            isinstance(it, ast.Name) for it in ast.walk(index)
        )
        self.generic_visit(node)
        if is_computed and not isinstance(index, (ast.Slice, ast.Tuple)):
            node.slice = self._wrap(
                "index", node.slice, "read" if isinstance(node.ctx, ast.Load) else "wrote to"
            )
        return self._value(node, node, text)

    def visit_Call(self, node: ast.Call) -> Any:
        """What is called stays as it is, or `super()` would not work."""
        node.args = [self.visit(it) for it in node.args]
        return node

    def visit_Compare(self, node: ast.Compare) -> Any:
        other = node.comparators[0]
        is_plain = (
            len(node.ops) == 1
            and isinstance(node.left, ast.Subscript)
            and isinstance(other, ast.Constant)
        )
        self.generic_visit(node)
        if is_plain:
            node.left = self._wrap("compare", node.left, ast.unparse(other))
        return node
