"""Follows a wrong value or a missing line of output back: to the line that stored it, or to the
condition that kept the right line from running."""

import ast
import difflib
from collections.abc import Iterator

from boardwork._grading.hints.case import Case
from boardwork._grading.hints.history import (
    History,
    Remark,
    find_index,
    find_last,
    find_negative_index,
    list_own,
    list_verdicts,
)
from boardwork._grading.hints.lint import COMPUTED, Linter, Store
from boardwork._grading.run.replies import Event, Place

_SIMILAR = 0.6
"""How like a line of output the strings of a `print` must be, for it to be meant for that line."""


class Values:
    def __init__(
        self, case: Case, calls: list[list[Event]], history: History, linter: Linter
    ) -> None:
        """`calls` has the call to blame and, if that is another, the script's last call."""
        self._case, self._calls, self._history, self._linter = case, calls, history, linter

    def explain_value(self, last: list[Event]) -> Iterator[Remark]:
        """A wrong value was stored by the call before, or that call failed to store the right one,
        or else the last call chose it on the spot."""
        case, reads = self._case, self._list_members_read(last)
        previous = self._calls[0] if self._calls[1:] or case.blamed == [0] else []
        has_returned = not case.fault.result.error and case.fault.symptom != "misprint"
        # A very long trace ends early, inside a helper.
        result = find_last(list_own(last), "return") if has_returned else None
        result = result and self._find_first_return(last, result)
        wanted = case.answers.get(case.fault.expected or 0, [])
        is_an_answer = result is None or result.value in map(repr, case.answers.values())
        # A computed value of the right type may have gone wrong anywhere.
        is_about_form = case.fault.rules == ["return-values"] and (
            not _has_type(case.fault.result.text, type(wanted))
            or bool(result and _returns(self._linter.get_statement(result.place), ast.Constant))
        )
        # The `return` of a list or a variable says little, since other lines gave it its value.
        is_made_here = (
            result
            and (result.value or not isinstance(wanted, (list, tuple, dict)))
            and not _returns(self._linter.get_statement(result.place), ast.Name, ast.Attribute)
        )
        if result and is_about_form and not reads:
            yield self._describe_result(result)
        writes = _list_writes(previous, reads)
        if writes := [it for it in writes if is_an_answer or (result and it.value == result.value)]:
            write = writes[-1]
            conditions = list(self._explain_needless_write(previous, write)) if is_an_answer else []
            yield from conditions or [self._history.remark(write)]
        elif is_an_answer and (skipped := self._find_skipped_write(previous, reads)):
            yield from self._explain_skipped_line(previous, skipped.place, skipped.guards)
        elif result and (is_about_form or (not is_an_answer and is_made_here)):
            yield self._describe_result(result)
        elif (
            result and previous and _returns(self._linter.get_statement(result.place), ast.Constant)
        ):
            events = last[: find_index(last, result)]
            yield from self._explain_condition(
                events, f"line {result.line} returned {result.value or 'its result'}"
            )
            yield self._history.remark(result)

    def _explain_needless_write(self, move: list[Event], write: Event) -> Iterator[Remark]:
        """If a move has changed a member that was right as it was, as by a win that comes too soon,
        then the condition that led there is wrong."""
        wanted = repr(self._case.answers.get(self._case.fault.expected or 0))
        if wanted in (*self._history.list_writes_before(write), "True", "False"):
            events = move[: find_index(move, write)]
            yield from self._explain_condition(events, f"line {write.line} ran")

    def find_missing_case(self, move: list[Event], last: list[Event]) -> Iterator[Remark]:
        """A move has left a member alone that it should have set, as for a kind of win that never
        works: the last test that could have set it."""
        reads = self._list_members_read(last)
        skipped = None if _list_writes(move, reads) else self._find_skipped_write(move, reads)
        tests = [it for it in move if skipped and it.kind == "test" and it.place in skipped.guards]
        if skipped and tests and not self._case.is_rule_ever_kept:
            why = f"No line changed {skipped.target}. An `if` for this case is missing"
            yield tests[-1].place, f"{why}, probably near here."

    def explain_output(self, call: list[Event]) -> Iterator[Remark]:
        """The `print` that is most like a missing line, or the condition that skipped it."""
        wanted = [line for line in self._case.printed if repr(line) in self._case.fault.result.text]
        ran = {event.place for event in call}
        reached = [
            it for it in self._linter.list_prints() if ran.intersection([it.place, *it.guards])
        ]
        reached.sort(key=lambda it: it.place in ran)
        texts = {it.text: it for it in reached}
        for text in difflib.get_close_matches(wanted[0], texts, 1, _SIMILAR) if wanted else ():
            place, _, guards = texts[text]
            if place in ran:
                yield place, f"This line ran, but did not print {wanted[0]!r}."
            else:
                yield from self._explain_skipped_line(call, place, guards)

    def find_write_that_was_read(self, call: list[Event]) -> Iterator[Remark]:
        for write in _list_writes(call, self._list_members_read(self._calls[-1]))[-1:]:
            why = f"{self._history.describe(write)} The script's last line uses that value."
            yield write.place, why

    def _list_members_read(self, call: list[Event]) -> list[Event]:
        """The numbers and strings in the object that a call's answer depended on."""
        deciding = [*call[-1:], *list_verdicts(call)]
        events = (read for event in deciding for read in self._history.list_same_run(event))
        return [
            it
            for it in events
            if it.kind == "value" and it.value and "." in it.text and "][" not in it.text
        ]

    def _describe_result(self, result: Event) -> Remark:
        if result.kind == "no_return":
            return self._history.remark(result)
        return result.place, "This line returned the wrong answer."

    def _find_first_return(self, call: list[Event], result: Event) -> Event:
        """For `return player.get_score()`, the `return` inside `get_score`. The same goes for a
        helper's result that is kept in a variable first."""
        if _returns(self._linter.get_statement(result.place), ast.Call, ast.Name):
            before = find_last(call[: find_index(call, result)], "return", "no_return")
            is_same = before and result.value and before.value == result.value
            if before and is_same and before.function != result.function:
                return self._find_first_return(call, before)
        return result

    def _find_skipped_write(self, call: list[Event], reads: list[Event]) -> Store | None:
        """The last statement that could have given the member that was read its right value, if a
        condition kept it from running."""
        members = [_name_member(read.text) for read in reads[:1]]
        wanted = self._case.answers.get(self._case.fault.expected or 0)
        tested = {event.place: index for index, event in enumerate(call) if event.kind == "test"}
        missed = [
            it
            for it in self._linter.assignments
            if _name_member(it.target) in members and it.value in (wanted, COMPUTED)
            if tested.keys() & it.guards
        ]
        missed.sort(key=lambda it: max(tested.get(guard, 0) for guard in it.guards))
        return missed[-1] if missed else None

    def _explain_skipped_line(
        self, call: list[Event], place: Place, guards: list[Place]
    ) -> Iterator[Remark]:
        tests = [index for index, it in enumerate(call) if it.kind == "test" and it.place in guards]
        for index in tests[-1:]:
            yield from self._explain_condition(call[: index + 1], f"line {place[1]} did not run")

    def _explain_condition(self, events: list[Event], result: str) -> Iterator[Remark]:
        """The last condition among these events, after the decision of a helper that it depended
        on."""
        verdicts = list_verdicts(events)
        deciders = {it.function for it in verdicts}
        yield from find_negative_index([it for it in events if it.function in deciders])
        own = [it for it in events if verdicts and it.function == verdicts[-1].function]
        if (loop := find_last(own, "iterate")) and _lists_its_cases(
            self._linter.get_statement(loop.place)
        ):
            yield loop.place, "The loop that decided the answer tries only these values."
        for event in reversed(verdicts[1:]):
            yield self._history.remark(event)
        for event in verdicts[:1]:
            yield event.place, f"{self._history.describe(event)[:-1]}, so {result}."


def _lists_its_cases(statement: ast.stmt | None) -> bool:
    """Whether a loop is like `for step in (-1, 1)` or `for row in range(x - 1, x + 2)`."""
    match statement:
        case ast.For(iter=ast.List() | ast.Tuple() | ast.Call(ast.Name("range"), [_, ast.BinOp()])):
            return True
    return False


def _has_type(literal: str, kind: type) -> bool:
    try:
        return type(ast.literal_eval(literal)) is kind
    except (ValueError, SyntaxError):
        return False


def _returns(statement: ast.stmt | None, *kinds: type[ast.expr]) -> bool:
    return isinstance(statement, ast.Return) and isinstance(statement.value, kinds)


def _list_writes(call: list[Event], reads: list[Event]) -> list[Event]:
    """The writes that gave members the values that were read, under any name. For `self._score`,
    that may be `player._score` or `self._score[name]`."""
    wanted = {(_name_member(read.text), read.value) for read in reads}
    return [it for it in call if it.kind == "write" and (_name_member(it.text), it.value) in wanted]


def _name_member(target: str) -> str:
    """`_score` for `self._score[name]`."""
    return target.partition("[")[0].rpartition(".")[2]
