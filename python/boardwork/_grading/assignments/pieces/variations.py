"""Finds the lines of an edition file that would allow what a solution does differently."""

from collections.abc import Iterator

from boardwork._grading.assignments.assignment import Form
from boardwork._grading.assignments.pieces import rubric
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.report import Variation
from boardwork._grading.run.exam import Outcome


def find(solution: Solution, form: Form, outcome: Outcome) -> Iterator[Variation]:
    edition, aliases = solution.edition, solution.subject.aliases
    for key, value in _observe_table(solution, outcome):
        if edition.pieces[key] not in (value, "either"):
            yield "pieces", key, value
    names = {
        usual: {aliases.classes[usual]} for usual in rubric.CLASSES if usual in aliases.classes
    }
    for method in rubric.METHODS:
        names[method.name] = {aliases.get_method(piece, method.name) for piece in form.classes}
    for usual, own in names.items():
        if len(own) == 1 and own != {edition.rename(usual)}:
            yield "names", usual, str(*own)


def _observe_table(solution: Solution, outcome: Outcome) -> Iterator[tuple[str, str | bool]]:
    """The values of the `[pieces]` table that the solution was seen to follow."""
    classes = solution.subject.aliases.classes
    if "King" not in classes and not solution.program.faults:
        yield "king", "optional"
    for value in outcome.find("double_step"):
        yield "double_step", value == "true"
    for value in outcome.find("back_row_pawn"):
        yield "back_row_pawn", value
    if solution.language.is_typed and "ChessPiece" in classes:
        base = solution.program.classes[classes["ChessPiece"]]
        if base.is_abstract:
            yield "chess_piece", rubric.name_base_kind(base)
