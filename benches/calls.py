"""Times calls of boardwork's classes from Python, against the plain-Python classes, the last
release, and an empty PyO3 method."""

import os
import subprocess
import sys
import timeit
from importlib.machinery import ExtensionFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path

import plain
import psutil
import released
from support import ROOT
from table import heading, row

import boardwork

ROUNDS = 200
OBJECTS = 2000
BOARD = "FBoard()"
QUEEN = "Queen(3, 3, Color.WHITE)"

# Each case has a name, the code that makes an object, the call to time, and the most time that it
# may take, as a multiple of the last release's.
CASES = [
    ("move_x, legal", BOARD, "it.move_x(1, 4)", 1.05),
    ("move_o, legal", BOARD, "it.move_o(7, 0, 6, 1)", 1.05),
    ("FBoard()", "None", BOARD, 1.5),
    ("canMove", QUEEN, "it.canMove(6, 6)", 1.5),
    ("canKill", QUEEN, "it.canKill(victim)", 1.5),
    ("get_game_state", BOARD, "it.get_game_state()", 1.5),
    ("getRow", QUEEN, "it.getRow()", 1.5),
    ("getColor", QUEEN, "it.getColor()", 1.5),
]


def load_extension(name: str, file: Path) -> dict[str, object]:
    loader = ExtensionFileLoader(name, str(file))
    module = module_from_spec(spec_from_loader(name, loader))
    loader.exec_module(module)
    return vars(module)


def build_empty_classes() -> dict[str, object]:
    """Builds the crate `empty`, and returns its class under the names that the cases use."""
    command = ["cargo", "build", "--quiet", "--release", "--package=empty"]
    variables = {"PYO3_PYTHON": sys.executable, "PYO3_BUILD_EXTENSION_MODULE": "1"}
    subprocess.run(command, cwd=ROOT, env=os.environ | variables, check=True)
    empty = load_extension("empty", ROOT / "target/release/libempty.so")["Empty"]
    return {"FBoard": empty, "Queen": lambda *_: empty(), "Color": boardwork.Color}


def timer(names: dict[str, object], make: str, call: str) -> timeit.Timer:
    """A timer that makes the call once on each of many new objects, so that a move is always
    legal."""
    setup = f"victim = Queen(6, 6, Color.BLACK); objects = [{make} for _ in range({OBJECTS})]"
    return timeit.Timer(f"for it in objects: {call}", setup, globals=names)


def nanoseconds(versions: list[dict[str, object]], make: str, call: str) -> list[float]:
    """The best time for one call in each version of the classes. They are measured alternately, and
    the loop's overhead is subtracted."""
    timers = [*(timer(names, make, call) for names in versions), timer(vars(plain), "None", "pass")]
    rounds = [[each.timeit(1) for each in timers] for _ in range(ROUNDS)]
    *times, loop = map(min, zip(*rounds, strict=True))
    return [(time - loop) / OBJECTS * 1e9 for time in times]


def main() -> None:
    heading("Calls from Python, in ns: ours; plain Python; the last release; an empty method")
    release = load_extension("released._core", released.extension())
    versions = [vars(boardwork), vars(plain), release, build_empty_classes()]
    for name, make, call, most in CASES:
        ours, python, before, limit = nanoseconds(versions, make, call)
        measured = (
            f"{ours:3.0f}; {python:4.0f} ({python / ours:4.1f}x ours); "
            f"{before:3.0f} (ours is {ours / before:.2f}x); {limit:3.0f}"
        )
        row(name, measured, f"{most}x", ours / before <= most)

    board, process = boardwork.FBoard(), psutil.Process()
    before = process.memory_info().rss
    moves = sum(board.move_x(1, 4) + board.move_x(0, 3) for _ in range(2_000_000))
    growth = (process.memory_info().rss - before) / 1024
    row(
        "memory of a board", f"{sys.getsizeof(board)} bytes; {growth:+.0f} KB after {moves:,} moves"
    )
