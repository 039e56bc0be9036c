"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    ("O begins", "start", "self._x_to_move = True", "self._x_to_move = False"),
    ("all rows are the same list", "place", '[[""] * 7 for _ in range(7)]', '[[""] * 7] * 7'),
    (
        "only a win by X stops the game",
        "game-over",
        'self._result != "UNFINISHED"',
        'self._result == ("X_WON" or "O_WON" or "DRAW")',
    ),
    (
        "turns are not checked",
        "turn-order",
        '        if player != expected:\n            return "not your turn"\n',
        "",
    ),
    ("column 7 crashes", "on-board", "column >= 7", "column > 7"),
    ("a negative row wraps around", "on-board", "row < 0 or ", ""),
    (
        "a rival stone may be covered",
        "empty-point",
        'self._grid[row][column] != ""',
        "self._grid[row][column] == player",
    ),
    ("the middle row or column will do", "center", "row != 3 or", "row != 3 and"),
    ("the first move never ends", "center", "self._first_move = False", "first_move = False"),
    (
        "the stone's row and column are swapped",
        "place",
        "self._grid[row][column] = player",
        "self._grid[column][row] = player",
    ),
    ("O keeps the turn", "next-turn", "not self._x_to_move", "False"),
    (
        "nothing is captured to the right",
        "capture",
        "for dc in range(-1, 2)",
        "for dc in range(-1, 1)",
    ),
    (
        "the far stone of a pair stays",
        "capture",
        '                    self._grid[r + 2 * dr][c + 2 * dc] = ""\n',
        "",
    ),
    ("only one pair is captured in a move", "capture", "found = True", "return True"),
    ("one diagonal is left out", "five", ", (-1, 1)]", "]"),
    ("the new stone is not counted", "five", "behind + 1", "behind"),
    ("a fourth pair is needed", "capture-win", ">= 6", "> 6"),
    (
        "the next player wins by captures",
        "capture-win",
        'f"{player}_WON"',
        '"X_WON" if self._x_to_move else "O_WON"',
    ),
    (
        "a full top row is a draw",
        "draw",
        "return False\n        return True",
        "return False\n            return True",
    ),
    ("a draw is not recorded", "draw", 'self._result = "DRAW"', 'self._result == "DRAW"'),
    (
        "a refused first stone ends the opening",
        "no-side-effects",
        "if self._first_move:\n",
        "if self._first_move:\n            self._first_move = False\n",
    ),
    ("a plain move has the wrong message", "return-values", '"placed"', '"Placed"'),
    (
        "the captures are a class variable",
        "independent-boards",
        (
            "    def __init__(self):\n"
            '        self._grid = [[""] * 7 for _ in range(7)]\n'
            '        self._taken = {"X": 0, "O": 0}\n'
        ),
        (
            '    _taken = {"X": 0, "O": 0}\n'
            "\n"
            "    def __init__(self):\n"
            '        self._grid = [[""] * 7 for _ in range(7)]\n'
        ),
    ),
]
