"""An edition of an assignment: its rules, their points, and the file that it may come from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from boardwork import _core
from boardwork._errors import UsageError
from boardwork._grading.model.drawing import Square
from boardwork._grading.model.points import describe_points, round_points
from boardwork._grading.model.suite import Suite, encode
from boardwork._text import printable

IMPORT = "import"
"""The rule that the code must load. Every edition has it."""
INTERFACE = "interface"
"""The rule for names and declarations, in an edition that does not count those under `IMPORT`."""
TESTS = "tests"
"""The rule for the student's own tests. An edition has it only if the instructor gives it
points."""
VISIBILITIES = ("visible", "after_due_date", "after_published", "hidden")
"""The times at which Gradescope can show a result, the soonest first."""
CSV_COLUMNS = (
    *("student", "status", "score", "max_score", "faults", "id", "email", "late"),
    *("tests_caught", "tests_seeded", "grader_score", "added_points", "adjustments"),
)
"""The columns of a class's CSV file that are not rules. No manual rule may have such a name."""


@dataclass(frozen=True)
class Rule:
    """One item of a rubric."""

    name: str
    points: float
    description: str
    needs: tuple[str, ...] = ()
    """The rules whose faults can block this rule, the likeliest first."""
    is_basic: bool = False
    """Whether the scripts of other faults rely on this rule, so that it should be fixed first."""
    is_manual: bool = False
    """Whether a person marks this rule."""


TESTS_RULE = Rule(TESTS, 0, "The student's own tests catch the seeded faults", (IMPORT,))


def name_extra_rule(test_file: str | Path) -> str:
    """The name of the rule for a file of extra tests: `test_more` for `test_more.py`."""
    return printable(Path(test_file).stem)


@dataclass(frozen=True)
class EditionFile:
    """What an instructor's TOML file says. Its `[game]` table is kept on the Rust side."""

    folder: str
    """Empty for a built-in edition, which has no file."""
    text: str
    based_on: str
    """The name of a built-in edition. Empty if there is a suite."""
    names: Mapping[str, str]
    """The instructor's replacement for each default name, such as `{"move_x": "move_fox"}`."""
    pieces: Mapping[str, str | bool]
    """The `[pieces]` table."""
    points: Mapping[str, float]
    manual: tuple[Rule, ...]
    hidden: Mapping[str, str]
    """The Gradescope visibility of each rule in the `[hidden]` table."""
    settings: Mapping[str, Any]
    """Keyword arguments for `Settings`."""
    test_files: Mapping[str, tuple[str, ...]]
    """For the rule of each extra test, the paths or patterns that its key `files` lists."""
    identity: str
    """A text that changes whenever the file asks for other behaviour or other names."""
    suite: Suite | None
    """The suite of a game that has a reference solution."""
    origin: Mapping[str, str]
    """The key that says what the assignment is, with its value: `{"reference": "Kuba.py"}`."""


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """An edition, as `load_rules` returns it. Every `rules` argument accepts one."""

    name: str
    """The name of the edition file, or of the built-in edition."""
    _file: EditionFile

    @property
    def x_start(self) -> Square:
        """The square on which x starts, as (row, column)."""
        return self._get_game()["x_start"]

    @property
    def o_start(self) -> list[Square]:
        """The squares on which the o pieces start."""
        return self._get_game()["o_start"]

    @property
    def o_steps(self) -> list[Square]:
        """The steps that an o may take, as (rows, columns)."""
        return self._get_game()["o_steps"]

    @property
    def goal(self) -> list[Square]:
        """The squares on which x wins."""
        return self._get_game()["goal"]

    def _get_game(self) -> "_core._Game":
        if self._file.based_on not in _core._board_editions():
            raise AttributeError(f"{self.name} is not an edition of FBoard")
        return _core._game(self)

    def __repr__(self) -> str:
        return f"load_rules({str(Path(self._file.folder, self.name))!r})"

    def __reduce__(self) -> tuple[object, ...]:
        from boardwork import _restore_rules

        file = self._file
        suite = [encode(file.suite)] if file.suite else []
        return _restore_rules, (self.name, file.folder, file.text, *suite)


Rules.__module__ = "boardwork"


def get_file(rules: Rules) -> EditionFile:
    """The parsed edition file of a `Rules`. This is a function and not an attribute, to keep it out
    of the public API."""
    return rules._file


@dataclass(frozen=True)
class Edition:
    """One version of an assignment, and its rubric."""

    name: str
    based_on: str
    """The name of a built-in edition. For a built-in edition, that is its own name. It is empty if
    there is a suite."""
    choice: str | Rules
    """The `rules` argument that selects this edition."""
    rules: tuple[Rule, ...]
    names: Mapping[str, str] = field(default_factory=dict, hash=False)
    hidden: Mapping[str, str] = field(default_factory=dict, hash=False)
    """`names` and `hidden` are as in `EditionFile`: the instructor's replacement for each default
    name, and the Gradescope visibility of each rule."""
    pieces: Mapping[str, str | bool] = field(default_factory=dict, hash=False)
    """For the chess pieces, the value of every key of the `[pieces]` table."""
    left_out: tuple[str, ...] = ()
    """The assignment's rules that no call can try in this edition, and that it therefore lacks."""
    seeded: tuple[str, ...] = ()
    """What each seeded fault does, such as "a rook can move diagonally". Empty without --tests."""
    manual: tuple[Rule, ...] = ()
    """The rules that a person marks. They count only after `with_manual_rules`."""
    suite: Suite | None = None
    """The suite of a game that has a reference solution."""

    @classmethod
    def build_in(cls, name: str, rules: tuple[Rule, ...]) -> "Edition":
        return cls(name, name, name, rules)

    def with_file(self, rules: Rules) -> "Edition":
        """This built-in edition, as an instructor's edition file changes it. The points are not
        changed here."""
        file = get_file(rules)
        pieces = {**self.pieces, **file.pieces}
        own = replace(self, name=rules.name, choice=rules, names=file.names, pieces=pieces)
        reworded = (replace(rule, description=own.reword(rule.description)) for rule in self.rules)
        return replace(own, rules=tuple(reworded), hidden=file.hidden, manual=file.manual)

    def with_manual_rules(self) -> "Edition":
        """The same edition, with the rules that a person marks counted in its total."""
        return replace(self, rules=(*self.rules, *self.manual), manual=())

    def with_points(self, points: Mapping[str, float]) -> "Edition":
        """The same edition, with the points that the user changed."""
        names = self.with_manual_rules().rule_names
        if unknown := sorted(set(points) - {*names, *self.left_out}):
            known = ", ".join(names)
            raise UsageError(f"{self.name} has no rule {unknown[0]!r}; its rules are {known}")

        def change(rules: tuple[Rule, ...]) -> tuple[Rule, ...]:
            return tuple(replace(rule, points=points.get(rule.name, rule.points)) for rule in rules)

        return replace(self, rules=change(self.rules), manual=change(self.manual))

    @property
    def notes(self) -> list[str]:
        """What every report and every listing of this edition should mention."""
        notes = []
        if self.left_out:
            names = ", ".join(self.left_out)
            notes.append(f"Left out, because this edition gives no way to try it: {names}.")
        if self.manual:
            names = ", ".join(
                f"{rule.name} ({describe_points(rule.points)})" for rule in self.manual
            )
            notes.append(f"Marked by a person, and left out of this total: {names}.")
        return notes

    @property
    def hidden_rules(self) -> set[str]:
        return {rule for rule, visibility in self.hidden.items() if visibility != "visible"}

    @property
    def rule_names(self) -> list[str]:
        return [rule.name for rule in self.rules]

    @property
    def total(self) -> float:
        return round_points(sum(rule.points for rule in self.rules))

    def reword(self, text: str) -> str:
        """Our own text, with this edition's names in place of the usual ones."""
        if not self.names:
            return text
        usual = "|".join(map(re.escape, sorted(self.names, key=len, reverse=True)))
        return re.sub(rf"\b(?:{usual})\b", lambda name: self.names[name[0]], text)

    def rename(self, usual: str) -> str:
        """This edition's name for the file, the class or a method that is usually called
        `usual`."""
        return self.names.get(usual, usual)

    def list_prerequisites(self, rule: Rule) -> list[str]:
        """The rules that `rule` needs, then the rules that those need, and so on."""
        needs = {other.name: other.needs for other in self.rules}
        found = list(rule.needs)
        for name in found:
            found += [needed for needed in needs.get(name, ()) if needed not in found]
        return found
