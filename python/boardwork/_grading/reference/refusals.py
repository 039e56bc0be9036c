"""Finds the calls that a position refuses, and the reasons for each."""

import itertools
from collections import Counter
from typing import NamedTuple

from boardwork._grading.reference.guesses import Guesser
from boardwork._grading.reference.interface import Call
from boardwork._grading.reference.machine import CallOutcome, Machine, Position

_SWAPS = 2
_SEARCHES, _TRIES = 8, 2000
"""How many thorough searches there are for calls that one statement refuses, and their guesses."""
_REFUSAL_SEARCH = 3_000_000
"""The steps for guessing refused calls in one position."""
_MOST_KINDS = 40


class RecordedCall(NamedTuple):
    outcome: CallOutcome
    after: Position
    reasons: tuple[int, ...] | None
    """The statements that refuse the call. None for a move."""
    depends_on_last_move: bool = False
    is_mixed: bool = False
    """Whether the reasons give different answers."""
    is_also_open: bool = False
    """Whether an open point would refuse the call, if the reasons did not."""

    @property
    def rank(self) -> tuple[bool, int]:
        """Lower for a plainer refusal."""
        return self.is_also_open, len(self.reasons or ())


class Refusals:
    def __init__(self, machine: Machine, guesser: Guesser) -> None:
        self._machine, self._guesser = machine, guesser
        self._swaps, self._searches = Counter[object](), Counter[int]()
        self.refusers: dict[int, tuple[bool, int]] = {}
        """Each statement that has refused a call, with the rank of the plainest such call."""

    def allow_thorough_search(self) -> None:
        """Lets the next position have one, however many there have been."""
        self._searches.clear()

    def _summarize(self, outcome: CallOutcome, is_move: bool) -> object:
        if outcome.call.method.number not in self._machine.movers:
            return outcome.answer
        return is_move or self._machine.find_refuser(outcome.events)

    def depends_on_last_move(
        self, position: Position, outcome: CallOutcome, *, is_move: bool = True
    ) -> bool:
        """Whether a call would have gone differently one move ago."""
        earlier = position.parent
        if not (earlier and position.depth > 1 and outcome.call.method.number):
            return False
        then, after = self._machine.play(earlier, outcome.call)
        return self._summarize(then, after is not earlier) != self._summarize(outcome, is_move)

    def mark_dependence(self, step: RecordedCall) -> RecordedCall:
        depends = self.depends_on_last_move(step.after, step.outcome, is_move=False)
        return step._replace(depends_on_last_move=depends)

    def judge(self, position: Position, call: Call) -> RecordedCall | None:
        """The step for a refused call. None if it is legal, or if a correct solution could answer
        it differently, by an open point or by checking its reasons in another order."""
        outcome, after = self._machine.play(position, call)
        if after is not position or outcome.is_open:
            return None
        if call.method.number not in self._machine.movers:
            return RecordedCall(outcome, position, ())
        found, is_also_open = self._machine.list_reasons(position, outcome)
        reasons = tuple(number for number, _ in found)
        is_mixed = is_also_open or len({each.answer for _, each in found}) > 1
        step = RecordedCall(
            outcome, position, reasons, is_mixed=is_mixed, is_also_open=is_also_open
        )
        for first in reasons[:1]:
            self.refusers[first] = min(self.refusers.get(first, step.rank), step.rank)
            if step.rank == (False, 1):
                self._guesser.remember(call, first)
        return step if self.is_fair(step) else None

    def is_fair(self, step: RecordedCall) -> bool:
        """If a call's reasons give different answers, a solution may check them in another order.
        But a rule that never refuses alone must come first, or its answer would never be given."""
        if not (step.is_mixed and step.reasons):
            return True
        is_a_rule = self._machine.events[step.reasons[0]].label is not None
        return step.rank == self.refusers[step.reasons[0]] and (is_a_rule or not step.is_also_open)

    def try_strange_values(self, position: Position, move: Call) -> list[RecordedCall]:
        """A legal move, with one argument swapped for a value that no legal move has. If an index
        wraps round, -1 acts as 7, so each pair of values is tried a few times."""
        method, calls = move.method, []
        for axis, usual in enumerate(() if position.setup_left else move.indices):
            for strange in self._guesser.list_strange_values(method, axis):
                self._swaps[key := (method, axis, usual, strange)] += 1
                if self._swaps[key] <= _SWAPS:
                    indices = (*move.indices[:axis], strange, *move.indices[axis + 1 :])
                    calls.append(method.get_call(indices))
        return [step for call in calls if (step := self.judge(position, call))]

    def _list_kinds(self, position: Position, refuser: int) -> list[Call]:
        """A call of each kind that only this statement refuses: after a win, for example, a step,
        a capture and a pass. Calls are of one kind if they would take the same branches."""
        known = itertools.islice(self._guesser.shuffle(self._guesser.pools[None]), _TRIES // 2)
        moves = self._machine.find_moves(position, list(known), [refuser])
        kinds = {move.path: move.call for move in moves}
        return list(itertools.islice(self._guesser.shuffle(list(kinds.values())), _MOST_KINDS))

    def find(self, position: Position, *, is_early: bool) -> list[RecordedCall]:
        """Calls that are refused, mostly for one reason, and that are unlike those kept so far."""
        machine, guesser = self._machine, self._guesser
        moves = [each.move.call for each in position.list_route() if each.move and each.depth > 1]
        # The first positions get more calls, since a fault there has the shortest script.
        hints, scale = moves[-2:], 8 if is_early else 1
        calls = [*hints, *(guesser.vary(call) for call in hints * 3), guesser.draw()]
        calls += itertools.islice(guesser.guess(hints), 2 * scale)
        refusers = [number for number in self.refusers if machine.events[number].label]
        tries = dict.fromkeys(itertools.islice(guesser.shuffle(refusers), 4 * scale), 40 * scale)
        # A rule that seldom applies, such as the end of the game, gets a thorough search.
        for outcome, after in [machine.play(position, call) for call in calls]:
            first = machine.find_refuser(outcome.events) if after is position else None
            if (
                first in refusers
                and self._searches[first] < _SEARCHES
                and tries.get(first) != _TRIES
            ):
                self._searches[first] += 1
                tries[first] = _TRIES
        is_thorough = _TRIES in tries.values()
        with machine.budget(_REFUSAL_SEARCH):
            for refuser in (it for it in tries if tries[it] == _TRIES):
                calls[:0] = self._list_kinds(position, refuser)
            if is_thorough and position.depth > 1 and position.parent:
                likely = itertools.islice(guesser.guess(hints), _TRIES)  # The last player's moves.
                moves_before = itertools.islice(machine.find_moves(position.parent, likely), 8)
                calls[:0] = [it.call for it in moves_before]
            for refuser, count in tries.items():
                guesses = dict.fromkeys(itertools.islice(guesser.guess(hints, refuser), count))
                found = list(machine.find_moves(position, guesses, [refuser]))
                # Prefer new calls, and those that a solution without the check would not crash on.
                found.sort(key=lambda it: (guesser.knows(it.call, refuser), it.answer is None))
                novel = sum(not guesser.knows(it.call, refuser) for it in found)
                fresh = (it.call for it in found if machine.is_refused(position, it.call))
                calls += itertools.islice(fresh, max(3 * scale, min(novel, count // 8)))
        judged = (self.judge(position, call) for call in dict.fromkeys(calls))
        steps = [step for step in judged if step]
        plain = [step for step in steps if len(step.reasons or ()) <= 1]
        others = [step for step in steps if len(step.reasons or ()) > 1]
        return [
            self.mark_dependence(step)
            for step in plain + others[: 24 if is_thorough else 3 * scale]
        ]
