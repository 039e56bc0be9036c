"""An edition of an instructor's own."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")
"""When Gradescope shows a result, the soonest first."""


@dataclass(frozen=True)
class Contents:
    """What an edition file says, besides its game, which the core keeps."""

    based_on: str
    names: Mapping[str, str]
    """For each of the usual names of the file, the class and its methods, the edition's own."""
    points: Mapping[str, float]
    hidden: Mapping[str, str]
    """The visibility of each rule that has one of its own."""
    settings: Mapping[str, Any]
    """Arguments for `Settings`."""


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """What `load_rules` returns, and every `rules` argument accepts."""

    name: str
    """The name of its file."""
    _folder: str
    _text: str
    _contents: Contents

    def __repr__(self) -> str:
        return f"load_rules({str(Path(self._folder, self.name))!r})"

    def __reduce__(self) -> tuple[object, ...]:
        from boardwork import _restore_rules

        return _restore_rules, (self.name, self._folder, self._text)


Rules.__module__ = "boardwork"


def contents_of(rules: Rules) -> Contents:
    return rules._contents


def text_of(rules: Rules) -> str:
    return rules._text
