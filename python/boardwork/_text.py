"""Helpers for text that the game's commands and the grader share."""

import re
import unicodedata
from collections.abc import Iterable, Sequence


def printable(text: str) -> str:
    """Escapes line ends and control codes, so that a terminal shows a user's text as one line."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def join_names(names: Iterable[object], conjunction: str = "and") -> str:
    """Joins names as in "Rook, Pawn and King"."""
    *most, last = map(str, names)
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def describe_goal(squares: Sequence[tuple[int, int]]) -> str:
    """The squares on which x wins, as "row 7" or "(7, 1) or (7, 3)"."""
    for axis, name in enumerate(("row", "column")):
        if len(squares) == 8 and len({square[axis] for square in squares}) == 1:
            return f"{name} {squares[0][axis]}"
    return join_names(squares, "or")


class FileNames:
    """Gives out the names in one folder. Each is as near to the one asked for as every system
    allows, and differs from the others in more than letter case."""

    _LONGEST = 100
    """In bytes."""

    def __init__(self) -> None:
        self._taken: dict[str, int] = {}
        """Each name, with the last number that a name like it was given."""

    def add(self, wanted: str) -> str:
        safe = re.sub(r'[\x00-\x1f\x7f\ud800-\udfff<>:"/\\|?*]', "_", wanted).rstrip(". ") or "_"
        safe = re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", r"\1_", safe)
        suffix = "".join(re.findall(r"\.\w{1,8}$", safe))
        stem = safe.removesuffix(suffix).encode()[: self._LONGEST].decode(errors="ignore")
        name = (stem + suffix).rstrip(". ") or "_"
        alike = _fold_name(name)
        while _fold_name(name) in self._taken:
            self._taken[alike] += 1
            name = f"{stem}~{self._taken[alike]}{suffix}"
        self._taken[_fold_name(name)] = 1
        return name


def _fold_name(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
