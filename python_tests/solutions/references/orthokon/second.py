"""Orthokon with a list of lists. Moving a piece to its own square counts as a pass."""


class OrthokonBoard:
    def __init__(self):
        self._state = "UNFINISHED"

        self._grid = [["r", "r", "r", "r"], [""] * 4, [""] * 4, ["y", "y", "y", "y"]]

    def get_current_state(self):
        return self._state

    def on_board(self, row, col):
        return row >= 0 and row <= 3 and col >= 0 and col <= 3

    def sign(self, number):
        if number > 0:
            return 1
        if number < 0:
            return -1
        return 0

    def make_move(self, row1, col1, row2, col2):
        if self._state != "UNFINISHED":
            return False
        if not self.on_board(row1, col1):
            return False
        if not self.on_board(row2, col2):
            return False
        color = self._grid[row1][col1]
        if color == "":
            return False
        if row1 == row2 and col1 == col2:
            return True
        if row1 != row2 and col1 != col2 and abs(row2 - row1) != abs(col2 - col1):
            return False

        # slide until something is in the way, then see if that is where the player asked to go
        dr = self.sign(row2 - row1)
        dc = self.sign(col2 - col1)
        row = row1
        col = col1
        while self.on_board(row + dr, col + dc) and self._grid[row + dr][col + dc] == "":
            row += dr
            col += dc
        if row != row2 or col != col2:
            return False

        self._grid[row1][col1] = ""
        self._grid[row2][col2] = color
        self.convert(row2 - 1, col2, color)
        self.convert(row2 + 1, col2, color)
        self.convert(row2, col2 - 1, color)
        self.convert(row2, col2 + 1, color)

        if self.count_pieces("y") == 0:
            self._state = "RED_WON"
        elif self.count_pieces("r") == 0:
            self._state = "YELLOW_WON"
        elif self.is_stuck("y"):
            self._state = "RED_WON"
        elif self.is_stuck("r"):
            self._state = "YELLOW_WON"
        return True

    def convert(self, row, col, color):
        if self.on_board(row, col) and self._grid[row][col] != "":
            self._grid[row][col] = color

    def count_pieces(self, color):
        total = 0
        for row in self._grid:
            total += row.count(color)
        return total

    def is_stuck(self, color):
        for row in range(4):
            for col in range(4):
                if self._grid[row][col] != color:
                    continue
                for r in range(row - 1, row + 2):
                    for c in range(col - 1, col + 2):
                        if self.on_board(r, c) and self._grid[r][c] == "":
                            return False
        return True
