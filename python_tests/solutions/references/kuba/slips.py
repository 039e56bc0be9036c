"""Mistakes to plant in second.py, as (name, rule, old, new). The first `old` becomes `new`."""

SLIPS = [
    (
        "plays on after a win",
        "game-over",
        "        if self._winner is not None:\n            return False\n",
        "",
    ),
    ("turns are not enforced", "turn", "self._turn is not None and self._turn != name", "False"),
    (
        "index 7 crashes",
        "off-board",
        "row > 6 or col < 0 or col > 6",
        "row > 7 or col < 0 or col > 7",
    ),
    ("any other letter is backward", "direction", 'direction not in ["L", "R", "F", "B"]', "False"),
    ("may push a red marble", "own-marble", "!= me.get_color():", 'not in (me.get_color(), "R"):'),
    ("square behind wraps round", "room-behind", "start > 0 and cells", "cells"),
    ("square behind unchecked at 1", "room-behind", "start > 0 and", "start > 1 and"),
    ("may drop its own marble", "own-marble-off", "fell == self._board[row][col]", "False"),
    (
        "remembers the wrong board",
        "ko",
        "self._old_board = self._board",
        "self._old_board = result[0]",
    ),
    (
        "pushed marble is left behind too",
        "push",
        'cells.insert(start, "X")',
        "cells.insert(start, self._board[row][col])",
    ),
    ("red goes to the opponent", "capture-red", "me.add_point()", "other.add_point()"),
    ("opposing marbles score", "push-off", 'result[1] == "R"', 'result[1] != "X"'),
    ("needs eight reds", "win-by-reds", ">= 7", "> 7"),
    (
        "player without marbles wins",
        "win-by-push-off",
        "== 0:\n            self._winner = name",
        "== 0:\n            self._winner = other.get_name()",
    ),
    ("stuck player does not lose", "win-by-no-move", "self.is_stuck(other.get_color())", "False"),
    (
        "refused push ends the turn",
        "no-side-effects",
        "        if result is None:",
        "        self._turn = other.get_name()\n        if result is None:",
    ),
    (
        "counts come as a list",
        "return-values",
        '(self.count("W"), self.count("B"), self.count("R"))',
        '[self.count("W"), self.count("B"), self.count("R")]',
    ),
    (
        "a red is missing",
        "start",
        '["X", "R", "R", "R", "R", "R", "X"]',
        '["X", "R", "R", "R", "R", "X", "X"]',
    ),
]
