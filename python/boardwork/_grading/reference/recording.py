"""Records the games of a suite: the moves to the positions that the search has found, and in each
position the getters and some calls that are nearly legal."""

import itertools

from boardwork._grading.reference.guesses import Guesser
from boardwork._grading.reference.interface import Call
from boardwork._grading.reference.machine import CallOutcome, Machine, Position
from boardwork._grading.reference.refusals import RecordedCall, Refusals

_GETTER_CALLS = 100
"""A getter with more calls than this is asked only some of them."""
_STEPS_PER_CALL = 60
_PLAIN_GETTERS = 4
"""How many calls are kept of each getter whose answers the last move has not changed."""


def _measure(game: list[RecordedCall]) -> int:
    return sum(
        1 + (it.outcome.work + len(it.outcome.answer or "")) // _STEPS_PER_CALL for it in game
    )


class Recorder:
    def __init__(self, machine: Machine, guesser: Guesser) -> None:
        self._machine, self._guesser = machine, guesser
        self.refusals = Refusals(machine, guesser)
        self.games: list[list[RecordedCall]] = []
        self.size = 0
        """About how long the games take to play, in simple calls."""
        self.repeats = 0
        """How many of the last games had nothing new."""
        self._probed: dict[str, list[RecordedCall]] = {}
        """The refusals that have been found for each position."""
        self._edges: dict[tuple[str, Call], RecordedCall] = {}
        """The step for each move in each position. Later games repeat it without the getters."""
        self._visits: dict[str, tuple[list[RecordedCall], RecordedCall]] = {}
        """For each position, the last game that has passed it, and its move to there."""

    def record(self, end: Position, effort: int, last_calls: tuple[Call, ...] = ()) -> None:
        """Adds the game that leads to `end`, unless it has nothing new. Its last `effort` positions
        get refusals as well as getters, and `last_calls` are tried at the end."""
        route, game, is_new = end.list_route(), [], False
        new_edges: dict[tuple[str, Call], RecordedCall] = {}
        for position in route:
            assert position.move
            assert position.parent
            edge = position.parent.key, position.move.call
            if step := self._edges.get(edge) or new_edges.get(edge):
                game.append(step)
            else:
                depends = self.refusals.depends_on_last_move(position.parent, position.move)
                move = RecordedCall(position.move, position, None, depends)
                game += [
                    *self.refusals.try_strange_values(position.parent, position.move.call),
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
                self._probed[position.key] = self.refusals.find(
                    position, is_early=len(self._probed) <= 10
                )
                game += self._probed[position.key]
                is_new = True
        last = [step for call in last_calls if (step := self.refusals.judge(end, call))]
        game += map(self.refusals.mark_dependence, last)
        self._edges |= new_edges
        self.repeats = 0 if is_new or last else self.repeats + 1
        if is_new or last:
            self._visits |= {it.after.key: (game, it) for it in game if it.reasons is None}
            self.games.append(game)
            self.size += _measure(self.games[-1])

    def record_ending(self, end: Position) -> None:
        """Records a game, with a thorough search for the calls that are refused at its end."""
        self.refusals.allow_thorough_search()
        self.record(end, effort=1)

    def list_moves(self) -> list[CallOutcome]:
        """Each move of each position, once."""
        return [step.outcome for step in self._edges.values()]

    def record_call(self, position: Position, call: Call) -> list[RecordedCall]:
        """Adds a game with nothing but the moves to a position, and then this call. Returns it, or
        an empty list if the call may not be judged."""
        outcome, after = self._machine.play(position, call)
        refusal = self.refusals.judge(position, call) if after is position else None
        is_in_setup = after.depth and after.setup_left
        if outcome.is_open or is_in_setup or (after is position and not refusal):
            return []
        edges = [
            (it.parent.key, it.move.call) for it in after.list_route() if it.parent and it.move
        ]
        if not all(edge in self._edges for edge in edges):
            self.record(after, effort=0)
        game = [self._edges[edge] for edge in edges] + (
            [self.refusals.mark_dependence(refusal)] if refusal else []
        )
        self.games.append(game)
        self.size += _measure(game)
        return game

    def add_refusal(self, position: Position, call: Call) -> None:
        """Adds a refused call to a game that passes its position, or else to a new game."""
        if position.key not in self._visits:
            self.record(position, effort=0, last_calls=(call,))
        elif step := self.refusals.judge(position, call):
            game, move = self._visits[position.key]
            game.insert(
                next(n for n, it in enumerate(game) if it is move) + 1,
                self.refusals.mark_dependence(step),
            )
            self.size += _measure([step])

    def record_sequel(self, position: Position, refusal: Call, moves: list[Position]) -> None:
        """Follows a refused call with the getters, and with each of the `moves` from its position,
        since any of those may show that it changed something."""
        for end in moves:
            assert end.move
            if steps := self.record_call(position, refusal):
                depends = self.refusals.depends_on_last_move(position, end.move)
                steps += [*self._ask_getters(position), RecordedCall(end.move, end, None, depends)]
                steps += self._ask_getters(end)

    def _ask_getters(self, position: Position) -> list[RecordedCall]:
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
                        RecordedCall(outcome, position, (), bool(parent) and call in changed)
                    )
        return steps

    def drop_unfair_refusals(self) -> None:
        """Removes the refusals that were recorded before plainer ones had been found."""
        for game in self.games:
            game[:] = filter(self.refusals.is_fair, game)
