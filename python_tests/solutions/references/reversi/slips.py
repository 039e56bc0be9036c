"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    ("white begins", "start", 'self._current = "black"', 'self._current = "white"'),
    (
        "no check for the end",
        "game-over",
        '        if self._over:\n            return "game over"\n',
        "",
    ),
    (
        "white may always play",
        "turn-order",
        "if color != self._current:",
        'if color == "black" and self._current == "white":',
    ),
    (
        "anyone may play",
        "turn-order",
        '        if color != self._current:\n            return "not your turn"\n',
        "",
    ),
    ("column -1 is let through", "on-board", "col < 0 or col > 5", "col > 5"),
    ("row 6 crashes", "on-board", "row > 5", "row > 6"),
    (
        "only own discs block a square",
        "empty-square",
        'self._grid[row][col] != "."',
        "self._grid[row][col] == self._letter(color)",
    ),
    ("wrong message for a taken square", "empty-square", '"square taken"', '"nothing to flip"'),
    ("a move need not flip", "must-flip", "(color, row, col) == 0", "(color, row, col) < 0"),
    (
        "the new disc is compared, not stored",
        "place",
        "self._grid[row][col] = self",
        "self._grid[row][col] == self",
    ),
    ("last disc of a line is not flipped", "flip", "range(1, length + 1)", "range(1, length)"),
    (
        "up-left lines are not flipped",
        "flip",
        "for direction in WAYS:",
        "for direction in WAYS[:7]:",
    ),
    (
        "only the first line is flipped",
        "flip",
        "                self._grid[r][c] = self._letter(color)\n",
        (
            "                self._grid[r][c] = self._letter(color)\n"
            "            if length > 0:\n"
            "                break\n"
        ),
    ),
    (
        "turn never goes back to black",
        "next-turn",
        "self._current = enemy",
        'self._current = "white"',
    ),
    ("a stuck player keeps the turn", "skip", "self._current = color", "self._current = enemy"),
    (
        "game ends when one player is stuck",
        "skip",
        "        elif self._has_move(color):\n            self._current = color\n",
        "",
    ),
    ("white's win goes to black", "win", '"white wins"', '"black wins"'),
    (
        "game ends only on a full board",
        "win",
        "        self._over = True\n",
        (
            '        if "." in "".join(self.get_board()):\n'
            "            return\n"
            "        self._over = True\n"
        ),
    ),
    ("a tie goes to black", "tie", "if black > white:", "if black >= white:"),
    ("a tie crashes", "tie", 'self._outcome = "tie"', "self._outcome = tie"),
    (
        "a move that flips nothing costs the turn",
        "no-side-effects",
        '            return "nothing to flip"',
        ('            self._current = self._opponent(color)\n            return "nothing to flip"'),
    ),
    ("a good move returns True", "return-values", 'return "ok"', "return True"),
    (
        "the grid is a class variable",
        "independent-boards",
        '    def __init__(self):\n        self._grid = [["."] * 6 for _ in range(6)]\n',
        '    _grid = [["."] * 6 for _ in range(6)]\n\n    def __init__(self):\n',
    ),
]
