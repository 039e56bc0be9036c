"""Describes a submission's classes and data, for the parent to judge."""

import enum
from types import MemberDescriptorType, ModuleType
from typing import Any

PLAIN = (bool, int, float, str, bytes, type(None))


def show(value: object) -> str:
    """A value in a few words, without running any of the student's code."""
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value._name_}"
    if type(value) is int and value.bit_length() > 100:
        return "a huge integer"
    if type(value) in PLAIN:
        return repr(value)[:200]
    return f"an object of type {type(value).__name__}"


def classes(modules: list[ModuleType]) -> dict[str, Any]:
    """The classes that the modules define or import, by name. The first module has the say."""
    found: dict[str, Any] = {}
    for module in modules:
        for name, value in list(vars(module).items()):
            if isinstance(value, type):
                found.setdefault(name, value)
    for outer in list(found.values()):
        if isinstance(nested := vars(outer).get("Color"), type):
            found.setdefault("Color", nested)
    return found


def outline(cls: type, known: dict[str, Any]) -> dict[str, object]:
    """What a class offers, in the form that the Java probe uses too."""
    members = {name: value for base in cls.__mro__[-2::-1] for name, value in vars(base).items()}
    code = getattr(members.get("__init__"), "__code__", None)
    is_enum = issubclass(cls, enum.Enum)
    constants = getattr(cls, "__members__", ()) if is_enum else filter(str.isupper, members)
    interface = known.get("ChessPiece", object)
    return {
        "kind": "enum" if is_enum else "class",
        "methods": [
            name
            for name, value in members.items()
            if not name.startswith("__") and (callable(value) or isinstance(value, classmethod))
        ],
        "constants": list(constants),
        "implements": getattr(interface, "_is_protocol", False) or issubclass(cls, interface),
        "file": code.co_filename if code else "",
        "line": code.co_firstlineno if code else 0,
    }


def _own_members(thing: object) -> dict[str, object]:
    members = dict(getattr(thing, "__dict__", {}))
    for base in type(thing).__mro__[:-1]:
        for name, slot in vars(base).items():
            if isinstance(slot, MemberDescriptorType) and hasattr(thing, name):
                members[name] = slot.__get__(thing)
    return members


def _grids(value: object, depth: int) -> list[list[int]]:
    """The row lengths of each list of lists in `value`, or in a helper object that it holds."""
    if isinstance(value, list) and value and all(isinstance(row, list) for row in value):
        return [[len(row) for row in value[:20]]]
    if depth == 0 or isinstance(value, (*PLAIN, type, ModuleType)):
        return []
    parts = list((value if isinstance(value, dict) else _own_members(value)).values())
    return [grid for part in parts[:20] for grid in _grids(part, depth - 1)][:20]


def _data(owner: object) -> dict[str, object]:
    """The plain data that a module or a class holds."""
    kinds = (list, dict, set, tuple, *PLAIN)
    return {k: v for k, v in vars(owner).items() if isinstance(v, kinds) and not k.startswith("__")}


def _digest(value: object) -> int:
    try:
        return hash(repr(value))
    except Exception:  # A broken __repr__ is none of the grader's business.
        return 0


def shared_data(modules: list[ModuleType]) -> dict[tuple[int, str], int]:
    """A digest of each value that all of a submission's objects share, by owner and name."""
    own = {module.__name__ for module in modules}
    owners = [*modules, *(cls for cls in classes(modules).values() if cls.__module__ in own)]
    return {(id(it), name): _digest(value) for it in owners for name, value in _data(it).items()}


def members(board: object, changed: set[tuple[int, str]]) -> dict[str, object]:
    """A board's data members. Those of its class count if they have `changed`."""
    bases, own = type(board).__mro__[:-1], _own_members(board)
    shared = {name: value for base in bases for name, value in _data(base).items()}
    # A cached property, or a method that was overwritten, is in __dict__ and on the class.
    names = [str(it) for it in own if not _is_behaviour(getattr(type(board), str(it), None))]
    names += [name for name in shared if any((id(base), name) in changed for base in bases)]
    grids = [grid for value in (shared | own).values() for grid in _grids(value, 2)]
    return {"names": names[:200], "grids": grids}


def _is_behaviour(member: object) -> bool:
    return hasattr(member, "__get__") and not isinstance(member, MemberDescriptorType)
