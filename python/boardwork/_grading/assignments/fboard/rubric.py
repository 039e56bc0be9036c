"""The names that the FBoard assignment prescribes, and its rubric."""

from dataclasses import replace
from functools import cache

from boardwork import _core
from boardwork._grading.assignments.one_class import (
    FILE_NAME,
    INDEPENDENT_BOARDS,
    NO_SIDE_EFFECTS,
    PRIVATE_DATA,
    RETURN_VALUES,
    START,
)
from boardwork._grading.model.edition import IMPORT, Edition, Rule, Rules

FILE = "FBoard.py"
CLASS = "FBoard"
METHODS = {"move_x": 2, "move_o": 4, "get_game_state": 0}
"""The number of parameters of each method that the assignment prescribes."""
KEYS = {"file": FILE, "class": CLASS} | {name: name for name in METHODS}
"""The default file, class and method names, by their keys in an edition file's `[names]` table."""

X_MOVES = "x-moves"
O_MOVES = "o-moves"
NO_TURNS = "no-turns"
BOARD_UPDATES = "board-updates"
OCCUPIED = "occupied"
O_SOURCE = "o-source"
OFF_BOARD_TARGET = "off-board-target"
OFF_BOARD_SOURCE = "off-board-source"
X_WINS = "x-wins"
O_WINS = "o-wins"
GAME_OVER = "game-over"
LIST_OF_LISTS = "list-of-lists"
_ABOUT_FORM = (IMPORT, PRIVATE_DATA, LIST_OF_LISTS, FILE_NAME)

# The rules that must work before a script can move a piece to a given square. A fault in any of
# them can block other rules. That includes a game that ends too soon, or code that does not load.
_MOVING = (
    START,
    X_MOVES,
    O_MOVES,
    BOARD_UPDATES,
    NO_TURNS,
    O_WINS,
    X_WINS,
    RETURN_VALUES,
    NO_SIDE_EFFECTS,
    INDEPENDENT_BOARDS,
    OCCUPIED,
    IMPORT,
)
_RULES = (
    Rule(IMPORT, 3, "The file imports cleanly and defines its own FBoard", is_basic=True),
    Rule(START, 5, "FBoard() puts the pieces on their starting squares", _MOVING, is_basic=True),
    Rule(X_MOVES, 10, "x moves one square diagonally, in any direction", _MOVING),
    Rule(O_MOVES, 10, "An o moves diagonally, in its own directions only", _MOVING),
    Rule(NO_TURNS, 3, "Either side may move at any time", _MOVING),
    Rule(BOARD_UPDATES, 6, "A move empties one square and fills another", _MOVING),
    Rule(OCCUPIED, 7, "No piece moves onto another", _MOVING),
    Rule(O_SOURCE, 5, "move_o moves only from a square that holds an o", (START, O_MOVES)),
    Rule(OFF_BOARD_TARGET, 7, "A move to a square off the board is refused", _MOVING),
    Rule(OFF_BOARD_SOURCE, 6, "A move from a square off the board is refused", (START, O_MOVES)),
    Rule(
        X_WINS,
        7,
        "x wins when it reaches its goal, and only then",
        (START, X_MOVES, BOARD_UPDATES, RETURN_VALUES),
    ),
    Rule(
        O_WINS,
        8,
        "o wins when x has no move, and only then",
        (START, O_MOVES, X_MOVES, BOARD_UPDATES, RETURN_VALUES),
    ),
    Rule(GAME_OVER, 6, "No move is made after a win", (START, X_WINS, O_WINS)),
    Rule(NO_SIDE_EFFECTS, 4, "Refusing a move, or asking, changes nothing", _MOVING),
    Rule(RETURN_VALUES, 4, "Answers are real True or False, or a state string", _MOVING),
    Rule(INDEPENDENT_BOARDS, 3, "Each board has a game of its own", _MOVING),
    Rule(PRIVATE_DATA, 3, "All data members are private", (START, IMPORT)),
    Rule(LIST_OF_LISTS, 2, "The board is kept as an 8x8 list of lists", (START, IMPORT)),
    Rule(FILE_NAME, 1, "The file is named FBoard.py", (IMPORT,)),
)
EXAM_RULES = tuple(rule.name for rule in _RULES if rule.name not in _ABOUT_FORM)
"""The rules that the exam judges by making calls. The other rules are about loading, names and data
members."""
EDITIONS = tuple(Edition.build_in(name, _RULES) for name in _core._board_editions())


@cache
def apply_file(base: Edition, rules: Rules) -> Edition:
    """Builds an instructor's edition from a built-in one. The rules that no call can try in the
    instructor's game are left out."""
    triable, edition = _core._board_rules(rules), base.with_file(rules)
    left_out = tuple(name for name in EXAM_RULES if name not in triable)
    kept = tuple(rule for rule in edition.rules if rule.name not in left_out)
    return replace(edition, rules=kept, left_out=left_out)
