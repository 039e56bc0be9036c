"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    (
        "the counts start at twelve",
        "start",
        '{"BLACK": 8, "WHITE": 8}',
        '{"BLACK": 12, "WHITE": 12}',
    ),
    (
        "play goes on after a win",
        "game-over",
        '        if self._game_state != "UNFINISHED":\n            return False\n',
        "",
    ),
    (
        "play goes on after white wins",
        "game-over",
        'self._game_state != "UNFINISHED"',
        'self._game_state == "BLACK_WON"',
    ),
    ("a target in rank 0 wraps round", "on-board", "r2 < 0 or ", ""),
    ("an origin in file g crashes", "on-board", "c1 > 5", "c1 > 6"),
    (
        "an empty origin crashes",
        "own-piece",
        "        if piece is None:\n            return False\n",
        "",
    ),
    (
        "either side's piece may move",
        "own-piece",
        "        if piece.get_color() != self._active:\n            return False\n",
        "",
    ),
    (
        "crooked moves are allowed",
        "straight",
        ("        if not (rows == 0 or cols == 0 or rows == cols):\n            return False\n"),
        "",
    ),
    (
        "only one kind of diagonal is allowed",
        "straight",
        "or rows == cols",
        "or r2 - r1 == c2 - c1",
    ),
    (
        "shorter moves are allowed",
        "distance",
        "steps != self._pieces_on_line",
        "steps > self._pieces_on_line",
    ),
    ("the far end of a line is not counted", "distance", "range(-5, 6)", "range(-5, 5)"),
    (
        "own pieces cannot be jumped",
        "jumping",
        "c1 + n * col_step) == enemy",
        "c1 + n * col_step) is not None",
    ),
    (
        "the last square of the path is not checked",
        "jumping",
        "range(1, steps)",
        "range(1, steps - 1)",
    ),
    (
        "a piece may land on its own side",
        "landing",
        "        if self._color_at(r2, c2) == mover:\n            return False\n",
        "",
    ),
    (
        "a capture lowers the mover's count",
        "capture",
        "self._left[enemy] -= 1",
        "self._left[mover] -= 1",
    ),
    ("the piece stays on its origin too", "move", "        self._grid[r1][c1] = None\n", ""),
    (
        "the turns are swapped without a spare variable",
        "next-turn",
        "self._active, self._waiting = self._waiting, self._active",
        "self._active = self._waiting\n        self._waiting = self._active",
    ),
    ("the mover's win is always black's", "win", 'mover + "_WON"', '"BLACK_WON"'),
    (
        "a group of the mover needs all eight pieces",
        "win",
        "if self._united(mover):",
        "if self._left[mover] == 8 and self._united(mover):",
    ),
    (
        "the opponent's group is never checked",
        "gift",
        '        elif self._united(enemy):\n            self._game_state = enemy + "_WON"\n',
        "",
    ),
    (
        "a wrong distance costs the turn",
        "no-side-effects",
        "(r1, c1, row_step, col_step):\n",
        (
            "(r1, c1, row_step, col_step):\n"
            "            self._active, self._waiting = self._waiting, self._active\n"
        ),
    ),
    (
        "a blocked move returns None",
        "return-values",
        "== enemy:\n                return False",
        "== enemy:\n                return None",
    ),
    (
        "the counts are a class variable",
        "independent-boards",
        '    def __init__(self):\n        self._left = {"BLACK": 8, "WHITE": 8}\n',
        '    _left = {"BLACK": 8, "WHITE": 8}\n\n    def __init__(self):\n',
    ),
]
