"""Records the games of a suite: the moves to the positions that the search has found, and in each
position the getters and some calls that are nearly legal."""

import itertools
from collections import Counter
from typing import Any, NamedTuple

from .. import calling
from .guesses import Guesser
from .interface import Call
from .machine import Machine, Outcome, Position

_GETTER_CALLS = 100
"""A getter with more calls than this is asked only some of them."""
_SWAPS = 2
_SEARCHES, _TRIES = 8, 2000
"""How many thorough searches there are for calls that one statement refuses, and their guesses."""
_PLAIN_GETTERS = 3
"""How many calls are kept of each getter whose answers the last move has not changed."""


class Step(NamedTuple):
    outcome: Outcome
    after: Position
    reasons: tuple[int, ...] | None
    """The statements that refuse the call. None for a move."""
    changes: int = 0
    is_mixed: bool = False
    """Whether the reasons give different answers."""


class Recorder:
    def __init__(self, machine: Machine, guesser: Guesser) -> None:
        self._machine, self._guesser = machine, guesser
        self.games: list[list[Step]] = []
        self.size = 0
        """How many steps the games have in all."""
        self.repeats = 0
        """How many of the last games had nothing new."""
        self._probed: dict[str, list[Step]] = {}
        """The refusals that have been found for each position."""
        self._edges: dict[tuple[str, Call], list[Step]] = {}
        """For each move in each position, the steps with which later games repeat it."""
        self._swaps, self._searches = Counter[object](), Counter[int]()
        self.refusers: dict[int, int] = {}
        """Each statement that has refused a call, with the fewest reasons that such a call had."""

    def record(self, end: Position, effort: int, last_calls: tuple[Call, ...] = ()) -> None:
        """Adds the game that leads to `end`, unless it has nothing new. Its last `effort` positions
        get refusals as well as getters, and `last_calls` are tried at the end."""
        route, game, is_new = end.list_route(), [], False
        for position in route:
            assert position.move
            assert position.parent
            edge = position.parent.key, position.move.call
            if edge in self._edges:
                game += self._edges[edge]
            else:
                changes = self._compare(position.parent, position.move)
                move, getters = (
                    Step(position.move, position, None, changes),
                    self._ask_getters(position),
                )
                game += [
                    *self._try_strange_values(position.parent, position.move.call),
                    move,
                    *getters,
                ]
                brief = (
                    it for it in getters if it.outcome.call.method.size <= (8 if it.changes else 1)
                )
                self._edges[edge], is_new = [move, *brief], True
            if known := self._probed.get(position.key):
                game.append(
                    self._guesser.pick(known)
                )  # Its side effects may show in the next move.
            elif known is None and end.depth - position.depth < effort:
                self._probed[position.key] = self._find_refusals(position)
                game += self._probed[position.key]
                is_new = True
        last = [step for call in last_calls if (step := self.judge_refusal(end, call))]
        self.repeats = 0 if is_new or last else self.repeats + 1
        if is_new or last:
            self.games.append(game + [self._add_changes(step) for step in last])
            self.size += len(self.games[-1])

    def _summarize(self, outcome: Outcome, is_move: bool) -> object:
        if outcome.call.method.number not in self._machine.movers:
            return outcome.answer
        return is_move or self._machine.find_refuser(outcome.events)

    def _compare(self, position: Position, outcome: Outcome, *, is_move: bool = True) -> int:
        """The `changes` of a call: whether it would have gone differently one and two moves ago."""
        now, changes = self._summarize(outcome, is_move), 0
        earlier = position.parent
        for bit in (1, 2):
            if earlier and earlier.parent and outcome.call.method.number:
                then, after = self._machine.play(earlier, outcome.call)
                changes |= bit * (self._summarize(then, after is not earlier) != now)
                earlier = earlier.parent
        return changes

    def _add_changes(self, step: Step) -> Step:
        return step._replace(changes=self._compare(step.after, step.outcome, is_move=False))

    def _ask_getters(self, position: Position) -> list[Step]:
        """The getters' answers that have just changed, and a few others."""
        steps = []
        for method in self._machine.methods:
            if method.number in self._machine.movers:
                continue
            is_large = method.size > _GETTER_CALLS
            drawn = (self._guesser.draw(method) for _ in range(_GETTER_CALLS))
            calls = list(dict.fromkeys(drawn) if is_large else method.list_calls())
            parent = position.parent if position.depth > 1 else None
            now = self._machine.ask_all(position, calls)
            before = dict(self._machine.ask_all(parent, calls)) if parent else {}
            changed = [call for call, answer in now if before.get(call) != answer]
            plain = itertools.islice(
                self._guesser.shuffle(calls), _PLAIN_GETTERS + method.size // 6
            )
            for call in dict.fromkeys([*changed, *plain]):
                outcome, after = self._machine.play(position, call)
                if after is position and not outcome.is_open:
                    steps.append(
                        Step(outcome, position, (), 3 * (bool(parent) and call in changed))
                    )
        return steps

    def judge_refusal(self, position: Position, call: Call) -> Step | None:
        """The step for a refused call. None if it is legal, or if a correct solution could answer
        it differently, by an open point or by checking its reasons in another order."""
        outcome, after = self._machine.play(position, call)
        if after is not position or outcome.is_open:
            return None
        if call.method.number not in self._machine.movers:
            return Step(outcome, position, ())
        found = self._machine.list_reasons(position, outcome)
        if found is None:
            return None
        reasons = tuple(number for number, _ in found)
        for first in reasons[:1]:
            self.refusers[first] = min(self.refusers.get(first, 99), len(reasons))
            if len(reasons) == 1:
                self._guesser.remember(call, first)
        is_mixed = len({each.answer for _, each in found}) > 1
        step = Step(outcome, position, reasons, is_mixed=is_mixed)
        return step if self._is_fair(step) else None

    def _is_fair(self, step: Step) -> bool:
        """If a call's reasons give different answers, a solution may check them in another order.
        But a rule that never refuses alone must come first, or its answer would never be given."""
        reasons = step.reasons or ()
        return not step.is_mixed or len(reasons) == self.refusers[reasons[0]]

    def drop_unfair_refusals(self) -> None:
        """Removes the refusals that were recorded before plainer ones had been found."""
        self.games = [list(filter(self._is_fair, game)) for game in self.games]

    def _try_strange_values(self, position: Position, move: Call) -> list[Step]:
        """A legal move, with one argument swapped for a value that no legal move has. If an index
        wraps round, -1 acts as 7, so each pair of values is tried a few times."""
        method, calls = move.method, []
        for axis, usual in enumerate(move.indices if method.number else ()):
            for strange in self._guesser.list_strange_values(method, axis):
                self._swaps[key := (method, axis, usual, strange)] += 1
                if self._swaps[key] <= _SWAPS:
                    indices = (*move.indices[:axis], strange, *move.indices[axis + 1 :])
                    calls.append(method.get_call(indices))
        return [step for call in calls if (step := self.judge_refusal(position, call))]

    def _find_refusals(self, position: Position) -> list[Step]:
        """Calls that are refused, mostly for one reason, and that are unlike those kept so far."""
        machine, guesser = self._machine, self._guesser
        moves = [each.move.call for each in position.list_route()[1:] if each.move]
        # The first positions get more calls, since a fault there has the shortest script.
        hints, scale = moves[-2:], 8 if len(self._probed) <= 10 else 1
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
        if is_thorough and position.depth > 1 and position.parent:
            legal = machine.find_moves(
                position.parent, itertools.islice(guesser.guess(hints), _TRIES)
            )
            calls[:0] = [move.call for move in itertools.islice(legal, 12)]
        for refuser, count in tries.items():
            guesses = dict.fromkeys(itertools.islice(guesser.guess(hints, refuser), count))
            found = list(machine.find_moves(position, guesses, [refuser]))
            # Prefer new calls, and those that a solution without the check would not crash on.
            found.sort(key=lambda it: (guesser.knows(it.call, refuser), it.answer is None))
            novel = sum(not guesser.knows(it.call, refuser) for it in found)
            fresh = (it.call for it in found if machine.is_refused(position, it.call))
            calls += itertools.islice(fresh, max(3 * scale, min(novel, count // 8)))
        judged = (self.judge_refusal(position, call) for call in dict.fromkeys(calls))
        steps = [step for step in judged if step]
        plain = [step for step in steps if len(step.reasons or ()) <= 1]
        others = [step for step in steps if len(step.reasons or ()) > 1]
        return [
            self._add_changes(step) for step in plain + others[: 24 if is_thorough else 3 * scale]
        ]


def export(machine: Machine, recorder: Recorder) -> dict[str, Any]:
    """The recorded games in the form of `model/suite.py`, with every value numbered."""
    rules = list(dict.fromkeys(label.name for label in machine.labels if not label.is_open))
    tables: dict[str, dict[Any, int]] = {name: {} for name in ("calls", "answers", "profiles")}
    positions, profiles = {"": 0}, {}

    def number(table: dict[Any, int], value: object) -> int:
        return table.setdefault(value, len(table))

    def name_rules(numbers: Any) -> tuple[int, ...]:
        labels = (machine.events[number].label for number in numbers)
        return tuple(dict.fromkeys(rules.index(label.name) for label in labels if label))

    def make_profile(step: Step) -> tuple[object, ...]:
        events, method = step.outcome.events, step.outcome.call.method.number
        kind = (
            "move" if step.reasons is None else "refusal" if method in machine.movers else "query"
        )
        branches: dict[tuple[str | None, int], None] = {}
        owner = None
        for event in reversed(events):  # A helper's branches belong to the rule that used it.
            owner = machine.events[event].owner or owner
            # A rule that is carried out twice in one call counts as a branch of its own.
            is_again = machine.events[event].label and (owner, 2 * event) in branches
            branches[owner, 2 * event + bool(is_again)] = None
        last = next((name for name, _ in branches if name), None)
        owned = sorted(
            {(rules.index(it), event) for name, event in branches if (it := name or last)}
        )
        effects = [] if kind == "refusal" else [n for n in events if n not in recorder.refusers]
        return kind, method, name_rules(step.reasons or ()), name_rules(effects), tuple(owned)

    def write(step: Step) -> tuple[int, ...]:
        call, path = (
            step.outcome.call,
            (step.outcome.call.method, step.outcome.events, step.reasons),
        )
        if path not in profiles:
            profiles[path] = number(tables["profiles"], make_profile(step))
        is_new = call.method.number == 0 and step.reasons is None
        answer = number(tables["answers"], "" if is_new else step.outcome.answer)
        position = number(positions, step.after.key)
        return number(tables["calls"], call), answer, profiles[path], position, step.changes

    games = [list(map(write, game)) for game in recorder.games]
    return {
        "calls": [(call.method.number, call.text) for call in tables["calls"]],
        "answers": [(text, calling.encode_text(text)) for text in tables["answers"]],
        "profiles": list(tables["profiles"]),
        "games": games,
    }
