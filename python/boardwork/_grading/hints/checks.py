"""Finds the check that should have refused an illegal call, or the place where one is missing.

It compares the call with its **peers**, which the same rule forbids and which were refused, and
with its **neighbours**, which were refused under other rules.
"""

import itertools
from collections import Counter
from collections.abc import Iterator

from boardwork._grading.hints.history import (
    History,
    Remark,
    find_index,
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
        self, noun: str, history: History, peers: list[list[Event]], neighbours: list[list[Event]]
    ) -> None:
        self._noun, self._history = noun, history
        self._peers, self._neighbours = peers, neighbours

    def find_weak_check(self, call: list[Event]) -> Iterator[Remark]:
        for guard, count in self._count_guards(call).items():
            if count > _SHARE_OF_PEERS * len(self._peers):
                what = f"{self._noun} through{self._history.describe_values(guard)}"
                yield guard.place, f"This check refuses similar calls, but it let {what}."

    def explain_acceptance(self, call: list[Event]) -> list[Remark]:
        """Where a check is missing, unless one is weak, and the line that used a negative index."""
        index = list(find_negative_index(_list_before_writing(call)))
        missing = [] if any(self.find_weak_check(call)) else list(self._find_missing_check(call))
        # If no condition refuses the peers, then an IndexError probably does.
        return index + missing if self._peers and not self._count_guards(call) else missing + index

    def _count_guards(self, call: list[Event], depth: int = -1) -> Counter[Event]:
        """The conditions that let this call through, each with the number of peers that it refuses.
        `depth` is 0 for those in the method itself, and -1 for those in its innermost helpers."""
        passed = {e.place: e for e in call if e.kind in ("test", "return")}
        # Some peers are refused by chance, by the check for another rule.
        theirs = {it.place for other in self._neighbours for it in list_verdicts(other)[-1:]}
        chains = [it for it in map(list_verdicts, self._peers) if it and it[-1].place not in theirs]
        # A condition that gave both calls the same value did not refuse one: an exception may have.
        return Counter(
            passed[it.place]
            for it in (chain[depth] for chain in chains)
            if it.place in passed and it.value != passed[it.place].value
        )

    def _find_missing_check(self, call: list[Event]) -> Iterator[Remark]:
        """The check for another part of the rule, in the helper that let this call through. Or else
        that for a neighbouring rule, or the last one before the call was carried out."""
        passed = {event.place for event in call if event.kind == "test"}
        guards = [
            it for depth in (-1, 0) for it, _ in self._count_guards(call, depth).most_common(1)
        ]
        near = [it for other in self._neighbours for it in list_verdicts(other)[:1]]
        own = list_own(_list_before_writing(call))
        checks = [
            *(it for guard in guards for it in list_verdicts(_list_up_to(call, guard))[-1:]),
            *(check for check in near if check.place in passed),
            find_last(own, "test") or find_last(own, "run"),
        ]
        if check := checks[0]:
            why = f"No check refused {self._noun}. One is missing, probably near here."
            yield check.place, why


def _list_up_to(call: list[Event], last: Event) -> list[Event]:
    return call[: (find_index(call, last) or 0) + 1]


def _list_before_writing(call: list[Event]) -> list[Event]:
    return list(itertools.takewhile(lambda event: event.kind != "write", call))
