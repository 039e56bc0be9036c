class FBoard:
    """A game where x tries to reach row 7 and o tries to trap x."""

    def __init__(self):
        self._board = []
        for i in range(8):
            row = []
            for j in range(8):
                row.append("")
            self._board.append(row)
        for col in range(0, 8, 2):
            self._board[7][col] = "o"
        self._board[0][3] = "x"
        self._x_row = 0
        self._x_col = 3
        self._state = "UNFINISHED"

    def get_game_state(self):
        return self._state

    def x_can_move(self):
        """True if x has an empty diagonal square."""
        for r in [self._x_row - 1, self._x_row + 1]:
            for c in [self._x_col - 1, self._x_col + 1]:
                if r >= 0 and r <= 7 and c >= 0 and c <= 7:
                    if self._board[r][c] == "":
                        return True
        return False

    def move_x(self, row, col):
        if self._state == "UNFINISHED":
            if row >= 0 and row <= 7 and col >= 0 and col <= 7:
                if row == self._x_row + 1 or row == self._x_row - 1:
                    if col == self._x_col + 1 or col == self._x_col - 1:
                        if self._board[row][col] == "":
                            self._board[self._x_row][self._x_col] = ""
                            self._board[row][col] = "x"
                            self._x_row = row
                            self._x_col = col
                            if row == 7:
                                self._state = "X_WON"
                            return True
        return False

    def move_o(self, row1, col1, row2, col2):
        if self._state == "UNFINISHED":
            if 0 <= row1 <= 7 and 0 <= col1 <= 7:
                if 0 <= row2 <= 7 and 0 <= col2 <= 7:
                    if self._board[row1][col1] == "o":
                        if row2 == row1 - 1:
                            if col2 == col1 + 1 or col2 == col1 - 1:
                                if self._board[row2][col2] == "":
                                    self._board[row1][col1] = ""
                                    self._board[row2][col2] = "o"
                                    if not self.x_can_move():
                                        self._state = "O_WON"
                                    return True
        return False
