"""Nine Men's Morris on a list of 24 points.

Two mills at once give two removals. A man in a mill is always safe, so a player whose opponent has
only such men gets no piece for the mill.
"""

ROWS = [
    [0, 1, 2],
    [3, 4, 5],
    [6, 7, 8],
    [9, 10, 11],
    [12, 13, 14],
    [15, 16, 17],
    [18, 19, 20],
    [21, 22, 23],
]
COLUMNS = [
    [0, 9, 21],
    [3, 10, 18],
    [6, 11, 15],
    [1, 4, 7],
    [16, 19, 22],
    [8, 12, 17],
    [5, 13, 20],
    [2, 14, 23],
]
NEIGHBORS = {
    0: [1, 9],
    1: [0, 2, 4],
    2: [1, 14],
    3: [4, 10],
    4: [1, 3, 5, 7],
    5: [4, 13],
    6: [7, 11],
    7: [4, 6, 8],
    8: [7, 12],
    9: [0, 10, 21],
    10: [3, 9, 11, 18],
    11: [6, 10, 15],
    12: [8, 13, 17],
    13: [5, 12, 14, 20],
    14: [2, 13, 23],
    15: [11, 16],
    16: [15, 17, 19],
    17: [12, 16],
    18: [10, 19],
    19: [16, 18, 20, 22],
    20: [13, 19],
    21: [9, 22],
    22: [19, 21, 23],
    23: [14, 22],
}


class NineMensMorris:
    def __init__(self):
        self._board = [None] * 24
        self._unplaced = {"W": 9, "B": 9}
        self._player = "W"
        self._waiting = "B"
        self._removals = 0
        self._winner = None

    def get_point(self, point):
        return self._board[point]

    def get_men_in_hand(self, colour):
        return self._unplaced[colour]

    def get_turn(self):
        return self._player

    def get_winner(self):
        return self._winner

    def _valid(self, point):
        return point >= 0 and point <= 23

    def _count_mills(self, point):
        total = 0
        for a, b, c in ROWS + COLUMNS:
            if point in [a, b, c] and self._board[a] == self._board[b] == self._board[c]:
                total += 1
        return total

    def _has_loose_man(self, colour):
        for point in range(24):
            if self._board[point] == colour and self._count_mills(point) == 0:
                return True
        return False

    def _can_play(self, colour):
        if self._unplaced[colour] > 0 or self._board.count(colour) <= 3:
            return True
        for point in range(24):
            if self._board[point] == colour:
                for neighbor in NEIGHBORS[point]:
                    if self._board[neighbor] is None:
                        return True
        return False

    def _end_turn(self):
        men_left = self._board.count(self._waiting) + self._unplaced[self._waiting]
        if men_left < 3:
            self._winner = self._player
        if not self._can_play(self._waiting):
            self._winner = self._player
        self._player, self._waiting = self._waiting, self._player

    def place(self, colour, point):
        if self._winner is not None or colour != self._player:
            return False
        if self._removals > 0:
            return False
        if not self._valid(point):
            return False
        if self._unplaced[colour] == 0:
            return False
        if self._board[point] is not None:
            return False
        self._unplaced[colour] -= 1
        self._board[point] = colour
        self._removals = self._count_mills(point)
        if self._removals == 0:
            self._end_turn()
        return True

    def move(self, colour, source, target):
        if self._winner is not None:
            return False
        if colour != self._player or self._removals > 0:
            return False
        if not self._valid(source) or not self._valid(target):
            return False
        if self._unplaced[colour] != 0:
            return False
        if self._board[source] != colour:
            return False
        if self._board[target] is not None:
            return False
        flying = self._board.count(colour) == 3
        if not flying and target not in NEIGHBORS[source]:
            return False
        self._board[source] = None
        self._board[target] = colour
        self._removals = self._count_mills(target)
        if self._removals == 0:
            self._end_turn()
        return True

    def remove(self, colour, point):
        if self._winner is not None or colour != self._player:
            return False
        if self._removals == 0:
            return False
        if not self._valid(point):
            return False
        if self._board[point] != self._waiting:
            return False
        if self._count_mills(point) > 0:
            if not self._has_loose_man(self._waiting):
                self._removals = 0
                self._end_turn()
            return False
        self._board[point] = None
        self._removals -= 1
        if self._removals == 0:
            self._end_turn()
        return True
