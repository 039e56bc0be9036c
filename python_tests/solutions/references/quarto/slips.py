"""Beginners' errors for second.py: (name, rule, text to find once, text to put in its place)."""

SLIPS = [
    (
        "player 2 begins",
        "start",
        "self._active = 1\n        self._must_place",
        "self._active = 2\n        self._must_place",
    ),
    (
        "pieces may be given after the end",
        "game-over",
        '        if self._finished:\n            return "game over"\n',
        "",
    ),
    (
        "only player 1's win stops the giving",
        "game-over",
        "if self._finished:",
        "if self._winner == 1:",
    ),
    (
        "anyone may place",
        "turn-order",
        '        if self._active != player:\n            return "not your turn"\n',
        "",
    ),
    (
        "player 1 may always give",
        "turn-order",
        "player != self._active",
        "player == 2 and self._active == 1",
    ),
    (
        "a piece may be given before placing",
        "phase",
        '        if self._must_place:\n            return "place your piece first"\n',
        "",
    ),
    ("a piece may be placed twice", "phase", "if not self._must_place:", 'if self._chosen == "":'),
    ("piece 0 is refused", "piece-range", "piece < 0", "piece <= 0"),
    ("piece 16 crashes", "piece-range", "piece > 15", "piece > 16"),
    (
        "only the last piece counts as used",
        "piece-used",
        "if self._used[piece]:",
        'if self._chosen == format(piece, "04b"):',
    ),
    ("column 4 runs into the next row", "square-range", "column > 3", "row > 3"),
    ("row -1 wraps round", "square-range", "row < 0 or ", ""),
    (
        "piece 0 may be covered",
        "square-taken",
        'self._cells[index] != ""',
        '"1" in self._cells[index]',
    ),
    ("a given piece stays free", "give", "self._used[piece] = True", "self._used[piece] == True"),
    ("the turn never returns to player 1", "next-turn", "if player == 1:", "if player == 1 or 2:"),
    (
        "placing hands the turn over",
        "next-turn",
        "  # The same player gives next.\n",
        "\n        self._active = 3 - player\n",
    ),
    (
        "the piece is never put on the board",
        "place",
        "self._cells[index] = self._chosen",
        "self._cells[index] == self._chosen",
    ),
    ("four zeros do not agree", "win", "ones == 4 or ones == 0", "ones == 4"),
    ("the last trait is never compared", "win", "for digit in range(4):", "for digit in range(3):"),
    ("one diagonal is never checked", "win", " or self._match(3, 3)", ""),
    ("the draw comes one piece early", "draw", 'count("") == 0', 'count("") <= 1'),
    (
        "a taken square costs the piece",
        "no-side-effects",
        '            return "square taken"',
        '            self._must_place = False\n            return "square taken"',
    ),
    ("the free pieces come as a tuple", "return-values", "return free", "return tuple(free)"),
    (
        "the used pieces are a class variable",
        "independent-boards",
        (
            "    def __init__(self):\n"
            '        self._cells = [""] * 16\n'
            "        self._used = [False] * 16\n"
        ),
        ('    _used = [False] * 16\n\n    def __init__(self):\n        self._cells = [""] * 16\n'),
    ),
]
