"""The names that the FBoard assignment prescribes, and its rubric."""

from boardwork import _core
from boardwork._grading.model.rubric import IMPORT, Edition, Rule

FILE = "FBoard.py"
CLASS = "FBoard"
METHODS = ("move_x", "move_o", "get_game_state")

START = "start"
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
NO_SIDE_EFFECTS = "no-side-effects"
RETURN_VALUES = "return-values"
INDEPENDENT_BOARDS = "independent-boards"
PRIVATE_DATA = "private-data"
LIST_OF_LISTS = "list-of-lists"
FILE_NAME = "file-name"

_RULES = (
    Rule(IMPORT, 3, "The file imports cleanly and defines its own FBoard"),
    Rule(START, 5, "FBoard() puts the pieces on their starting squares"),
    Rule(X_MOVES, 10, "x moves one square diagonally, in any direction"),
    Rule(O_MOVES, 10, "An o moves one square diagonally, never backwards"),
    Rule(NO_TURNS, 3, "Either side may move at any time"),
    Rule(BOARD_UPDATES, 6, "A move empties one square and fills another"),
    Rule(OCCUPIED, 7, "No piece moves onto another"),
    Rule(O_SOURCE, 5, "move_o moves only from a square that holds an o"),
    Rule(OFF_BOARD_TARGET, 7, "A move to a square off the board is refused"),
    Rule(OFF_BOARD_SOURCE, 6, "A move from a square off the board is refused"),
    Rule(X_WINS, 7, "x wins when it reaches its goal, and only then"),
    Rule(O_WINS, 8, "o wins when x has no move, and only then"),
    Rule(GAME_OVER, 6, "No move is made after a win"),
    Rule(NO_SIDE_EFFECTS, 4, "Refusing a move, or asking, changes nothing"),
    Rule(RETURN_VALUES, 4, "Answers are real True or False, or a state string"),
    Rule(INDEPENDENT_BOARDS, 3, "Each board has a game of its own"),
    Rule(PRIVATE_DATA, 3, "All data members are private"),
    Rule(LIST_OF_LISTS, 2, "The board is kept as an 8x8 list of lists"),
    Rule(FILE_NAME, 1, "The file is named FBoard.py"),
)
EDITIONS = tuple(Edition(name, _RULES) for name in _core._board_editions())
