"""Works out what a student meant by a name that is nearly right."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from boardwork._grading.languages.language import Solution
from boardwork._grading.model.report import Fault
from boardwork._grading.run.replies import Class
from boardwork._text import normalize_name


def _measure_similarity(wanted: str, name: str) -> float:
    """From 0 to 1. A setter, a test or an abstract class is never similar, so `setColumn` is not
    taken for `getColumn`."""
    if re.search(r"(?i)^_*((re)?set|update|change|test|abstract)|tests?$", name):
        return 0
    return SequenceMatcher(None, normalize_name(wanted), normalize_name(name)).ratio()


def find_alias(wanted: str, names: Iterable[str]) -> str | None:
    """The one name that is plainly a misspelling of `wanted`, such as `Fboard`, `Rock` or
    `getCol`."""

    def is_close(name: str) -> bool:
        similarity = _measure_similarity(wanted, name)
        is_one_typo = len(name) == len(wanted) and similarity >= 0.75
        is_extended = similarity >= 0.6 and normalize_name(name).startswith(normalize_name(wanted))
        return is_one_typo or is_extended or similarity >= 0.8

    close = [name for name in set(names) if name.isidentifier() and is_close(name)]
    best = [name for name in close if normalize_name(name) == normalize_name(wanted)] or close
    return best[0] if len(best) == 1 else None


def find_aliases(candidates: dict[str, list[str]]) -> dict[str, str]:
    """For each missing name, its alias among its candidates. A candidate that fits two missing
    names is used for neither."""
    found = {wanted: find_alias(wanted, names) for wanted, names in candidates.items()}
    counts = list(found.values()).count
    return {wanted: name for wanted, name in found.items() if name and counts(name) == 1}


def find_method_aliases(cls: Class, arities: dict[str, int], exclude: str = "") -> dict[str, str]:
    """An alias for each of these methods that a class lacks. The alias must take as many arguments,
    and must not match the pattern `exclude`."""
    spare = [
        method
        for method in cls.methods
        if method.name not in arities and not (exclude and re.search(exclude, method.name))
    ]
    return find_aliases(
        {
            name: [method.name for method in spare if len(method.names) == arity]
            for name, arity in arities.items()
            if not cls.find_methods(name)
        }
    )


def has_any_method(cls: Class, arities: dict[str, int]) -> bool:
    """Whether a class has one of these methods, under its own name or a misspelt one."""
    return any(map(cls.find_methods, arities)) or bool(find_method_aliases(cls, arities))


def find_constructor_aliases(solution: Solution, used: Iterable[Class]) -> dict[str, str]:
    """For each Python class without `__init__`, the method that was meant as one, such as `_init_`.
    Only the `used` classes and their bases count, and only a method that the code never calls."""
    classes, found = solution.program.classes, {}
    called = {name for declared in solution.submission.parse_code() for name in declared.members}
    for name, cls in () if solution.language.is_typed else classes.items():
        written = {_unmangle(name, method.name): method.name for method in cls.methods}
        close = [
            own
            for spelling, own in written.items()
            if spelling not in called and _measure_similarity("__init__", spelling) >= 0.75
        ]
        if not cls.file and len(close) == 1:
            found[name] = str(close[0])
    bases = {base for cls in used for base in cls.bases}
    # If a base class has the misspelt constructor, report it there and not in each subclass.
    return {
        name: method
        for name, method in found.items()
        if name in bases and not any(base != name and base in found for base in classes[name].bases)
    }


def _unmangle(cls: str, method: str) -> str:
    """A private method's name as the student wrote it: `__init` for `_FBoard__init`."""
    return method.replace(f"_{cls}__", "__")


def suggest(wanted: str, names: Iterable[str]) -> str:
    """A sentence that offers the name which is most like `wanted`, or an empty string."""
    nearest = max(sorted(names), key=lambda name: _measure_similarity(wanted, name), default="")
    return f" The nearest name is {nearest}." if _measure_similarity(wanted, nearest) >= 0.6 else ""


def describe_slip(slip: str, assumption: str) -> str:
    """The message for a slip of form: what is wrong, and what the grader assumed instead."""
    return f"{slip} The rest was graded {assumption}."


def charge_constructors(solution: Solution, aliases: dict[str, str], rule: str) -> Iterator[Fault]:
    """A fault for each class whose `__init__` is misspelt."""
    for cls, method in aliases.items():
        slip, written = (
            f"{cls} has no __init__, with two underscores on each side.",
            _unmangle(cls, method),
        )
        lines = solution.point_at(written, "This is the name to change.", within=cls)
        yield Fault(rule, describe_slip(slip, f"with {written} in its place"), lines=lines)
