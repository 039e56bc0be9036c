"""Searches for positions that show every rule, and for short ways to them.

A move has **features**, such as a branch that it took, or that it was the game's third capture. The
archive keeps the shortest way to each feature. The search plays on from features that it has seldom
seen, and prefers moves that have them, so it works its way towards rare endings.
"""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator

from .guesses import Guesser
from .interface import Call, Method
from .machine import Machine, Outcome, Position

Feature = tuple[object, ...]
_FEW_CALLS = 8
"""The answers of a getter with at most so many calls, such as a score, are features."""
_MOST_STARTS = 12
_TRIES = 1000
"""A position counts as having no move after so many guesses."""
_RECENT = 80
_EXHAUSTED = 500
"""A game is taken to have no more positions after so many repeats in a row."""
_PATIENCE = 30
"""A chase is given up after so many moves without success."""
_CHASE_SHARE, _SCAN_SHARE = 0.35, 0.2
_DEEPEST = 400


def _round_count(count: int) -> int:
    """Keeps small counts, and puts large ones in ranges that double."""
    return count if count < 9 else 5 + count.bit_length()


class Search:
    def __init__(self, machine: Machine, guesser: Guesser) -> None:
        self._machine, self._guesser = machine, guesser
        self.archive: dict[Feature, Position] = {}
        self._recent: dict[Position | None, list[Call]] = {}
        """The calls that were found legal in a position, or shortly before it."""
        self._latest: dict[Feature, Position] = {}
        self._seen, self._chosen = Counter[Feature](), Counter[Feature]()
        self._method: Method | None = None
        self._keys: set[str] = set()
        self._repeats = 0
        """How many of the last positions had been seen before."""
        self._chased = self._scanned = 0
        """The steps that chases and scans have taken."""
        self._tallies: dict[Position, dict[int, int]] = {}
        """How often each labelled statement has run in the game up to a position."""
        self.void = Position()
        constructions = guesser.shuffle(list(machine.methods[0].list_calls()))
        self.starts = self._play_all(self.void, constructions, _MOST_STARTS)
        self.openings = (
            self._play_all(self.starts[0], self._list_calls(), 500) if self.starts else []
        )
        """The positions after each first move of the first start."""
        for position in (*self.starts, *self.openings):
            self.note(position)
        for position in self.openings[:1]:  # The second player has other calls.
            list(self._scan(position))

    def _play_all(self, position: Position, calls: Iterable[Call], most: int) -> list[Position]:
        moves = list(self._machine.find_moves(position, calls))
        chosen = moves[:: len(moves) // most + 1]
        played = (self._machine.play(position, move.call)[1] for move in chosen)
        return [after for after in played if after is not position]

    def _count_labels(self, parent: Position, move: Outcome) -> dict[int, int]:
        """For each labelled statement of a move, how many of the game's moves have now run it."""
        tally, events = self._tallies.get(parent, {}), self._machine.events
        return {n: tally.get(n, 0) + 1 for n in move.events if events[n].label}

    def _list_features(self, parent: Position, move: Outcome) -> list[Feature]:
        counts, call = Counter(move.events), move.call
        features: list[Feature] = [("branch", n, _round_count(counts[n])) for n in counts]
        # A first parameter with few values is probably the player.
        side = call.indices[0] if call.indices and len(call.method.axes[0]) <= 4 else None
        for number, times in self._count_labels(parent, move).items():
            features += [("rule", number), ("again", number, min(times, 16))]
            features += [
                ("value", number, call.method, side, *it) for it in enumerate(call.indices)
            ]
        self._machine.steps += 4 * len(features)
        return features

    def note(self, position: Position) -> None:
        """Adds a position to the archive where it is the nearest with a feature."""
        machine, parent, move = self._machine, position.parent, position.move
        assert move
        assert parent
        self._tallies[position] = self._tallies.get(parent, {}) | self._count_labels(parent, move)
        features = self._list_features(parent, move)
        getters = (method for method in machine.methods if method.number not in machine.movers)
        calls = [call for it in getters if it.size <= _FEW_CALLS for call in it.list_calls()]
        for call, text in machine.ask_all(position, calls):
            parts = text.split(",")
            if len(parts) <= _FEW_CALLS:  # A score or a few counts, and not a whole board.
                features += [("answer", call, *part) for part in enumerate(parts)]
        for feature in features:
            if feature not in self.archive or position.depth < self.archive[feature].depth:
                self.archive[feature] = position
            self._latest[feature] = position
        self._seen.update(features)
        self._repeats = self._repeats + 1 if position.key in self._keys else 0
        self._keys.add(position.key)
        if position.depth > 1:
            self._guesser.remember(move.call)

    def _guess_moves(self, position: Position, most: int) -> Iterator[Outcome]:
        """Up to `most` different legal moves. To find many, it helps to try those that were legal
        a few moves ago."""
        hints = [each.move.call for each in (position, position.parent) if each and each.move]
        guesses = self._guesser.guess([call for call in hints if call.method.number])
        self._recent[position] = recent = self._recent.get(position.parent, [])[-_RECENT:]
        known = self._guesser.shuffle(list(dict.fromkeys(recent)) if most > 2 else [])
        mixed = itertools.chain.from_iterable(zip(guesses, known, strict=False))
        found: set[Call] = set()
        likely: Iterator[Call] = itertools.chain(mixed, itertools.islice(guesses, 5 * most))
        if self._method:
            more = itertools.chain(likely, itertools.islice(guesses, _TRIES // 3))
            likely = (call for call in more if call.method is self._method)
        for calls in (likely, itertools.islice(guesses, _TRIES), self._scan(position)):
            fresh = (call for call in calls if call not in found)
            for move in itertools.islice(self._machine.find_moves(position, fresh), most):
                found.add(move.call)
                recent.append(move.call)
                self._guesser.remember(move.call)
                yield move
            if found:
                return
            most = min(most, 2)

    def _scan(self, position: Position) -> Iterator[Call]:
        """Tries every call, as often as the share for that allows, and yields the legal ones. In a
        large game, guessing seldom finds the first moves of a new kind."""
        machine, guesser = self._machine, self._guesser
        if self._scanned > machine.steps * _SCAN_SHARE:
            return
        movers = [it for it in machine.methods[1:] if it.number in machine.movers]
        sample = (machine.play(position, guesser.draw(it))[0] for it in movers * 15)
        # Once a game is over, all calls of a method take the same path.
        if len({it.events for it in sample}) > len(movers):
            began, moves = machine.steps, list(machine.find_moves(position, self._list_calls()))
            self._scanned += machine.steps - began
            for move in moves:
                guesser.remember(move.call)
            yield from (move.call for move in guesser.shuffle(moves))

    def _list_calls(self) -> Iterator[Call]:
        return (call for method in self._machine.methods[1:] for call in method.list_calls())

    def _pick_method(self) -> Method | None:
        """Usually prefers one method for the next moves. Otherwise a method with few legal calls,
        such as moving a pawn, would be swamped by one with many, such as placing a fence."""
        movers = [it for it in self._machine.methods[1:] if it.number in self._machine.movers]
        self._method = self._guesser.pick([None, *movers, *movers]) if len(movers) > 1 else None
        return self._method

    def _rate(self, position: Position, move: Outcome) -> int:
        """How often the rarest feature of a move has been seen."""
        return min(map(self._seen.__getitem__, self._list_features(position, move)), default=0)

    def _play(self, position: Position, move: Outcome | None) -> Position | None:
        outcome, after = self._machine.play(position, move.call) if move else (None, position)
        if after is position or not outcome or outcome.is_open or position.depth >= _DEEPEST:
            return None
        self.note(after)
        return after

    def walk(self, position: Position, length: int, choices: int) -> Position:
        """Plays on from a position. Of a few moves, it takes the one with the rarest feature."""
        self._pick_method()
        for _ in range(length):
            if self._guesser.random() < 0.15:
                self._pick_method()
            moves = self._guess_moves(position, choices)
            move = min(moves, key=functools.partial(self._rate, position), default=None)
            if not (after := self._play(position, move)):
                break
            position = after
        return position

    def _chase(self, position: Position, number: int) -> None:
        """Plays on as if one player wanted to run the statement `number` again and again, as with
        a capture, and the other wanted nothing. Every second move is taken to be that player's."""
        side, patience = position.depth % 2, _PATIENCE
        self._method = position.move.call.method if position.move and self._pick_method() else None
        while patience:
            is_chasing, best = position.depth % 2 != side, None
            for move in self._guess_moves(position, 30 if is_chasing else 3):
                labels = self._count_labels(position, move)
                rank = (number in labels) != is_chasing, len(labels), 0
                if is_chasing:
                    rank = *rank[:2], self._rate(position, move)
                if best is None or rank < best[0]:
                    best = rank, move
                if not rank[0] and is_chasing:
                    patience = _PATIENCE
                    break
            if not (after := self._play(position, best and best[1])):
                return
            position, patience = after, patience - 1

    def explore(self, steps: int) -> None:
        machine, guesser = self._machine, self._guesser
        limit = machine.steps + steps
        while machine.steps < limit and self.openings and self._repeats < _EXHAUSTED:
            began, is_chase = machine.steps, self._chased < machine.steps * _CHASE_SHARE
            is_pushing = is_chase or guesser.random() < 0.5
            features = [
                each for each in self.archive if not is_pushing or each[0] in ("again", "answer")
            ]
            some = [guesser.pick(features) for _ in range(guesser.pick((1, 10, 100)))]
            feature = min(some, key=lambda each: self._seen[each] + 4 * self._chosen[each])
            self._chosen[feature] += 1
            position = guesser.pick((self.archive, self._latest))[feature]
            machine.steps += len(self.archive)
            assert position.move
            labels = list(self._count_labels(position, position.move))
            if is_chase and labels:
                self._chase(position, min(labels, key=lambda n: self._seen["rule", n]))
                self._chased += machine.steps - began
                continue
            while position.depth > 1 and position.parent and guesser.random() < 0.3:
                position = position.parent
            self.walk(position, guesser.pick((2, 4, 12)), guesser.pick((4, 12, 30)))

    def list_ends(self) -> list[Position]:
        """The archive's positions, those with the rarest features first."""
        features = sorted(self.archive, key=self._seen.__getitem__)
        return list(dict.fromkeys(self.archive[feature] for feature in features))

    def count_rarest(self) -> int:
        """How often the search has seen the rule that it has seen least."""
        machine, counts = self._machine, Counter[str]()
        refusals = Counter(
            n for path, found in machine.refusals.items() for n in [*path] * len(found)
        )
        for number, event in enumerate(machine.events):
            if event.label and not event.label.is_open:
                counts[event.label.name] += self._seen["rule", number] + 3 * refusals[number]
        return min(counts.values())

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
