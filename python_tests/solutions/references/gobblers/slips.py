"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    (
        "orange begins",
        "start",
        'self._active = "blue"\n        self._waiting = "orange"',
        'self._active = "orange"\n        self._waiting = "blue"',
    ),
    (
        "pieces may be moved after a win",
        "game-over",
        '        if self.get_game_state() != "IN_PROGRESS":\n            return False\n',
        "",
    ),
    ("placing on square 0 wraps round", "on-board", "square < 1", "square < 0"),
    ("nothing may move to square 9", "on-board", "1 <= target <= 9", "1 <= target < 9"),
    ("size 4 crashes", "size", "size < 1 or size > 3", "size < 1"),
    ("a third piece of a size is allowed", "reserve", "[size - 1] == 0", "[size - 1] < 0"),
    (
        "the players share one reserve",
        "reserve",
        '{"blue": [2, 2, 2], "orange": [2, 2, 2]}',
        'dict.fromkeys(["blue", "orange"], [2, 2, 2])',
    ),
    (
        "a new piece covers one of its own size",
        "cover",
        "cell.top_size() >= size",
        "cell.top_size() > size",
    ),
    (
        "a move cannot cover the player's own piece",
        "cover",
        "if moving <= new.top_size():",
        "if moving <= new.top_size() or new.top_color() == self._active:",
    ),
    (
        "every new piece is stored as small",
        "place",
        "cell.put(self._active, size)",
        "cell.put(self._active, 1)",
    ),
    (
        "the rival's piece may be moved",
        "own-piece",
        "old.top_color() != self._active",
        "old.top_color() is None",
    ),
    ("a moved piece stays on its old square too", "move", "        old.lift()\n", ""),
    (
        "lifting a piece clears what it covered",
        "move",
        "self._slots[self.top_size() - 1] = None",
        "self._slots = [None, None, None]",
    ),
    (
        "an uncovered line is ignored",
        "uncover",
        "rival_line = self._three(self._waiting)",
        "rival_line = False",
    ),
    ("the mover wins when both have a line", "uncover", "elif mover_line:", "if mover_line:"),
    (
        "the third column is never checked",
        "win",
        "for first in range(3):",
        "for first in range(2):",
    ),
    (
        "a move cannot win for the mover",
        "win",
        "        elif mover_line:\n            self._winner = self._active\n",
        "",
    ),
    (
        "placing a piece keeps the turn",
        "next-turn",
        "self._swap()\n        return True\n\n",
        "self._swap\n        return True\n\n",
    ),
    (
        "a refused placement uses up the piece",
        "no-side-effects",
        (
            "        if cell.top_size() >= size:\n"
            "            return False\n"
            "        self._left[self._active][size - 1] -= 1\n"
        ),
        (
            "        self._left[self._active][size - 1] -= 1\n"
            "        if cell.top_size() >= size:\n"
            "            return False\n"
        ),
    ),
    (
        "a move from a wrong square returns None",
        "return-values",
        "!= self._active:\n            return False",
        "!= self._active:\n            return",
    ),
    (
        "the cells are a class variable",
        "independent-boards",
        "    def __init__(self):\n        self._cells = [Cell() for _ in range(9)]\n",
        "    _cells = [Cell() for _ in range(9)]\n\n    def __init__(self):\n",
    ),
]
