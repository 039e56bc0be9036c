"""Adds games whose moves are unlike those that the suite has.

The search is after rare rules, and reaches them with much the same moves each time. But a student's
king may fail only on the a-file. So these games take each kind of move to as many squares as they
can. Moves are of one kind if they take the same branches in the reference.
"""

import itertools
from collections import Counter

from boardwork._grading.reference.guesses import Guesser
from boardwork._grading.reference.machine import CallOutcome, Machine, Position
from boardwork._grading.reference.recording import Recorder
from boardwork._grading.reference.search import Search

_MOST_MOVES = 2000
_LONGEST_GAME = 120
_GUESSES = 60
_PATIENCE = 20
"""It stops after so many games in a row with nothing new."""


def _list_features(move: CallOutcome) -> list[object]:
    """A move's kind with its call, and with each of its arguments."""
    return [(move.path, part) for part in (move.call, *enumerate(move.call.indices))]


class Variety:
    def __init__(
        self, machine: Machine, search: Search, recorder: Recorder, guesser: Guesser
    ) -> None:
        self._machine, self._search = machine, search
        self._recorder, self._guesser = recorder, guesser
        self._counts = Counter(it for move in recorder.list_moves() for it in _list_features(move))

    def record(self) -> None:
        recorder, repeats = self._recorder, 0
        most = len(recorder.list_moves()) + _MOST_MOVES
        while len(recorder.list_moves()) < most and repeats < _PATIENCE:
            known = len(self._counts)
            recorder.record(self._play_game(), effort=0)
            repeats = repeats + 1 if len(self._counts) == known else 0

    def _rate(self, move: CallOutcome) -> float:
        return sum(1 / (1 + self._counts[it]) for it in _list_features(move))

    def _play_game(self) -> Position:
        """Most of a player's moves stay legal, so each is tried again two moves later."""
        position, earlier = self._guesser.pick(self._search.starts), [list[CallOutcome]()] * 2
        for _ in range(_LONGEST_GAME):
            moves = self._find_moves(position, earlier[-2])
            best = max(moves, key=self._rate, default=None)
            if not (after := self._search.play(position, best)):
                break
            assert best
            self._counts.update(_list_features(best))
            position, earlier = after, [*earlier, moves]
        return position

    def _find_moves(self, position: Position, earlier: list[CallOutcome]) -> list[CallOutcome]:
        guesser = self._guesser
        recent = [it.move.call for it in position.list_route()[-2:] if it.move and it.depth > 1]
        calls = itertools.chain(
            (move.call for move in itertools.islice(guesser.shuffle(earlier), 2 * _GUESSES)),
            *(itertools.islice(guesser.continue_from(it), 2 * _GUESSES) for it in recent[:1]),
            itertools.islice(guesser.guess(recent), _GUESSES),
        )
        moves = list(self._machine.find_moves(position, dict.fromkeys(calls)))
        return moves or list(self._search.guess_moves(position, 4))
