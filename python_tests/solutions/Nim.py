"""Two players take counters from two heaps. Whoever takes the last counter wins."""

from typing import Annotated, Literal

Heap = Annotated[int, range(-1, 3)]


class NoSuchHeap(Exception):
    pass


class Nim:
    """One game of Nim."""

    def __init__(self, sizes: tuple[Literal[2, 3], Literal[4]]):
        self._heaps = list(sizes)
        self._turn = "a"
        self._winner = None

    def get_heaps(self):
        """Returns a list of the heaps' sizes."""
        return list(self._heaps)

    def get_size(self, heap: Heap):
        if heap not in (0, 1):
            raise NoSuchHeap(heap)  # rule: no-such-heap
        return self._heaps[heap]

    def get_winner(self):
        return self._winner

    def take(self, player: Literal["a", "b"], heap: Heap, count: Annotated[int, range(5)]):
        """Returns "taken", or the reason for refusing."""
        if count == 0:
            return "too few"  # open: nothing - Taking no counter
        if self._winner:
            return "game over"  # rule: game-over
        if player != self._turn:
            return "not your turn"  # rule: turn - The players alternate, and a begins
        if heap not in (0, 1):
            return "bad move"  # rule: heap
        if count > min(2, self._heaps[heap]):
            return "bad move"  # rule: count
        self._heaps[heap] -= count  # rule: take
        self._turn = "b" if player == "a" else "a"
        if not any(self._heaps):
            self._winner = player  # rule: win
        return "taken"
