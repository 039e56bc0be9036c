"""Guesses calls that are likely to be legal, or nearly so."""

import itertools
import random
from collections.abc import Iterator, Sequence
from typing import TypeVar

from boardwork._grading.reference.interface import Call, ReferenceMethod

T = TypeVar("T")


class Guesser:
    def __init__(self, methods: list[ReferenceMethod]) -> None:
        self._methods = methods[1:]
        self.random = random.Random(0).random
        """Only this one function is used, since its numbers are the same in every Python."""
        self.pools: dict[int | None, list[Call]] = {None: []}
        """Under None, the calls that have been legal somewhere. Under the number of a statement,
        those that would have been but for it."""
        self._pooled: set[tuple[int | None, Call]] = set()
        self._usual: set[tuple[ReferenceMethod, int, int]] = set()
        self._groups = {method: _group_axes(method) for method in methods}

    def below(self, limit: int) -> int:
        return int(self.random() * limit)

    def pick(self, items: Sequence[T]) -> T:
        return items[int(self.random() * len(items))]

    def shuffle(self, items: Sequence[T]) -> Iterator[T]:
        """Yields the items in a random order, with no cost for those that are not taken."""
        moved: dict[int, T] = {}
        for index in range(len(items)):
            other = index + self.below(len(items) - index)
            yield moved.get(other, items[other])
            moved[other] = moved.get(index, items[index])

    def knows(self, call: Call, refuser: int | None) -> bool:
        return (refuser, call) in self._pooled

    def remember(self, call: Call, refuser: int | None = None) -> None:
        if not self.knows(call, refuser):
            self._pooled.add((refuser, call))
            self.pools.setdefault(refuser, []).append(call)
            if refuser is None:
                self._usual.update((call.method, *pair) for pair in enumerate(call.indices))

    def list_strange_values(self, method: ReferenceMethod, axis: int) -> list[int]:
        """The indices of a few values of an axis that no legal call has had, on any axis like
        it."""
        group, indices = self._groups[method][axis], range(len(method.axes[axis]))
        strange = (n for n in indices if not any((method, it, n) in self._usual for it in group))
        return list(itertools.islice(strange, 8))

    def draw(self, method: ReferenceMethod | None = None) -> Call:
        """Any call of a method, or of any method."""
        method = method or self.pick(self._methods)
        return method.get_call(tuple([self.below(len(axis)) for axis in method.axes]))

    def vary(self, call: Call) -> Call:
        """A call like this one. Axes with the same values probably make up squares, so a move can
        be shifted over the board, reversed, or continued from where it ended."""
        method, indices, kind = call.method, list(call.indices), self.below(6)
        if not indices:
            return call
        group = self.pick(self._groups[method])
        size, half = len(method.axes[group[0]]), len(group) // 2
        first, second = group[:half], group[half : 2 * half]
        if kind < 2 and half:
            offsets = [self.below(size) for _ in first]
            for axis, offset in zip(first + second, offsets * 2, strict=True):
                indices[axis] = (indices[axis] + offset) % size
        elif kind < 4 and half:
            for source, target in zip(first, second, strict=True):
                indices[source], indices[target] = indices[target], indices[source]
                if kind == 3:
                    indices[target] = self.below(size)
        if kind >= 4 or not half or self.random() < 0.3:
            axis = self.below(len(indices))
            size = len(method.axes[axis])
            step = self.pick((-2, -1, 1, 2)) if self.random() < 0.5 else self.below(size)
            indices[axis] = (indices[axis] + step) % size
        return method.get_call(tuple(indices))

    def continue_from(self, call: Call) -> Iterator[Call]:
        """The calls that seem to move the same piece again, in a random order. After
        `(1, 2, 3, 4)`, those that begin with `(3, 4)`."""
        method, indices = call.method, list(call.indices)
        group = max(self._groups[method], key=len, default=[])
        half = len(group) // 2
        for source, target in zip(group[:half], group[half:], strict=False):
            indices[source] = indices[target]
        targets = itertools.product(*(range(len(method.axes[it])) for it in group[half : 2 * half]))
        for target_indices in self.shuffle(list(targets)):
            for axis, index in zip(group[half:], target_indices, strict=False):
                indices[axis] = index
            yield method.get_call(tuple(indices))

    def guess(self, hints: Sequence[Call], refuser: int | None = None) -> Iterator[Call]:
        """An endless mix of calls from the pool, variations of those and of `hints`, and any
        calls."""
        legal = self.pools[None]
        pool = self.pools.get(refuser) or legal
        pooled = self.shuffle(pool)
        while True:
            share = self.random()
            if share < 0.55 and (call := next(pooled, None)):
                yield call
            elif share < 0.7 and hints:
                yield self.vary(self.pick(hints))
            elif share < 0.93 and legal:
                yield self.vary(self.pick(pool if share < 0.8 else legal))
            else:
                yield self.draw()


def _group_axes(method: ReferenceMethod) -> list[list[int]]:
    """The numbers of a method's axes, in groups that have the same values. A group is listed once
    for each of its axes, so that large groups are picked more often."""
    return [[other for other, axis in enumerate(method.axes) if axis == own] for own in method.axes]
