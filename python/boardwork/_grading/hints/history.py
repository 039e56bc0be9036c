"""Answers questions about the events of a trace. `worker/tracing.py` lists their kinds."""

import itertools
from collections.abc import Container, Iterator, Sequence

from boardwork._grading.run.replies import Event, Place

Remark = tuple[Place, str]
"""A line, and why to look at it."""

_DEFINITIONS = ("assign", "write", "iterate", "append")
_ENDS = ("return", "no_return", "end")


def find_last(events: Sequence[Event], *kinds: str) -> Event | None:
    return next((event for event in reversed(events) if event.kind in kinds), None)


def list_own(call: Sequence[Event]) -> list[Event]:
    """The events of the method that was called, without those of its helpers."""
    return [event for event in call if event.function == call[0].function]


def inline_accessors(call: list[Event], accessors: Container[str]) -> list[Event]:
    """The call, as if each getter's or setter's statement stood where it is called."""
    events: list[Event] = []
    for event in call:
        if event.function not in accessors or event.function == call[0].function:
            events.append(event)
        elif event.kind == "write" or (event.kind == "value" and "." in event.text):
            events.append(events[-1]._replace(kind=event.kind, text=event.text, value=event.value))
    return events


def list_verdicts(events: Sequence[Event]) -> list[Event]:
    """The last decision among these events, then that of the helper which said yes or no to it, and
    so on inwards."""
    decisions = list_decisions(events)
    if not decisions[1:]:
        return decisions
    first, helper, *_ = decisions
    indices = {id(event): index for index, event in enumerate(events)}
    end = indices[id(helper)]
    start = indices[
        id(
            find_last([e for e in events[:end] if e.function == helper.function], "enter")
            or events[0]
        )
    ]
    result = next(
        (e for e in events[end:] if e.function == helper.function and e.kind in _ENDS), helper
    )
    is_a_verdict = result.value in ("True", "False", first.value) or result.kind == "no_return"
    return [first, *list_verdicts(events[start : end + 1])] if is_a_verdict and start else [first]


def list_decisions(events: Sequence[Event]) -> list[Event]:
    """The last decision among these events, then the last in each helper that it called, or that
    gave one of its variables a value.

    A `return True` decides nothing: the condition before it does. Nor does `if valid:` or
    `return valid`, where a condition before it has set that flag.
    """
    reads = [event for event in events if event.kind == "value"]
    reading = {event.place for event in reads}
    constants = [e for e in events if e.kind == "assign" and e.place not in reading]
    flags = {event.text for event in constants if event.value in ("True", "False")}
    reading_a_flag = {event.place for event in reads if event.text in flags}
    found: dict[str, Event] = {}
    used: set[str] = set()
    is_following = True
    for event in reversed(events):
        if event.function == next(iter(found), None):
            # Follow the deciding line, and the lines that gave its variables their values.
            if event.kind == "value" and is_following:
                used.add(event.text)
            elif event.kind in ("assign", "iterate") and event.text in used:
                is_following = True
            elif event.kind == "run":
                is_following = False
        if not is_following:
            continue
        is_computed = event.kind == "return" and event.value and event.place in reading
        is_a_decision = event.kind in ("test", "no_return") or is_computed
        if is_a_decision and event.place not in reading_a_flag:
            found.setdefault(event.function, event)
    return list(found.values())


def find_index(events: list[Event], event: Event) -> int | None:
    """By identity, since a line that runs twice may give equal events."""
    return next((index for index, other in enumerate(events) if other is event), None)


def find_negative_index(events: list[Event]) -> Iterator[Remark]:
    for event in [event for event in events if event.kind == "index"][:1]:
        why = f"This line {event.text} index {event.value}, which Python counts from the end."
        yield event.place, why


def describe_shift(event: Event) -> Remark:
    return (
        event.place,
        f"This line changed the length of {event.text}, and shifted its later items.",
    )


class History:
    """The events of the traced calls of one script, in the order in which they happened."""

    def __init__(self, events: list[Event]) -> None:
        self.events = events

    def find_last_at(self, place: Place, *kinds: str) -> Event | None:
        return find_last([event for event in self.events if event.place == place], *kinds)

    def list_same_run(self, event: Event) -> list[Event]:
        """The events of the one run of a line that `event` belongs to."""
        run: list[Event] = []
        is_found = False
        for other in (other for other in self.events if other.place == event.place):
            if other.kind == "run":
                if is_found:
                    break
                run = []
            run.append(other)
            is_found |= other is event
        return run

    def _list_definitions(self, event: Event) -> list[Event]:
        """The earlier lines that gave a value to something which this event's line reads."""
        names = {read.text for read in self.list_same_run(event) if read.kind == "value"}
        return [
            other
            for other in itertools.takewhile(lambda other: other is not event, self.events)
            if other.kind in _DEFINITIONS and names.intersection(other.text.split(", "))
            if other.kind == "write" or other.function == event.function
            if other.place != event.place
        ]

    def find_origin(self, event: Event) -> Event | None:
        """The latest of those definitions. A number or a string is preferred to an object, such as
        the grid itself."""
        definitions = self._list_definitions(event)
        plain = [other for other in definitions if other.value or other.kind != "write"]
        return (plain or definitions)[-1] if definitions else None

    def list_writes_before(self, write: Event) -> list[str]:
        """The values that a write's target has had before."""
        earlier = itertools.takewhile(lambda other: other is not write, self.events)
        return [it.value for it in earlier if it.kind == "write" and it.text == write.text]

    def find_deciding_part(self, test: Event) -> Event | None:
        """In `if inside and is_free:`, the line that computed the last part that was read."""
        last = find_last(self.list_same_run(test), "value")
        if not last or last.value not in ("True", "False"):
            return None
        return find_last([e for e in self._list_definitions(test) if e.text == last.text], "assign")

    def list_slice(self, events: list[Event]) -> list[Place]:
        """The lines that these events' values came from, the nearest first: a backward slice."""
        found = {event.place: event for event in events}
        queue = list(found.values())
        for event in queue:
            for origin in reversed(self._list_definitions(event)):
                if origin.place not in found:
                    found[origin.place] = origin
                    queue.append(origin)
        return list(found)

    def describe_values(self, event: Event) -> str:
        """The values that a line had read, as ", with row = 1"."""
        run = [other for other in self.list_same_run(event) if other.value]
        # A square that is compared with a constant is read just before the comparison.
        for read, compared in list(itertools.pairwise(run))[-2:]:
            if compared.kind == "compare" and run[-1].kind in ("test", "return"):
                return (
                    f": {read.text} holds {read.value}, and it compares that with {compared.text}"
                )
        values = {other.text: other.value for other in run if other.kind == "value"}
        shown = [f"{name} = {value}" for name, value in values.items()][-4:]
        return f", with {', '.join(shown)}" if shown else ""

    def remark(self, event: Event) -> Remark:
        return event.place, self.describe(event)

    def describe(self, event: Event) -> str:
        """What a line did, in a sentence."""
        value, values = event.value or "its result", self.describe_values(event)
        match event.kind:
            case "test" | "loop":
                return f"This condition was {value.lower()}{values}."
            case "return":
                return f"This line returned {value}{values}."
            case "no_return":
                return f"{event.function} reached its end here, and so returned None."
        return f"This line set {event.text}{f' to {event.value}' if event.value else ''}{values}."
