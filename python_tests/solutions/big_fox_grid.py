"""A correct solution of `examples/big_fox` that keeps a grid, where the reference has squares."""


class FBoard:
    def __init__(self):
        self._board = [[""] * 10 for _ in range(10)]
        for c in range(0, 10, 2):
            self._board[9][c] = "o"
        self._board[0][5] = "x"
        self._x_row = 0
        self._x_col = 5
        self._player = "x"
        self._game_state = "UNFINISHED"

    def get_game_state(self):
        return self._game_state

    def inside(self, r, c):
        return r >= 0 and r <= 9 and c >= 0 and c <= 9

    def x_stuck(self):
        for dr, dc in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
            r = self._x_row + dr
            c = self._x_col + dc
            if self.inside(r, c) and self._board[r][c] == "":
                return False
        return True

    def move_x(self, row, column):
        if self._game_state != "UNFINISHED" or self._player != "x":
            return False
        if not self.inside(row, column):
            return False
        if abs(row - self._x_row) != 1 or abs(column - self._x_col) != 1:
            return False
        if self._board[row][column] != "":
            return False
        self._board[self._x_row][self._x_col] = ""
        self._board[row][column] = "x"
        self._x_row = row
        self._x_col = column
        self._player = "o"
        if row == 9:
            self._game_state = "X_WON"
        return True

    def move_o(self, from_row, from_column, row, column):
        if self._game_state != "UNFINISHED" or self._player != "o":
            return False
        if not self.inside(from_row, from_column) or not self.inside(row, column):
            return False
        if self._board[from_row][from_column] != "o":
            return False
        if from_row - row != 1 or abs(column - from_column) != 1:
            return False
        if self._board[row][column] != "":
            return False
        self._board[from_row][from_column] = ""
        self._board[row][column] = "o"
        self._player = "x"
        if self.x_stuck():
            self._game_state = "O_WON"
        return True
