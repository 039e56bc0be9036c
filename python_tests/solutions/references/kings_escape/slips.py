"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    ("a raider is missing", "start", ", (3, 6)]", "]"),
    (
        "play goes on after the king is taken",
        "game-over",
        "if self._winner is not None:",
        'if self._winner == "guards":',
    ),
    ("a piece may go to row 7", "on-board", "end[0] > 6", "end[0] > 7"),
    ("column 0 is refused", "on-board", "end[1] < 0", "end[1] <= 0"),
    (
        "either side's piece may move",
        "own-piece",
        "self._team(start) != self._turn",
        "self._team(start) is None",
    ),
    (
        "diagonal moves are allowed",
        "straight",
        '        else:\n            raise ValueError("Not a',
        (
            "        elif abs(start[0] - end[0]) == abs(start[1] - end[1]):\n"
            "            clear = True\n"
            "        else:\n"
            '            raise ValueError("Not a'
        ),
    ),
    (
        "a crooked move crashes",
        "straight",
        'raise ValueError("Not a straight line")',
        'ValueError("Not a straight line")',
    ),
    (
        "a piece may land on an enemy",
        "empty-target",
        "self.get_piece(end) is not None",
        "self._team(end) == self._turn",
    ),
    (
        "pieces jump when going up",
        "clear-path",
        "range(row1 + step, row2, step)",
        "range(row1 + 1, row2)",
    ),
    (
        "the last square of a row's path is not checked",
        "clear-path",
        "max(col1, col2))",
        "max(col1, col2) - 1)",
    ),
    ("guards may enter a corner", "king-only-corner", 'piece != "K"', 'piece == "R"'),
    ("a guard is copied, not moved", "move", "            self._guards.remove(start)\n", ""),
    ("no capture upwards", "capture", ", (-1, 0)]", "]"),
    (
        "the king is no partner in a capture",
        "capture",
        "by_friend = self._team(beyond) == me",
        "by_friend = self._team(beyond) == me and beyond != self._king",
    ),
    ("only one capture a move", "capture", "count += 1\n", "count += 1\n                break\n"),
    ("corners do not capture", "corner-capture", "if by_friend or by_corner:", "if by_friend:"),
    (
        "corners capture for raiders only",
        "corner-capture",
        "self._is_corner(beyond)",
        'self._is_corner(beyond) and me == "raiders"',
    ),
    (
        "only two corners win",
        "escape",
        "self._is_corner(self._king)",
        "self._king in [(0, 0), (6, 6)]",
    ),
    ("taking the king crashes", "king-taken", 'self._winner = "raiders"', "self._winner = me"),
    (
        "the raiders never move again",
        "next-turn",
        '        else:\n            self._turn = "raiders"',
        '        else:\n            self._turn == "raiders"',
    ),
    (
        "a blocked move costs the turn",
        "no-side-effects",
        "        if not clear:\n",
        (
            "        if not clear:\n"
            '            self._turn = "guards" if piece == "R" else "raiders"\n'
        ),
    ),
    (
        "a quiet move returns False",
        "return-values",
        "return count",
        "return count if count > 0 else False",
    ),
    (
        "the raiders are a class variable",
        "independent-boards",
        (
            "    def __init__(self):\n"
            "        self._raiders = [(0, 3), (1, 3), (5, 3), (6, 3), "
            "(3, 0), (3, 1), (3, 5), (3, 6)]\n"
        ),
        (
            "    _raiders = [(0, 3), (1, 3), (5, 3), (6, 3), (3, 0), (3, 1), (3, 5), (3, 6)]\n"
            "\n"
            "    def __init__(self):\n"
        ),
    ),
]
