"""What a trace says about a fault, in words. Each sentence is something that was seen."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from boardwork._grading.hints.case import Case
from boardwork._grading.run.replies import Event, Place, Trace

Remark = tuple[Place, str]

_CURED = "A small change to this line puts the answer right."
_DECISIONS = ("test", "return")


def _place(event: Event) -> Place:
    return event.file, event.line


def _last(events: list[Event], *kinds: str) -> Event | None:
    return next((it for it in reversed(events) if it.kind in kinds), None)


def _deciding(call: list[Event]) -> list[Event]:
    """The last decision in each function that took part in the call's last, innermost first.

    A `return` of a plain True or False decides nothing: the condition before it does.
    """
    read = {_place(it) for it in call if it.kind == "value"}
    decisions = [
        it for it in call if it.kind == "test" or (it.kind == "return" and _place(it) in read)
    ]
    found: dict[str, Event] = {}
    for event in reversed(decisions):
        if event.function in found and event.function == call[0].function:
            break
        found.setdefault(event.function, event)
    return list(reversed(found.values()))


class Observations:
    def __init__(
        self, case: Case, trace: Trace, peers: list[list[Event]], shared: Sequence[Event]
    ) -> None:
        """The trace has the calls to blame, and then the first call. `peers` are the events of
        calls like the case's that went right."""
        self._case, self._peers, self._shared = case, peers, shared
        self._calls = [call for call in trace.calls[:-1] if call]
        self._events = [event for call in reversed(self._calls) for event in call]
        self._plain = _firsts(self._plain_causes())
        self._events = [*(event for call in trace.calls[-1:] for event in call), *self._events]
        self._others = _firsts(self._circumstances())
        ran = [_place(event) for call in self._calls for event in reversed(call)]
        self.suspects = list(dict.fromkeys([*self._plain, *self._others, *ran, *trace.ran]))
        """Each line that ran, the likeliest first."""

    def ranked(self, cures: Mapping[Place, int]) -> list[Remark]:
        """`cures` has, for each line with one, the number of checks that still fail after it."""
        if one_list := [it for it in self._events if it.kind == "one_list"]:
            # With that, every other line misbehaves too.
            return [(_place(one_list[0]), "All eight rows are one list, made here.")]
        order = {place: number for number, place in enumerate(self.suspects)}
        cured = sorted(cures, key=lambda it: (cures[it], order.get(it, len(order))))
        best = [place for place in cured if cures[place] == cures[cured[0]]][:2]
        # Only a whole cure in the call to blame says more than what is wrong on the face of it.
        blamed = {_place(event) for call in self._calls for event in call}
        sure = [place for place in best if cures[place] == 0 and place in blamed]
        remarks = []
        for place in dict.fromkeys([*sure, *self._plain, *best, *self._others]):
            seen = self._plain.get(place) or self._others.get(place) or self._what_it_did(place)
            remarks.append((place, f"{seen} {_CURED}".strip() if place in best else seen))
        if self._calls and not remarks:
            entry = self._calls[0][0]
            return [(_place(entry), f"{entry.function}, where it went wrong, begins here.")]
        return remarks

    def _same_run(self, event: Event) -> list[Event]:
        """The events of the one run of a line that `event` belongs to."""
        run: list[Event] = []
        is_found = False
        for other in (it for it in self._events if _place(it) == _place(event)):
            if other.kind == "run":
                if is_found:
                    break
                run = []
            run.append(other)
            is_found |= other is event
        return run

    def _values(self, event: Event) -> str:
        """Those that the line had read, as ", with row = 1"."""
        run = [it for it in self._same_run(event) if it.value]
        # A square that is compared with a constant is read just before that.
        for read, compared in reversed(list(itertools.pairwise(run))):
            if compared.kind == "compare":
                return (
                    f": {read.text} holds {read.value}, and it compares that with {compared.text}"
                )
        values = {it.text: it.value for it in run if it.kind == "value"}
        shown = [f"{name} = {value}" for name, value in values.items()][-4:]
        return f", with {', '.join(shown)}" if shown else ""

    def _describe(self, event: Event) -> str:
        value = event.value or "an object"
        match event.kind:
            case "test" | "loop":
                return f"This condition was {value.lower()}{self._values(event)}."
            case "return":
                return f"This line returned {value}{self._values(event)}."
            case "write" | "assign":
                return f"This line set {event.text} to {value}{self._values(event)}."
        return ""

    def _last_at(self, place: Place, *kinds: str) -> Event | None:
        return _last([it for it in self._events if _place(it) == place], *kinds)

    def _what_it_did(self, place: Place) -> str:
        event = self._last_at(place, "test", "loop", "return", "write", "assign")
        return self._describe(event) if event else ""

    def _plain_causes(self) -> Iterator[Remark]:
        """What is wrong on the face of it."""
        case = self._case
        if case.kind == "shared":
            for it in self._shared:
                yield _place(it), f"What this line gives {it.text} is shared by every {case.cls}."
        if case.kind == "answer":
            for call in self._calls:
                if (call[-1].kind, call[-1].function) == ("end", case.method):
                    yield _place(call[-1]), f"{case.method} ended here, with no return."
        if index := next((it for it in self._events if it.kind == "index"), None):
            why = f"This line {index.text} index {index.value}, which Python counts from the end."
            yield _place(index), why
        if (error := case.fault.result.error) and error.line:
            place = error.file, error.line
            run = self._last_at(place, "run")
            yield place, f"This line raised {error.type}{self._values(run) if run else ''}."
        if case.kind == "stuck" and (loop := _last(self._events, "loop")):
            yield _place(loop), f"This loop went on and on{self._values(loop)}."

    def _circumstances(self) -> Iterator[Remark]:
        """What led to the answer."""
        case = self._case
        if not self._calls:
            return
        if event := _last(self._calls[0], "pass"):
            yield _place(event), "This line ran, and does nothing."
        if case.kind == "refused":
            yield from self._refusal(self._calls[0])
            return
        if case.kind in ("accepted", "raised"):
            yield from self._missed_check(self._calls[0])
        for call in self._calls:
            yield from ((_place(it), self._describe(it)) for it in self._telling(call))

    def _telling(self, call: list[Event]) -> list[Event]:
        """The writes of a call that did damage. Otherwise its result, and what led to that."""
        writes = [it for it in call if it.kind == "write"]
        if self._case.kind in ("damage", "shared") and call is self._calls[0]:
            return writes
        if call[0].function != self._case.method:
            return [*writes[-1:], *_deciding(call)]
        return [*(it for it in call[-1:] if it.kind == "return"), *_deciding(call)]

    def _refusal(self, call: list[Event]) -> Iterator[Remark]:
        for event in reversed(_deciding(call)):
            why = self._describe(event)
            if event.kind == "test" and event.function == call[0].function:
                why = f"This condition refused {self._case.noun}{self._values(event)}."
            yield _place(event), why

    def _missed_check(self, call: list[Event]) -> Iterator[Remark]:
        """The conditions that refuse its like. If there are none, a check is missing."""
        subject = self._case.noun
        guards = Counter(_place(it) for peer in self._peers for it in _deciding(peer)[:1])
        checking = itertools.takewhile(lambda it: it.kind != "write", call)
        own = {_place(it): it for it in checking if it.kind in _DECISIONS}
        passed = [place for place, _ in guards.most_common() if place in own]
        for place in passed:
            values = self._values(own[place])
            yield place, f"This line refuses others like it, but let {subject} through{values}."
        through = next((it for it in call if it.kind == "write"), None) or _last(call, "return")
        if through and self._case.kind == "accepted":
            missing = "" if passed else ": a check is missing"
            why = f"Nothing had refused {subject} when it got to this line{missing}."
            yield _place(through), why


def _firsts(remarks: Iterator[Remark]) -> dict[Place, str]:
    found: dict[Place, str] = {}
    for place, why in remarks:
        found.setdefault(place, why)
    return found
