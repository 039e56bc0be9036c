"""The public methods of a reference solution, and the calls that their annotations allow."""

import functools
import inspect
import itertools
import math
import typing
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal

from boardwork._grading.languages.python.worker import values
from boardwork._grading.reference.labels import Unfit

MOST_CALLS = 200_000
Indices = tuple[int, ...]
Sources = Mapping[int, str]
"""By its id, the source code that has made each object which can be an argument."""
_OMITTED = object()
"""The value of a parameter that is left to its default."""


class Call:
    """A method with its arguments. Equal calls are the same object."""

    def __init__(self, method: "ReferenceMethod", indices: Indices) -> None:
        self.method, self.indices = method, indices
        chosen = (axis[index] for axis, index in zip(method.axes, indices, strict=True))
        arguments = _assemble(method.shape, chosen)
        self.arguments = tuple(itertools.takewhile(_is_given, arguments))
        self.is_mutable = not values.is_immutable(self.arguments)
        """If so, each game needs its own arguments, made from `text`."""

    @functools.cached_property
    def text(self) -> str:
        """The source code of a tuple with the arguments."""
        return self.method.spell(self.arguments)

    def __str__(self) -> str:
        return f"{self.method.name}({', '.join(map(self.method.spell, self.arguments))})"


def _is_given(argument: object) -> bool:
    parts = argument if type(argument) is tuple else ()
    return argument is not _OMITTED and all(map(_is_given, parts))


class ReferenceMethod:
    """A public method or the constructor. Its parameters are flattened into **axes**: a parameter
    `tuple[Row, Column]` has two, and each axis is a list of values."""

    def __init__(
        self,
        number: int,
        name: str,
        function: Any,
        class_line: int,
        sources: Sources,
        objects: Sequence[object] = (),
    ) -> None:
        """A method of another class is called on each of the `objects`, its first axis."""
        self.number, self.name, self.function, self._sources = number, name, function, sources
        self.is_foreign = bool(objects)
        is_written = function and function.__code__.co_filename != "<string>"  # As a dataclass's.
        self.line = function.__code__.co_firstlineno if is_written else class_line
        self.axes: list[list[object]] = [list(objects)] if objects else []
        self.parameters = (
            list(inspect.signature(function).parameters.values())[1:] if function else []
        )
        try:
            hints = typing.get_type_hints(function, include_extras=True) if function else {}
        except Exception as error:
            raise Unfit(self.line, f"the annotations of {name} are wrong ({error})") from None
        shape: list[object] = [None] * len(self.axes)
        self.axis_names = [""] * len(self.axes)
        """Each axis has its parameter's name, and its number within that."""
        self._optional_axes = []
        """The first axis of each parameter that has a default."""
        for parameter in self.parameters:
            first = len(self.axes)
            shape.append(self._read_parameter(parameter, hints.get(parameter.name)))
            self.axis_names += (f"{parameter.name} {n}" for n in range(len(self.axes) - first))
            if parameter.default is not parameter.empty:
                self.axes[first].append(_OMITTED)
                self._optional_axes.append(first)
        self.shape = tuple(shape)
        self.size = math.prod(map(len, self.axes))
        self._calls: dict[Indices, Call] = {}

    def _read_parameter(self, parameter: inspect.Parameter, hint: object) -> object:
        """Adds a parameter's axes. Returns None for one axis, or a tuple of such shapes."""
        where = f"the parameter {parameter.name} of {self.name}"
        if parameter.kind not in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            raise Unfit(self.line, f"{where} must be one that can be given by position")
        if parameter.default is None and typing.get_origin(hint) is typing.Union:
            hint = typing.get_args(hint)[0]  # Python 3.10 wraps such a hint in `Optional`.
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
            self.axes.append(list({self.spell(value): value for value in axis}.values()))
        except values.NoLiteral as error:
            raise Unfit(self.line, f"{where} has {error}, which a script cannot spell") from None
        return None

    def spell(self, value: object) -> str:
        return values.write_literal(value, sources=self._sources)

    def get_call(self, indices: Indices) -> Call:
        if indices not in self._calls:
            omitted = (n for n in self._optional_axes if self.axes[n][indices[n]] is _OMITTED)
            given = indices[: next(omitted, len(indices)) + 1]  # Nothing can follow an omission.
            plain = given + (0,) * (len(indices) - len(given))
            self._calls[indices] = Call(self, indices) if plain == indices else self.get_call(plain)
        return self._calls[indices]

    def list_calls(self) -> Iterator[Call]:
        return map(self.get_call, itertools.product(*(range(len(axis)) for axis in self.axes)))

    def adopt(self, arguments: tuple[object, ...]) -> Call:
        """The call with these arguments. Values that the annotations lack are added to them."""
        indices = []
        for axis, value in zip(self.axes, _flatten(self.shape, arguments), strict=True):
            texts = ["" if it is _OMITTED else self.spell(it) for it in axis] + [self.spell(value)]
            indices.append(texts.index(texts[-1]))
            axis += [value] * (indices[-1] == len(axis))
        return self.get_call(tuple(indices))


def _assemble(shape: Any, chosen: Iterator[object]) -> Any:
    return next(chosen) if shape is None else tuple(_assemble(part, chosen) for part in shape)


def _flatten(shape: Any, value: Any) -> list[object]:
    if shape is None:
        return [value]
    return [leaf for pair in zip(shape, value, strict=True) for leaf in _flatten(*pair)]


def list_objects(methods: list[ReferenceMethod], sources: Sources) -> list[object]:
    """The different objects among the methods' arguments."""
    found: dict[str, object] = {}
    waiting = [value for method in methods for axis in method.axes for value in axis]
    for value in waiting:
        if id(value) in sources:
            found.setdefault(sources[id(value)], value)
        elif isinstance(value, (dict, *values.CONTAINERS)):
            waiting += values.list_parts(value)
    return list(found.values())


def list_methods(cls: type, line: int, sources: Sources) -> list[ReferenceMethod]:
    """The constructor, and then the public methods in their order. `line` is the class's."""
    members = {name: member for base in cls.__mro__[-2::-1] for name, member in vars(base).items()}
    public = [name for name in members if name[0] != "_" and inspect.isfunction(members[name])]
    for name, member in members.items():
        if name[0] != "_" and isinstance(member, property) and member.fget:
            cause = f"{name} is a property, and only methods can be graded. Remove @property"
            raise Unfit(member.fget.__code__.co_firstlineno, f"{cause}, or call it _{name}")
    methods = [
        ReferenceMethod(n, name, members.get(name), line, sources)
        for n, name in enumerate(["__init__", *public])
    ]
    if sum(method.size for method in methods) > MOST_CALLS:
        largest = max(methods, key=lambda method: method.size)
        cause = f"the methods have more than {MOST_CALLS:,} combinations of arguments"
        raise Unfit(largest.line, f"{cause}. Give {largest.name} fewer values")
    return methods
