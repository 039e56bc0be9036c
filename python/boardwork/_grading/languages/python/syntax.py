"""Says what a Python file declares. Nothing else in the grader's own process parses Python."""

import ast
import collections
import contextlib
import functools
import io
import threading
import tokenize
import warnings
from collections.abc import Iterator

from boardwork._grading.find.wanted import Declarations
from boardwork._grading.languages.language import Function

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
# Students are graded in parallel threads, and neither `catch_warnings` nor Python 3.11's `ast` is
# thread-safe.
_LOCK = threading.Lock()


def _parse_tree(source: str | bytes) -> ast.Module | str:
    """The syntax tree, or else the syntax error in words."""
    try:
        with _LOCK, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(source)
    except SyntaxError as error:
        return f"line {error.lineno}: {error.msg}"
    except (ValueError, RecursionError, MemoryError) as error:
        return str(error) or type(error).__name__


def parse_tree(text: str) -> ast.Module | None:
    """The syntax tree, unless the text has a syntax error."""
    tree = _parse_tree(text)
    return None if isinstance(tree, str) else tree


def accepts(data: bytes) -> bool:
    """Whether `import` can parse a file exactly as it was saved."""
    return isinstance(_parse_tree(data), ast.Module)


def compiles_as_a_cell(text: str) -> bool:
    """Whether Jupyter would run this code. Some errors, such as a `return` outside a function,
    show only after parsing."""
    try:
        with _LOCK, warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(text, "cell", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


@functools.lru_cache(maxsize=64)
def parse(text: str) -> Declarations:
    tree = _parse_tree(text)
    if isinstance(tree, str):
        return _parse_broken(text, error=tree)
    nodes, top_level = list(ast.walk(tree)), list(_walk_module_scope(tree))
    classes = [node for node in top_level if isinstance(node, ast.ClassDef)]
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    members = frozenset(node.attr for node in nodes if isinstance(node, ast.Attribute))
    return Declarations(
        error=None,
        classes=frozenset(node.name for node in classes),
        nested_classes=frozenset(
            node.name for node in nodes if isinstance(node, ast.ClassDef) and node not in classes
        ),
        shapes={node.name: _read_shape(node) for node in classes},
        imports=frozenset(name for node in nodes for name in _list_imports(node)),
        identifiers=members | {name for node in nodes for name in _list_identifiers(node)},
        members=members,
        strings=tuple(
            node.value
            for node in nodes
            if isinstance(node, ast.Constant)
            and isinstance(node.value, str)
            and node not in docstrings
        ),
        has_tests=any(map(_is_test, top_level)),
        lines=dict(sorted(_list_definitions(nodes), key=lambda pair: -pair[1])),
    )


def list_functions(text: str) -> list[Function]:
    tree = parse_tree(text)
    return [
        Function(
            parent.name if isinstance(parent, ast.ClassDef) else "",
            node.name,
            tuple(argument.arg for argument in node.args.args if argument.arg != "self"),
            frozenset(filter(None, map(_name_use, ast.walk(node)))),
            all(map(_is_a_placeholder, node.body)),
        )
        for parent in (ast.walk(tree) if tree else ())
        for node in ast.iter_child_nodes(parent)
        if isinstance(node, _FUNCTIONS)
    ]


def _is_a_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()) | ast.Return(None | ast.Constant(None)):
            return True
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False


def _name_use(node: ast.AST) -> str | None:
    match node:
        case ast.Attribute(
            value=ast.Name(id=receiver) | ast.Call(ast.Name(id="super" as receiver))
        ):
            return f"{receiver}.{node.attr}"
        case ast.Attribute():
            return f"?.{node.attr}"
        case ast.Name():
            return node.id
        case ast.Assert() | ast.Raise():
            return type(node).__name__.lower()
    return None


def _walk_module_scope(tree: ast.Module) -> Iterator[ast.AST]:
    """The nodes outside every class and function. Those under an `if` or a `try` are included."""
    waiting: list[ast.AST] = [tree]
    for node in waiting:
        yield node
        if not isinstance(node, (ast.ClassDef, *_FUNCTIONS)):
            waiting += ast.iter_child_nodes(node)


def _list_definitions(nodes: list[ast.AST]) -> Iterator[tuple[str, int]]:
    """Each name that is defined, with its line. `FBoard = FBoard()` counts as `FBoard =`."""
    for node in nodes:
        if isinstance(node, (ast.ClassDef, *_FUNCTIONS)):
            yield node.name, node.lineno
        elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.attr, node.lineno
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield f"{node.id} =", node.lineno


def _list_imports(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Import):
        return [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        module = "." * node.level + (node.module or "")
        return [module, *(f"{module}.{alias.name}" for alias in node.names)]
    return []


def _list_identifiers(node: ast.AST) -> list[str]:
    if isinstance(node, ast.Name):
        return [node.id]
    if isinstance(node, (ast.ClassDef, *_FUNCTIONS)):
        return [node.name]
    return [part for name in _list_imports(node) for part in name.split(".")]


def _list_bases(cls: ast.ClassDef) -> list[str]:
    return [getattr(base, "id", None) or getattr(base, "attr", "") for base in cls.bases]


def _read_shape(cls: ast.ClassDef) -> frozenset[str]:
    methods = [node.name for node in cls.body if isinstance(node, _FUNCTIONS)]
    return frozenset([*methods, *_list_bases(cls)])


def _is_test(node: ast.AST) -> bool:
    """Whether pytest would collect a definition."""
    if isinstance(node, ast.ClassDef):
        return node.name.startswith("Test") or "TestCase" in _list_bases(node)
    return isinstance(node, _FUNCTIONS) and node.name.startswith("test")


def _list_tokens(text: str) -> list[tokenize.TokenInfo]:
    """The tokens of a file with a syntax error. After an error in a token, it goes on with the next
    line. Indentation is left out, since it may be the error."""
    lines = collections.deque(line.lstrip() or "\n" for line in io.StringIO(text.replace("\0", "")))
    tokens: list[tokenize.TokenInfo] = []
    with _LOCK, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        while lines:
            with contextlib.suppress(tokenize.TokenError, SyntaxError, ValueError):
                tokens.extend(tokenize.generate_tokens(lambda: lines.popleft() if lines else ""))
    return tokens


def _parse_broken(text: str, error: str) -> Declarations:
    after: dict[str, set[str]] = {"class": set(), "def": set(), ".": set()}
    identifiers, previous = set(), ""
    for token in _list_tokens(text):
        if token.type == tokenize.NAME:
            identifiers.add(token.string)
            after.get(previous, set()).add(token.string)
        previous = token.string
    return Declarations(
        error=error,
        classes=frozenset(after["class"]),
        nested_classes=frozenset(),
        shapes={},
        imports=frozenset(),
        identifiers=frozenset(identifiers),
        members=frozenset(after["."]),
        strings=(),
        has_tests="TestCase" in identifiers
        or any(name.startswith("test") for name in after["def"]),
        lines={},
    )
