"""Mistakes to plant in second.py, as (name, rule, old, new). The first `old` becomes `new`."""

SLIPS = [
    ("plays on after a win", "game-over", "self._finished = True", "finished = True"),
    ("first player must begin", "turn", "self._turn = None", "self._turn = 0"),
    ("negative target wraps", "off-board", "or not self.valid(end)", "or end[0] > 3 or end[1] > 5"),
    ("bottom piece owns the stack", "own-stack", "pile[-1]", "pile[0]"),
    ("allows one piece too many", "count", "number > len(pile)", "number > len(pile) + 1"),
    (
        "allows diagonals",
        "straight-line",
        "        if end == start or",
        "        if abs(end[0] - row) + abs(end[1] - col) == number:\n"
        "            options.append(end)\n        if end == start or",
    ),
    (
        "may always go one square",
        "distance",
        "        if end == start or",
        "        options += [(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)]\n"
        "        if end == start or",
    ),
    ("carried pieces turn over", "move", "hand.insert(0, pile.pop())", "hand.append(pile.pop())"),
    ("trims only one piece", "height", "while len(pile) > 4", "if len(pile) > 4"),
    (
        "reserve goes to the opponent",
        "reserve",
        "self._reserves[me] += 1",
        "self._reserves[1 - me] += 1",
    ),
    ("captures do not add up", "capture", "self._captures[me] += 1", "self._captures[me] = 1"),
    (
        "wrong message for no reserve",
        "empty-reserve",
        '"no pieces in reserve"',
        '"invalid number of pieces"',
    ),
    ("reserve never runs down", "play-reserve", "        self._reserves[me] -= 1\n", ""),
    ("overshooting the goal does not win", "win", ">= self._needed", "== self._needed"),
    ("raises the wrong exception", "show-off-board", "raise ValueError", "raise IndexError"),
    (
        "refused reserve move spends a piece",
        "no-side-effects",
        '            return "invalid location"\n        if self._turn != me:',
        "            self._reserves[me] -= 1\n"
        '            return "invalid location"\n        if self._turn != me:',
    ),
    ("None for an empty square", "return-values", ".copy()", ".copy() or None"),
    (
        "captures belong to the class",
        "independent-boards",
        "        self._captures = [0, 0]",
        "\n    _captures = [0, 0]",
    ),
]
