"""The rubric of a game that has a reference solution: its labels, and the rules that come free."""

from dataclasses import replace

from boardwork._grading.assignments.one_class import (
    FILE_NAME,
    INDEPENDENT_BOARDS,
    NO_SIDE_EFFECTS,
    PRIVATE_DATA,
    RETURN_VALUES,
    START,
)
from boardwork._grading.assignments.reference.messages import choose_words
from boardwork._grading.model.edition import IMPORT, Edition, Rule
from boardwork._grading.model.suite import Suite

_FIRST = (
    Rule(
        IMPORT, 3, "The file imports cleanly and defines {name}, with every method", is_basic=True
    ),
    Rule(START, 5, "A new {game} is in the starting {position}", is_basic=True),
)
_LAST = (
    Rule(NO_SIDE_EFFECTS, 4, "Refusing a {move}, or asking, changes nothing"),
    Rule(RETURN_VALUES, 4, "Answers have the types that the assignment gives"),
    Rule(INDEPENDENT_BOARDS, 3, "Each object has {data} of its own"),
    Rule(PRIVATE_DATA, 3, "All data members are private"),
    Rule(FILE_NAME, 1, "The file is named {name}.py"),
)
FREE_RULES = tuple(rule.name for rule in (*_FIRST, *_LAST))
MOST_LABELS = 100 - int(sum(rule.points for rule in (*_FIRST, *_LAST)))


def list_exam_rules(suite: Suite) -> tuple[str, ...]:
    return (START, *suite.rules, RETURN_VALUES, NO_SIDE_EFFECTS, INDEPENDENT_BOARDS)


def make_edition(suite: Suite) -> Edition:
    """The labelled rules share what the free ones leave of 100 points, in whole numbers."""

    def fill_in(rules: tuple[Rule, ...]) -> list[Rule]:
        words = {"name": suite.name} | choose_words(suite)._asdict()
        kept = (rule for rule in rules if rule.name not in suite.left_out)
        return [replace(rule, description=rule.description.format(**words)) for rule in kept]

    first, last = fill_in(_FIRST), fill_in(_LAST)
    each, spare = divmod(100 - sum(rule.points for rule in (*first, *last)), len(suite.rules))
    labelled = [
        Rule(name, each + (number < spare), description or name.replace("-", " ").capitalize())
        for number, (name, description) in enumerate(suite.rules.items())
    ]
    # Any fault may end the games that would show a rule. The exam says which one did.
    needs = (*list_exam_rules(suite), IMPORT)
    rules = tuple(replace(rule, needs=needs) for rule in (*first, *labelled, *last))
    return Edition(suite.name, "", suite.name, rules, left_out=suite.left_out, suite=suite)
