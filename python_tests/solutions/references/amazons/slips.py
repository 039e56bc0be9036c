"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    (
        "an amazon starts one square to the right",
        "start",
        "self._cells[0][3] = 2",
        "self._cells[0][4] = 2",
    ),
    (
        "play goes on after a win",
        "game-over",
        "        if self._winner != 0:\n            return False\n",
        "",
    ),
    ("an arrow cannot reach square 25", "on-board", "arrow > 25", "arrow >= 25"),
    ("a start of 26 crashes", "on-board", "start < 1 or start > 25", "start < 1"),
    ("either player's amazon may move", "own-amazon", "amazon != player", "amazon not in (1, 2)"),
    (
        "an empty square may be moved",
        "own-amazon",
        "amazon != player",
        "amazon in (opponent, FIRE)",
    ),
    (
        "an amazon may stand still",
        "move-line",
        "        if y == end_y and x == end_x:\n            return False\n",
        "",
    ),
    (
        "an amazon cannot use one diagonal",
        "move-line",
        "abs(end_y - y) != abs(end_x - x)",
        "end_y - y != end_x - x",
    ),
    (
        "an amazon walks through other amazons",
        "move-clear",
        "self._cells[y][x] != EMPTY",
        "self._cells[y][x] == FIRE",
    ),
    (
        "only an amazon's last square is checked",
        "move-clear",
        "            if self._cells[y][x] != EMPTY:\n                return False\n",
        "        if self._cells[y][x] != EMPTY:\n            return False\n",
    ),
    (
        "an amazon may shoot its own square",
        "arrow-line",
        "        if tall + wide == 0:\n            return False\n",
        "",
    ),
    (
        "an arrow may fly like a knight",
        "arrow-line",
        "tall > 0 and wide > 0",
        "tall > 1 and wide > 1",
    ),
    (
        "an arrow's last square is not checked",
        "arrow-clear",
        "range(max(tall, wide))",
        "range(max(tall, wide) - 1)",
    ),
    (
        "the square just left blocks the arrow",
        "arrow-clear",
        (
            "        self._cells[sr][sc] = EMPTY\n"
            "        if not self._can_shoot(er, ec, ar, ac):\n"
            "            self._cells[sr][sc] = amazon\n"
            "            return False\n"
        ),
        (
            "        if not self._can_shoot(er, ec, ar, ac):\n"
            "            return False\n"
            "        self._cells[sr][sc] = EMPTY\n"
        ),
    ),
    (
        "the amazon is not put on its new square",
        "move",
        "self._cells[er][ec] = amazon",
        "self._cells[er][ec] == amazon",
    ),
    ("the arrow burns nothing", "burn", "        self._cells[ar][ac] = FIRE\n", ""),
    ("player 2 keeps the turn", "next-turn", "self._turns_taken += 1", "self._turns_taken = +1"),
    ("both amazons must be stuck", "win", "stuck > 0", "stuck > 1"),
    ("the stuck player wins", "win", "self._winner = player", "self._winner = opponent"),
    ("free squares in the last column are missed", "win", "min(col + 2, 5)", "min(col + 2, 4)"),
    (
        "a refused shot removes the amazon",
        "no-side-effects",
        "            self._cells[sr][sc] = amazon\n",
        "",
    ),
    (
        "the winning turn returns the state",
        "return-values",
        "            self._winner = player\n",
        "            self._winner = player\n            return self.get_game_state()\n",
    ),
    (
        "the grid is a class variable",
        "independent-boards",
        "    def __init__(self):\n        self._cells = [[EMPTY] * 5 for _ in range(5)]\n",
        "    _cells = [[EMPTY] * 5 for _ in range(5)]\n\n    def __init__(self):\n",
    ),
]
