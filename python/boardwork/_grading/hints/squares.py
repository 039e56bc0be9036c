"""Follows a wrong square of an FBoard back to the line that wrote to it, or should have."""

from collections.abc import Iterator

from boardwork._grading.hints.case import Case
from boardwork._grading.hints.history import (
    History,
    Remark,
    describe_shift,
    find_last,
    list_own,
)
from boardwork._grading.model.drawing import Square
from boardwork._grading.run.replies import Event


class Squares:
    def __init__(self, case: Case, history: History) -> None:
        self._case, self._history = case, history

    def explain_damage(self, call: list[Event]) -> Iterator[Remark]:
        """The line that shifted a list, or wrote to a wrong square, or should have written."""
        diagram = self._case.fault.diagram
        marks = {*(diagram.actual or diagram.expected)} ^ {*diagram.expected} if diagram else set()
        wrong = {str(square) for square, _ in marks}
        unplaced = [square for square, _ in marks & {*diagram.expected}] if diagram else []
        cells = {str(event.value): event for event in call if event.kind == "cell"}
        if shift := next((event for event in call if event.kind == "shift"), None):
            yield describe_shift(shift)
        elif wrong & cells.keys():
            yield from (self._blame_cell(cells[square]) for square in cells if square in wrong)
        elif diagram and wrong and cells.keys() & map(str, diagram.moved):
            why = f"The board is changed here, but no line wrote to {min(wrong)}, which is wrong."
            yield next(iter(cells.values())).place, why
        elif diagram and unplaced and cells and self._case.blamed[0] == 0:
            yield from self._explain_unplaced_piece(call, dict(diagram.expected), min(unplaced))

    def _blame_cell(self, cell: Event) -> Remark:
        """In a constructor, a wrong square comes from the numbers that the line was given."""
        if self._case.blamed[0] == 0 and (origin := self._find_source_of_square(cell)):
            return origin.place, f"Line {cell.line} took the wrong square {cell.value} from here."
        return cell.place, f"This line wrote to {cell.value}, which is wrong afterwards."

    def _explain_unplaced_piece(
        self, call: list[Event], start: dict[Square, str], square: Square
    ) -> Iterator[Remark]:
        """A constructor left a square empty: the line that placed a piece of the same kind, or else
        its last line."""
        alike = {str(other) for other, mark in start.items() if mark == start[square]}
        if cell := find_last([event for event in call if event.value in alike], "cell"):
            why = f"This gives another {start[square]} its square, but no line wrote to {square}."
            yield (self._find_source_of_square(cell) or cell).place, why
        elif end := find_last(list_own(call), "run"):
            yield end.place, f"{end.function} ended after this line without writing to {square}."

    def _find_source_of_square(self, cell: Event) -> Event | None:
        """The line that a write took its row or column from. That is never the one that made the
        grid."""
        origin = self._history.find_origin(cell)
        return origin if origin and (origin.value or origin.kind != "write") else None
