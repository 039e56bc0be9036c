"""Follows a wrong answer back through a trace: to the line that wrote the wrong value, or to the
line that should have run and did not. Each sentence says something that was seen."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence

from boardwork._grading.hints.case import Case
from boardwork._grading.hints.history import History, find_last, list_decisions, list_own
from boardwork._grading.hints.lint import Assignment, Linter
from boardwork._grading.model.drawing import Square
from boardwork._grading.run.replies import Event, Place, Trace

Remark = tuple[Place, str]


class Observations:
    """What the traces show about one fault."""

    def __init__(
        self, case: Case, trace: Trace, peers: list[list[Event]], shared: Sequence[Event]
    ) -> None:
        """`trace` has the calls to blame, and then the script's first call, which makes the object.
        `peers` are the events of similar calls that were rightly refused."""
        self._case, self._peers, self._shared = case, peers, shared
        self._calls = [call for call in trace.calls[:-1] if call]
        by_index = dict(zip([*case.blamed, 0], trace.calls, strict=False))
        self._history = History([event for index in sorted(by_index) for event in by_index[index]])
        self.functions = {str(event.function) for call in self._calls for event in call}
        """The functions that ran in the calls to blame."""
        ran = [event.place for call in self._calls for event in reversed(call)]
        self.ran = list(dict.fromkeys([*ran, *trace.ran]))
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
            yield (error.file, error.line), f"This line raised {error.type}{values}."
        if self._case.kind == "stuck" and (loop := find_last(history.events, "loop")):
            yield loop.place, f"This loop went on and on{history.describe_values(loop)}."

    def follow_back(self, linter: Linter) -> Iterator[Remark]:
        """The lines that led to the wrong answer, the likeliest first."""
        error, assignments = self._case.fault.result.error, linter.assignments
        yield from self.find_resized_row()
        idle = [event.place for event in self._history.events if event.place in linter.placeholders]
        if idle and self._case.kind != "stuck":
            yield idle[-1], "This line ran, and it does nothing."
        if error and (handler := linter.find_handler((error.file, error.line))):
            yield handler, f"This does not catch the {error.type} that line {error.line} raised."
        guards = list(self._find_weak_guard(self._calls[0])) if self._calls else []
        yield from guards
        yield from self.find_failure()
        if not self._calls:
            return
        call, last = self._calls[0], self._calls[-1]
        match self._case.kind:
            case "refused":
                yield from self._explain_refusal(call)
            case "accepted":
                yield from _find_negative_index(call)
                yield from () if guards else self._find_missing_check(call)
            case "damage":
                yield from self._explain_damage(call)
            case "answer" if last[-1].kind in ("end", "no_return"):
                yield from _point_at_end(last, ", with no return")
            case "answer" if result := find_last(last, "return"):
                yield from self._explain_value(result, assignments)

    def _remark(self, event: Event) -> Remark:
        return event.place, self._history.describe(event)

    def _explain_refusal(self, call: list[Event]) -> Iterator[Remark]:
        """The condition that refused, and the decision of the helper that it asked."""
        for depth, event in enumerate(list_decisions(call)[:2]):
            if depth == 0 and event.kind == "test":
                if part := self._history.find_deciding_part(event):
                    yield self._remark(part)
                values = self._history.describe_values(event)
                yield event.place, f"This condition refused {self._case.noun}{values}."
            else:
                yield self._remark(event)

    def _find_weak_guard(self, call: list[Event]) -> Iterator[Remark]:
        """The condition that refuses similar calls, but let this one through. One that gave both
        the same value did not refuse them: an exception may have."""
        passed = {e.place: e for e in _list_before_writing(call) if e.kind in ("test", "return")}
        decisions = [event for peer in self._peers for event in _list_verdicts(peer)[-1:]]
        guards = Counter(
            event.place
            for event in decisions
            if event.place in passed and event.value != passed[event.place].value
        )
        for place, _ in guards.most_common(1):
            what = f"{self._case.noun} through{self._history.describe_values(passed[place])}"
            yield place, f"This line refuses others like it, but let {what}."

    def _find_missing_check(self, call: list[Event]) -> Iterator[Remark]:
        """The last condition before a call was carried out, and the statement that began that."""
        own, noun = list_own(_list_before_writing(call)), self._case.noun
        if event := find_last(own, "test"):
            yield event.place, f"This is the last check that {noun} went through."
        if event := find_last(own, "run"):
            yield event.place, f"Nothing refused {noun} before this line: a check is missing."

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

    def _find_write_that_was_read(self, call: list[Event]) -> Iterator[Remark]:
        """The call's last write to a member that the wrong answer depended on, or else its
        first."""
        decisions = list_decisions(self._calls[-1])
        read = {other.text for event in decisions for other in self._history.list_same_run(event)}
        writes = [event for event in call if event.kind == "write"]
        if used := [event for event in writes if read.intersection(event.text.split(", "))]:
            why = f"{self._history.describe(used[-1])} The last call depends on that value."
            yield used[-1].place, why
        elif writes:
            yield writes[0].place, "The call to blame begins to change the object here."

    def _explain_value(self, result: Event, assignments: list[Assignment]) -> Iterator[Remark]:
        """A wrong value was written by the call before, or that call failed to write the right one,
        or else the value was computed on the spot."""
        origin = self._history.find_origin(_find_first_return(self._calls[-1], result))
        previous = self._calls[0] if len(self._calls) > 1 else []
        member = origin if origin and origin.kind == "write" and self._case.blamed[0] > 0 else None
        if origin and (index := _find_index(previous, origin)) is not None:
            events, outcome = previous[:index], f"line {origin.line} ran"
            conditions = list(self._explain_flag(events, assignments))
            conditions = conditions or list(self._explain_condition(events, outcome))
            # A valid answer at the wrong time is the fault of the condition that led to it.
            is_an_answer = origin.value in map(repr, self._case.answers.values())
            yield from conditions if is_an_answer and conditions else [self._remark(origin)]
        elif member and (write := _find_write_to(self._calls[0], member.text)):
            yield self._remark(write)
        elif member and member.value and previous:
            # Only a number or a string is sure to be unchanged if no line assigned to it.
            yield from self._explain_missing_write(previous, member.text, assignments)
        else:
            # A plain `return False` does not depend on what the helpers found.
            is_constant = all(e.kind != "value" for e in self._history.list_same_run(result))
            call = self._calls[-1]
            events = list_own(call) if is_constant and result.value in ("True", "False") else call
            conditions = list(self._explain_condition(events, f"the result was {result.value}"))
            own = [self._remark(origin or result)]
            is_an_answer = is_constant and result.value in map(repr, self._case.answers.values())
            yield from conditions + own if is_an_answer else own + conditions

    def _explain_missing_write(
        self, call: list[Event], member: str, assignments: list[Assignment]
    ) -> Iterator[Remark]:
        """Why no line of a call gave a member the right value."""
        wanted = self._case.answers.get(self._case.fault.expected or 0)
        missed = [each for each in assignments if (each.target, each.value) == (member, wanted)]
        for each in missed:
            tests = [n for n, e in enumerate(call) if e.kind == "test" and e.place in each.guards]
            if tests:
                result = f"line {each.place[1]} did not run"
                events = call[: tests[-1] + 1]
                flag = list(self._explain_flag(events, assignments))
                yield from flag or self._explain_condition(events, result)
                return
        for each in missed[:1]:
            yield each.place, f"This line would set {member} to {wanted!r}, but did not run."
        yield from _point_at_end(call, f" without changing {member}")

    def _explain_flag(self, events: list[Event], assignments: list[Assignment]) -> Iterator[Remark]:
        """If the last condition is a flag, as in `if blocked:`: the line that changed the flag, or
        else the conditions that kept a line from changing it."""
        test = find_last(events, "test")
        setter = self._history.find_origin(test) if test else None
        if not setter or setter.kind != "assign" or setter.value not in ("True", "False"):
            return
        own = [each for each in assignments if each.target == setter.text]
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
        """The last condition among these events, and what it depended on: the values that a loop
        went through, and the decision of a helper."""
        decisions = list_decisions(events)[:2]
        if not decisions:
            return
        deciding = decisions[-1]
        own = [event for event in events if event.function == deciding.function]
        yield from _find_negative_index(own)
        if deciding.kind == "no_return":
            yield self._remark(deciding)
        if loop := find_last(own, "iterate"):
            origin = self._history.find_origin(loop)
            source = origin if origin and origin.function == loop.function else loop
            yield source.place, "The loop that decided the answer took its values from here."
        if len(decisions) == 1:
            yield deciding.place, f"{self._history.describe(deciding)[:-1]}, so {result}."
        else:
            yield self._remark(deciding)
            yield self._remark(find_last(own, "return") or deciding)


def _describe_shift(event: Event) -> Remark:
    return (
        event.place,
        f"This line changed the length of {event.text}, and shifted its later items.",
    )


def _list_verdicts(call: list[Event]) -> list[Event]:
    """A call's last condition, and that of the helper which it asked, unless that is a getter."""
    return [event for event in list_decisions(call)[:2] if event.value in ("True", "False")]


def _find_first_return(call: list[Event], result: Event) -> Event:
    """For `return player.get_score()`, the `return` inside `get_score`. A True or False from a
    helper may only happen to equal the result, so it is not followed."""
    before = find_last(call[: _find_index(call, result)], "return", "run")
    is_passed_on = before and before.kind == "return" and before.value == result.value
    if before and is_passed_on and result.value not in ("True", "False"):
        return _find_first_return(call, before)
    return result


def _find_write_to(call: list[Event], member: str) -> Event | None:
    """The last write to a member under any name. For `self._score`, that may be to `player._score`
    or to `self._score[name]`."""
    name = _name_member(member)
    writes = [e for e in call if any(_name_member(it) == name for it in e.text.split(", "))]
    return find_last(writes, "write")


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
