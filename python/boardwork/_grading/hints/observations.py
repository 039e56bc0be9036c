"""Chooses the evidence that a trace gives for each kind of fault. Each sentence says something
that was seen."""

import ast
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from boardwork._grading.hints.case import Case
from boardwork._grading.hints.checks import Checks
from boardwork._grading.hints.history import (
    History,
    Remark,
    describe_shift,
    find_index,
    find_last,
    inline_accessors,
    list_decisions,
    list_verdicts,
)
from boardwork._grading.hints.lint import Linter
from boardwork._grading.hints.squares import Squares
from boardwork._grading.hints.values import Values
from boardwork._grading.run.replies import Event, Place, Trace


class Runs(NamedTuple):
    """The traces for one fault."""

    own: Trace
    """It has the calls to blame, and then the script's first call, which makes the object."""
    peers: list[list[Event]]
    """Calls that the fault's rule forbids too, and that were refused."""
    neighbours: list[list[Event]]
    """Calls that were refused under other rules, the nearest rule first."""
    shared: Sequence[Event]


class Observations:
    """What the traces show about one fault."""

    def __init__(self, case: Case, runs: Runs, linter: Linter) -> None:
        def inline(calls: Sequence[list[Event]]) -> list[list[Event]]:
            return [inline_accessors(call, linter.accessors) for call in calls]

        self._case, self._linter, self._shared = case, linter, runs.shared
        calls = inline(runs.own.calls)
        self._calls = [call for call in calls[:-1] if call]
        by_index = dict(zip([*case.blamed, 0], calls, strict=False))
        self._history = History([event for index in sorted(by_index) for event in by_index[index]])
        first = self._calls[0] if self._calls else []
        peers, neighbours = inline(runs.peers), inline(runs.neighbours)
        self._checks = Checks(first, case.noun, self._history, peers, neighbours)
        self._construction = runs.own.calls[-1] if calls else []
        events = [event for call in runs.own.calls[:-1] for event in reversed(call)]
        self.functions = {str(event.function) for event in events}
        """The functions that ran in the calls to blame."""
        self.ran = list(dict.fromkeys([*(event.place for event in events), *runs.own.ran]))
        """Each line that ran, those of the calls to blame first."""

    def list_hiding_lines(self) -> set[Place]:
        """The lines at which a change would only hide the fault: the getter that shows a side
        effect, or the constructor, if a longer list would take an index that should be refused."""
        fault = self._case.fault
        if fault.rules == ["no-side-effects"] and self._calls:
            return {it.place for it in self._calls[-1]} - {it.place for it in self._calls[0]}
        if fault.result.error and fault.result.error.type == "IndexError" and self._case.is_illegal:
            return {event.place for event in self._construction}
        return set()

    def describe_line(self, place: Place) -> str:
        """What a line last did, or an empty string."""
        event = self._history.find_last_at(place, "test", "loop", "return", "write", "assign")
        return self._history.describe(event) if event else ""

    def list_sources(self) -> list[Place]:
        """The lines that decided the wrong answer, and those that their values came from."""
        decisions = [event for call in self._calls for event in list_decisions(call)]
        last = [event for call in self._calls[-1:] for event in call[-1:]]
        if self._case.kind == "accepted":  # Any check that the call passed may be too weak.
            decisions += [it for call in self._calls[:1] for it in call[::-1] if it.kind == "test"]
        return self._history.list_slice([*decisions, *last])

    def find_shared_data(self) -> Iterator[Remark]:
        """Data that is shared by mistake. Every other line then misbehaves too."""
        if event := find_last(self._history.events, "one_list"):
            yield event.place, "All the rows are one list, made here."
        for event in self._shared if self._case.kind == "shared" else ():
            why = f"What this line gives {event.text} is shared by every {self._case.cls}."
            yield event.place, why

    def find_resized_row(self) -> Iterator[Remark]:
        """A lone `insert` or `pop`. The two together may be a way to replace an item. In a game
        from a reference, a list may well be meant to grow."""
        shifts = [event for event in self._history.events if event.kind == "shift"]
        if len({event.place for event in shifts}) == 1 and self._case.fault.diagram:
            yield describe_shift(shifts[0])

    def find_source_of_none(self) -> Iterator[Remark]:
        """If a line has raised because a value is None: the helper that returned nothing."""
        error = self._case.fault.result.error
        if error and "NoneType" in error.message and self._calls:
            yield from _find_missing_return(self._calls[-1])

    def find_failure(self) -> Iterator[Remark]:
        """The line that raised, or the loop that never ended."""
        history, error = self._history, self._case.fault.result.error
        if error and error.line:
            run = history.find_last_at((error.file, error.line), "run")
            values = history.describe_values(run) if run else ""
            reason = f" ({error.message[:100]})" if error.message else ""
            yield (error.file, error.line), f"This line raised {error.type}{values}{reason}."
        if self._case.kind == "stuck" and (loop := find_last(history.events, "loop")):
            yield loop.place, f"This loop went on and on{history.describe_values(loop)}."

    def follow_back(self) -> Iterator[Remark]:
        """The lines that led to the wrong answer, the likeliest first. There are none unless the
        evidence is of a kind that is usually right."""
        case, linter = self._case, self._linter
        error, is_last = case.fault.result.error, case.blamed[-1] == case.fault.blamed
        yield from self.find_resized_row()
        is_thrown = error and isinstance(linter.get_statement((error.file, error.line)), ast.Raise)
        if error and not is_thrown and (handler := linter.find_handler((error.file, error.line))):
            yield handler, f"This does not catch the {error.type} that line {error.line} raised."
        yield from self._checks.find_weak_check()
        if not is_thrown and (is_last or case.kind in ("raised", "stuck")):
            yield from self.find_failure()
        if not self._calls:
            return
        call, last = self._calls[0], self._calls[-1]
        values = Values(case, self._calls, self._history, linter)
        match case.kind:
            case "refused" if call[-1].kind == "return" or not find_last(call, "write"):
                yield from self._explain_refusal(call)
            case "raised" if is_thrown and case.fault.expected_value is not False:
                yield from self._explain_refusal(call)
            case "accepted":
                yield from self._checks.explain_acceptance()
            case "printed":
                yield from values.explain_output(last)
            case "damage":
                cells = list(Squares(case, self._history).explain_damage(call))
                yield from cells or values.find_write_that_was_read(call)
            case "answer" if last[-1].kind in ("end", "no_return") and is_last:
                yield from _find_missing_return(last)
            case "answer" if is_last:
                yield from values.explain_value(last)
            case "answer":
                yield from values.find_missing_case(call, last)

    def _explain_refusal(self, call: list[Event]) -> Iterator[Remark]:
        """The condition that refused, in the innermost helper first. Where the data that it reads
        may be wrong, the condition is too often innocent."""
        for event in reversed(list_verdicts(call) if self._case.is_data_checked else []):
            if event.kind == "test" and (part := self._history.find_deciding_part(event)):
                yield self._history.remark(part)
            if event.kind == "no_return":
                yield self._history.remark(event)
            else:
                values = self._history.describe_values(event)
                yield event.place, f"This line refused {self._case.noun}{values}."

    def find_caught_refusal(self) -> Iterator[Remark]:
        """The `except` that kept an exception in, where the caller should have got one."""
        is_wanted = self._case.kind in ("accepted", "answer") and self._case.should_raise
        for event in self._calls[-1] if is_wanted and self._calls else ():
            is_a_raise = isinstance(self._linter.get_statement(event.place), ast.Raise)
            if is_a_raise and (handler := self._linter.find_handler(event.place)):
                what = f"the exception from line {event.line}"
                yield handler, f"This caught {what}, so the caller never got it."


def _find_missing_return(call: list[Event]) -> Iterator[Remark]:
    """The function that last reached its end, if its None was then returned, kept or used."""
    end = find_last(call, "end", "no_return")
    if end and end.function != "__init__":
        index = find_index(call, end) or 0
        uses = call[index + 1 : index + 2]
        own = [it for it in call[:index] if it.function == end.function]
        if (last := find_last(own, "run")) and all(it.kind != "run" for it in uses):
            why = f"{end.function} ended after this line, and so returned None."
            yield last.place, f"{why} A `return` is missing, probably near here."
