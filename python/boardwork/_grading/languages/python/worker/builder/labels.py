"""Reads the labels in a reference solution, and instruments it to record the path of each call."""

import ast
import io
import re
import tokenize
from collections.abc import Iterator
from typing import Any, NamedTuple

HIT, OFF, ORDER, TURN = "_boardwork_hit", "_boardwork_off", "_boardwork_order", "_boardwork_turn"
"""The names that instrumented code uses: to record an event, for the events whose statements are
switched off, to sort a set, and to count a round of a loop."""
_LABEL = re.compile(r"(?i)#\s*(rule|open)\s*:\s*(\w+(?:-\w+)*)?[\s:,\-\u2013\u2014]*([^#]*)")


class Unfit(Exception):
    """The reference cannot serve. The arguments are a line number and the cause."""


class Label(NamedTuple):
    name: str
    is_open: bool
    description: str
    line: int


class Event(NamedTuple):
    """A thing that can happen in a call: a condition has a value, or a statement runs."""

    node: Any
    """The condition or the statement."""
    owner: str | None
    """The rule that it most likely belongs to. None in a helper that has no labels."""
    is_public: bool
    """Whether it is in one of the class's public methods."""
    label: Label | None = None
    is_decision: bool = False
    """Whether it is the whole condition of an `if`."""

    @property
    def is_exit(self) -> bool:
        return isinstance(self.node, (ast.Return, ast.Raise))


def read_labels(source: str, tree: ast.Module) -> dict[ast.stmt, Label]:
    """Each labelled statement. A label on the line of an `if`, or on a line of its own, is for the
    next statement."""
    simple = [n for n in ast.walk(tree) if isinstance(n, ast.stmt) and not hasattr(n, "body")]
    simple.sort(key=lambda node: (node.end_lineno, -node.col_offset))
    labels: dict[ast.stmt, Label] = {}
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if token.type == tokenize.COMMENT and (match := _LABEL.search(token.string)):
            line, (kind, name, description) = token.start[0], match.groups()
            if not name or len(name) > 40:
                raise Unfit(line, f"a label needs a name of up to 40 letters: # {kind}: my-name")
            statement = next((node for node in simple if (node.end_lineno or 0) >= line), None)
            if statement is None or statement in labels:
                raise Unfit(line, f"the label {name} needs a statement of its own")
            labels[statement] = Label(name, kind.lower() == "open", description.strip(), line)
    return labels


def _parse(code: str, node: ast.AST, **parts: Any) -> Any:
    """The statements of `code` at the place of `node`, with each name in `parts` replaced."""

    class Filler(ast.NodeTransformer):
        def visit_Name(self, name: ast.Name) -> Any:
            return parts.get(name.id, name)

        def visit_Pass(self, _: ast.Pass) -> Any:
            return node

    tree = ast.parse(code)
    for inner in ast.walk(tree):
        ast.copy_location(inner, node)
    return Filler().visit(tree).body


class Instrumenter(ast.NodeTransformer):
    """Rewrites a module in place. `events` then has what each recorded number stands for."""

    def __init__(self, labels: dict[ast.stmt, Label], public: set[str]) -> None:
        self._labels, self._public = labels, public
        self.events: list[Event] = []
        self._owner: str | None = None
        self._is_public = False
        self._owners: dict[ast.stmt, str | None] = {}

    def _list_rules(self, block: list[ast.stmt]) -> Iterator[str]:
        labels = (
            self._labels.get(n) for top in block for n in ast.walk(top) if isinstance(n, ast.stmt)
        )
        rules = sorted((label.line, label.name) for label in labels if label and not label.is_open)
        return (name for _, name in rules)

    def _assign_owners(self, block: list[ast.stmt], following: str | None) -> None:
        """A statement belongs to the first rule inside it, or else to the next rule below it."""
        for statement in reversed(block):
            self._owners[statement] = own = next(self._list_rules([statement]), following)
            for field in ("body", "orelse", "finalbody", "handlers", "cases"):
                self._assign_owners(
                    getattr(statement, field, []), own if field == "body" else following
                )
            following = own

    def _add(self, node: ast.AST, label: Label | None = None, *, is_decision: bool = False) -> int:
        self.events.append(Event(node, self._owner, self._is_public, label, is_decision))
        return len(self.events) - 1

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        outer, self._is_public = self._is_public, node.name in self._public
        self._assign_owners(node.body, None)
        self.generic_visit(node)
        self._is_public = outer
        return node

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.stmt):
            return super().visit(node)
        self._owner, label = self._owners.get(node), self._labels.get(node)
        is_constant = isinstance(getattr(node, "value", None), (ast.Constant, type(None)))
        node = super().visit(node)
        if not label and not (self._is_public and isinstance(node, ast.Return)):
            return node
        number = self._add(node, label)
        if isinstance(node, ast.Return) and not is_constant:
            # A helper's `return a == b` is switched off by giving the other answer.
            flip = "" if self._is_public else "elif type(_value) is bool: return not _value"
            code = (
                f"_value = VALUE\nif {number} not in {OFF}: {HIT}({number}); return _value\n{flip}"
            )
            return _parse(code, node, VALUE=node.value)
        leaves = isinstance(node, (ast.Return, ast.Raise, ast.Break, ast.Continue))
        comes_first = leaves or (label and label.is_open)
        body = f"{HIT}({number}); pass" if comes_first else f"pass; {HIT}({number})"
        return _parse(f"if {number} not in {OFF}: {body}", node)

    def _record(self, test: ast.expr, *, is_decision: bool = False) -> Any:
        """A condition that records its value, and so do its parts."""
        if isinstance(test, ast.BoolOp):
            test.values = list(map(self._record, test.values))
        else:
            test = self.generic_visit(test)  # type: ignore[assignment]
        yes, no = (self._add(test, is_decision=is_decision) for _ in range(2))
        code = f"({HIT}({yes}) or True) if TEST else ({HIT}({no}) or False)"
        return _parse(code, test, TEST=test)[0].value

    def _visit_branching(self, node: Any) -> Any:
        test = self._record(node.test, is_decision=isinstance(node, ast.If))
        node.test = ast.Constant(None)
        self.generic_visit(node)
        node.test = test
        if isinstance(node, ast.While):
            node.body[:0] = _parse(f"{TURN}()", node)
        return node

    visit_If = visit_While = visit_IfExp = _visit_branching

    def visit_Compare(self, node: ast.Compare) -> Any:
        return self._record(node)

    def _visit_loop(self, node: Any) -> Any:
        self.generic_visit(node)
        if not isinstance(node.iter, (ast.Tuple, ast.List, ast.Constant)):
            node.iter = _parse(f"{ORDER}(ITEMS)", node.iter, ITEMS=node.iter)[0].value
        return node

    visit_For = visit_comprehension = _visit_loop
