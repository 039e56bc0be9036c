"""The rules that are graded, and their points."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from boardwork._errors import UsageError
from boardwork._grading.model.rules import Rules, contents_of
from boardwork._text import printable


@dataclass(frozen=True)
class Rule:
    """One item of a rubric. Only a rule for tests can earn a part of its points."""

    name: str
    points: float
    description: str
    needs: tuple[str, ...] = ()
    """The rules whose faults can leave no way to try this one, the likeliest first."""


IMPORT = "import"
"""The rule that every edition has. A submission that cannot be run breaks it."""
TESTS = "tests"
"""The rule for the student's own tests, which an edition has only if it is given points."""
TESTS_RULE = Rule(TESTS, 0, "The student's own tests catch the seeded faults", (IMPORT,))


def rule_of(test_file: str | Path) -> str:
    """The name of the rule for one of the instructor's test files."""
    return printable(Path(test_file).stem)


@dataclass(frozen=True)
class Edition:
    """One version of an assignment, and its rubric."""

    name: str
    rules: tuple[Rule, ...]
    seeded: tuple[str, ...] = ()
    """If the student's tests are run: for each seeded fault, what to say when they miss it."""
    own: Rules | None = None
    """The file that it comes from, unless it is built in."""
    left_out: tuple[str, ...] = ()
    """The rules of the assignment that it gives no way to try."""

    @property
    def based_on(self) -> str:
        """The name of a built-in edition."""
        return contents_of(self.own).based_on if self.own else self.name

    @property
    def choice(self) -> str | Rules:
        """What selects it, as the argument `rules`."""
        return self.own or self.name

    @property
    def hidden(self) -> Mapping[str, str]:
        return contents_of(self.own).hidden if self.own else {}

    @property
    def remarks(self) -> list[str]:
        """What a user should know of it."""
        if not self.left_out:
            return []
        return [
            f"Left out, because this edition gives no way to try it: {', '.join(self.left_out)}."
        ]

    def named(self, usual: str) -> str:
        """What it calls the file, the class or a method."""
        return contents_of(self.own).names.get(usual, usual) if self.own else usual

    @property
    def rule_names(self) -> list[str]:
        return [rule.name for rule in self.rules]

    @property
    def total(self) -> float:
        return sum(rule.points for rule in self.rules)

    def prerequisites(self, rule: Rule) -> list[str]:
        """The rules that `rule` needs, then those that they need, and so on."""
        needs = {it.name: it.needs for it in self.rules}
        found = list(rule.needs)
        for name in found:
            found += [it for it in needs.get(name, ()) if it not in found]
        return found

    def with_points(self, points: Mapping[str, float]) -> "Edition":
        """The same edition, with the points that the user changed."""
        if unknown := sorted(set(points) - {*self.rule_names, *self.left_out}):
            known = ", ".join(self.rule_names)
            raise UsageError(f"{self.name} has no rule {unknown[0]!r}; its rules are {known}")
        rules = (replace(it, points=points.get(it.name, it.points)) for it in self.rules)
        return replace(self, rules=tuple(rules))
