"""Describes a submission's classes and data, for the parent to judge."""

import enum
from collections.abc import Iterable
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

from . import grids, values


def find_rebound_classes(modules: list[ModuleType]) -> dict[str, Any]:
    """The classes whose name has been reassigned to an instance, as by `Game = Game()`."""
    named = (item for module in modules for item in list(vars(module).items()))
    return {name: type(value) for name, value in named if type(value).__name__ == name}


_VARARGS = 4
"""`inspect.CO_VARARGS`. Importing `inspect` would slow every worker's start."""


def find_classes(modules: list[ModuleType]) -> dict[str, Any]:
    """The classes that the modules define or import, by name. If a name is in several modules, the
    first module wins."""
    found = find_rebound_classes(modules[:1])
    for module in modules:
        for name, value in list(vars(module).items()):
            if isinstance(value, type):
                found.setdefault(name, value)
    for outer in list(found.values()):
        for name, nested in list(vars(outer).items()):
            if isinstance(nested, type if name == "Color" else enum.EnumMeta):
                found.setdefault(name, nested)
    return found


def outline(cls: type, own: dict[str, Any], *, is_rebound: bool) -> dict[str, object]:
    """Describes a class's methods, constructors, constants and bases, in the same JSON form as the
    Java worker."""
    members = {name: value for base in cls.__mro__[-2::-1] for name, value in vars(base).items()}
    public = {name: value for name, value in members.items() if not name.startswith("__")}
    methods = {
        name: member
        for name, member in public.items()
        if callable(member) or isinstance(member, classmethod)
    }
    if "__init__" not in members:  # Include dunder methods, as one may be a misspelt `__init__`.
        methods |= {
            name: member for name, member in members.items() if isinstance(member, FunctionType)
        }
    code = getattr(members.get("__init__"), "__code__", None)
    constants = [name for name in public if name not in methods and not name.startswith("_")]
    kind = "protocol" if getattr(cls, "_is_protocol", False) else "class"
    if issubclass(cls, enum.Enum):
        kind, constants = "enum", list(cls.__members__)
    return {
        "kind": kind,
        "methods": [_outline_method(name, value) for name, value in methods.items()],
        "constructors": [_outline_method("", members.get("__init__"))],
        "constants": constants,
        "bases": [name for name, base in own.items() if _extends(cls, base)],
        "is_rebound": is_rebound,
        "file": code.co_filename if code else "",
        "line": code.co_firstlineno if code else 0,
    }


def _outline_method(name: str, function: object) -> dict[str, object]:
    code = getattr(function, "__code__", None)
    if code is None:
        return {"name": name, "names": []}
    count, defaults = code.co_argcount - 1, getattr(function, "__defaults__", None) or ()
    limits = {} if code.co_flags & _VARARGS else {"fewest": count - len(defaults), "most": count}
    return {"name": name, "names": code.co_varnames[1 : code.co_argcount], **limits}


def _extends(cls: type, base: type) -> bool:
    try:
        return issubclass(cls, base)
    except TypeError:  # `issubclass` refuses a `typing.Protocol`.
        return base in cls.__mro__


class SharedData:
    """Detects changes to the student's module-level and class-level data since the code was
    loaded."""

    def __init__(self, modules: list[ModuleType], classes: Iterable[type]) -> None:
        self._names = {module.__name__ for module in modules}
        own = [cls for cls in classes if cls.__module__ in self._names]
        self._owners: list[object] = [*modules, *own]
        self._loaded = self._compute_digests()

    def find_changes(self) -> set[tuple[int, str]]:
        """The shared values that have changed since loading, each as the `id` of its module or
        class, and its name."""
        now = self._compute_digests()  # A list that has grown too large to watch is not in these.
        return {key for key in now.keys() | self._loaded if self._loaded.get(key) != now.get(key)}

    def _compute_digests(self) -> dict[tuple[int, str], int]:
        return {
            (id(owner), name): values.digest(value, 3)
            for owner in self._owners
            for name, value in vars(owner).copy().items()
            if type(value) is FunctionType or not name.startswith("__")
            if self._is_watched(value)
        }

    def _is_watched(self, value: object) -> bool:
        """Whether to check a shared value for changes. Excluded are a library's objects, which
        change by themselves; large containers, which are slow to hash; and functions that hold no
        data."""
        if isinstance(value, FunctionType):
            can_hold = value.__defaults__ or value.__kwdefaults__ or value.__closure__
            return bool(can_hold or vars(value)) and value.__module__ in self._names
        if isinstance(value, (dict, *values.CONTAINERS)):
            return len(value) <= 200
        return isinstance(value, values.PLAIN) or type(value).__module__ in self._names


def describe_members(board: object, changed: set[tuple[int, str]]) -> dict[str, object]:
    """The names of a board's data members, and the shape of each list of lists in it. A class
    attribute counts as a data member only if it is in `changed`."""
    cls = type(board)
    shared = [
        name for base in cls.__mro__[:-1] for name in vars(base) if (id(base), name) in changed
    ]
    # A cached property or an overwritten method is in the instance's __dict__, but is not data.
    names = [str(name) for name in [*values.read_members(board), *shared]]
    data = [name for name in names if not _is_behaviour(getattr(cls, name, None))]
    lists = (
        value for value in grids.walk_data(grids.list_members(board)) if isinstance(value, list)
    )
    shapes = [
        [len(row) for row in rows[:20]]
        for rows in lists
        if all(isinstance(row, list) for row in rows)
    ]
    return {"names": data[:200], "grids": shapes}


def _is_behaviour(member: object) -> bool:
    return hasattr(member, "__get__") and not isinstance(member, MemberDescriptorType)
