"""Finds namesakes: helper classes that only share their name with a class of the assignment.

Where several files define `Pawn`, the real ones define or inherit the assignment's methods, and a
`Pawn` that is only a sprite is a namesake. A class such as `Color` has no such methods, so there
the real ones are those that the pieces can see. Without either sign, no class is a namesake.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from boardwork._grading.find.files import is_old_copy
from boardwork._grading.find.wanted import Declarations, Wanted
from boardwork._text import normalize_name


def find(names: Iterable[str], code: Mapping[Path, Declarations], wanted: Wanted) -> set[Path]:
    """The files that define some of these classes, but only as namesakes."""
    shaped = _find_classes_with_methods(code, wanted)
    users = {path for path, _ in shaped}

    def is_seen(path: Path) -> bool:
        can_see = wanted.get_kind(path).can_see
        return path in users or any(can_see(user, code[user], path) for user in users)

    defining: set[Path] = set()
    real: set[Path] = set()
    for name in names:
        paths = [path for path in code if name in code[path].classes]
        chosen = [path for path in paths if (path, name) in shaped] or list(filter(is_seen, paths))
        defining.update(path for path in paths if not code[path].error)
        # An old copy does not displace a current file.
        current = [path for path in paths if not is_old_copy(path)] or paths
        real.update(paths if set(chosen).isdisjoint(current) else chosen)
    return defining - real


def _find_classes_with_methods(
    code: Mapping[Path, Declarations], wanted: Wanted
) -> set[tuple[Path, str]]:
    """Each class that defines or inherits one of the assignment's methods, with its file."""
    shapes = {
        (path, name): set(map(normalize_name, shape))
        for path, declared in code.items()
        for name, shape in declared.shapes.items()
    }
    signs, found = set(map(normalize_name, wanted.methods)), set[tuple[Path, str]]()
    while more := {cls for cls, shape in shapes.items() if shape & signs} - found:
        found |= more
        signs |= {normalize_name(name) for _, name in more}
    return found
