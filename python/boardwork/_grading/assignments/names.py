"""Tells what a student meant by a name that is nearly right."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from boardwork._grading.find.wanted import Declarations
from boardwork._grading.languages.language import Form, Program
from boardwork._grading.run.replies import Class

CONSTRUCTOR = "__init__"


def _plain(name: str) -> str:
    return name.replace("_", "").lower()


def _likeness(wanted: str, name: str) -> float:
    """From 0 to 1. What changes a value is never like what only reads it."""
    if re.match(r"_*(?i:(re)?set|update|change|test|abstract)", name) or re.search(
        r"(?i)tests?$", name
    ):
        return 0
    return SequenceMatcher(None, _plain(wanted), _plain(name)).ratio()


def meant(wanted: str, names: Iterable[str]) -> str | None:
    """The one name that is plainly a slip for `wanted`: `Fboard`, `Rock` or `getCol`."""

    def is_close(name: str) -> bool:
        is_one_typo = len(name) == len(wanted) and _likeness(wanted, name) >= 0.75
        is_extended = _likeness(wanted, name) >= 0.6 and _plain(name).startswith(_plain(wanted))
        return is_one_typo or is_extended or _likeness(wanted, name) >= 0.8

    close = [name for name in set(names) if name.isidentifier() and is_close(name)]
    alike = [name for name in close if _plain(name) == _plain(wanted)] or close
    return alike[0] if len(alike) == 1 else None


def all_meant(candidates: dict[str, list[str]]) -> dict[str, str]:
    """For each missing name, the candidate that was meant. None may stand for two."""
    found = {wanted: meant(wanted, names) for wanted, names in candidates.items()}
    return {
        it: name for it, name in found.items() if name and list(found.values()).count(name) == 1
    }


def methods_meant(cls: Class, arities: dict[str, int], taken: str = "") -> dict[str, str]:
    """For each of the methods that a class lacks, the one that was meant. No method whose name
    matches the pattern `taken` is."""
    others = [it for it in cls.methods if it.name not in arities]
    others = [it for it in others if not (taken and re.search(taken, it.name))]
    missing = {name: arity for name, arity in arities.items() if not cls.named(name)}
    return all_meant(
        {
            name: [it.name for it in others if len(it.names) == arity]
            for name, arity in missing.items()
        }
    )


def has_any(cls: Class, arities: dict[str, int]) -> bool:
    """Whether a class has one of these methods, under its own name or a misspelt one."""
    return any(map(cls.named, arities)) or bool(methods_meant(cls, arities))


def constructors_meant(program: Program, form: Form, code: list[Declarations]) -> dict[str, str]:
    """For each class that has no constructor, the method that was meant to be it, such as `_init_`.
    One that the `code` calls is what it says."""
    found = {}
    for name, cls in program.classes.items():
        written = {it.name.replace(f"_{name}__", "__"): it.name for it in cls.methods}
        unused = [it for it in written if not any(it in file.members for file in code)]
        near = [it for it in unused if _likeness(CONSTRUCTOR, it) >= 0.75]
        if form.lacks_constructor(cls) and len(near) == 1:
            found[name] = written[near[0]]
    # A subclass only inherits the slip.
    return {
        name: method
        for name, method in found.items()
        if not any(base != name and base in found for base in program.classes[name].bases)
    }


def hint(wanted: str, names: Iterable[str]) -> str:
    """A sentence that offers the one of `names` that is most like `wanted`, if any is."""
    nearest = max(sorted(names), key=lambda name: _likeness(wanted, name), default="")
    return f" The nearest name is {nearest}." if _likeness(wanted, nearest) >= 0.6 else ""
