"""Finds the check that should have refused an illegal call, or the place where one is missing.

It compares the call with its **peers**, which the same rule forbids and which were refused, and
with its **neighbours**, which were refused under other rules.
"""

import itertools
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from boardwork._grading.hints.history import (
    History,
    Remark,
    find_last,
    find_negative_index,
    list_own,
    list_verdicts,
)
from boardwork._grading.run.replies import Event

_SHARE_OF_PEERS = 0.75
"""A condition is taken for a rule's own check if it refuses more than this share of the peers."""


class Checks:
    def __init__(
        self,
        call: list[Event],
        noun: str,
        history: History,
        peers: list[list[Event]],
        neighbours: list[list[Event]],
    ) -> None:
        self._call, self._noun, self._history = call, noun, history
        self._peers, self._neighbours = peers, neighbours

    def find_weak_check(self) -> Iterator[Remark]:
        for guard, count in self._guards.items():
            if count > _SHARE_OF_PEERS * len(self._peers):
                what = f"{self._noun} through{self._history.describe_values(guard)}"
                yield guard.place, f"This check refuses similar calls, but it let {what}."

    def explain_acceptance(self) -> list[Remark]:
        """Where a check is missing, unless one is weak, and the line that used a negative index."""
        index = list(find_negative_index(_list_before_writing(self._call)))
        missing = [] if any(self.find_weak_check()) else list(self._find_missing_check())
        # If no condition refuses the peers, then an IndexError probably does.
        return index + missing if self._peers and not self._guards else missing + index

    @cached_property
    def _guards(self) -> Counter[Event]:
        """The conditions that let this call through, each with the number of peers that it
        refuses."""
        passed = {e.place: e for e in self._call if e.kind in ("test", "return")}
        # Some peers are refused by chance, by the check for another rule.
        theirs = {it.place for other in self._neighbours for it in list_verdicts(other)[-1:]}
        verdicts = (it for peer in self._peers for it in list_verdicts(peer)[-1:])
        # A condition that gave both calls the same value did not refuse one: an exception may have.
        return Counter(
            passed[it.place]
            for it in verdicts
            if it.place in passed.keys() - theirs and it.value != passed[it.place].value
        )

    def _find_missing_check(self) -> Iterator[Remark]:
        """The check for another part of the rule. Or else that for a neighbouring rule, or the last
        one before the call was carried out."""
        before = _list_before_writing(self._call)
        own = list_own(before)
        if any(it.kind == "test" and it not in own for it in before):
            return  # Any of the helpers may have a check for this rule that does not work.
        passed = {event.place for event in self._call if event.kind == "test"}
        near = [it for other in self._neighbours for it in list_verdicts(other)[:1]]
        checks = [
            *(guard for guard, _ in self._guards.most_common(1)),
            *(check for check in near if check.place in passed),
            find_last(own, "test") or find_last(own, "run"),
        ]
        if check := checks[0]:
            why = f"No check refused {self._noun}. One is missing, probably near here."
            yield check.place, why


def _list_before_writing(call: list[Event]) -> list[Event]:
    return list(itertools.takewhile(lambda event: event.kind != "write", call))
