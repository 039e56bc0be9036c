"""Times calls of boardwork's classes from Python, against the plain-Python classes."""

import sys
import timeit
from types import ModuleType

import plain
import psutil
from table import heading, row

import boardwork

ROUNDS = 40
OBJECTS = 2000
BOARD = "FBoard()"
QUEEN = "Queen(3, 3, Color.WHITE)"

# Each case has a name, the code that makes an object, the call to time, and the least speed-up that
# we aim for.
CASES = [
    ("move_x, legal", BOARD, "it.move_x(1, 4)", 4),
    ("move_o, legal", BOARD, "it.move_o(7, 0, 6, 1)", 5),
    ("FBoard()", "None", BOARD, 7),
    ("canMove", QUEEN, "it.canMove(6, 6)", 2),
    ("canKill", QUEEN, "it.canKill(victim)", 2),
    ("get_game_state", BOARD, "it.get_game_state()", 0.8),
    ("getRow", QUEEN, "it.getRow()", 0.8),
    ("getColor", QUEEN, "it.getColor()", 0.8),
]


def timer(module: ModuleType, make: str, call: str) -> timeit.Timer:
    """A timer that makes the call once on each of many new objects, so that a move is always
    legal."""
    setup = f"victim = Queen(6, 6, Color.BLACK); objects = [{make} for _ in range({OBJECTS})]"
    return timeit.Timer(f"for it in objects: {call}", setup, globals=vars(module))


def nanoseconds(make: str, call: str) -> list[float]:
    """The best time for one call of boardwork's class and of the plain-Python class. They are
    measured alternately, and the loop's overhead is subtracted."""
    timers = [timer(boardwork, make, call), timer(plain, make, call), timer(plain, "None", "pass")]
    rounds = [[each.timeit(1) for each in timers] for _ in range(ROUNDS)]
    *times, loop = map(min, zip(*rounds, strict=True))
    return [(time - loop) / OBJECTS * 1e9 for time in times]


def main() -> None:
    heading("Calls from Python")
    for name, make, call, target in CASES:
        ours, theirs = nanoseconds(make, call)
        ratio = theirs / ours
        measured = f"{ours:4.0f} ns, plain Python {theirs:4.0f} ns: {ratio:4.1f}x"
        row(name, measured, f"{target}x", ratio >= target)

    board, process = boardwork.FBoard(), psutil.Process()
    before = process.memory_info().rss
    moves = sum(board.move_x(1, 4) + board.move_x(0, 3) for _ in range(2_000_000))
    growth = (process.memory_info().rss - before) / 1024
    row(
        "memory of a board", f"{sys.getsizeof(board)} bytes; {growth:+.0f} KB after {moves:,} moves"
    )
