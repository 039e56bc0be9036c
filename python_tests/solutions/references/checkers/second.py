"""Checkers on a grid of letters: b and w are men, B and W are kings.

A man that is crowned by a jump keeps jumping, and the winner keeps the turn.
"""


class OutOfTurn(Exception):
    pass


class InvalidSquare(Exception):
    pass


class Checkers:
    def __init__(self):
        self._scores = [0, 0]
        self._grid = [
            list(".w.w.w.w"),
            list("w.w.w.w."),
            list(".w.w.w.w"),
            list("........"),
            list("........"),
            list("b.b.b.b."),
            list(".b.b.b.b"),
            list("b.b.b.b."),
        ]
        self._current = "black"
        self._must_use = None
        self._game_over = False

    def get_turn(self):
        return self._current

    def get_winner(self):
        if self._game_over:
            return self._current
        return None

    def get_piece(self, square):
        letter = self._grid[square[0]][square[1]]
        if letter == "b":
            return "black"
        if letter == "w":
            return "white"
        if letter == "B":
            return "black_king"
        if letter == "W":
            return "white_king"
        return None

    def get_captured_count(self, side):
        if side == "black":
            return self._scores[0]
        return self._scores[1]

    def _exists(self, row, col):
        return row >= 0 and row <= 7 and col >= 0 and col <= 7

    def _enemies(self, letter):
        if letter in "bB":
            return "wW"
        return "bB"

    def _directions(self, letter):
        if letter == "b":
            return [(-1, -1), (-1, 1)]
        if letter == "w":
            return [(1, -1), (1, 1)]
        return [(-1, -1), (-1, 1), (1, -1), (1, 1)]

    def _has_step(self, row, col):
        for y, x in self._directions(self._grid[row][col]):
            if self._exists(row + y, col + x) and self._grid[row + y][col + x] == ".":
                return True
        return False

    def _has_jump(self, row, col):
        letter = self._grid[row][col]
        for y, x in self._directions(letter):
            if self._exists(row + 2 * y, col + 2 * x):
                over = self._grid[row + y][col + x]
                beyond = self._grid[row + 2 * y][col + 2 * x]
                if over in self._enemies(letter) and beyond == ".":
                    return True
        return False

    def _is_blocked(self, letters):
        for row in range(8):
            for col in range(8):
                mine = self._grid[row][col] in letters
                if mine and (self._has_step(row, col) or self._has_jump(row, col)):
                    return False
        return True

    def play_move(self, side, start, end):
        if self._game_over:
            return False
        if side != self._current:
            raise OutOfTurn("wait for your turn")
        row1, col1 = start
        row2, col2 = end
        if not self._exists(row1, col1) or not self._exists(row2, col2):
            raise InvalidSquare("no such square")
        piece = self._grid[row1][col1]
        if piece.lower() != side[0]:
            return False
        if self._grid[row2][col2] != ".":
            return False
        size = abs(row2 - row1)
        if size != abs(col2 - col1):
            return False
        if size > 2:
            return False
        if piece == "b" and row2 > row1:
            return False
        if piece == "w" and row2 < row1:
            return False
        mid_row = (row1 + row2) // 2
        mid_col = (col1 + col2) // 2
        if size == 2 and self._grid[mid_row][mid_col] not in self._enemies(piece):
            return False
        if self._must_use is not None and (size != 2 or start != self._must_use):
            return False

        # the move is legal
        if piece == "b" and row2 == 0:
            piece = "B"
        if piece == "w" and row2 == 7:
            piece = "W"
        self._grid[row1][col1] = "."
        self._grid[row2][col2] = piece
        if size == 2:
            self._grid[mid_row][mid_col] = "."
            if side == "black":
                self._scores[0] += 1
            else:
                self._scores[1] += 1
        if size == 2 and self._has_jump(row2, col2):
            self._must_use = end
            return True

        self._must_use = None
        if self.get_captured_count(side) == 12 or self._is_blocked(self._enemies(piece)):
            self._game_over = True
        elif side == "black":
            self._current = "white"
        else:
            self._current = "black"
        return True
