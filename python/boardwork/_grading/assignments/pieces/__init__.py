"""The chess-piece assignment."""

from boardwork._grading.assignments.assignment import Assignment
from boardwork._grading.assignments.pieces import check, seeds
from boardwork._grading.assignments.pieces import rubric as rules
from boardwork._grading.languages import LANGUAGES

PIECES = Assignment(
    editions=rules.EDITIONS,
    languages=LANGUAGES,
    classes=rules.NAMES,
    methods=tuple(method.name for method in rules.METHODS),
    resembles=check.resembles,
    check=check.check,
    mistakes=seeds.mistakes,
    own_edition=rules.own_edition,
)
