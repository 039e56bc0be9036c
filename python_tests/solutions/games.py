"""Seeded random editions of FBoard, each as a file and as a plain-Python model."""

import json
import random

import plain


def toml(game):
    lines = (f"{key} = {json.dumps(value)}" for key, value in game.items())
    return "\n".join(['based_on = "row7"', "[game]", *lines, ""])


def model(game):
    return type("FBoard", (plain.FBoard,), {key.upper(): value for key, value in game.items()})


def _x_can_win(game):
    """Whether x can reach its goal without any o piece moving."""
    found = [game["x_start"]]
    for row, column in found:
        near = [(row + rows, column + columns) for rows, columns in plain.DIAGONALS]
        free = [it for it in near if 0 <= min(it) <= max(it) < 8 and it not in game["o_start"]]
        found += [it for it in free if it not in found]
    return game["x_start"] not in game["goal"] and not set(found).isdisjoint(game["goal"])


def game(seed):
    rng = random.Random(seed)
    squares = [(row, column) for row in range(8) for column in range(8)]
    while True:
        x, *o = rng.sample([it for it in squares if sum(it) % 2 == seed % 2], 5)
        axis, edge = rng.randrange(2), rng.choice((0, 7))
        line = [it for it in squares if it[axis] == edge]
        made = {
            "x_start": x,
            "o_start": o,
            "o_steps": rng.sample(plain.DIAGONALS, rng.choice((1, 2, 2, 3, 4))),
            "goal": rng.choice((line, rng.sample(squares, rng.randint(1, 5)))),
        }
        if _x_can_win(made):
            return made
