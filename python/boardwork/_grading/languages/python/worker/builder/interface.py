"""The public methods of a reference solution, and the calls that their annotations allow."""

import ast
import inspect
import itertools
import math
import typing
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from .. import values
from .labels import Unfit

MOST_CALLS = 200_000
Indices = tuple[int, ...]


class Call:
    """A method with its arguments. Equal calls are the same object."""

    __slots__ = ("_arguments", "indices", "is_mutable", "method")

    def __init__(self, method: "Method", indices: Indices) -> None:
        self.method, self.indices = method, indices
        chosen = (axis[index] for axis, index in zip(method.axes, indices, strict=True))
        self._arguments = _assemble(method.shape, chosen)
        self.is_mutable = not values.is_immutable(self._arguments)

    @property
    def arguments(self) -> Any:
        return ast.literal_eval(self.text) if self.is_mutable else self._arguments

    @property
    def text(self) -> str:
        """The arguments, as a tuple literal."""
        return values.write_literal(self._arguments)

    def __str__(self) -> str:
        return f"{self.method.name}({', '.join(map(values.write_literal, self._arguments))})"


class Method:
    """A public method or the constructor. Its parameters are flattened into **axes**: a parameter
    `tuple[Row, Column]` has two, and each axis is a list of values."""

    def __init__(self, number: int, name: str, function: Any, class_line: int) -> None:
        self.number, self.name, self.function = number, name, function
        is_written = function and function.__code__.co_filename != "<string>"  # As a dataclass's.
        self.line = function.__code__.co_firstlineno if is_written else class_line
        self.axes: list[list[object]] = []
        self.parameters = (
            list(inspect.signature(function).parameters.values())[1:] if function else []
        )
        try:
            hints = typing.get_type_hints(function, include_extras=True) if function else {}
        except Exception as error:
            raise Unfit(self.line, f"the annotations of {name} are wrong ({error})") from None
        self.shape = tuple(
            self._read_parameter(each, hints.get(each.name)) for each in self.parameters
        )
        self.size = math.prod(map(len, self.axes))
        self._calls: dict[Indices, Call] = {}

    def _read_parameter(self, parameter: inspect.Parameter, hint: object) -> object:
        """Adds a parameter's axes. Returns None for one axis, or a tuple of such shapes."""
        where = f"the parameter {parameter.name} of {self.name}"
        if parameter.kind not in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            raise Unfit(self.line, f"{where} must be one that can be given by position")
        origin, parts = typing.get_origin(hint), typing.get_args(hint)
        if origin is tuple and parts and ... not in parts:
            return tuple(self._read_parameter(parameter, part) for part in parts)
        listed = [part for part in parts[1:] if hasattr(part, "__iter__") and origin is Annotated]
        given = (
            (False, True)
            if hint is bool
            else parts
            if origin is Literal
            else next(iter(listed), ())
        )
        axis = list(itertools.islice(values.sort_set(given), MOST_CALLS + 1))
        if not axis:
            example = 'Annotated[int, range(-1, 9)], Literal["a", "b"] or bool'
            raise Unfit(self.line, f"{where} has no values to try. Annotate it, as with {example}")
        try:
            self.axes.append(list({values.write_literal(value): value for value in axis}.values()))
        except values.NoLiteral as error:
            raise Unfit(self.line, f"{where} has {error}, which a script cannot spell") from None
        return None

    def get_call(self, indices: Indices) -> Call:
        if indices not in self._calls:
            self._calls[indices] = Call(self, indices)
        return self._calls[indices]

    def list_calls(self) -> Iterator[Call]:
        return map(self.get_call, itertools.product(*(range(len(axis)) for axis in self.axes)))

    def adopt(self, arguments: tuple[object, ...]) -> Call:
        """The call with these arguments. Values that the annotations lack are added to them."""
        indices = []
        for axis, value in zip(self.axes, _flatten(self.shape, arguments), strict=True):
            if value not in axis:
                axis.append(value)
            indices.append(axis.index(value))
        return self.get_call(tuple(indices))


def _assemble(shape: Any, chosen: Iterator[object]) -> Any:
    return next(chosen) if shape is None else tuple(_assemble(part, chosen) for part in shape)


def _flatten(shape: Any, value: Any) -> list[object]:
    if shape is None:
        return [value]
    return [leaf for pair in zip(shape, value, strict=True) for leaf in _flatten(*pair)]


def list_methods(cls: type, line: int) -> list[Method]:
    """The constructor, and then the public methods in their order. `line` is the class's."""
    members = {name: member for base in cls.__mro__[-2::-1] for name, member in vars(base).items()}
    public = [name for name in members if name[0] != "_" and inspect.isfunction(members[name])]
    for name, member in members.items():
        if name[0] != "_" and isinstance(member, property) and member.fget:
            cause = f"{name} is a property, and only methods can be graded. Remove @property"
            raise Unfit(member.fget.__code__.co_firstlineno, f"{cause}, or call it _{name}")
    methods = [
        Method(n, name, members.get(name), line) for n, name in enumerate(["__init__", *public])
    ]
    if sum(method.size for method in methods) > MOST_CALLS:
        largest = max(methods, key=lambda method: method.size)
        cause = f"the methods have more than {MOST_CALLS:,} combinations of arguments"
        raise Unfit(largest.line, f"{cause}. Give {largest.name} fewer values")
    return methods
