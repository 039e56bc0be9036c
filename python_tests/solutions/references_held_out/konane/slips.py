"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    ("the colors of the stones are swapped", "start", "r % 2 == 0", "r % 2 == 1"),
    (
        "the winner may go on jumping",
        "game-over",
        "        if self._winner is not None:\n            return False\n",
        "",
    ),
    (
        "anyone may jump",
        "turn-order",
        "        if self._player != player:\n            return False\n",
        "",
    ),
    (
        "anyone may remove",
        "turn-order",
        "        if player != self._player:\n            return False\n",
        "",
    ),
    ("row 0 is accepted", "on-board", "1 <= int(", "0 <= int("),
    ("the end of a jump may be off the board", "on-board", " or not self._is_square(end)", ""),
    (
        "the owner is checked on the wrong square",
        "own-stone",
        "self.get_stone(start)",
        "self.get_stone(end)",
    ),
    (
        "a jump may start on an empty square",
        "own-stone",
        "self.get_stone(start) != player",
        "self.get_stone(start) == self._opponent()",
    ),
    ("a third stone may be removed", "two-removals", "self._removed > 1", "self._removed > 2"),
    ("one corner is left out", "opening", ', "f6"]', "]"),
    ("white may open far from the hole", "opening", "gap != 1", "gap < 1"),
    (
        "diagonal jumps are accepted",
        "straight",
        "        if r1 != r2 and c1 != c2:\n            return False\n",
        "",
    ),
    ("a double jump is too long", "straight", "distance not in (2, 4)", "distance != 2"),
    (
        "a stone may hop over a hole",
        "path",
        "            if self._board[r + dr][c + dc] != enemy:\n                return False\n",
        "",
    ),
    (
        "only the last landing is checked",
        "path",
        'self._board[r][c] != "-"',
        'self._board[r2][c2] != "-"',
    ),
    (
        "the jumper stays on its old square too",
        "move",
        'self._board[r1][c1] = "-"',
        'self._board[r1][c1] == "-"',
    ),
    (
        "the old square is cleared before it is copied",
        "move",
        'self._board[r2][c2] = self._board[r1][c1]\n        self._board[r1][c1] = "-"',
        'self._board[r1][c1] = "-"\n        self._board[r2][c2] = self._board[r1][c1]',
    ),
    (
        "only the last jumped stone is captured",
        "capture",
        "jumped.append((r + dr, c + dc))",
        "jumped = [(r + dr, c + dc)]",
    ),
    (
        "the last row and column are not searched for jumps",
        "win",
        "for i in range(6)",
        "for i in range(5)",
    ),
    ("the stuck player wins", "win", "self._winner = self._player", "self._winner = waiting"),
    (
        "a refused jump captures on its way",
        "no-side-effects",
        "jumped.append((r + dr, c + dc))",
        'self._board[r + dr][c + dc] = "-"',
    ),
    (
        "a removal returns nothing",
        "return-values",
        "        return True\n\n    def jump",
        "\n    def jump",
    ),
    (
        "the board is a class variable",
        "independent-boards",
        (
            "    def __init__(self):\n"
            '        self._board = [list("BWBWBW" if r % 2 == 0 else "WBWBWB") for r in range(6)]\n'
        ),
        (
            '    _board = [list("BWBWBW" if r % 2 == 0 else "WBWBWB") for r in range(6)]\n'
            "\n"
            "    def __init__(self):\n"
        ),
    ),
]
