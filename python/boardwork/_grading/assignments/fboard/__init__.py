"""The FBoard assignment."""

from boardwork._grading.assignments.assignment import Assignment
from boardwork._grading.assignments.fboard import check, seeds
from boardwork._grading.assignments.fboard import rubric as rules
from boardwork._grading.languages.python import PYTHON

FBOARD = Assignment(
    editions=rules.EDITIONS,
    languages=(PYTHON,),
    classes=(rules.CLASS,),
    methods=tuple(rules.METHODS),
    resembles=check.resembles,
    check=check.check,
    mistakes=seeds.mistakes,
    own_edition=rules.own_edition,
    file_names=(rules.FILE,),
)
