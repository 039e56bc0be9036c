"""Helpers for text that the game's commands and the grader share."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence


def printable(text: str) -> str:
    """Escapes line ends and control codes, so that a terminal shows a user's text as one line."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def join_names(names: Iterable[object], conjunction: str = "and") -> str:
    """Joins names as in "Rook, Pawn and King"."""
    *most, last = map(str, names)
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def suggest_word(word: str, known: Collection[str], closeness: float = 0.6) -> str:
    """A suggestion for a mistyped word: "did you mean ...?", or else a list of all the known
    words. With a `closeness` of 0, the nearest word is offered however far it is."""
    import difflib  # Imported late, so that `--version` and `play` start quickly.

    by_lower = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word[:100].lower(), by_lower, 1, closeness)
    return (
        f"did you mean {by_lower[close[0]]}?" if close else f"the known ones are {', '.join(known)}"
    )


def describe_goal(squares: Sequence[tuple[int, int]]) -> str:
    """The squares on which x wins, as "row 7" or "(7, 1) or (7, 3)"."""
    for axis, name in enumerate(("row", "column")):
        if len(squares) == 8 and len({square[axis] for square in squares}) == 1:
            return f"{name} {squares[0][axis]}"
    return join_names(squares, "or")


def make_file_name(wanted: str, longest: int = 100) -> str:
    """The nearest name that every operating system allows, with at most `longest` bytes before its
    suffix."""
    safe = re.sub(r'[\x00-\x1f\x7f\ud800-\udfff<>:"/\\|?*]', "_", wanted).rstrip(". ") or "_"
    safe = re.sub(r"(?i)^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))", r"\1_", safe)
    stem, suffix = _split_suffix(safe)
    return (stem.encode()[:longest].decode(errors="ignore") + suffix).rstrip(". ") or "_"


def _split_suffix(name: str) -> tuple[str, str]:
    suffix = "".join(re.findall(r"\.\w{1,8}$", name))
    return name.removesuffix(suffix), suffix


class FileNames:
    """Assigns safe, unique file names within one folder. Each name is as close to the requested one
    as every operating system allows, and is unique even when letter case is ignored."""

    def __init__(self) -> None:
        self._taken: dict[str, int] = {}
        """The names in use, case-folded, each with the last number used to tell duplicates apart,
        as in `name~2`."""

    def add(self, wanted: str) -> str:
        name = make_file_name(wanted)
        stem, suffix = _split_suffix(name)
        alike = fold_file_name(name)
        while fold_file_name(name) in self._taken:
            self._taken[alike] += 1
            name = f"{stem}~{self._taken[alike]}{suffix}"
        self._taken[fold_file_name(name)] = 1
        return name


def fold_file_name(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def normalize_name(name: str) -> str:
    """Makes `canMove` and `can_move` equal."""
    return name.replace("_", "").lower()
