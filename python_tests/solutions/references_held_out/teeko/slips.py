"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    ("red begins", "start", '"black"\n        self._steps', '"red"\n        self._steps'),
    (
        "drops go on after a win",
        "game-over",
        "        if self._outcome is not None:\n            return False\n",
        "",
    ),
    ("moves go on after a draw", "game-over", ', "draw"]', "]"),
    (
        "anyone may move",
        "turn-order",
        "        if self._whose_turn != player:\n            return False\n",
        "",
    ),
    (
        "red keeps the turn",
        "turn-order",
        'else:\n            self._whose_turn = "black"',
        'else:\n            self._whose_turn == "black"',
    ),
    (
        "a fifth marker may be dropped",
        "phase",
        "self._in_hand[player] == 0",
        "self._in_hand[player] < 0",
    ),
    (
        "a player may move with one marker in hand",
        "phase",
        "self._in_hand[player] > 0",
        "self._in_hand[player] > 1",
    ),
    ("column 5 is accepted", "on-board", "spot[1] <= 4", "spot[1] <= 5"),
    ("one valid position is enough", "on-board", "self._valid(start) or", "self._valid(start) and"),
    (
        "a drop may cover a rival marker",
        "vacant",
        "self._cells[cell] is not None",
        "self._cells[cell] == player",
    ),
    (
        "a move may land on a marker",
        "vacant",
        (
            "        if target != source and self._cells[target] is not None:\n"
            "            return False\n"
        ),
        "",
    ),
    (
        "a rival marker may be moved",
        "own-marker",
        "self._cells[source] != player",
        "self._cells[source] is None",
    ),
    (
        "a marker may go any distance to the left",
        "neighbor",
        "abs(end[1] - start[1])",
        "end[1] - start[1]",
    ),
    ("diagonal steps are refused", "neighbor", "rows > 1 or cols > 1", "rows + cols > 1"),
    ("the old cell is not cleared", "placement", "        self._cells[source] = None\n", ""),
    (
        "lines that touch the far edge are missed",
        "line-win",
        "for j in range(2)",
        "for j in range(1)",
    ),
    ("one diagonal is left out", "line-win", "[3, 4, 8, 9]", "[3, 4, 9]"),
    (
        "squares on the bottom row are missed",
        "square-win",
        "for top in range(4)",
        "for top in range(3)",
    ),
    ("the draw comes one move late", "draw", ">= 30", "> 30"),
    (
        "drops count toward the draw",
        "draw",
        "self._in_hand[player] -= 1\n",
        "self._in_hand[player] -= 1\n        self._steps += 1\n",
    ),
    (
        "a marker is lifted before its step is checked",
        "no-side-effects",
        (
            "        if rows > 1 or cols > 1:\n"
            "            return False\n"
            "        self._cells[source] = None\n"
        ),
        (
            "        self._cells[source] = None\n"
            "        if rows > 1 or cols > 1:\n"
            "            return False\n"
        ),
    ),
    (
        "a drop off the board returns nothing",
        "return-values",
        "self._valid(position):\n            return False",
        "self._valid(position):\n            return",
    ),
    (
        "the cells are a class variable",
        "independent-boards",
        "    def __init__(self):\n        self._cells = [None] * 25\n",
        "    _cells = [None] * 25\n\n    def __init__(self):\n",
    ),
]
