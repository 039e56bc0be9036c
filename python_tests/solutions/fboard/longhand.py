"""Row 7 first, with every direction written out, and the state worked out when asked."""


class FBoard:
    def __init__(self):
        self._rows = [list("O.O.O.O.")]
        while len(self._rows) < 7:
            self._rows.append(list("........"))
        self._rows.append(list("...X...."))
        self._down = 7
        self._across = 3

    def get_game_state(self):
        down, across, rows = self._down, self._across, self._rows
        if down == 0:
            return "X_WON"
        if across > 0 and rows[down - 1][across - 1] == ".":
            return "UNFINISHED"
        if across < 7 and rows[down - 1][across + 1] == ".":
            return "UNFINISHED"
        if down < 7 and across > 0 and rows[down + 1][across - 1] == ".":
            return "UNFINISHED"
        if down < 7 and across < 7 and rows[down + 1][across + 1] == ".":
            return "UNFINISHED"
        return "O_WON"

    def move_x(self, new_row, new_column):
        down = 7 - new_row
        if min(down, new_column) < 0 or max(down, new_column) >= 8:
            return False
        vertical = down == self._down + 1 or down == self._down - 1
        sideways = new_column == self._across + 1 or new_column == self._across - 1
        is_free = self._rows[down][new_column] == "."
        if vertical and sideways and is_free and self.get_game_state() == "UNFINISHED":
            self._rows[self._down][self._across] = "."
            self._down = down
            self._across = new_column
            self._rows[down][new_column] = "X"
            return True
        return False

    def move_o(self, row, column, new_row, new_column):
        if self.get_game_state() != "UNFINISHED" or row < 1 or row > 7:
            return False
        down = 7 - row
        if column < 0 or column > 7 or self._rows[down][column] != "O" or new_row + 1 != row:
            return False
        if new_column == column - 1 and column != 0 and self._rows[down + 1][column - 1] == ".":
            self._rows[down + 1][column - 1] = "O"
            self._rows[down][column] = "."
            return True
        if new_column == column + 1 and column != 7 and self._rows[down + 1][column + 1] == ".":
            self._rows[down + 1][column + 1] = "O"
            self._rows[down][column] = "."
            return True
        return False
