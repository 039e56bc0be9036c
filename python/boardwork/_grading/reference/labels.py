"""Reads the labels in a reference solution, and instruments it to record the path of each call."""

import ast
import io
import re
import tokenize
from typing import Any, NamedTuple

# The names that instrumented code uses.
HIT = "_boardwork_hit"  # Records an event.
OFF = "_boardwork_off"  # The events whose statements are switched off.
TICK = "_boardwork_tick"  # Counts a call of a function, or a round of a loop.
TURN = "_boardwork_turn"  # Stops a `while` loop that does not end.
ORDER = "_boardwork_order"  # Sorts a set that a loop goes through.
CONSUME = "_boardwork_consume"  # The same for a built-in function, whose work it also counts.
COPY = "_boardwork_copy"  # `deepcopy`, whose work it counts.
NEW = "_boardwork_new"  # Constructs an object of another class, and notes its arguments.
PRINT = "_boardwork_print"  # A `print` that has a label.
_CONSUMERS = "list tuple sorted min max sum enumerate zip map filter iter join extend deque"
_LABEL = re.compile(r"(?i)#\s*(rule|open)\s*:\s*(\w+(?:-\w+)*)?[\s:,\-\u2013\u2014]*([^#]*)")


class Unfit(Exception):
    """The reference cannot serve. The arguments are a line number and the cause."""


class Label(NamedTuple):
    name: str
    is_open: bool
    description: str
    line: int


class CodeEvent(NamedTuple):
    """A thing that can happen in a call: a condition has a value, or a statement runs."""

    node: Any
    """The condition or the statement."""
    method: str
    """The public method of the main class that it is in, or an empty string."""
    label: Label | None = None
    is_decision: bool = False
    """Whether it is the whole condition of an `if`."""

    @property
    def is_public(self) -> bool:
        return bool(self.method)

    @property
    def computes_an_answer(self) -> bool:
        """Whether it returns more than a constant."""
        value = self.node.value if isinstance(self.node, ast.Return) else None
        return value is not None and not isinstance(value, ast.Constant)

    @property
    def is_print(self) -> bool:
        return get_printer(self.node) == PRINT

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


def get_printer(node: ast.AST) -> str | None:
    """`print` or `PRINT` if a statement calls that, and otherwise None."""
    match node:
        case ast.Expr(ast.Call(ast.Name(name))) if name in ("print", PRINT):
            return name
    return None


def mark_judged_prints(labels: dict[ast.stmt, Label]) -> None:
    """Makes each `print` that carries out a rule call `PRINT`."""
    for statement, label in labels.items():
        match statement:
            case ast.Expr(ast.Call(ast.Name("print") as function)) if not label.is_open:
                function.id = PRINT


def list_labelled_methods(
    cls: ast.ClassDef, labels: dict[ast.stmt, Label], *, must_answer: bool
) -> list[ast.FunctionDef]:
    """The public methods that have a rule. With `must_answer`, on a `return` or a `print`."""

    def has_a_rule(node: Any) -> bool:
        is_an_answer = isinstance(node, ast.Return) or get_printer(node) is not None
        return node in labels and not labels[node].is_open and (is_an_answer or not must_answer)

    methods = (it for it in cls.body if isinstance(it, ast.FunctionDef) and it.name[0] != "_")
    return [method for method in methods if any(map(has_a_rule, ast.walk(method)))]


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


def _wrap(hook: str, items: ast.expr) -> Any:
    """A call of a hook with an expression and its line."""
    return _parse(f"{hook}(ITEMS, {items.lineno})", items, ITEMS=items)[0].value


class Instrumenter(ast.NodeTransformer):
    """Rewrites a module in place. `events` then has what each recorded number stands for."""

    def __init__(self, labels: dict[ast.stmt, Label], public: set[str], classes: set[str]) -> None:
        """`public` has the main class's methods, and `classes` the names of the other classes."""
        self._labels, self._public, self._classes = labels, public, classes
        self.events: list[CodeEvent] = []
        self._method = ""

    def _add(self, node: ast.AST, label: Label | None = None, *, is_decision: bool = False) -> int:
        self.events.append(CodeEvent(node, self._method, label, is_decision))
        return len(self.events) - 1

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        outer, self._method = self._method, node.name if node.name in self._public else ""
        self.generic_visit(node)
        self._method = outer
        start = int(ast.get_docstring(node) is not None)
        node.body[start:start] = _parse(f"{TICK}()", node)
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        name = getattr(node.func, "id", None) or getattr(node.func, "attr", "")
        if name in _CONSUMERS.split():
            node.args = [
                it if isinstance(it, ast.Starred) else _wrap(CONSUME, it) for it in node.args
            ]
        elif name == "deepcopy" and len(node.args) == 1 and not node.keywords:
            node.func = ast.Name(COPY, ast.Load())
        elif name in self._classes and isinstance(node.func, ast.Name):
            node.func, node.args = ast.Name(NEW, ast.Load()), [node.func, *node.args]
        return node

    def visit_Starred(self, node: ast.Starred) -> Any:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = _wrap(CONSUME, node.value)
        return node

    def visit(self, node: ast.AST) -> Any:
        if not isinstance(node, ast.stmt):
            return super().visit(node)
        label = self._labels.get(node)
        is_constant = isinstance(getattr(node, "value", None), (ast.Constant, type(None)))
        node = super().visit(node)
        if not label and not (self._method and isinstance(node, ast.Return)):
            return node
        number = self._add(node, label)
        if isinstance(node, ast.Return) and not is_constant:
            # A helper's `return a == b` is switched off by giving the other answer.
            flip = "" if self._method else "elif type(_value) is bool: return not _value"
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
            node.body[:0] = _parse(f"{TURN}(); {TICK}()", node)
        return node

    visit_If = visit_While = visit_IfExp = _visit_branching

    def visit_Compare(self, node: ast.Compare) -> Any:
        return self._record(node)

    def _visit_loop(self, node: Any) -> Any:
        self.generic_visit(node)
        if not isinstance(node.iter, (ast.Tuple, ast.List, ast.Constant)):
            node.iter = _wrap(ORDER, node.iter)
        tick = _parse(f"{TICK}()", node.iter)
        if isinstance(node, ast.For):
            node.body[:0] = tick
        else:
            node.ifs.insert(0, tick[0].value)
        return node

    visit_For = visit_comprehension = _visit_loop
