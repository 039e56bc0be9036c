"""Records the games of a suite: the moves to the positions that the search has found, and in each
position the getters and some calls that are nearly legal."""

import itertools
from collections import Counter
from typing import NamedTuple

from boardwork._grading.reference.guesses import Guesser
from boardwork._grading.reference.interface import Call
from boardwork._grading.reference.machine import Machine, Outcome, Position

_GETTER_CALLS = 100
"""A getter with more calls than this is asked only some of them."""
_SWAPS = 2
_SEARCHES, _TRIES = 8, 2000
"""How many thorough searches there are for calls that one statement refuses, and their guesses."""
_STEPS_PER_CALL = 60
_REFUSAL_SEARCH = 3_000_000
"""The steps for guessing refused calls in one position."""
_MOST_KINDS = 40
_PLAIN_GETTERS = 4
"""How many calls are kept of each getter whose answers the last move has not changed."""


class Step(NamedTuple):
    outcome: Outcome
    after: Position
    reasons: tuple[int, ...] | None
    """The statements that refuse the call. None for a move."""
    changes: int = 0
    is_mixed: bool = False
    """Whether the reasons give different answers."""
    is_also_open: bool = False
    """Whether an open point would refuse the call, if the reasons did not."""

    @property
    def rank(self) -> tuple[bool, int]:
        """Lower for a plainer refusal."""
        return self.is_also_open, len(self.reasons or ())


def _measure(game: list[Step]) -> int:
    return sum(
        1 + (it.outcome.work + len(it.outcome.answer or "")) // _STEPS_PER_CALL for it in game
    )


class Recorder:
    def __init__(self, machine: Machine, guesser: Guesser) -> None:
        self._machine, self._guesser = machine, guesser
        self.games: list[list[Step]] = []
        self.size = 0
        """About how long the games take to play, in simple calls."""
        self.repeats = 0
        """How many of the last games had nothing new."""
        self._probed: dict[str, list[Step]] = {}
        """The refusals that have been found for each position."""
        self._edges: dict[tuple[str, Call], Step] = {}
        """The step for each move in each position. Later games repeat it without the getters."""
        self._visits: dict[str, tuple[list[Step], Step]] = {}
        """For each position, the last game that has passed it, and its move to there."""
        self._swaps, self._searches = Counter[object](), Counter[int]()
        self.refusers: dict[int, tuple[bool, int]] = {}
        """Each statement that has refused a call, with the rank of the plainest such call."""

    def record(self, end: Position, effort: int, last_calls: tuple[Call, ...] = ()) -> None:
        """Adds the game that leads to `end`, unless it has nothing new. Its last `effort` positions
        get refusals as well as getters, and `last_calls` are tried at the end."""
        route, game, is_new = end.list_route(), [], False
        new_edges: dict[tuple[str, Call], Step] = {}
        for position in route:
            assert position.move
            assert position.parent
            edge = position.parent.key, position.move.call
            if step := self._edges.get(edge) or new_edges.get(edge):
                game.append(step)
            else:
                changes = self._compare(position.parent, position.move)
                move = Step(position.move, position, None, changes)
                game += [
                    *self._try_strange_values(position.parent, position.move.call),
                    move,
                    *self._ask_getters(position),
                ]
                new_edges[edge], is_new = move, True
            if position.setup_left:
                continue
            if known := self._probed.get(position.key):
                # Its side effects may show in the next move.
                game.append(self._guesser.pick(known))
            elif known is None and end.depth - position.depth < effort:
                self._probed[position.key] = self._find_refusals(position)
                game += self._probed[position.key]
                is_new = True
        last = [step for call in last_calls if (step := self.judge_refusal(end, call))]
        game += map(self._add_changes, last)
        self._edges |= new_edges
        self.repeats = 0 if is_new or last else self.repeats + 1
        if is_new or last:
            self._visits |= {it.after.key: (game, it) for it in game if it.reasons is None}
            self.games.append(game)
            self.size += _measure(self.games[-1])

    def record_ending(self, end: Position) -> None:
        """Records a game, with a thorough search for the calls that are refused at its end."""
        self._searches.clear()
        self.record(end, effort=1)

    def list_moves(self) -> list[Outcome]:
        """Each move of each position, once."""
        return [step.outcome for step in self._edges.values()]

    def record_call(self, position: Position, call: Call) -> list[Step]:
        """Adds a game with nothing but the moves to a position, and then this call. Returns it, or
        an empty list if the call may not be judged."""
        outcome, after = self._machine.play(position, call)
        refusal = self.judge_refusal(position, call) if after is position else None
        is_in_setup = after.depth and after.setup_left
        if outcome.is_open or is_in_setup or (after is position and not refusal):
            return []
        edges = [
            (it.parent.key, it.move.call) for it in after.list_route() if it.parent and it.move
        ]
        if not all(edge in self._edges for edge in edges):
            self.record(after, effort=0)
        game = [self._edges[edge] for edge in edges] + (
            [self._add_changes(refusal)] if refusal else []
        )
        self.games.append(game)
        self.size += _measure(game)
        return game

    def add_refusal(self, position: Position, call: Call) -> None:
        """Adds a refused call to a game that passes its position, or else to a new game."""
        if position.key not in self._visits:
            self.record(position, effort=0, last_calls=(call,))
        elif step := self.judge_refusal(position, call):
            game, move = self._visits[position.key]
            game.insert(
                next(n for n, it in enumerate(game) if it is move) + 1, self._add_changes(step)
            )
            self.size += _measure([step])

    def record_sequel(self, position: Position, refusal: Call, moves: list[Position]) -> None:
        """Follows a refused call with the getters, and with each of the `moves` from its position,
        since any of those may show that it changed something."""
        for end in moves:
            assert end.move
            if steps := self.record_call(position, refusal):
                changes = self._compare(position, end.move)
                steps += [*self._ask_getters(position), Step(end.move, end, None, changes)]
                steps += self._ask_getters(end)

    def _summarize(self, outcome: Outcome, is_move: bool) -> object:
        if outcome.call.method.number not in self._machine.movers:
            return outcome.answer
        return is_move or self._machine.find_refuser(outcome.events)

    def _compare(self, position: Position, outcome: Outcome, *, is_move: bool = True) -> int:
        """The `changes` of a call: 1 if it would have gone differently one move ago, or else 0."""
        earlier = position.parent
        if not (earlier and position.depth > 1 and outcome.call.method.number):
            return 0
        then, after = self._machine.play(earlier, outcome.call)
        return int(self._summarize(then, after is not earlier) != self._summarize(outcome, is_move))

    def _add_changes(self, step: Step) -> Step:
        return step._replace(changes=self._compare(step.after, step.outcome, is_move=False))

    def _ask_getters(self, position: Position) -> list[Step]:
        """The getters' answers that have just changed, and a few others."""
        steps = []
        for method in () if position.setup_left else self._machine.methods:
            if method.number in self._machine.movers or (method.is_foreign and position.depth > 1):
                continue
            is_large = method.size > _GETTER_CALLS
            drawn = (self._guesser.draw(method) for _ in range(_GETTER_CALLS))
            calls = list(dict.fromkeys(drawn) if is_large else method.list_calls())
            parent = position.parent if position.depth > 1 else None
            now = self._machine.ask_all(position, calls)
            before = dict(self._machine.ask_all(parent, calls)) if parent else {}
            changed = [call for call, answer in now if before.get(call) != answer]
            count = _PLAIN_GETTERS if parent else len(calls)
            plain = itertools.islice(self._guesser.shuffle(calls), count)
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
        found, is_also_open = self._machine.list_reasons(position, outcome)
        reasons = tuple(number for number, _ in found)
        is_mixed = is_also_open or len({each.answer for _, each in found}) > 1
        step = Step(outcome, position, reasons, is_mixed=is_mixed, is_also_open=is_also_open)
        for first in reasons[:1]:
            self.refusers[first] = min(self.refusers.get(first, step.rank), step.rank)
            if step.rank == (False, 1):
                self._guesser.remember(call, first)
        return step if self._is_fair(step) else None

    def _is_fair(self, step: Step) -> bool:
        """If a call's reasons give different answers, a solution may check them in another order.
        But a rule that never refuses alone must come first, or its answer would never be given."""
        if not (step.is_mixed and step.reasons):
            return True
        is_a_rule = self._machine.events[step.reasons[0]].label is not None
        return step.rank == self.refusers[step.reasons[0]] and (is_a_rule or not step.is_also_open)

    def drop_unfair_refusals(self) -> None:
        """Removes the refusals that were recorded before plainer ones had been found."""
        for game in self.games:
            game[:] = filter(self._is_fair, game)

    def _try_strange_values(self, position: Position, move: Call) -> list[Step]:
        """A legal move, with one argument swapped for a value that no legal move has. If an index
        wraps round, -1 acts as 7, so each pair of values is tried a few times."""
        method, calls = move.method, []
        for axis, usual in enumerate(() if position.setup_left else move.indices):
            for strange in self._guesser.list_strange_values(method, axis):
                self._swaps[key := (method, axis, usual, strange)] += 1
                if self._swaps[key] <= _SWAPS:
                    indices = (*move.indices[:axis], strange, *move.indices[axis + 1 :])
                    calls.append(method.get_call(indices))
        return [step for call in calls if (step := self.judge_refusal(position, call))]

    def _list_kinds(self, position: Position, refuser: int) -> list[Call]:
        """A call of each kind that only this statement refuses: after a win, for example, a step,
        a capture and a pass. Calls are of one kind if they would take the same branches."""
        known = itertools.islice(self._guesser.shuffle(self._guesser.pools[None]), _TRIES // 2)
        moves = self._machine.find_moves(position, list(known), [refuser])
        kinds = {move.path: move.call for move in moves}
        return list(itertools.islice(self._guesser.shuffle(list(kinds.values())), _MOST_KINDS))

    def _find_refusals(self, position: Position) -> list[Step]:
        """Calls that are refused, mostly for one reason, and that are unlike those kept so far."""
        machine, guesser = self._machine, self._guesser
        moves = [each.move.call for each in position.list_route() if each.move and each.depth > 1]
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
        judged = (self.judge_refusal(position, call) for call in dict.fromkeys(calls))
        steps = [step for step in judged if step]
        plain = [step for step in steps if len(step.reasons or ()) <= 1]
        others = [step for step in steps if len(step.reasons or ()) > 1]
        return [
            self._add_changes(step) for step in plain + others[: 24 if is_thorough else 3 * scale]
        ]
