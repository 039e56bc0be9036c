"""Parses Java source to find its declarations and their positions. No other module of the grader
parses Java.

It uses tree-sitter, which needs no JVM and tolerates syntax errors. Offsets count bytes of UTF-8.
"""

import codecs
import functools
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from boardwork._grading.find.wanted import Declarations
from boardwork._grading.languages.language import CONSTRUCTOR, Function

if TYPE_CHECKING:
    from tree_sitter import Node

_KEYWORDS = ("class", "interface", "enum", "record", "@interface")
_TYPES = (
    "class_declaration",
    "interface_declaration",
    "enum_declaration",
    "record_declaration",
    "annotation_type_declaration",
)
_SHAPE_PARTS = (
    *("class_body", "interface_body", "superclass", "super_interfaces", "extends_interfaces"),
    *("type_list", "generic_type", "scoped_type_identifier"),
)
_PLACEHOLDER = "thrownewUnsupportedOperationException("
_TEST_ANNOTATIONS = ("Test", "ParameterizedTest", "RepeatedTest", "TestFactory")


class Span(NamedTuple):
    """A range of bytes in a source file, and its text."""

    start: int
    end: int
    text: str


class Edit(NamedTuple):
    """New text for a range of the source. If `start` equals `end`, it is an insertion."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class Import:
    name: str
    """The imported name, such as `java.util.List` or `java.util.*`."""
    span: Span
    lines: range

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass(frozen=True)
class Annotation:
    name: str
    """The annotation's name as written: `Test` or `org.junit.Test`."""
    span: Span
    arguments: dict[str, Span]

    @property
    def simple_name(self) -> str:
        return self.name.rpartition(".")[2]


@dataclass(frozen=True)
class MethodDeclaration:
    """A method or a constructor that has a body."""

    name: str
    owner: str
    """The name of the class that declares the method."""
    line: int
    """The number of the line that has the method's name."""
    returns: str | None
    """The return type, or None for a constructor."""
    modifiers: frozenset[str]
    annotations: tuple[Annotation, ...]
    parameters: tuple[str, ...]
    body: Span
    """The method's body, including its braces."""
    ends_abruptly: bool
    """Whether the method ends with `return` or `throw`, so that an appended statement would be
    unreachable."""


@dataclass(frozen=True)
class JavaCall:
    """A call of a method, or a `new` without a class body."""

    name: str
    """The call's text before its arguments, such as `Math.random`, `Thread.currentThread().sleep`
    or `new Rook`."""
    head: Span
    """The part of the call before the opening parenthesis."""
    parentheses: Span
    arguments: tuple[str, ...]


class JavaFile:
    def __init__(self, text: str) -> None:
        self._data = text.encode(errors="replace")
        self._root = _parse_tree(self._data)
        self._nodes: dict[str, list[Node]] = defaultdict(list)
        waiting = [self._root]
        while waiting:
            node = waiting.pop()
            self._nodes[node.type].append(node)
            waiting += reversed(node.children)

    def _find(self, *types: str) -> "list[Node]":
        return [node for name in types for node in self._nodes.get(name, ())]

    @functools.cached_property
    def declarations(self) -> Declarations:
        names = [
            node for keyword in self._find(*_KEYWORDS) if (node := _find_declared_name(keyword))
        ]
        bases = [_join_tokens(node.children[-1]) for node in self._find("superclass")]
        members = [node.child_by_field_name("field") for node in self._find("field_access")]
        members += [node.child_by_field_name("name") for node in self._find("method_invocation")]
        return Declarations(
            error="a syntax error" if self._root.has_error else None,
            classes=frozenset(_read(name) for name in names if not _is_nested(name)),
            nested_classes=frozenset(_read(name) for name in names if _is_nested(name)),
            shapes={} if self._root.has_error else dict(map(_read_shape, self._find(*_TYPES))),
            imports=frozenset(imported.name for imported in self.imports),
            identifiers=frozenset(span.text for span in self.identifiers),
            members=frozenset(map(_read, members)),
            strings=tuple(
                _read(node)[1:-1] for node in self._find("string_literal", "character_literal")
            ),
            has_tests=any(
                annotation.simple_name in _TEST_ANNOTATIONS for annotation in self.annotations
            )
            or any(base.rpartition(".")[2] == "TestCase" for base in bases),
            lines={method.name: method.line for method in reversed(self.methods)}
            | {_read(name): name.start_point[0] + 1 for name in reversed(names)},
        )

    @property
    def package(self) -> str:
        return "".join(map(_read_dotted_name, self._find("package_declaration")[:1]))

    @property
    def imports(self) -> list[Import]:
        return [
            Import(
                _read_dotted_name(node),
                _make_span(node),
                range(node.start_point[0] + 1, node.end_point[0] + 2),
            )
            for node in self._find("import_declaration")
        ]

    @property
    def identifiers(self) -> list[Span]:
        return list(map(_make_span, self._find("identifier", "type_identifier")))

    @property
    def qualified_names(self) -> set[str]:
        """Each dotted name in the file, such as `org.junit.Test`, and its dotted prefixes, such as
        `org.junit`."""
        nodes = self._find("scoped_identifier", "scoped_type_identifier", "field_access")
        return set(map(_join_tokens, nodes))

    @property
    def annotations(self) -> list[Annotation]:
        return list(map(_read_annotation, self._find("annotation", "marker_annotation")))

    @property
    def methods(self) -> list[MethodDeclaration]:
        nodes = self._find("method_declaration", "constructor_declaration")
        return [
            _read_method(node, body) for node in nodes if (body := node.child_by_field_name("body"))
        ]

    @property
    def functions(self) -> list[Function]:
        return [
            Function(
                method.owner,
                method.name if method.returns else CONSTRUCTOR,
                method.parameters,
                frozenset(_list_uses(node)),
                all(_join_tokens(it).startswith(_PLACEHOLDER) for it in _list_parts(body)),
            )
            for node in self._find("method_declaration", "constructor_declaration")
            if (body := node.child_by_field_name("body"))
            for method in [_read_method(node, body)]
        ]

    @property
    def boolean_returns(self) -> list[tuple[Span, int]]:
        """The value and the line of each `return` of a method that gives a boolean."""
        found = []
        for statement in self._find("return_statement"):
            owner = statement.parent
            while owner and owner.type not in ("method_declaration", "lambda_expression"):
                owner = owner.parent
            if owner and _read(owner.child_by_field_name("type")) == "boolean":
                line = statement.start_point[0] + 1
                found += [(_make_span(value), line) for value in _list_parts(statement)]
        return found

    @property
    def calls(self) -> list[JavaCall]:
        calls = []
        for node in self._find("method_invocation", "object_creation_expression"):
            *head, parentheses = node.children
            if parentheses.type == "argument_list":
                name = "".join(
                    "new " if part.type == "new" else _join_tokens(part) for part in head
                )
                arguments = (_join_tokens(argument) for argument in _list_parts(parentheses))
                before = Span(node.start_byte, parentheses.start_byte, name)
                calls.append(JavaCall(name, before, _make_span(parentheses), tuple(arguments)))
        return calls

    def is_used(self, imported: Import) -> bool:
        """Whether an imported name appears outside the imports. Always false for a wildcard such as
        `a.*`."""
        imports = [declaration.span for declaration in self.imports]
        return any(
            not any(start <= name.start < end for start, end, _ in imports)
            for name in self.identifiers
            if name.text == imported.simple_name
        )

    def rewrite(self, edits: Iterable[Edit]) -> str:
        """The text with the edits applied. Line numbers are preserved. An edit that overlaps an
        earlier one is dropped."""
        parts, done = [], 0
        for start, end, text in sorted(set(edits)):
            if start >= done:
                line_ends = b"\n" * self._data.count(b"\n", start, end)
                parts += [self._data[done:start], text.encode(), line_ends]
                done = end
        return b"".join([*parts, self._data[done:]]).decode()


@functools.lru_cache(maxsize=64)
def parse(text: str) -> JavaFile:
    return JavaFile(text)


def accepts(data: bytes) -> bool:
    """Whether javac can parse a file as it was saved. Bytes that are not UTF-8 count as accepted,
    since javac before version 18 reads them in the system's own encoding."""
    if data.startswith(codecs.BOM_UTF8):
        return False
    return not _parse_tree(data.decode(errors="replace").replace("\ufffd", "_").encode()).has_error


def replace(span: Span, text: str) -> Edit:
    return Edit(span.start, span.end, text)


def insert(offset: int, text: str) -> Edit:
    return Edit(offset, offset, text)


def _parse_tree(data: bytes) -> "Node":
    import tree_sitter
    import tree_sitter_java

    return (
        tree_sitter.Parser(tree_sitter.Language(tree_sitter_java.language())).parse(data).root_node
    )


def _read(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def _read_shape(declaration: "Node") -> tuple[str, frozenset[str]]:
    """A class's name, and the names of its methods and of the types that it inherits from."""
    names, waiting = set(), list(declaration.children)
    for node in waiting:
        if node.type == "method_declaration":
            names.add(_read(node.child_by_field_name("name")))
        elif node.type == "type_identifier":
            names.add(_read(node))
        elif node.type in _SHAPE_PARTS:
            waiting += node.children
    return _read(declaration.child_by_field_name("name")), frozenset(names)


def _make_span(node: "Node") -> Span:
    return Span(node.start_byte, node.end_byte, _read(node))


def _list_parts(node: "Node") -> "list[Node]":
    """A node's children, without punctuation and comments."""
    return [child for child in node.named_children if not child.is_extra]


def _join_tokens(node: "Node") -> str:
    """A node's text without spaces and comments. A long node is cut to its last 40 tokens."""
    tokens: list[str] = []
    waiting = [node]
    while waiting and len(tokens) < 40:
        node = waiting.pop()
        if node.child_count:
            waiting += node.children
        elif not node.is_extra:
            tokens.append(_read(node))
    return "".join(reversed(tokens))


def _read_dotted_name(declaration: "Node") -> str:
    """The name in an `import` or a `package` declaration."""
    parts = (part for part in _list_parts(declaration) if "annotation" not in part.type)
    return ".".join(map(_join_tokens, parts))


def _find_declared_name(keyword: "Node") -> "Node | None":
    """The name after a keyword such as `class`. This looks at tokens, because after a syntax error
    the tree may have no declaration node."""
    name = keyword.next_sibling
    while name and name.type.endswith("comment"):
        name = name.next_sibling
    return name if name and name.type in ("identifier", "type_identifier") else None


def _is_nested(name: "Node") -> bool:
    """Whether the declaration with this name is inside a class."""
    return bool(name.parent and _find_owner(name.parent))


def _find_owner(node: "Node") -> str:
    """The name of the innermost class that encloses a node, or an empty string."""
    outer = node.parent
    while outer and outer.type not in _TYPES:
        outer = outer.parent
    return _read(outer.child_by_field_name("name")) if outer else ""


def _read_annotation(node: "Node") -> Annotation:
    name, *rest = _list_parts(node)
    pairs = [_list_parts(argument) for arguments in rest for argument in _list_parts(arguments)]
    values = {_read(pair[0]): _make_span(pair[1]) for pair in pairs if len(pair) == 2}
    return Annotation(_join_tokens(name), _make_span(node), values)


def _list_uses(method: "Node") -> Iterator[str]:
    """The names in a method's annotations and body, as `Function.uses` describes them."""
    waiting = [part for part in method.children if part.type in ("modifiers", "block")]
    for node in waiting:
        receiver = node.child_by_field_name("object")
        member = node.child_by_field_name("name") or node.child_by_field_name("field")
        if receiver and member:
            yield f"{'?' if receiver.child_count else _read(receiver)}.{_read(member)}"
        elif node.type in ("identifier", "assert", "throw"):
            yield _read(node)
        waiting += (child for child in node.children if not (receiver and child == member))


def _read_method(node: "Node", body: "Node") -> MethodDeclaration:
    name, returns = node.child_by_field_name("name") or node, node.child_by_field_name("type")
    modifiers = [
        modifier
        for child in node.children
        if child.type == "modifiers"
        for modifier in child.children
    ]
    declared = _list_parts(node.child_by_field_name("parameters") or node)
    # In the syntax tree, the name of a varargs parameter (`int... rest`) is one level deeper than
    # that of `int row`.
    holders = [
        _list_parts(parameter)[-1] if parameter.type == "spread_parameter" else parameter
        for parameter in declared
    ]
    return MethodDeclaration(
        name=_read(name),
        owner=_find_owner(node),
        line=name.start_point[0] + 1,
        returns=_join_tokens(returns) if returns else None,
        modifiers=frozenset(modifier.type for modifier in modifiers),
        annotations=tuple(
            _read_annotation(modifier) for modifier in modifiers if "annotation" in modifier.type
        ),
        parameters=tuple(
            filter(None, (_read(holder.child_by_field_name("name")) for holder in holders))
        ),
        body=_make_span(body),
        ends_abruptly=any(
            statement.type in ("return_statement", "throw_statement")
            for statement in _list_parts(body)[-1:]
        ),
    )
