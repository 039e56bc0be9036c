"""Chooses the games to record: first the core checks, and then the wider search."""

import itertools
from collections.abc import Iterable
from typing import TypeVar

from boardwork._grading.reference import recording
from boardwork._grading.reference.examples import Example
from boardwork._grading.reference.guesses import Guesser
from boardwork._grading.reference.interface import Call
from boardwork._grading.reference.machine import Machine, Position
from boardwork._grading.reference.search import Search
from boardwork._grading.reference.variety import Variety

T = TypeVar("T")

# The most steps for each kind of game.
_STARTS = 15_000_000
_EXAMPLES = 30_000_000
_SHORTENING = 40_000_000
_ROUTES_TO_RULES = 55_000_000
_REFUSED_CALLS = 35_000_000
_CORE = 6_000_000
_VARIED = 20_000_000
_NEW_MOVES = 70_000_000
_WIDER = 25_000_000

_MOST_CALLS = 70_000
"""The size of a suite, in simple calls."""
_MOST_VARIED_MOVES = 2500
"""Games that only add variety are recorded until the suite has so many different moves."""
_SHORT = 30
_ROUTES = 3
"""How many different ways the core checks have to each rule, for each player."""
_REFUSALS = 5
"""How many positions they have for each statement that refuses calls."""


def _take_turns(groups: Iterable[Iterable[T]]) -> list[T]:
    """The first item of each group, then the second, and so on. If the steps run out part of the
    way through such a list, then every group has had its turn."""
    return [item for row in itertools.zip_longest(*groups) for item in row if item]


def list_refusals(machine: Machine) -> list[tuple[Position, Call]]:
    """The refused calls that the search has met, by turns for each set of labelled statements."""
    groups: dict[frozenset[int], list[tuple[Position, Call]]] = {}
    for path, found in machine.refusals.items():
        labelled = frozenset(number for number in path if machine.events[number].label)
        groups.setdefault(labelled, []).extend(found)
    by_size = (groups[key] for key in sorted(groups, key=len))
    return _take_turns(sorted(group, key=lambda it: it[0].depth) for group in by_size)


def record_core(
    machine: Machine,
    guesser: Guesser,
    search: Search,
    recorder: recording.Recorder,
    examples: list[Example],
    refusals: list[tuple[Position, Call]],
) -> None:
    with machine.budget(_STARTS):
        for position in [*search.starts, *search.openings[:: max(1, len(search.openings) // 12)]]:
            recorder.record(position, effort=1)
    for position, refused in examples:  # Whatever they cost, the examples' own calls are kept.
        with machine.budget(_EXAMPLES // len(examples)):
            recorder.record(position, 2, refused)
            continue
        recorder.record(position, 0, refused)
    routes = sorted(_list_plainest(search, recorder), key=lambda it: -it[0].depth)  # Rarest first.
    with machine.budget(_ROUTES_TO_RULES):
        for first, *_ in routes:  # That costs little, so every rule is sure to get a game.
            recorder.record(first, effort=0)
        for position in _take_turns(routes):
            _record_walk(search, recorder, position, 3)
    with machine.budget(_REFUSED_CALLS):
        _record_refusals(machine, search, recorder, refusals)
    with machine.budget(_CORE):
        while recorder.size < _MOST_CALLS // 10 and recorder.repeats < 100:
            _record_walk(search, recorder, guesser.pick(search.starts), guesser.pick((2, 4, 8, 16)))


def record_wider(
    machine: Machine,
    guesser: Guesser,
    search: Search,
    recorder: recording.Recorder,
    refusals: list[tuple[Position, Call]],
) -> None:
    """Records many moves of each kind with few calls between them, and then fewer with more."""
    limit, core = machine.steps + _VARIED, recorder.size
    for end in search.list_ends():
        is_full = (
            recorder.size > core + _MOST_CALLS // 4
            or len(recorder.list_moves()) > _MOST_VARIED_MOVES
        )
        if machine.steps < limit and not is_full:
            recorder.record(end, effort=0)

    with machine.budget(int(min(_NEW_MOVES, machine.steps_left / 2))):
        Variety(machine, search, recorder, guesser).record()

    # The rarest kinds of refusal come first, and then one of each kind in turn.
    limit = machine.steps + _VARIED
    kinds = sorted((list(it.values()) for it in machine.varied_refusals.values()), key=len)
    most = recorder.size + _MOST_CALLS // 4
    rare = {example for kind in kinds if len(kind) < _SHORT for example in kind}
    for position, call in _take_turns(kinds):
        is_worth_its_game = (position, call) in rare or position.depth < 2 * _SHORT
        if machine.steps < limit and recorder.size < most and position.depth and is_worth_its_game:
            recorder.add_refusal(position, call)

    limit = machine.steps + _WIDER
    ends = iter(search.list_ends())
    others = guesser.shuffle(refusals)
    most = max(_MOST_CALLS, recorder.size + _MOST_CALLS // 5)
    while machine.steps < limit and recorder.size < most and recorder.repeats < 200:
        # A long game takes up much of the suite, so fewer of those are kept.
        if (start := next(ends, None)) and guesser.below(start.depth) < _SHORT:
            _record_walk(search, recorder, start, 2)
        if (
            (refusal := next(others, None))
            and refusal[0].depth
            and guesser.below(refusal[0].depth) < _SHORT
        ):
            recorder.record(refusal[0], 1, refusal[1:])
        _record_walk(
            search, recorder, guesser.pick(search.starts), guesser.pick((2, 2, 3, 4, 6, 10, 30))
        )


def _record_walk(
    search: Search, recorder: recording.Recorder, start: Position, length: int
) -> None:
    end = search.walk(start, length, 2)
    recorder.record(end, effort=end.depth - start.depth + 1)


def _list_plainest(search: Search, recorder: recording.Recorder) -> list[list[Position]]:
    """For each labelled effect, a few positions just after it that take few moves to reach."""
    routes = {
        (number, side): search.pick_apart(positions, _ROUTES)
        for (number, side), positions in search.list_routes().items()
        if number not in recorder.refusals.refusers
    }

    def share(rank: int, position: Position) -> float:
        return position.depth / (1 + 2 * rank)  # The first route gets most of the steps.

    total = sum(share(*it) for own in routes.values() for it in enumerate(own))
    return [
        [
            search.shorten(it, number, int(_SHORTENING * share(rank, it) / total))
            for rank, it in enumerate(own)
        ]
        for (number, _), own in routes.items()
    ]


def _record_refusals(
    machine: Machine,
    search: Search,
    recorder: recording.Recorder,
    refusals: list[tuple[Position, Call]],
) -> None:
    """Adds the nearest few refusals of each statement, those with the fewest reasons first."""
    by_statement: dict[object, list[tuple[int, Position, Call]]] = {}
    with machine.budget(_REFUSED_CALLS // 4):
        for position, call in refusals:
            if step := recorder.refusals.judge(position, call):
                labelled = [it for it in step.outcome.events if machine.events[it].label]
                key = (*(step.reasons or labelled), None)[0], call.method
                by_statement.setdefault(key, []).append((len(step.reasons or ()), position, call))
    nearest = [
        sorted(it, key=lambda it: (it[0], it[1].depth))[:_REFUSALS] for it in by_statement.values()
    ]
    for (_, position, call), *_ in nearest:
        recorder.add_refusal(position, call)
    for _, position, call in _take_turns(nearest):
        recorder.record(position, 1, (call, call))  # A side effect may change the second.
        moves = [search.walk(position, 1, 2) for _ in range(2)] if position.depth else []
        recorder.record_sequel(position, call, [it for it in moves if it is not position])
