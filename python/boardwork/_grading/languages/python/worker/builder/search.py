"""Searches for positions that show every rule, and for short ways to them.

A move has **features**, such as a branch that it took, or that it was the game's third capture. The
archive keeps the shortest way to each feature. The search plays on from features that it has seldom
seen, and prefers moves that have them, so it works its way towards rare endings.
"""

import itertools
from collections import Counter
from collections.abc import Iterator

from .guesses import Guesser
from .interface import Call
from .machine import Machine, Position

Feature = tuple[object, ...]
_FEW_CALLS = 8
"""The answers of a getter with at most so many calls, such as a score, are features."""
_MOST_STARTS = 12
_TRIES = 700
"""A position counts as having no move after so many guesses."""
_DEEPEST = 400


def _round_count(count: int) -> int:
    """Keeps small counts, and puts large ones in ranges that double."""
    return count if count < 9 else 5 + count.bit_length()


class Search:
    def __init__(self, machine: Machine, guesser: Guesser) -> None:
        self._machine, self._guesser = machine, guesser
        self.archive: dict[Feature, Position] = {}
        self._seen = Counter[Feature]()
        self._tallies: dict[Position, dict[int, int]] = {}
        """How often each labelled statement has run in the game up to a position."""
        self.void = Position()
        constructions = guesser.shuffle(list(machine.methods[0].list_calls()))
        made = (after for _, after in machine.find_moves(self.void, constructions))
        self.starts = list(itertools.islice(made, _MOST_STARTS))
        self.openings: list[Position] = []
        """The positions after each first move of the first start."""
        for start in self.starts:
            self.note(start)
        every_call = (call for method in machine.methods[1:] for call in method.list_calls())
        for start in self.starts[:1]:
            self.openings = [after for _, after in machine.find_moves(start, every_call)]
        for opening in self.openings:
            self.note(opening)

    def _list_features(self, position: Position) -> list[Feature]:
        assert position.move
        assert position.parent
        machine, call = self._machine, position.move.call
        counts = Counter(position.move.events)
        features: list[Feature] = [("branch", n, _round_count(counts[n])) for n in counts]
        self._tallies[position] = tally = dict(self._tallies.get(position.parent, {}))
        for number in (number for number in counts if machine.events[number].label):
            tally[number] = tally.get(number, 0) + 1
            features += [("rule", number), ("again", number, min(tally[number], 16))]
            features += [
                ("value", number, call.method.number, *it) for it in enumerate(call.indices)
            ]
        for method in machine.methods:
            if method.size <= _FEW_CALLS and method.number not in machine.movers:
                for asked in method.list_calls():
                    answer = machine.play(position, asked)[0].answer
                    features.append(("answer", method.number, asked.indices, (answer or "")[:40]))
        return features

    def note(self, position: Position) -> list[Feature]:
        """Adds a position to the archive where it is the nearest with a feature, and returns its
        features."""
        assert position.move
        if position.depth > 1:
            self._guesser.remember(position.move.call)
        features = self._list_features(position)
        self._machine.steps += 6 * len(features)
        for feature in features:
            if feature not in self.archive or position.depth < self.archive[feature].depth:
                self.archive[feature] = position
        self._seen.update(features)
        return features

    def list_moves(self, position: Position, most: int) -> list[Position]:
        """The positions after up to `most` different legal moves."""
        hints = [each.move.call for each in (position, position.parent) if each and each.move]
        guesses = self._guesser.guess([call for call in hints if call.method.number])
        found: dict[Call, Position] = {}
        for tries in (_TRIES // 5, _TRIES):
            calls = (call for call in itertools.islice(guesses, tries) if call not in found)
            for outcome, after in self._machine.find_moves(position, calls):
                found[outcome.call] = after
                if len(found) == most:
                    break
            if found:
                break
        return list(found.values())

    def walk(self, position: Position, length: int, choices: int) -> Iterator[Position]:
        """Plays on from a position. Of a few moves, it takes the one with the rarest feature."""
        for _ in range(min(length, _DEEPEST - position.depth)):
            options = self.list_moves(position, choices)
            if not options:
                return
            features = [self.note(option) for option in options]
            rarity = [min(map(self._seen.__getitem__, each), default=0) for each in features]
            position = options[rarity.index(min(rarity))]
            yield position

    def explore(self, steps: int) -> None:
        machine, guesser, chosen = self._machine, self._guesser, Counter[Feature]()
        limit = machine.steps + steps
        while machine.steps < limit and self.openings:
            features = list(self.archive)
            some = [guesser.pick(features) for _ in range(guesser.pick((1, 10, 100)))]
            feature = min(some, key=lambda each: self._seen[each] + 4 * chosen[each])
            chosen[feature] += 1
            position = self.archive[feature]
            while position.depth > 1 and position.parent and guesser.random() < 0.3:
                position = position.parent
            machine.steps += len(features)
            for _ in self.walk(position, guesser.pick((3, 10, 25)), guesser.pick((1, 3, 6))):
                pass

    def replay(self, position: Position, calls: list[Call]) -> Position:
        """The position after these calls. Those that are not legal moves any more are skipped."""
        for call in calls:
            outcome, after = self._machine.play(position, call)
            position = position if outcome.is_open else after
        return position

    def shorten(self, position: Position, number: int, steps: int) -> Position:
        """A shorter way, if there is one, to a move that runs the statement `number`."""
        limit, size = self._machine.steps + steps, position.depth // 2
        while size and self._machine.steps < limit:
            end = position.depth - 1
            while end > size and self._machine.steps < limit:
                route = position.list_route()
                rest = [each.move.call for each in route[end:] if each.move]
                other = self.replay(route[end - size - 1], rest)
                if other.move and number in other.move.events:
                    position = other
                end = min(end - (1 if size <= 4 else size), position.depth - 1)
            size = size // 2 if size > 8 else min(size - 1, 4)
        return position
