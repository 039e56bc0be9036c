"""Searches for positions that show every rule, and for short ways to them.

A move has **features**, such as a branch that it took, or that it was a player's third capture. The
archive keeps the shortest way to each feature. The search plays on from features that it has seldom
seen, and prefers moves that have them, so it works its way towards rare endings.
"""

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from boardwork._grading.reference.guesses import Guesser
from boardwork._grading.reference.interface import Call, ReferenceMethod
from boardwork._grading.reference.machine import CallOutcome, Machine, Position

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
_MOST_GROWTH = 8
"""The search does not go on with a game whose data has grown so many times as large."""
_OPENING = 15_000_000
"""The steps for trying every call in a new game."""
_NEAR = 3
_CANDIDATES = 300
_KINDS = (("place",), ("branch", "rule", "side", "again", "value", "answer"))
_RARE = 50
"""A feature is rare if fewer than one in so many positions have it."""


def _round_count(count: int) -> int:
    """Keeps small counts, and puts large ones in ranges that double."""
    return count if count < 9 else 5 + count.bit_length()


def _find_side(parent: Position, call: Call) -> int:
    """A number for the player who moves. A first parameter with few values is probably the player,
    and otherwise two players probably take turns."""
    return call.indices[0] if call.indices and len(call.method.axes[0]) <= 4 else parent.depth % 2


class Search:
    def __init__(self, machine: Machine, guesser: Guesser, setup: list[Call]) -> None:
        self._machine, self._guesser, self.setup = machine, guesser, setup
        self.archive: dict[Feature, Position] = {}
        self._recent: dict[Position | None, list[Call]] = {}
        """The calls that were found legal in a position, or shortly before it."""
        self._latest: dict[Feature, Position] = {}
        self._seen, self._chosen = Counter[Feature](), Counter[Feature]()
        self._method: ReferenceMethod | None = None
        self._tries = min(_TRIES, 5 * sum(method.size for method in machine.methods))
        self._keys: set[str] = set()
        self._repeats = 0
        """How many of the last positions had been seen before."""
        self._chased = self._scanned = 0
        """The steps that chases and scans have taken."""
        self._tallies: dict[Position, dict[tuple[int, int], int]] = {}
        """How often each side has run each labelled statement in the game up to a position."""
        self._shown: dict[int, list[Position]] = {}
        """The positions in which a getter runs each of its labelled statements."""
        self._effects = [n for n, it in enumerate(machine.events) if it.label and not it.is_exit]
        self.void = Position(setup_left=1 + len(setup))
        constructions = guesser.shuffle(list(machine.methods[0].list_calls()))
        made = self._play_all(self.void, constructions, _MOST_STARTS)
        ready = (self.replay(position, setup) for position in made)
        self.starts = [position for position in ready if not position.setup_left]
        self.openings = (
            self._play_all(self.starts[0], guesser.shuffle(list(self._list_calls())), 500)
            if self.starts
            else []
        )
        """The positions after each first move of the first start."""
        for position in (*self.starts, *self.openings):
            self.note(position)
        for position in self.openings[:1]:  # The second player has other calls.
            with machine.budget(_OPENING):
                list(self._scan(position))
        for start in self.starts[1:]:
            with machine.budget(_OPENING // len(self.starts)):
                self._play_each_kind(start)

    @property
    def positions(self) -> Iterable[Position]:
        """Every position that the search has been in."""
        return self._tallies.keys()

    def _play_all(self, position: Position, calls: Iterable[Call], most: int) -> list[Position]:
        machine, moves, played = self._machine, list[CallOutcome](), list[Position]()
        with machine.budget(_OPENING):
            moves.extend(machine.find_moves(position, calls))
        with machine.budget(_OPENING):
            played.extend(
                machine.play(position, it.call)[1] for it in moves[:: len(moves) // most + 1]
            )
        return [after for after in played if after is not position]

    def _play_each_kind(self, start: Position) -> None:
        """Makes a first move along each path through the code. A rule may need one start, as when
        only one layout of a board has two mirrors side by side."""
        paths = set()
        calls = self._guesser.shuffle(list(self._list_calls()))
        for move in self._machine.find_moves(start, calls):
            if move.path not in paths:
                paths.add(move.path)
                self.play(start, move)

    def _count_labels(self, parent: Position, move: CallOutcome) -> dict[int, int]:
        """For each labelled statement of a move, how many of its side's moves have now run it."""
        tally, events = self._tallies.get(parent, {}), self._machine.events
        side = _find_side(parent, move.call)
        return {n: tally.get((n, side), 0) + 1 for n in move.events if events[n].label}

    def _list_features(self, parent: Position, move: CallOutcome) -> list[Feature]:
        counts, call, side = Counter(move.events), move.call, _find_side(parent, move.call)
        features: list[Feature] = [("branch", n, _round_count(counts[n])) for n in counts]
        for number, times in self._count_labels(parent, move).items():
            features += [("rule", number), ("side", number, side)]
            features.append(("again", number, side, min(times, 16)))
            features += [
                ("value", number, call.method, side, *it) for it in enumerate(call.indices)
            ]
        self._machine.steps += 4 * len(features)
        return features

    def _list_variations(self, position: Position, features: list[Feature]) -> list[Feature]:
        """Features that tell apart the ways to something rare: by where on the board the last two
        moves were, and by the rules that the game has done without."""
        rare = [
            feature
            for feature in features
            if feature[0] in ("branch", "side") and self._seen[feature] * _RARE < len(self._tallies)
        ]
        if not rare:
            return []
        rarest = min(rare, key=self._seen.__getitem__)
        calls = [each.move.call for each in (position, position.parent) if each and each.move]
        found: list[Feature] = [("place", rarest, *pair) for pair in enumerate(calls)]
        used = {number for number, _ in self._tallies[position]}
        unused = [number for number in self._effects if number not in used]
        return found + [("without", it[1], n) for it in rare if it[0] == "side" for n in unused]

    def note(self, position: Position) -> None:
        """Adds a position to the archive where it is the nearest with a feature."""
        machine, parent, move = self._machine, position.parent, position.move
        assert move
        assert parent
        side = _find_side(parent, move.call)
        counts = {(n, side): count for n, count in self._count_labels(parent, move).items()}
        self._tallies[position] = self._tallies.get(parent, {}) | counts
        features = self._list_features(parent, move)
        getters = [method for method in machine.methods if method.number not in machine.movers]
        calls = [call for it in getters if it.size <= _FEW_CALLS for call in it.list_calls()]
        calls += [self._guesser.draw(it) for it in getters if it.size > _FEW_CALLS]
        for call in calls:
            ((_, text),) = machine.ask_all(position, [call])
            for number in machine.list_labels_run():
                features.append(("rule", number))
                self._shown.setdefault(number, []).append(position)
            parts = text.split(",")
            # A score or a few counts, and not a whole board.
            if max(len(parts), call.method.size) <= _FEW_CALLS:
                features += [("answer", call, *part) for part in enumerate(parts)]
        features += self._list_variations(position, features)
        for feature in features:
            if feature not in self.archive or position.depth < self.archive[feature].depth:
                self.archive[feature] = position
            self._latest[feature] = position
        self._seen.update(features)
        self._repeats = self._repeats + 1 if position.key in self._keys else 0
        self._keys.add(position.key)
        if position.depth > 1:
            self._guesser.remember(move.call)

    def guess_moves(self, position: Position, most: int) -> Iterator[CallOutcome]:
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
            more = itertools.chain(likely, itertools.islice(guesses, self._tries // 3))
            likely = (call for call in more if call.method is self._method)
        for calls in (likely, itertools.islice(guesses, self._tries), self._scan(position)):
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

    def _pick_method(self) -> ReferenceMethod | None:
        """Usually prefers one method for the next moves. Otherwise a method with few legal calls,
        such as moving a pawn, would be swamped by one with many, such as placing a fence."""
        movers = [it for it in self._machine.methods[1:] if it.number in self._machine.movers]
        self._method = self._guesser.pick([None, *movers, *movers]) if len(movers) > 1 else None
        return self._method

    def _rate(self, position: Position, move: CallOutcome) -> int:
        """How often the rarest feature of a move has been seen."""
        return min(map(self._seen.__getitem__, self._list_features(position, move)), default=0)

    def play(self, position: Position, move: CallOutcome | None) -> Position | None:
        """The position after a move, unless the search may not go on from there."""
        outcome, after = self._machine.play(position, move.call) if move else (None, position)
        is_too_far = (
            position.depth >= _DEEPEST or after.weight > _MOST_GROWTH * self.starts[0].weight
        )
        if after is position or not outcome or outcome.is_open or is_too_far:
            return None
        self.note(after)
        return after

    def walk(self, position: Position, length: int, choices: int) -> Position:
        """Plays on from a position. Of a few moves, it takes the one with the rarest feature."""
        self._pick_method()
        for _ in range(length):
            if self._guesser.random() < 0.15:
                self._pick_method()
            moves = self.guess_moves(position, choices)
            move = min(moves, key=functools.partial(self._rate, position), default=None)
            if not (after := self.play(position, move)):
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
            for move in self.guess_moves(position, 30 if is_chasing else 3):
                labels = self._count_labels(position, move)
                rank = (number in labels) != is_chasing, len(labels), 0
                if is_chasing:
                    rank = *rank[:2], self._rate(position, move)
                if best is None or rank < best[0]:
                    best = rank, move
                if not rank[0] and is_chasing:
                    patience = _PATIENCE
                    break
            if not (after := self.play(position, best and best[1])):
                return
            position, patience = after, patience - 1

    def _rate_start(self, feature: Feature) -> int:
        """How well the search already knows what lies beyond a feature."""
        general: Any = feature[1] if feature[0] == "place" else feature
        weight = 4 if general is feature else 4 + self._seen[general]
        return self._seen[general] + weight * self._chosen[feature]

    def _list_rules_near_unseen(self) -> set[int]:
        """For each labelled statement that no call has run, the nearest few in the source that some
        moves have. A soldier's rare step is reached by making many of its usual steps."""
        events = self._machine.events
        lines = {
            n: it.label.line for n, it in enumerate(events) if it.label and not it.label.is_open
        }
        moved = {feature[1] for feature in self.archive if feature[0] == "value"}
        special = [
            n for n in lines if n in moved and 2 * self._seen["rule", n] < len(self._tallies)
        ]
        refused = frozenset[int]().union(*self._machine.refusals)
        unseen = (lines[n] for n in lines if not self._seen["rule", n] and n not in refused)
        nearest = (sorted(special, key=lambda n: abs(lines[n] - line))[:_NEAR] for line in unseen)
        return set(itertools.chain.from_iterable(nearest))

    def explore(self, steps: int) -> None:
        machine, guesser = self._machine, self._guesser
        limit, near = machine.steps + steps, self._list_rules_near_unseen()
        while machine.steps < limit and self.openings and self._repeats < _EXHAUSTED:
            began, is_chase = (
                machine.steps,
                self._chased < machine.steps * _CHASE_SHARE * (2 if near else 1),
            )
            is_pushing = is_chase or guesser.random() < 0.5
            kinds = ("again", "answer") if is_pushing else guesser.pick(_KINDS)
            features = [each for each in self.archive if each[0] in kinds] or list(self.archive)
            if is_chase and near and guesser.random() < 0.7:
                features = [it for it in self.archive if it[0] == "value" and it[1] in near]
            some = [guesser.pick(features) for _ in range(guesser.pick((1, 10, 100)))]
            feature = min(some, key=self._rate_start)
            self._chosen[feature] += 1
            position = guesser.pick((self.archive, self._latest))[feature]
            machine.steps += len(self.archive) // 2
            assert position.move
            labels = list(self._count_labels(position, position.move))
            if is_chase and labels:
                rarest = min(labels, key=lambda n: (n not in near, self._seen["rule", n]))
                self._chase(position, rarest)
                self._chased += machine.steps - began
                continue
            while position.depth > 1 and position.parent and guesser.random() < 0.3:
                position = position.parent
            self.walk(position, guesser.pick((2, 4, 12)), guesser.pick((4, 12, 30)))

    def list_ends(self) -> list[Position]:
        """The archive's positions, those with the rarest features first."""
        features = sorted(self.archive, key=self._seen.__getitem__)
        return list(dict.fromkeys(self.archive[feature] for feature in features))

    def list_routes(self) -> dict[tuple[int, int], list[Position]]:
        """For each labelled statement and each side that has run it, the positions just after that.
        For a statement in a getter, those in which it runs."""
        found = {(n, 0): sorted(it, key=lambda it: it.depth) for n, it in self._shown.items()}
        for position in sorted(self.positions, key=lambda it: it.depth):
            if position.parent and position.move:
                side = _find_side(position.parent, position.move.call)
                for number in self._count_labels(position, position.move):
                    found.setdefault((number, side), []).append(position)
        return found

    def pick_apart(self, positions: list[Position], count: int) -> list[Position]:
        """A few short routes that share little: few calls, and few rules on the way."""
        parts = {
            position: {
                *(it.move.call for it in position.list_route() if it.move),
                *self._tallies[position],
            }
            for position in positions[:_CANDIDATES]
        }
        chosen: list[Position] = []
        used = Counter[object]()
        while parts and len(chosen) < count:
            chosen.append(
                min(parts, key=lambda it: it.depth + 2 * sum(used[part] for part in parts[it]))
            )
            used.update(parts.pop(chosen[-1]))
        return chosen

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

    def count_rarest_side(self) -> int:
        """How often the search has seen an effect for the side that it has seen least with it."""
        seen = [number for number in self._effects if self._seen["side", number, 0]]
        seen += [number for number in self._effects if self._seen["side", number, 1]]
        return min((self._seen["side", n, side] for n in seen for side in (0, 1)), default=_DEEPEST)

    def replay(self, position: Position, calls: list[Call]) -> Position:
        """The position after these calls. Those that are not legal moves any more are skipped."""
        for call in calls:
            outcome, after = self._machine.play(position, call)
            position = position if outcome.is_open else after
        return position

    def shorten(self, position: Position, number: int, steps: int) -> Position:
        """A shorter way, if there is one, to a move that runs the statement `number`."""
        limit, size = self._machine.steps + steps, position.depth // 2
        last = position.move and position.move.call
        while size and self._machine.steps < limit:
            end = position.depth - 1
            while end > size and self._machine.steps < limit:
                route = position.list_route()[-position.depth :]
                rest = [each.move.call for each in route[end:] if each.move]
                other = self.replay(route[end - size - 1], rest)
                if other.move and number in other.move.events and other.move.call is last:
                    position = other
                end = min(end - (1 if size <= 4 else size), position.depth - 1)
            size = size // 2 if size > 8 else min(size - 1, 4)
        return position
