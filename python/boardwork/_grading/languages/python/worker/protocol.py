"""The Python worker's copy of the constants in `src/grading/protocol.rs`. A test checks that they
match."""

PIECES = ("Bishop", "Knight", "Queen", "Rook", "Pawn", "King")

# Operations
LOAD = 0
MOVE_X = 1
MOVE_O = 2
GET_STATE = 3
NEW_BOARD = 4
NEW_PIECE = 5
GET_ROW = 6
GET_COLUMN = 7
GET_COLOR = 8
CAN_MOVE = 9
CAN_KILL = 10
LOOK = 11
RELOAD = 12
NEW_GAME = 13
CALL_GAME = 14

# Codes
FALSE = 1
TRUE = 2
NOTHING = 3
FALSY = 4
TRUTHY = 5
UNFINISHED = 6
X_WON = 7
O_WON = 8
BLACK = 9
WHITE = 10
STUCK = 11
DIED = 12
OUT_OF_MEMORY = 13
OUT_OF_DISK = 14
NUMBER = 15
TEXT = 16
RAISED = 17
CELLS = 18
MISPRINT = 19
