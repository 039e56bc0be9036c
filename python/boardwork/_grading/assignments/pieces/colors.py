"""Finds what a submission uses for the two colours."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from boardwork._grading.assignments.wording import assumed
from boardwork._grading.run.replies import Class
from boardwork._text import listed

_WANTED = ("BLACK", "WHITE")


@dataclass(frozen=True)
class Colors:
    type: str = ""
    """The class or `String`. It is empty if there is nothing to make a piece with."""
    values: tuple[str, ...] = ()
    """For black and white: `Class.CONSTANT`, or the text of a string."""
    problem: str | None = None

    @property
    def names(self) -> dict[str, str]:
        """For the workers."""
        return dict(zip(_WANTED, self.values, strict=False))


def find(
    classes: Mapping[str, Class], name: str | None, taken: set[str], strings: list[str]
) -> Colors:
    """`name` is the class that was meant as `Color`, and `taken` the constructors' types."""
    fitting = [it for it, cls in classes.items() if find_constants(cls)]
    if "String" in taken and taken.isdisjoint(fitting):
        return _strings(strings, required=False)
    if name is None and len(fitting) == 1:
        slip = assumed("There is no enum Color.", f"with {fitting[0]} in its place")
        return Colors(fitting[0], _values(fitting[0], classes[fitting[0]]), slip)
    if name is None:
        return _strings(strings, required=True)
    cls = classes[name]
    problem = None
    if sorted(cls.constants) != list(_WANTED):
        has = listed(cls.constants or ["nothing"])
        problem = f"Color must have exactly BLACK and WHITE, but has {has}."
    if not find_constants(cls):
        return Colors(problem=problem)
    if find_constants(cls) != _WANTED:
        problem = assumed(str(problem), f"with {listed(find_constants(cls))}")
    if cls.kind != "enum":
        problem = "Color is not an enum."
    return Colors(name, _values(name, cls), problem)


def find_constants(cls: Class) -> tuple[str, ...]:
    """Its black and its white, in any letter case."""
    by_upper = {it.upper(): it for it in sorted(cls.constants, reverse=True)}
    return tuple(by_upper[it] for it in _WANTED) if by_upper.keys() >= {*_WANTED} else ()


def _values(name: str, cls: Class) -> tuple[str, ...]:
    return tuple(f"{name}.{constant}" for constant in find_constants(cls))


def _strings(strings: list[str], *, required: bool) -> Colors:
    """Spelt as the code spells them. If it mentions only one, the other follows from that."""
    found = Counter(text for text in strings if text.upper() in _WANTED)
    found = found or Counter(text for text in strings if text.upper() in ("B", "W"))
    if required and not found:
        return Colors(problem="There is no enum Color.")
    sample = found.most_common(1)[0][0] if found else "WHITE"
    spell = str.lower if sample.islower() else str.upper if sample.isupper() else str.title
    values = tuple(spell(it[: len(sample)]) for it in _WANTED)
    slip = "The colours are strings. The assignment asks for an enum Color with BLACK and WHITE."
    return Colors("String", values, assumed(slip, f'with "{values[0]}" and "{values[1]}"'))
