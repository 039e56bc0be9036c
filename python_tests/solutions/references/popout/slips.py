"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    ("yellow begins", "start", 'self._next_player = "red"', 'self._next_player = "yellow"'),
    (
        "drops go on after a win",
        "game-over",
        "self._winner is not None or self._drawn",
        "self._drawn",
    ),
    (
        "pops go on after a draw",
        "game-over",
        'self.get_status() != "PLAYING"',
        "self._winner is not None",
    ),
    (
        "anyone may pop",
        "turn-order",
        "        if player != self._next_player:\n            return False\n",
        "",
    ),
    (
        "red may always drop",
        "turn-order",
        "if self._next_player != player:",
        'if self._next_player == "red" and player != "red":',
    ),
    ("dropping in column 0 wraps round", "column-range", "column < 1", "column < 0"),
    ("popping column 7 crashes", "column-range", "range(1, 7)", "range(1, 8)"),
    (
        "a full column takes another disc",
        "full-column",
        '        if self._grid[0][col] != " ":\n            return False\n',
        "",
    ),
    (
        "a column is full at four",
        "full-column",
        'self._grid[0][col] != " "',
        'self._grid[1][col] != " "',
    ),
    ("a fifth disc replaces the fourth", "drop", "while row > 0", "while row > 1"),
    (
        "the rival's disc may be popped",
        "pop-own",
        "self._grid[4][col] != player",
        'self._grid[4][col] == " "',
    ),
    ("an empty column may be popped", "pop-own", "[4][col] != player", "[4][col] == rival"),
    ("the top place is not cleared", "pop", '        self._grid[0][col] = " "\n', ""),
    ("discs are shifted in the wrong order", "pop", "range(4, 0, -1)", "range(1, 5)"),
    ("a pop keeps the turn", "next-turn", "        self._next_player = rival\n", ""),
    (
        "one diagonal is never checked",
        "win",
        (
            "                if self._four(player, row, col + 3, 1, -1):\n"
            "                    return True\n"
        ),
        "",
    ),
    ("upright lines in column 6 are missed", "win", "for col in range(6):", "for col in range(5):"),
    ("the rival wins a double line", "double-line", "elif rival_won:", "if rival_won:"),
    ("the popper gets the rival's win", "gift", "self._winner = rival", "self._winner = player"),
    ("a full frame crashes", "draw", "self._drawn = True", "self._drawn = true"),
    ("one full column is a draw", "draw", '" " not in self._grid[0]', 'self._grid[0][col] != " "'),
    (
        "a full column costs the turn",
        "no-side-effects",
        '[0][col] != " ":\n',
        '[0][col] != " ":\n            self._next_player = self._opposite(player)\n',
    ),
    ("a pop returns nothing", "return-values", "= rival\n        return True\n", "= rival\n"),
    (
        "the grid is a class variable",
        "independent-boards",
        '    def __init__(self):\n        self._grid = [[" "] * 6 for _ in range(5)]\n',
        '    _grid = [[" "] * 6 for _ in range(5)]\n\n    def __init__(self):\n',
    ),
]
