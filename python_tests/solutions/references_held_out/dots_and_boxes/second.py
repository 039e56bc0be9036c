"""Dots and Boxes with one table for the lines that go across and one for those that go down."""


class DotsAndBoxes:
    def __init__(self, rows, columns):
        self._points = [0, 0]
        self._height = rows
        self._width = columns
        self._across = [[False] * columns for _ in range(rows + 1)]
        self._down = [[False] * (columns + 1) for _ in range(rows)]
        self._active = 1
        self._status = "PLAYING"

    def get_status(self):
        return self._status

    def get_score(self, player):
        return self._points[player - 1]

    def get_current_player(self):
        return self._active

    def _is_dot(self, r, c):
        if r < 0 or c < 0:
            return False
        return r <= self._height and c <= self._width

    def _box_done(self, r, c):
        if r not in range(self._height) or c not in range(self._width):
            return False
        top = self._across[r][c]
        bottom = self._across[r + 1][c]
        left = self._down[r][c]
        right = self._down[r][c + 1]
        return top and bottom and left and right

    def _change_player(self):
        if self._active == 1:
            self._active = 2
        else:
            self._active = 1

    def _check_end(self):
        half = self._height * self._width / 2
        first, second = self._points
        if first > half:
            self._status = "PLAYER_1_WON"
        elif second > half:
            self._status = "PLAYER_2_WON"
        elif first == half and second == half:
            self._status = "TIE"

    def draw_line(self, player, row1, column1, row2, column2):
        if self._status != "PLAYING":
            return False
        if player != self._active:
            return False
        if not self._is_dot(row1, column1) or not self._is_dot(row2, column2):
            return False

        row = min(row1, row2)
        col = min(column1, column2)
        if row1 == row2 and abs(column1 - column2) == 1:
            table = self._across
            beside = [(row - 1, col), (row, col)]
        elif column1 == column2 and abs(row1 - row2) == 1:
            table = self._down
            beside = [(row, col - 1), (row, col)]
        else:
            return False
        if table[row][col]:
            return False
        table[row][col] = True

        made = 0
        for box_row, box_col in beside:
            if self._box_done(box_row, box_col):
                made += 1
        self._points[player - 1] += made
        if made == 0:
            self._change_player()
        self._check_end()
        return True
