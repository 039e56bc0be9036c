"""Mistakes to plant in second.py, as (name, rule, old, new). The first `old` becomes `new`."""

SLIPS = [
    ("plays on after a win", "game-over", 'if self._state != "UNFINISHED":', "if False:"),
    ("negative start wraps", "off-board", "not self.on_board(row1, col1)", "row1 > 3 or col1 > 3"),
    ("start at 4 crashes", "off-board", "not self.on_board(row1, col1)", "row1 < 0 or col1 < 0"),
    ("moves an empty square", "empty-source", 'if color == "":', "if False:"),
    (
        "one diagonal is refused",
        "move",
        "abs(row2 - row1) != abs(col2 - col1)",
        "row2 - row1 != col2 - col1",
    ),
    (
        "may stop short",
        "all-the-way",
        "            col += dc\n",
        "            col += dc\n"
        "            if row == row2 and col == col2:\n                break\n",
    ),
    (
        "jumps over pieces",
        "blocked",
        "if row != row2 or col != col2:",
        'if self._grid[row2][col2] != "" or (self.on_board(row2 + dr, col2 + dc)'
        ' and self._grid[row2 + dr][col2 + dc] == ""):',
    ),
    ("never flips to the left", "flip", "        self.convert(row2, col2 - 1, color)\n", ""),
    (
        "flip wraps round the edge",
        "flip",
        "if self.on_board(row, col) and",
        "if row < 4 and col < 4 and",
    ),
    (
        "yellow's win goes to red",
        "win-by-flips",
        '== 0:\n            self._state = "YELLOW_WON"',
        '== 0:\n            self._state = "RED_WON"',
    ),
    ("stuck red does not lose", "win-by-stalemate", 'elif self.is_stuck("r"):', "elif False:"),
    (
        "stalemate ignores diagonals",
        "win-by-stalemate",
        "if self.on_board(r, c) and",
        "if (r == row or c == col) and self.on_board(r, c) and",
    ),
    (
        "lifts the piece before checking",
        "no-side-effects",
        "        if row != row2 or",
        '        self._grid[row1][col1] = ""\n        if row != row2 or',
    ),
    (
        "None for an empty square",
        "return-values",
        '== "":\n            return False',
        '== "":\n            return None',
    ),
    (
        "grid belongs to the class",
        "independent-boards",
        '    def __init__(self):\n        self._state = "UNFINISHED"\n\n        self._grid =',
        '    def __init__(self):\n        self._state = "UNFINISHED"\n\n    _grid =',
    ),
    (
        "crooked move crashes",
        "straight-line",
        "abs(col2 - col1):\n            return False",
        "abs(col2 - col1):\n            return false",
    ),
    (
        "colours start swapped",
        "start",
        '[["r", "r", "r", "r"], [""] * 4, [""] * 4, ["y", "y", "y", "y"]]',
        '[["y", "y", "y", "y"], [""] * 4, [""] * 4, ["r", "r", "r", "r"]]',
    ),
]
