"""Describes values without running any of the student's code."""

import array
import contextlib
import enum
import marshal
import math
import zlib
from collections import deque
from collections.abc import Mapping
from types import FunctionType, MappingProxyType, MemberDescriptorType, ModuleType
from typing import Any

PLAIN = (bool, int, float, str, bytes, type(None))
CONTAINERS = (list, tuple, set, frozenset, deque)


def show(value: object, length: int = 300) -> str:
    """A short description of a value for a report, such as `None` or "an object of type Rook"."""
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value._name_}"
    if type(value) is int and value.bit_length() > 100:
        return "a huge integer"
    if type(value) in PLAIN:
        return repr(value)[:length]
    with contextlib.suppress(NoLiteral):
        return write_literal(value)[:length]
    return f"an object of type {type(value).__name__}"


def read_members(thing: object) -> dict[str, object]:
    """An object's instance attributes, from its `__dict__` and its `__slots__`."""
    try:
        members = dict(object.__getattribute__(thing, "__dict__"))
    except AttributeError:
        members = {}
    for name, slot in _list_slots(type(thing)):
        try:  # noqa: SIM105 (this runs after every call that is watched)
            members[name] = slot.__get__(thing)
        except AttributeError:
            pass
    return members


def _list_slots(cls: type) -> list[tuple[str, MemberDescriptorType]]:
    if not hasattr(cls, "__slots__"):
        return []
    named = (
        item for base in cls.__mro__ if "__slots__" in vars(base) for item in vars(base).items()
    )
    return [(name, member) for name, member in named if isinstance(member, MemberDescriptorType)]


def unpack_array(value: Any) -> Any:
    """A numpy array, a `bytearray` or an `array` as a list, and a numpy number as Python's.
    Anything else is returned as it is."""
    if type(value) in (bytearray, array.array):
        return list(value)
    return (
        value.tolist() if type(value).__module__ == "numpy" and hasattr(value, "tolist") else value
    )


def list_parts(value: object) -> list[object]:
    """The values directly inside a container or an object. For a function, those are its defaults,
    its attributes and its closure."""
    if isinstance(value, (type, ModuleType)):
        return []
    if isinstance(value, enum.Enum):
        return [value._name_]
    if isinstance(value, dict):
        return list(dict.items(value))
    if isinstance(value, FunctionType):
        held: list[object] = [value.__defaults__, value.__kwdefaults__, vars(value)]
        for cell in value.__closure__ or ():
            with contextlib.suppress(ValueError):  # The closure cell is empty.
                held.append(cell.cell_contents)
        return held
    for container in CONTAINERS:
        if isinstance(value, container):
            return list(container.__iter__(value))  # type: ignore[arg-type]
    return list(read_members(value).values())


def digest(value: object, depth: int = 5) -> int:
    """A 32-bit hash of a value's data, which is the same in every process."""
    try:
        return zlib.crc32(marshal.dumps(value, 2))  # type: ignore[arg-type]
    except ValueError:  # `marshal` handles only built-in types, so hash the parts.
        inner = [digest(part, depth - 1) for part in list_parts(value)[:200]] if depth else []
        return digest((type(value).__name__, inner))


def show_briefly(value: object) -> str:
    """A short Python literal for a simple value or a small tuple of them. Empty for anything
    else."""
    if type(value) in PLAIN or isinstance(value, enum.Enum):
        return show(value)[:40]
    if (
        type(value) is tuple
        and 0 < len(value) <= 4
        and all(shown := list(map(show_briefly, value)))
    ):
        return f"({', '.join(shown)})"
    return ""


LITERAL_TYPES = (int, float, str, bytes, tuple, list, dict, set, frozenset)
_SIMPLE = frozenset((bool, int, str, type(None)))
_NO_SOURCES: Mapping[int, str] = MappingProxyType({})


class NoLiteral(Exception):
    """A value cannot be written as a literal. The message says what it is."""


def write_literal(value: Any, depth: int = 20, sources: Mapping[int, str] = _NO_SOURCES) -> str:
    """A value as Python source. Equal values of the same types give the same text, so a dictionary
    or a set is sorted. A subclass, such as a named tuple, counts as its built-in type.
    `sources` has the source code for some objects, by their ids."""
    if value is None or type(value) in (bool, str):
        return repr(value)
    if id(value) in sources:
        return sources[id(value)]
    value = unpack_array(value)
    if type(value) is bool:
        return repr(value)
    kind: Any = next((kind for kind in LITERAL_TYPES if isinstance(value, kind)), None)
    is_too_large = (kind is int and value.bit_length() > 999) or (
        kind is float and not math.isfinite(value)
    )
    if kind is None or not depth or is_too_large:
        raise NoLiteral(f"an object of type {type(value).__name__}")
    if kind in PLAIN:
        return str(kind.__repr__(value))
    if kind in (dict, set, frozenset) and any(map(_holds_a_set, kind.__iter__(value))):
        raise NoLiteral("a set inside a set or a key")  # Python cannot read `{{1}}`.
    if kind is dict:
        pairs = (
            ": ".join(write_literal(part, depth - 1, sources) for part in pair)
            for pair in dict.items(value)
        )
        return f"{{{', '.join(sorted(pairs))}}}"
    items = [write_literal(item, depth - 1, sources) for item in kind.__iter__(value)]
    if kind is list:
        return f"[{', '.join(items)}]"
    if kind is tuple:
        return f"({', '.join(items)}{',' * (len(items) == 1)})"
    return f"{{{', '.join(sorted(items))}}}" if items else "set()"


def _holds_a_set(key: object) -> bool:
    return any(map(_holds_a_set, key)) if type(key) is tuple else isinstance(key, frozenset)


def write_answer(value: object) -> str:
    """A literal, or else words that say what the value is."""
    try:
        return write_literal(value)
    except NoLiteral as error:
        return str(error)


def is_immutable(value: object) -> bool:
    return all(map(is_immutable, value)) if type(value) is tuple else type(value) in PLAIN


def describe_state(value: Any, outer: tuple[int, ...] = ()) -> str:
    """A text that is the same for objects with equal data, whatever the order of their sets and
    dictionaries. `outer` has the ids of the objects that hold `value`."""
    kind = type(value)
    if kind in PLAIN or (kind in (list, tuple) and _SIMPLE.issuperset(map(type, value))):
        return repr(value)
    if (unpacked := unpack_array(value)) is not value:
        return describe_state(unpacked, outer)
    if id(value) in outer:
        return f"^{outer.index(id(value))}"
    outer = (*outer, id(value))
    if isinstance(value, dict):
        parts = sorted(
            [describe_state(k, outer) + describe_state(v, outer) for k, v in value.items()]
        )
    else:
        parts = [describe_state(part, outer) for part in list_parts(value)]
    return f"{kind.__name__}({','.join(sorted(parts) if kind in (set, frozenset) else parts)})"


def sort_set(items: Any) -> Any:
    """A set's items in an order that no hash decides. Anything else is returned as it is."""
    return sorted(items, key=describe_state) if type(items) in (set, frozenset) else items
