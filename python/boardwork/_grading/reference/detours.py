"""Adds ways to a rule that do without what all its other ways have in common.

The search finds its ways to a rare rule by playing on from each other, so every win may pass
through the last column, for example. A solution that refuses that column could then win no game.
"""

import heapq

from boardwork._grading.reference.guesses import Guesser
from boardwork._grading.reference.interface import Call
from boardwork._grading.reference.machine import Machine, Position
from boardwork._grading.reference.recording import Recorder
from boardwork._grading.reference.search import Search

_STEPS = 30_000_000
"""For finding the ways, and half as many again for recording them."""
_STARTS, _CHOICES, _LONGEST_WALK = 20, 8, 8

Value = tuple[int, str, int]
"""An argument: its method's number, the name of its axis, and its index on that."""
_ANY_METHOD = 0


def _list_values(call: Call) -> set[Value]:
    """Each argument twice. A check is often shared by all methods with a parameter of that name."""
    arguments = list(zip(call.method.axis_names, call.indices, strict=True))
    return {(method, *it) for method in (call.method.number, _ANY_METHOD) for it in arguments}


class Detours:
    def __init__(
        self, machine: Machine, search: Search, recorder: Recorder, guesser: Guesser
    ) -> None:
        self._machine, self._search = machine, search
        self._recorder, self._guesser = recorder, guesser

    def record(self) -> None:
        shared = self._list_shared_values()
        count = sum(value[0] == _ANY_METHOD for values in shared.values() for value in values)
        ends = list[Position | None]()
        for number, values in shared.items():
            passed = self._list_passed(values)
            for value in sorted(it for it in values if it[0] == _ANY_METHOD):
                with self._machine.budget(_STEPS // count):
                    ends.append(self._find_way(number, values, passed, value))
        with self._machine.budget(_STEPS // 2):
            for end in sorted(filter(None, ends), key=lambda it: it.depth):
                self._recorder.record_ending(end)

    def _list_shared_values(self) -> dict[int, set[Value]]:
        """For each labelled effect, the values that come in every game before it."""
        shared: dict[int, set[Value]] = {}
        for game in self._recorder.games:
            values: set[Value] = set()
            for step in (it for it in game if it.reasons is None and it.after.depth > 1):
                for number in dict.fromkeys(step.outcome.events):
                    if (
                        self._machine.events[number].label
                        and number not in self._recorder.refusals.refusers
                    ):
                        shared[number] = shared.get(number, values) & values
                values = values | _list_values(step.outcome.call)
        return {number: values for number, values in shared.items() if values}

    def _list_passed(self, values: set[Value]) -> dict[Position, set[Value]]:
        """For each position of the search, those of the values that come on the way to it."""
        passed: dict[Position, set[Value]] = {}
        for position in self._search.positions:
            is_a_move = position.depth > 1 and position.parent in passed
            if position.move and position.parent and is_a_move:
                new = values & _list_values(position.move.call)
                passed[position] = passed[position.parent] | new if new else passed[position.parent]
            elif position.depth == 1:
                passed[position] = set()
        self._machine.spend(15 * len(passed))
        return passed

    def _find_way(
        self, number: int, values: set[Value], passed: dict[Position, set[Value]], unwanted: Value
    ) -> Position | None:
        """A position after the statement `number`, with no `unwanted` on the way. It plays on from
        the positions that have passed most of the other shared values, since those are nearest."""
        allowed = (position for position, own in passed.items() if unwanted not in own)
        starts = heapq.nsmallest(_STARTS, allowed, key=lambda it: (-len(passed[it]), it.depth))
        self._machine.spend(3 * len(passed))
        for start in self._guesser.shuffle(starts):
            position, missing = start, values - passed[start]
            for _ in range(_LONGEST_WALK):
                moves = self._search.guess_moves(position, _CHOICES)
                move = max(
                    (it for it in moves if unwanted not in _list_values(it.call)),
                    key=lambda it: (number in it.events, len(missing & _list_values(it.call))),
                    default=None,
                )
                after = self._search.replay(position, [move.call] if move else [])
                if after is position or not after.move:
                    break
                if number in after.move.events:
                    return after
                position, missing = after, missing - _list_values(after.move.call)
        return None
