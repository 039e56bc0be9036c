"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    (
        "the second tiger starts in the wrong corner",
        "start",
        "[(1, 1), (4, 4)]",
        "[(1, 1), (4, 1)]",
    ),
    (
        "goats are placed after a win",
        "game-over",
        '        if self.get_result() != "in progress":\n            return "game over"\n',
        "",
    ),
    (
        "moves go on after the tigers win",
        "game-over",
        'in ("tigers win", "goats win")',
        '== "goats win"',
    ),
    ("column 0 is on the board", "on-board", "1 <= spot[1]", "0 <= spot[1]"),
    ("the end of a move may be off the board", "on-board", " or not self.__inside(end)", ""),
    (
        "a tiger may move twice",
        "turns",
        '        if self.__goats_turn:\n            return "not your turn"\n',
        "",
    ),
    (
        "a goat's move keeps the turn",
        "turns",
        '        self.__goats_turn = False\n        return "moved"',
        '        return "moved"',
    ),
    ("a ninth goat may be placed", "phases", "self.__placed == 8", "self.__placed > 8"),
    ("goats move with one still in hand", "phases", "self.__placed < 8", "self.__placed < 7"),
    (
        "a goat may be placed on a tiger",
        "empty-target",
        "if self.__taken(point):",
        "if point in self.__goats:",
    ),
    (
        "a tiger may land on the other tiger",
        "empty-target",
        "end in self.__tigers or end in self.__goats",
        "end in self.__goats",
    ),
    (
        "a placed goat has its row and column swapped",
        "place",
        "self.__goats.append(point)",
        "self.__goats.append((point[1], point[0]))",
    ),
    (
        "an empty start is taken for a tiger",
        "piece-needed",
        '        if not self.__taken(start):\n            return "no piece there"\n',
        "",
    ),
    (
        "goats may jump",
        "reach",
        "if not self.__on_line(start, end, 1):",
        "if not self.__on_line(start, end, 1) and not self.__can_jump(start, end):",
    ),
    (
        "tigers step on any diagonal",
        "reach",
        "if self.__on_line(start, end, 1):",
        "if max(abs(start[0] - end[0]), abs(start[1] - end[1])) == 1:",
    ),
    ("a moved goat stays on its old point too", "move", "        self.__goats.remove(start)\n", ""),
    (
        "an eaten goat stays on the board",
        "eat",
        "            self.__goats.remove(self.__middle(start, end))\n",
        "",
    ),
    ("the tigers need four goats", "tigers-win", "self.__lost >= 3", "self.__lost > 3"),
    (
        "jumps are forgotten when looking for a trap",
        "goats-win",
        (
            "                    if self.__can_jump(tiger, (row, col)):\n"
            "                        return\n"
        ),
        "",
    ),
    (
        "placing a goat never traps the tigers",
        "goats-win",
        '        self.__check_trapped()\n        return "goat placed"',
        '        return "goat placed"',
    ),
    (
        "placing on a taken point uses up a goat",
        "no-side-effects",
        "self.__taken(point):\n",
        "self.__taken(point):\n            self.__placed += 1\n",
    ),
    (
        "the counts come as a list",
        "return-values",
        "(8 - self.__placed, self.__lost)",
        "[8 - self.__placed, self.__lost]",
    ),
    (
        "the goats are a default argument",
        "independent-boards",
        "    def __init__(self):\n        self.__goats = []\n",
        "    def __init__(self, goats=[]):\n        self.__goats = goats\n",
    ),
]
