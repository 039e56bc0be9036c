"""Beginners' errors for second.py: (name, rule charged, text to find first, its replacement)."""

SLIPS = [
    (
        "men still move after a win",
        "game-over",
        "        if self._winner is not None:\n            return False\n",
        "",
    ),
    (
        "placing ignores the turn",
        "turn",
        "self._winner is not None or colour != self._player",
        "self._winner is not None",
    ),
    ("point -1 wraps round", "off-board", "point >= 0 and point <= 23", "point <= 23"),
    ("target is not range checked", "off-board", " or not self._valid(target)", ""),
    (
        "may move instead of removing",
        "remove-first",
        "colour != self._player or self._removals > 0",
        "colour != self._player",
    ),
    (
        "may place a tenth man",
        "nine-men",
        "self._unplaced[colour] == 0",
        "self._unplaced[colour] < 0",
    ),
    (
        "may move onto an enemy man",
        "occupied",
        "self._board[target] is not None",
        "self._board[target] == colour",
    ),
    (
        "may move with men in hand",
        "place-first",
        "        if self._unplaced[colour] != 0:\n            return False\n",
        "",
    ),
    (
        "may move an enemy man",
        "own-man",
        "self._board[source] != colour",
        "self._board[source] is None",
    ),
    ("11 is joined to 12 across the middle", "adjacent", "11: [6, 10, 15]", "11: [6, 10, 12, 15]"),
    ("link from 19 to 22 is missing", "slide", "19: [16, 18, 20, 22]", "19: [16, 18, 20]"),
    ("moved man stays on his old point too", "slide", "        self._board[source] = None\n", ""),
    (
        "three men cannot fly",
        "fly",
        "self._board.count(colour) == 3",
        "self._board.count(colour) < 3",
    ),
    (
        "mill is looked for only when placing",
        "mill",
        "self._removals = self._count_mills(target)",
        "self._removals = 0",
    ),
    ("one column is not a mill", "mill", "    [16, 19, 22],\n", ""),
    (
        "may remove without a mill",
        "needs-mill",
        "        if self._removals == 0:\n            return False\n",
        "",
    ),
    (
        "may remove its own man",
        "enemy-man",
        "self._board[point] != self._waiting",
        "self._board[point] is None",
    ),
    (
        "a single mill gives no protection",
        "mill-protects",
        "self._count_mills(point) > 0",
        "self._count_mills(point) > 1",
    ),
    (
        "removed man changes colour",
        "remove",
        "self._board[point] = None",
        "self._board[point] = colour",
    ),
    ("three men already lose", "win-by-removals", "men_left < 3", "men_left <= 3"),
    (
        "blocked player does not lose",
        "win-by-blocking",
        "        if not self._can_play(self._waiting):\n            self._winner = self._player\n",
        "",
    ),
    (
        "black begins",
        "start",
        'self._player = "W"\n        self._waiting = "B"',
        'self._player = "B"\n        self._waiting = "W"',
    ),
    (
        "placing on a taken point costs a man",
        "no-side-effects",
        "        if self._board[point] is not None:\n"
        "            return False\n        self._unplaced[colour] -= 1\n",
        "        self._unplaced[colour] -= 1\n"
        "        if self._board[point] is not None:\n            return False\n",
    ),
    (
        "successful removal returns None",
        "return-values",
        "self._removals -= 1\n"
        "        if self._removals == 0:\n            self._end_turn()\n        return True\n",
        "self._removals -= 1\n        if self._removals == 0:\n            self._end_turn()\n",
    ),
    (
        "board is a class attribute",
        "independent-boards",
        "    def __init__(self):\n        self._board = [None] * 24\n",
        "    _board = [None] * 24\n\n    def __init__(self):\n",
    ),
]
