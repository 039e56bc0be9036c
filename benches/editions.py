"""Measures grading under instructors' editions: seeded random games, each with a correct solution
and with each injected bug."""

import random
import tempfile
from concurrent.futures import Executor
from pathlib import Path

from solutions import games, slips, write
from support import grade_without_hints, random_call
from table import heading, row

GAMES = 30
Case = tuple[int, str | None]


def grade(case: Case) -> tuple[set[str], set[str], set[str]]:
    """Grades one case. Returns the rules that should fail, the rules that did fail, and the other
    rules that did not pass. If the game leaves out the rule that a bug breaks, the bug is charged
    to return-values."""
    seed, slip = case
    game, style = games.game(seed), list(slips.STYLES)[seed % 3]
    files = {"it/FBoard.py": slips.solution(style, game, [slip]), "game.toml": games.toml(game)}
    with tempfile.TemporaryDirectory() as name:
        folder = write(Path(name), files)
        results = grade_without_hints(folder / "it", rules=folder / "game.toml").rules
    failed = {it.rule for it in results if it.status == "failed"}
    others = {it.rule for it in results if it.status != "passed"} - failed
    own = {it.rule for it in results if it.rule == slips.RULES.get(slip)}
    return own or {"return-values"}, failed, others


def differs(case: Case) -> bool:
    """Whether random play shows a difference between a solution with a bug and the plain-Python
    model. In some games a bug can never show."""
    seed, slip = case
    game, names, rng = games.game(seed), {}, random.Random(seed)
    exec(slips.solution(list(slips.STYLES)[seed % 3], game, [slip]), names)
    for _ in range(300):
        boards = names["FBoard"](), games.model(game)()
        for _ in range(300):
            method, arguments = random_call(rng, boards[1].get_board())
            try:
                theirs, right = (
                    (getattr(it, method)(*arguments), it.get_game_state()) for it in boards
                )
            except IndexError:
                return True
            if theirs != right:
                return True
    return False


def measure(pool: Executor, seed: int) -> bool:
    """Prints the figures, and returns whether each meets its target."""
    heading(f"{GAMES} random editions with seed {seed}")
    seeds, names = range(seed * GAMES, (seed + 1) * GAMES), list(slips.RULES)
    cases: list[Case] = [(it, slip) for it in seeds for slip in [None, *names[it % 3 :: 3]]]
    correct = exact = unseen = blocking = 0
    for case, (due, failed, others) in zip(cases, pool.map(grade, cases), strict=True):
        if case[1] is None:
            correct += not failed and not others
            continue
        exact += failed == due
        unseen += not failed and not differs(case)
        blocking += bool(others)
        if failed != due or others:
            print(f"  {case}: failed {sorted(failed)}, blocked {sorted(others)}")
    count = len(cases) - GAMES
    row("correct files with full marks", f"{correct} of {GAMES}", "all", correct == GAMES)
    row("slips that change nothing", f"{unseen} of {count}")
    row(
        "other slips that are exact", f"{exact} of {count - unseen}", "all", exact + unseen == count
    )
    row("slips that block another rule", f"{blocking} of {count}")
    return correct == GAMES and exact + unseen == count
