"""Times the FBoard solver against a retrograde solver in plain Python."""

import subprocess
import sys
import time
import timeit
from collections import Counter, deque
from itertools import combinations

import plain
from table import heading, row

import boardwork

FIRST_USE = """
import sys, time, psutil, boardwork
board, process = boardwork.FBoard(sys.argv[1]), psutil.Process()
memory, start = process.memory_info().rss, time.perf_counter()
boardwork.analyze(board)
print(time.perf_counter() - start, process.memory_info().rss - memory)
"""


def first_use(rules: str) -> tuple[float, float]:
    """The median seconds and MB of the first `analyze` in each of several new processes."""
    runs = [subprocess.check_output([sys.executable, "-c", FIRST_USE, rules]) for _ in range(9)]
    seconds, memory = sorted(tuple(map(float, run.split())) for run in runs)[len(runs) // 2]
    return seconds, memory / 1e6


def solve_in_python() -> tuple[Counter[str], int]:
    """Solves row7 backwards. Returns the winners with x to move, and the plies from the start."""
    game = plain.FBoard
    squares = [(r, c) for r in range(8) for c in range(8) if (r + c) % 2]
    number = {square: index for index, square in enumerate(squares)}

    def reach(steps: list[tuple[int, int]]) -> list[list[int]]:
        near = [[(r + dr, c + dc) for dr, dc in steps] for r, c in squares]
        return [[number[it] for it in each if it in number] for each in near]

    x_steps, o_steps = reach([*plain.DIAGONALS]), reach([*game.O_STEPS])
    o_origins = reach([(-dr, -dc) for dr, dc in game.O_STEPS])
    # A state is (the o squares as bits, x's square, the side to move), where side 0 is x. `options`
    # counts each state's undecided moves.
    result: dict[tuple[int, int, int], tuple[int, int]] = {}
    options: dict[tuple[int, int, int], int] = {}
    members, passes = {}, set()
    for formation in combinations(range(32), 4):
        o = sum(1 << it for it in formation)
        members[o] = formation
        targets = [to for it in formation for to in o_steps[it] if not o >> to & 1]
        for x in range(32):
            if o >> x & 1:
                continue
            exits = sum(not o >> to & 1 for to in x_steps[x])
            if squares[x] in game.GOAL or not exits:
                result[o, x, 0] = result[o, x, 1] = (int(squares[x] not in game.GOAL), 0)
                continue
            moves = len(targets) - targets.count(x)
            options[o, x, 0], options[o, x, 1] = exits, moves or 1
            if not moves:
                passes.add((o, x))
    waiting = deque(result)
    while waiting:
        o, x, side = state = waiting.popleft()
        winner, plies = result[state]
        if side:
            earlier = [(o, it, 0) for it in x_steps[x] if not o >> it & 1]
        else:
            earlier = [
                (o ^ 1 << to ^ 1 << it, x, 1)
                for to in members[o]
                for it in o_origins[to]
                if it != x and not o >> it & 1
            ]
            if (o, x) in passes:
                earlier.append((o, x, 1))
        for before in earlier:
            if before not in result:
                options[before] -= 1
                if winner != side or not options[before]:
                    result[before] = winner, plies + 1
                    waiting.append(before)
    start = sum(1 << number[it] for it in game.O_START), number[game.X_START], 0
    return Counter("xo"[it[0]] for state, it in result.items() if not state[2]), result[start][1]


def main() -> None:
    heading("Solving the game")
    start = time.perf_counter()
    winners, plies = solve_in_python()
    baseline = time.perf_counter() - start
    board = boardwork.FBoard()
    assert (winners, plies) == ({"x": 962_533, "o": 44_347}, boardwork.analyze(board).plies)

    seconds, memory = first_use("row7")
    row("row7", f"{seconds * 1e3:.1f} ms", "25 ms", seconds <= 0.025)
    row("row7, memory", f"{memory:.1f} MB", "10 MB", memory <= 10)
    ratio = baseline / seconds
    row("row7, against plain Python", f"{baseline:.1f} s: {ratio:.0f}x", "500x", ratio >= 500)
    seconds, _ = first_use("corner")
    row("corner", f"{seconds * 1e3:.0f} ms", "300 ms", seconds <= 0.3)
    for call in ("analyze(board)", "analyze(board, 'o').best_move"):
        timer = timeit.Timer(call, globals={"analyze": boardwork.analyze, "board": board})
        seconds = min(timer.repeat(20, 5000)) / 5000
        row(call, f"{seconds * 1e6:.2f} us", "2 us", seconds <= 2e-6)
