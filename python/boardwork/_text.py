"""Somebody else's text, made safe to show."""

from collections.abc import Iterable


def printable(text: str) -> str:
    """One line of somebody's text, with all that a terminal would act on written out."""
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)


def listed(names: Iterable[str], conjunction: str = "and") -> str:
    """Such as "Rook, Pawn and King"."""
    *most, last = names
    return f"{', '.join(most)} {conjunction} {last}" if most else last
