"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    (
        "black begins",
        "start",
        'self._current = "white"\n        self._neutron_done = True',
        'self._current = "black"\n        self._neutron_done = True',
    ),
    (
        "soldiers move after a win",
        "game-over",
        '        if self._winner in ("white", "black"):\n            return False\n',
        "",
    ),
    (
        "only a white win stops the soldiers",
        "game-over",
        'self._winner in ("white", "black")',
        'self._winner == ("white" or "black")',
    ),
    (
        "anyone may move the neutron",
        "turn-order",
        "        if self._current != player:\n            return False\n",
        "",
    ),
    (
        "soldiers move out of turn",
        "turn-order",
        "        if player != self._current:\n            return False\n",
        "",
    ),
    (
        "the neutron may move twice",
        "sequence",
        "        if self._neutron_done:\n            return False\n",
        "",
    ),
    (
        "the neutron's move may be skipped",
        "sequence",
        "        if not self._neutron_done:\n            return False\n",
        "",
    ),
    ("row 5 crashes", "on-board", "row > 4", "row > 5"),
    (
        "a soldier in column 4 is off the board",
        "on-board",
        "column not in range(5)",
        "column not in range(4)",
    ),
    (
        "the rival's soldier may be moved",
        "own-soldier",
        "self.get_square(row, column) != player",
        'self.get_square(row, column) not in ("white", "black")',
    ),
    (
        "the neutron may be moved as a soldier",
        "own-soldier",
        "self.get_square(row, column) != player",
        'self.get_square(row, column) not in (player, "neutron")',
    ),
    (
        "a blocked soldier's move counts",
        "blocked",
        "        if not self._is_free(row + dr, column + dc):\n            return False\n",
        "",
    ),
    (
        "the neutron needs two free squares",
        "blocked",
        "self._neutron_row + dr, self._neutron_col + dc",
        "self._neutron_row + 2 * dr, self._neutron_col + 2 * dc",
    ),
    ("a piece goes one square only", "slide", "while self._is_free(", "if self._is_free("),
    ("the old square is not cleared", "slide", '        self._board[r][c] = "."\n', ""),
    (
        "black never hands the turn back",
        "next-turn",
        'else:\n            self._current = "white"',
        'else:\n            self._current == "white"',
    ),
    (
        "whoever moves the neutron to row 0 wins",
        "home-row",
        '== 0:\n            self._winner = "black"',
        "== 0:\n            self._winner = player",
    ),
    ("row 4 never wins", "home-row", "end[0] == 4", "end[0] == 5"),
    (
        "a trapped neutron is not noticed",
        "stuck",
        (
            "        if not self._has_room(self._neutron_row, self._neutron_col):\n"
            "            self._winner = player\n"
        ),
        "",
    ),
    (
        "diagonal exits are not counted",
        "stuck",
        "if self._is_free(r + i, c + j):",
        "if (i == 0 or j == 0) and self._is_free(r + i, c + j):",
    ),
    (
        "a blocked neutron uses up its move",
        "no-side-effects",
        "self._neutron_col + dc):\n",
        "self._neutron_col + dc):\n            self._neutron_done = True\n",
    ),
    (
        "a neutron's move returns nothing",
        "return-values",
        'else "white"\n        return True\n',
        'else "white"\n',
    ),
    (
        "the board is a class variable",
        "independent-boards",
        (
            "    def __init__(self):\n"
            '        self._board = [list("BBBBB"), list("....."), list(".'
            '.*.."), list("....."), list("WWWWW")]\n'
        ),
        (
            '    _board = [list("BBBBB"), list("....."), list("..*.."), l'
            'ist("....."), list("WWWWW")]\n'
            "\n"
            "    def __init__(self):\n"
        ),
    ),
]
