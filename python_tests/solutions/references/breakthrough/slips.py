"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    ("black has one rank of pawns", "start", '"", "b", "b"]', '"", "", "b"]'),
    (
        "play goes on after black's win",
        "game-over",
        'self._game_state != "UNFINISHED"',
        'self._game_state == "WHITE_WON"',
    ),
    ("file g crashes", "on-board", "col < 6", "col <= 6"),
    ("file a counts as off the board", "on-board", "0 <= col", "0 < col"),
    (
        "target is not checked",
        "on-board",
        "        if not self._inside(row2, col2):\n            return False\n",
        "",
    ),
    (
        "black may move out of turn",
        "own-pawn",
        '        if piece == "b" and self._white_to_move:\n            return False\n',
        "",
    ),
    (
        "an empty square can capture",
        "own-pawn",
        '        if piece == "":\n            return False\n',
        "",
    ),
    ("white may jump ahead", "one-forward", "return rise == 1", "return rise >= 1"),
    ("black may retreat", "one-forward", "return rise == -1", "return abs(rise) == 1"),
    ("any distance to the left", "next-file", "shift < -1 or shift > 1", "shift > 1"),
    ("two files to the right", "next-file", "shift > 1", "shift > 2"),
    (
        "own pawn is blocked only straight ahead",
        "no-self-capture",
        "if victim == piece:",
        "if victim == piece and col1 == col2:",
    ),
    ("captures straight ahead", "no-straight-capture", "if col1 == col2:", "if row1 == row2:"),
    (
        "capture is charged to the captor",
        "capture",
        "self._captured[victim] += 1",
        "self._captured[piece] += 1",
    ),
    ("the count of captures sticks at one", "capture", "] += 1", "] = +1"),
    (
        "the pawn stays on its old square too",
        "move",
        'self._board[row1][col1] = ""',
        'self._board[row1][col1] == ""',
    ),
    ("white never gets the turn back", "next-turn", "= not self._white_to_move", "= False"),
    ("black wins a rank early", "reach-win", '"b" in self._board[0]', '"b" in self._board[1]'),
    ("f6 does not win", "reach-win", "self._board[5]:", "self._board[5][0:5]:"),
    (
        "black cannot win by captures",
        "wipe-out-win",
        'self._captured["w"] == 12',
        'self._captured["w"] > 12',
    ),
    (
        "a badly shaped move costs the turn",
        "no-side-effects",
        "col2 - col1):\n",
        'col2 - col1):\n            self._white_to_move = piece == "b"\n',
    ),
    (
        "a blocked pawn returns None",
        "return-values",
        "                return False\n",
        "                return\n",
    ),
    (
        "captures are a class variable",
        "independent-boards",
        (
            '        self._captured = {"w": 0, "b": 0}\n'
            "        self._white_to_move = True\n"
            '        self._game_state = "UNFINISHED"\n'
        ),
        (
            "        self._white_to_move = True\n"
            '        self._game_state = "UNFINISHED"\n'
            "\n"
            '    _captured = {"w": 0, "b": 0}\n'
        ),
    ),
]
