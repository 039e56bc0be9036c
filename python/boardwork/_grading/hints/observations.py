"""Follows a wrong answer back through a trace: to the line that wrote the wrong value, or to the
line that should have run and did not. Each sentence says something that was seen."""

import ast
import difflib
import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from boardwork._grading.hints.case import Case
from boardwork._grading.hints.history import (
    History,
    find_last,
    inline_accessors,
    list_decisions,
    list_own,
    list_verdicts,
)
from boardwork._grading.hints.lint import COMPUTED, Linter
from boardwork._grading.model.drawing import Square
from boardwork._grading.run.replies import Event, Place, Trace

Remark = tuple[Place, str]

_SIMILAR = 0.6
"""How like a line of output the strings of a `print` must be, for it to be meant for that line."""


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
        self._peers, self._neighbours = inline(runs.peers), inline(runs.neighbours)
        calls = inline(runs.own.calls)
        self._calls = [call for call in calls[:-1] if call]
        by_index = dict(zip([*case.blamed, 0], calls, strict=False))
        self._history = History([event for index in sorted(by_index) for event in by_index[index]])
        events = [event for call in runs.own.calls[:-1] for event in reversed(call)]
        self.functions = {str(event.function) for event in events}
        """The functions that ran in the calls to blame."""
        self.ran = list(dict.fromkeys([*(event.place for event in events), *runs.own.ran]))
        """Each line that ran, those of the calls to blame first."""

    def describe_line(self, place: Place) -> str:
        """What a line last did, or an empty string."""
        event = self._history.find_last_at(place, "test", "loop", "return", "write", "assign")
        return self._history.describe(event) if event else ""

    def list_sources(self) -> list[Place]:
        """The lines that decided the wrong answer, and those that their values came from."""
        decisions = [event for call in self._calls for event in list_decisions(call)]
        last = [event for call in self._calls[-1:] for event in call[-1:]]
        return self._history.list_slice([*decisions, *last])

    def find_shared_data(self) -> Iterator[Remark]:
        """Data that is shared by mistake. Every other line then misbehaves too."""
        if event := find_last(self._history.events, "one_list"):
            yield event.place, "All the rows are one list, made here."
        for event in self._shared if self._case.kind == "shared" else ():
            why = f"What this line gives {event.text} is shared by every {self._case.cls}."
            yield event.place, why

    def find_resized_row(self) -> Iterator[Remark]:
        """A lone `insert` or `pop`. The two together may be a way to replace an item."""
        shifts = [event for event in self._history.events if event.kind == "shift"]
        if len({event.place for event in shifts}) == 1:
            yield _describe_shift(shifts[0])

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
        idle = [event.place for event in self._history.events if event.place in linter.placeholders]
        if idle and case.kind != "stuck":
            yield idle[-1], "This line ran, and it does nothing."
        if error and (handler := linter.find_handler((error.file, error.line))):
            yield handler, f"This does not catch the {error.type} that line {error.line} raised."
        guards = list(self._find_weak_guard(self._calls[0])) if self._calls else []
        yield from guards
        is_thrown = error and isinstance(linter.get_statement((error.file, error.line)), ast.Raise)
        if not is_thrown and (is_last or case.kind in ("raised", "stuck")):
            yield from self.find_failure()
        if not self._calls:
            return
        call, last = self._calls[0], self._calls[-1]
        match case.kind:
            case "refused":
                yield from self._explain_refusal(call)
            case "raised" if is_thrown and case.fault.expected_value is not False:
                yield from self._explain_refusal(call)
            case "accepted":
                index = list(_find_negative_index(_list_before_writing(call)))
                missing = [] if guards else list(self._find_missing_check(call))
                # If no condition refuses the peers, then an IndexError probably does.
                yield from index + missing if self._peers else missing + index
            case "printed":
                yield from self._explain_output(last)
            case "damage":
                yield from self._explain_damage(call)
            case "answer" if last[-1].kind in ("end", "no_return") and is_last:
                yield from _point_at_end(last, ", with no return")
            case "answer":
                yield from self._explain_value(last)

    def _remark(self, event: Event) -> Remark:
        return event.place, self._history.describe(event)

    def _explain_refusal(self, call: list[Event]) -> Iterator[Remark]:
        """The condition that refused, in the innermost helper first."""
        for event in reversed(list_verdicts(call)):
            if event.kind == "test" and (part := self._history.find_deciding_part(event)):
                yield self._remark(part)
            if event.kind == "no_return":
                yield self._remark(event)
            else:
                values = self._history.describe_values(event)
                yield event.place, f"This line refused {self._case.noun}{values}."

    def _find_weak_guard(self, call: list[Event]) -> Iterator[Remark]:
        """The condition that refuses similar calls, but let this one through. One that gave both
        the same value did not refuse them: an exception may have."""
        passed = {e.place: e for e in call if e.kind in ("test", "return")}
        # Some may be refused by chance, by the check for another rule.
        theirs = {it.place for other in self._neighbours for it in list_verdicts(other)[-1:]}
        guards = Counter(
            it.place
            for peer in self._peers
            for it in list_verdicts(peer)[-1:]
            if it.place in passed.keys() - theirs and it.value != passed[it.place].value
        )
        for place, _ in guards.most_common(1):
            what = f"{self._case.noun} through{self._history.describe_values(passed[place])}"
            yield place, f"This check refuses similar calls, but it let {what}."

    def _find_missing_check(self, call: list[Event]) -> Iterator[Remark]:
        """A check for a neighbouring rule, or else the last one before the call was carried out."""
        passed = {event.place for event in call if event.kind == "test"}
        checks = (it.place for other in self._neighbours for it in list_verdicts(other)[:1])
        own = list_own(_list_before_writing(call))
        last = find_last(own, "test") or find_last(own, "run")
        for place in [*filter(passed.__contains__, checks), *([last.place] if last else [])][:1]:
            yield place, f"No check refused {self._case.noun}. One is missing, probably near here."

    def _explain_output(self, call: list[Event]) -> Iterator[Remark]:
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

    def _explain_damage(self, call: list[Event]) -> Iterator[Remark]:
        """The line that shifted a list, or wrote to a wrong square, or should have written."""
        diagram = self._case.fault.diagram
        marks = {*(diagram.actual or diagram.expected)} ^ {*diagram.expected} if diagram else set()
        wrong = {str(square) for square, _ in marks}
        unplaced = [square for square, _ in marks & {*diagram.expected}] if diagram else []
        cells = {str(event.value): event for event in call if event.kind == "cell"}
        if shift := next((event for event in call if event.kind == "shift"), None):
            yield _describe_shift(shift)
        elif wrong & cells.keys():
            yield from (self._blame_cell(cells[square]) for square in cells if square in wrong)
        elif diagram and wrong and cells.keys() & map(str, diagram.moved):
            why = f"The board is changed here, but no line wrote to {min(wrong)}, which is wrong."
            yield next(iter(cells.values())).place, why
        elif diagram and unplaced and cells and self._case.blamed[0] == 0:
            yield from self._explain_unplaced_piece(call, dict(diagram.expected), min(unplaced))
        else:
            yield from self._find_write_that_was_read(call)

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
        else:
            yield from _point_at_end(call, f" without writing to {square}")

    def _find_source_of_square(self, cell: Event) -> Event | None:
        """The line that a write took its row or column from. That is never the one that made the
        grid."""
        origin = self._history.find_origin(cell)
        return origin if origin and (origin.value or origin.kind != "write") else None

    def _list_members_read(self, call: list[Event]) -> list[Event]:
        """The numbers and strings in the object that a call's answer depended on."""
        deciding = [*call[-1:], *list_verdicts(call)]
        events = (read for event in deciding for read in self._history.list_same_run(event))
        return [
            it
            for it in events
            if it.kind == "value" and it.value and "." in it.text and "][" not in it.text
        ]

    def _find_write_that_was_read(self, call: list[Event]) -> Iterator[Remark]:
        for write in _list_writes(call, self._list_members_read(self._calls[-1]))[-1:]:
            yield write.place, f"{self._history.describe(write)} The last call depends on that."

    def _explain_value(self, last: list[Event]) -> Iterator[Remark]:
        """A wrong value was stored by the call before, or that call failed to store the right one,
        or else the last call chose it on the spot."""
        case, reads = self._case, self._list_members_read(last)
        previous = self._calls[0] if self._calls[1:] or case.blamed == [0] else []
        result = find_last(last, "return")
        result = result and self._find_first_return(last, result)
        wanted = case.answers.get(case.fault.expected or 0, [])
        is_an_answer = result is None or result.value in map(repr, case.answers.values())
        if result and case.fault.rules == ["return-values"] and not reads:
            yield result.place, f"This line returned {case.fault.result.text}."
        writes = _list_writes(previous, reads)
        if writes := [it for it in writes if is_an_answer or (result and it.value == result.value)]:
            write = writes[-1]
            events = previous[: _find_index(previous, write)]
            # If the member should not have changed, then the condition that led here is wrong.
            origins = self._history.list_writes_before(write)
            is_needless = is_an_answer and (
                result is None or repr(wanted) in (*origins, "True", "False")
            )
            conditions = list(self._explain_condition(events, f"line {write.line} ran"))
            yield from conditions if is_needless and conditions else [self._remark(write)]
        elif previous and is_an_answer:
            for read in reads[:1]:
                yield from self._explain_missing_write(previous, read.text)
        elif (
            result
            and not is_an_answer
            and (result.value or not isinstance(wanted, (list, tuple, dict)))
        ):
            yield result.place, f"This line returned {case.fault.result.text}."
        elif result and _is_constant(self._linter.get_statement(result.place)):
            events = last[: _find_index(last, result)]
            yield from self._explain_condition(
                events, f"line {result.line} returned {result.value or 'its result'}"
            )
            yield self._remark(result)

    def _find_first_return(self, call: list[Event], result: Event) -> Event:
        """For `return player.get_score()`, the `return` inside `get_score`."""
        before = find_last(call[: _find_index(call, result)], "return", "run")
        match self._linter.get_statement(result.place):
            case ast.Return(ast.Call()) if (
                before and before.kind == "return" and before.value == result.value
            ):
                return self._find_first_return(call, before)
        return result

    def _explain_missing_write(self, call: list[Event], member: str) -> Iterator[Remark]:
        """The condition that kept a call from giving a member the right value."""
        wanted = self._case.answers.get(self._case.fault.expected or 0)
        tested = {event.place: index for index, event in enumerate(call) if event.kind == "test"}
        missed = [
            it
            for it in self._linter.assignments
            if _name_member(it.target) == _name_member(member) and it.value in (wanted, COMPUTED)
            if tested.keys() & it.guards
        ]
        missed.sort(key=lambda it: max(tested.get(guard, 0) for guard in it.guards))
        for it in missed[-1:]:
            yield from self._explain_skipped_line(call, it.place, it.guards)

    def _explain_skipped_line(
        self, call: list[Event], place: Place, guards: list[Place]
    ) -> Iterator[Remark]:
        tests = [index for index, it in enumerate(call) if it.kind == "test" and it.place in guards]
        for index in tests[-1:]:
            yield from self._explain_condition(call[: index + 1], f"line {place[1]} did not run")

    def _explain_flag(self, events: list[Event]) -> Iterator[Remark]:
        """If the last condition is a flag, as in `if blocked:`: the line that changed the flag, or
        else the conditions that kept a line from changing it."""
        test = find_last(events, "test")
        setter = self._history.find_origin(test) if test else None
        if not setter or setter.kind != "assign" or setter.value not in ("True", "False"):
            return
        own = [each for each in self._linter.assignments if each.target == setter.text]
        if any(each.place == setter.place and each.guards for each in own):
            yield setter.place, f"This line was the last to set {setter.text}, to {setter.value}."
            return
        tested = {event.place for event in events if event.kind == "test"}
        for each in (each for each in own if repr(each.value) != setter.value):
            for guard in [guard for guard in reversed(each.guards) if guard in tested]:
                yield (
                    guard,
                    f"Line {each.place[1]}, under this condition, never changed {setter.text}.",
                )

    def _explain_condition(self, events: list[Event], result: str) -> Iterator[Remark]:
        """The last condition among these events, after what it depended on: a flag, or the decision
        of a helper."""
        yield from self._explain_flag(events)
        verdicts = list_verdicts(events)
        own = [it for it in events if verdicts and it.function == verdicts[-1].function]
        if (loop := find_last(own, "iterate")) and _lists_its_cases(
            self._linter.get_statement(loop.place)
        ):
            yield loop.place, "The loop that decided the answer tries only these values."
        for event in reversed(verdicts[1:]):
            yield from _find_negative_index([it for it in events if it.function == event.function])
            yield self._remark(event)
        for event in verdicts[:1]:
            yield event.place, f"{self._history.describe(event)[:-1]}, so {result}."


def _describe_shift(event: Event) -> Remark:
    return (
        event.place,
        f"This line changed the length of {event.text}, and shifted its later items.",
    )


def _lists_its_cases(statement: ast.stmt | None) -> bool:
    """Whether a loop is like `for step in (-1, 1)` or `for row in range(x - 1, x + 2)`."""
    match statement:
        case ast.For(iter=ast.List() | ast.Tuple() | ast.Call(ast.Name("range"), [_, ast.BinOp()])):
            return True
    return False


def _is_constant(statement: ast.stmt | None) -> bool:
    return isinstance(statement, ast.Return) and isinstance(statement.value, ast.Constant)


def _list_writes(call: list[Event], reads: list[Event]) -> list[Event]:
    """The writes that gave members the values that were read, under any name. For `self._score`,
    that may be `player._score` or `self._score[name]`."""
    wanted = {(_name_member(read.text), read.value) for read in reads}
    return [it for it in call if it.kind == "write" and (_name_member(it.text), it.value) in wanted]


def _name_member(target: str) -> str:
    """`_score` for `self._score[name]`."""
    return target.partition("[")[0].rpartition(".")[2]


def _find_index(events: list[Event], event: Event) -> int | None:
    """By identity, since a line that runs twice may give equal events."""
    return next((index for index, other in enumerate(events) if other is event), None)


def _list_before_writing(call: list[Event]) -> list[Event]:
    return list(itertools.takewhile(lambda event: event.kind != "write", call))


def _find_negative_index(events: list[Event]) -> Iterator[Remark]:
    for event in [event for event in events if event.kind == "index"][:1]:
        why = f"This line {event.text} index {event.value}, which Python counts from the end."
        yield event.place, why


def _point_at_end(call: list[Event], how: str) -> Iterator[Remark]:
    if event := find_last(list_own(call), "run"):
        yield event.place, f"{event.function} ended after this line{how}."
