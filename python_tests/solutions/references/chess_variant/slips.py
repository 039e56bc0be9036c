"""Mistakes to plant in second.py, as (name, rule, old, new). The first `old` becomes `new`."""

SLIPS = [
    ("plays on after a win", "game-over", 'if self._state != "UNFINISHED":', "if False:"),
    ("rank 9 wraps to rank 1", "off-board", "number < 0 or number > 7", "number > 7"),
    (
        "either side may move",
        "turn",
        "if piece.isupper() != self._white_turn:\n            return False",
        "self._white_turn = piece.isupper()",
    ),
    (
        "captures its own side",
        "own-piece",
        'target != "." and target.isupper() == piece.isupper()',
        "move_from == move_to",
    ),
    ("black pawns always go two", "pawn", "first_move = r1 == 1", "first_move = True"),
    ("pawn captures straight ahead", "pawn", "abs(c2 - c1) == 1", "abs(c2 - c1) <= 1"),
    ("knight lacks its wide jump", "knight", " or (rows == 1 and cols == 2)", ""),
    (
        "bishop has one diagonal",
        "bishop",
        "return rows == cols and",
        "return r2 - r1 == c2 - c1 and",
    ),
    ("rook stays on its file", "rook", "(rows == 0 or cols == 0)", "cols == 0"),
    (
        "queen goes anywhere that is clear",
        "queen",
        "(rows == cols or rows == 0 or cols == 0) and ",
        "",
    ),
    (
        "king checks only one distance",
        "king",
        "rows <= 1 and cols <= 1",
        "(rows == 1 or cols == 1)",
    ),
    (
        "king captures as in chess",
        "king-capture",
        'and target != ".":\n            return False\n\n        if target == ".":',
        'or target == ".":',
    ),
    (
        "pawn's double step jumps",
        "blocked",
        'return self._board[r1 + step][c1] == "."',
        "return True",
    ),
    ("blast kills pawns", "explosion", ' and self._board[r][c] not in "Pp"', ""),
    ("both kings may go", "both-kings", '"K" in victims and "k" in victims', "False"),
    ("black's win goes to white", "win", '"BLACK_WON"', '"WHITE_WON"'),
    (
        "None for an empty square",
        "return-values",
        'piece == ".":\n            return False',
        'piece == ".":\n            return None',
    ),
    ("black king and queen swapped", "start", "rnbqkbnr", "rnbkqbnr"),
]
