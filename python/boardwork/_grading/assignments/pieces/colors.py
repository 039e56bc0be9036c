"""Finds what a solution uses for the two colours."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from boardwork._grading.assignments.names import describe_slip
from boardwork._grading.run.aliases import ColorAlias
from boardwork._grading.run.replies import Class
from boardwork._text import join_names

_WANTED = ("BLACK", "WHITE")


class Colors(NamedTuple):
    type: str = ""
    """The name of the colours' class, or `String`. If it is empty, no piece can be constructed."""
    aliases: tuple[ColorAlias, ...] = ()
    """The solution's constants or strings for black and for white, in that order."""
    problem: str | None = None
    """The message of the fault under `interface`, if there is one."""


def find(
    classes: Mapping[str, Class], wanted: str, name: str | None, types: set[str], strings: list[str]
) -> Colors:
    """`wanted` is the edition's name for `Color`, `name` is its alias, `types` are the types of
    the constructors' parameters, and `strings` are the string literals in the code."""
    fitting = [own for own, cls in classes.items() if find_constants(cls)]
    if "String" in types and types.isdisjoint(fitting):
        return _use_strings(wanted, strings, required=False)
    if name is None and len(fitting) == 1:
        slip = describe_slip(f"There is no enum {wanted}.", f"with {fitting[0]} in its place")
        return _use_class(fitting[0], classes[fitting[0]], slip)
    if name is None:
        return _use_strings(wanted, strings, required=True)
    cls, problem = classes[name], None
    if sorted(cls.constants) != list(_WANTED):
        has = join_names(cls.constants or ["nothing"])
        problem = f"{wanted} must have exactly BLACK and WHITE, but has {has}."
    if not find_constants(cls):
        return Colors(problem=problem)
    if find_constants(cls) != _WANTED:
        problem = describe_slip(str(problem), f"with {join_names(find_constants(cls))}")
    return _use_class(name, cls, problem if cls.kind == "enum" else f"{wanted} is not an enum.")


def find_constants(cls: Class) -> tuple[str, ...]:
    """A class's constants for black and white, in any letter case. Empty unless it has both."""
    by_upper = {name.upper(): name for name in sorted(cls.constants, reverse=True)}
    return tuple(by_upper[name] for name in _WANTED) if by_upper.keys() >= {*_WANTED} else ()


def _use_class(name: str, cls: Class, problem: str | None) -> Colors:
    return Colors(name, tuple(ColorAlias(name, own) for own in find_constants(cls)), problem)


def _use_strings(wanted: str, strings: list[str], *, required: bool) -> Colors:
    """Colours that are strings, spelt as the code spells them: `"White"` implies `"Black"`."""
    found = Counter(text for text in strings if text.upper() in _WANTED)
    found = found or Counter(text for text in strings if text.upper() in ("B", "W"))
    if required and not found:
        return Colors(problem=f"There is no enum {wanted}.")
    sample = found.most_common(1)[0][0] if found else "WHITE"
    spell = str.lower if sample.islower() else str.upper if sample.isupper() else str.title
    black, white = (spell(name[: len(sample)]) for name in _WANTED)
    slip = (
        f"The colours are strings. The assignment asks for an enum {wanted} with BLACK and WHITE."
    )
    aliases = ColorAlias(None, black), ColorAlias(None, white)
    return Colors("String", aliases, describe_slip(slip, f'with "{black}" and "{white}"'))
