"""Mistakes to plant in second.py, as (name, rule, old, new). The first `old` becomes `new`."""

SLIPS = [
    ("plays on after a win", "game-over", 'if self._state != "UNFINISHED":', "if False:"),
    ("column 10 is read as 1", "off-board", "int(square[1:])", "int(square[1])"),
    ("moves an empty square", "empty-source", 'if piece == "NONE":', "if False:"),
    ("moves the opponent's piece", "turn", "if piece == self.enemy():", "if False:"),
    (
        "staying put is accepted",
        "must-move",
        "moved_to:\n            return False",
        "moved_to:\n            return True",
    ),
    (
        "crooked move is accepted",
        "straight-line",
        "else:\n            return False",
        "else:\n            between = []",
    ),
    ("jumps when moving up", "blocked", "range(min(r1, r2) + 1, max(r1, r2))", "range(r1 + 1, r2)"),
    (
        "goes at most seven squares",
        "move",
        "        if r1 == r2:",
        "        if abs(r2 - r1) > 7 or abs(c2 - c1) > 7:\n"
        "            return False\n        if r1 == r2:",
    ),
    ("never captures to the left", "capture", "        self.capture_line(r2, c2, 0, -1)\n", ""),
    ("captures only single pieces", "capture", "while self.look", "if self.look"),
    ("edge closes a line", "capture", "steps * dc) == self._active:", 'steps * dc) != "NONE":'),
    ("one corner has a wrong neighbour", "corner", '"i9", "i8", "h9"', '"i9", "i8", "h8"'),
    ("needs all nine", "win", ">= 8", "> 8"),
    ("loser is named the winner", "win", 'self._active + "_WON"', 'self.enemy() + "_WON"'),
    (
        "blocked move ends the turn",
        "no-side-effects",
        '[c2] != "NONE":\n',
        '[c2] != "NONE":\n            self._active = self.enemy()\n',
    ),
    (
        "None for a crooked move",
        "return-values",
        "else:\n            return False",
        "else:\n            return None",
    ),
    (
        "board belongs to the class",
        "independent-boards",
        "        self._board = [[",
        "\n    _board = [[",
    ),
    ("red moves first", "start", 'self._active = "BLACK"', 'self._active = "RED"'),
]
