"""FBoard solutions."""

from solutions import HERE, edit

CORRECT = {path.stem: path.read_text("utf-8") for path in sorted((HERE / "fboard").glob("*.py"))}
CLASSIC = CORRECT["classic"]
CORNER = edit(
    CLASSIC,
    ("for col in (0, 2, 4, 6)", "for row, col in ((5, 7), (6, 6), (7, 5), (7, 7))"),
    ("self._board[7][col]", "self._board[row][col]"),
    ("[0][3]", "[0][0]"),
    ("= 0, 3", "= 0, 0"),
    ("if row == 7", "if row == col == 7"),
    ("r2 != r1 - 1 or", "abs(r2 - r1) != 1 or r2 + c2 > r1 + c1 or"),
)

_X_BOUNDS = "row < 0 or row > 7 or col < 0 or col > 7"
_O_SOURCE = "not (0 <= r1 <= 7 and 0 <= c1 <= 7)"
_O_TARGET = "not (0 <= r2 <= 7 and 0 <= c2 <= 7)"
_X_CLEARS = 'self._board[self._x_row][self._x_col] = ""'
_NEW_BOARD = 'self._board = [["" for _ in range(8)] for _ in range(8)]'
_X_START = "    def move_x(self, row, col):\n"
_O_START = "    def move_o(self, r1, c1, r2, c2):\n"
_INIT = "    def __init__(self):\n"
_NEW_STATE = 'self._state = "UNFINISHED"'


def in_move_x(line):
    return _X_START, f"{_X_START}        {line}\n"


def in_move_o(line):
    return _O_START, f"{_O_START}        {line}\n"


# For each fault: the one rule that it breaks, and the edits that introduce it.
FAULTS = {
    "negative source wraps": (
        "off-board-source",
        (_O_SOURCE, "r1 > 7 or c1 > 7 or c1 < -8 or r1 < -8"),
    ),
    "source past the edge": ("off-board-source", (_O_SOURCE, "r1 < 0 or c1 < 0")),
    "target past the edge": (
        "off-board-target",
        (_X_BOUNDS, "row < 0 or col < 0 or self._board[row][col] is None"),
    ),
    "negative target wraps": ("off-board-target", (_O_TARGET, "r2 > 7 or c2 > 7")),
    "trap test reads past the edge": ("o-wins", ("0 <= c <= 7 and", "0 <= c and")),
    "None for a refusal": ("return-values", ("return False  # o: source", "return None")),
    "None for every refusal": ("return-values", ("return False", "return None")),
    "None for a move": ("return-values", ("return True  # x: moved", "pass")),
    "None for a win": ("return-values", ('self._state = "X_WON"', 'self._state = "X_WON"; return')),
    "1 and 0": ("return-values", ("return False", "return 0"), ("return True", "return 1")),
    "strings for both": (
        "return-values",
        ("False  #", "'False'  #"),
        ("True  #", "'True'  #"),
        ("    return False\n        if", "    return 'False'\n        if"),
        ("return False\n        self", "return 'False'\n        self"),
    ),
    "words for a refusal": ("return-values", ("return False  # x: shape", "return 'Invalid'")),
    "state is no string": ("return-values", ("return self._state", "return [self._state]")),
    "o moves straight": ("o-moves", ("abs(c2 - c1) != 1", "abs(c2 - c1) > 1")),
    "o moves backwards": ("o-moves", ("r2 != r1 - 1", "abs(r2 - r1) != 1")),
    "o cannot leave column 0": ("o-moves", ("0 <= c1 <= 7", "0 < c1 <= 7")),
    "x cannot go back": ("x-moves", ("abs(row - self._x_row) != 1", "row - self._x_row != 1")),
    "x falls through with None": (
        "x-moves return-values",
        in_move_x("if (row - self._x_row, col - self._x_col) == (-1, 1): return None"),
    ),
    "source never checked": ("o-source", ('self._board[r1][c1] != "o"', "False")),
    "o moves the x": ("o-source", ('self._board[r1][c1] != "o"', 'self._board[r1][c1] == ""')),
    "trap not noticed at an edge": ("o-wins", ("0 <= c <= 7 and", "-1 <= c <= 7 and")),
    "trap declared too soon": ("o-wins", (", (-1, -1)):", "):")),
    "x wins too soon": ("x-wins", ("if row == 7", "if row >= 6")),
    "x never wins": ("x-wins", ("if row == 7", "if row == 8")),
    "misspelt win": ("o-wins", ('"O_WON"', '"O_WINS"')),
    "o lands on o": ("occupied", ('self._board[r2][c2] != ""', 'self._board[r2][c2] == "x"')),
    "x lands on o": ("occupied", ('self._board[row][col] != ""', "False")),
    "x leaves a trail": ("board-updates", (_X_CLEARS, "pass")),
    "o leaves a trail": ("board-updates", ('self._board[r1][c1] = ""', "pass")),
    "o vanishes": ("board-updates", ('self._board[r2][c2] = "o"', "pass")),
    "x forgets where it is": ("board-updates", ("self._x_row, self._x_col = row, col", "pass")),
    "x is never redrawn": (
        "board-updates",
        (_X_CLEARS, "pass"),
        ('self._board[row][col] = "x"', "pass"),
    ),
    "o vanishes one way": ("board-updates", ('[r2][c2] = "o"', '[r2][c2] = "o" * (c2 > c1)')),
    "no o at all": ("start", ("(0, 2, 4, 6)", "()")),
    "x tires": (
        "return-values",
        (_NEW_STATE, f"{_NEW_STATE}; self._moves = 0"),
        ("return True  # x: moved", "self._moves += 1; return self._moves < 500"),
    ),
    "moves after a win": ("game-over", ("return False  # o: over", "pass")),
    "win is noticed only when asked": (
        "game-over",
        ("if row == 7", "if False"),
        (
            "return self._state",
            'if self._x_row == 7: self._state = "X_WON"\n        return self._state',
        ),
    ),
    "refused but made": (
        "no-side-effects",
        ("return False  # x: shape", "self._x_row, self._x_col = row, col; return False"),
    ),
    "refusal loses the piece": (
        "no-side-effects",
        ("abs(c2 - c1) != 1:\n", 'abs(c2 - c1) != 1:\n            self._board[r1][c1] = ""\n'),
    ),
    "takes turns": (
        "no-turns",
        (_NEW_STATE, f"{_NEW_STATE}; self._turn = 'x'"),
        in_move_x("if self._turn != 'x': return False"),
        in_move_o("if self._turn != 'o': return False"),
        ("return True  # x: moved", "self._turn = 'o'; return True"),
        ("return True  # o: moved", "self._turn = 'x'; return True"),
    ),
    "shared board": (
        "independent-boards",
        (f"{_INIT}        {_NEW_BOARD}\n", f"    {_NEW_BOARD[5:]}\n{_INIT}"),
    ),
    "board reset by the next": ("independent-boards", (_NEW_BOARD, f"FBoard{_NEW_BOARD[4:]}")),
    "crash on the first board only": (
        "off-board-target",
        (_INIT, f"    _made = 0\n{_INIT}        FBoard._made += 1\n"),
        in_move_x("if row > 7 and FBoard._made == 1: raise IndexError"),
    ),
    "x starts elsewhere": ("start", ("[0][3]", "[0][5]"), ("= 0, 3", "= 0, 5")),
    "x starts on the other colour": ("start", ("[0][3]", "[0][4]"), ("= 0, 3", "= 0, 4")),
    "o start elsewhere": ("start", ("(0, 2, 4, 6)", "(1, 3, 5, 7)")),
    "an o is missing": ("start", ("(0, 2, 4, 6)", "(0, 2, 4)")),
    "public member": ("private-data", ("self._state", "self.state")),
    "public member after a win": ("private-data", ('= "O_WON"', '= self.winner = "O_WON"')),
    "dictionary for a board": (
        "list-of-lists",
        (_NEW_BOARD, 'self._board = {r: dict.fromkeys(range(8), "") for r in range(8)}'),
    ),
}


def faulty(*names):
    return edit(CLASSIC, *(change for name in names for change in FAULTS[name][1:]))
