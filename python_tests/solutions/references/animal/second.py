"""The animal game on a grid of two-letter strings. Capital letters work as column names too."""


class AnimalGame:
    def __init__(self):
        self._grid = [
            ["tB", "tH", "tF", "tO", "tF", "tH", "tB"],
            ["--", "--", "--", "--", "--", "--", "--"],
            ["--", "--", "--", "--", "--", "--", "--"],
            ["--", "--", "--", "--", "--", "--", "--"],
            ["--", "--", "--", "--", "--", "--", "--"],
            ["--", "--", "--", "--", "--", "--", "--"],
            ["aB", "aH", "aF", "aO", "aF", "aH", "aB"],
        ]
        self._moves_made = 0
        self._result = "UNFINISHED"

    def get_game_state(self):
        return self._result

    def _convert(self, text):
        row = int(text[1]) - 1
        col = ord(text[0].lower()) - ord("a")
        return row, col

    def _on_board(self, row, col):
        return row >= 0 and row <= 6 and col >= 0 and col <= 6

    def _sign(self, number):
        if number > 0:
            return 1
        if number < 0:
            return -1
        return 0

    def _path_clear(self, r1, c1, r2, c2):
        row_step = self._sign(r2 - r1)
        col_step = self._sign(c2 - c1)
        row = r1 + row_step
        col = c1 + col_step
        while row != r2 or col != c2:
            if self._grid[row][col] != "--":
                return False
            row += row_step
            col += col_step
        return True

    def _badger_ok(self, rows, cols):
        if rows == 1 and cols == 1:
            return True
        return (rows == 0 or cols == 0) and rows + cols <= 3

    def _owl_ok(self, rows, cols):
        if rows + cols == 1:
            return True
        return rows == cols and rows <= 2

    def _fox_ok(self, rows, cols):
        return (rows, cols) in [(2, 0), (0, 2), (1, 1)]

    def _hare_ok(self, rows, cols):
        if rows == 3 and cols == 3:
            return True
        return rows + cols == 1

    def make_move(self, from_square, to_square):
        if self._result != "UNFINISHED":
            return False
        r1, c1 = self._convert(from_square)
        r2, c2 = self._convert(to_square)
        if not self._on_board(r1, c1) or not self._on_board(r2, c2):
            return False
        color = "t" if self._moves_made % 2 == 0 else "a"
        piece = self._grid[r1][c1]
        victim = self._grid[r2][c2]
        if piece == "--":
            return False
        if piece[0] != color:
            return False
        # this also stops a move to the same square
        if victim[0] == piece[0]:
            return False

        rows = abs(r2 - r1)
        cols = abs(c2 - c1)
        if piece[1] == "B":
            legal = self._badger_ok(rows, cols) and self._path_clear(r1, c1, r2, c2)
        elif piece[1] == "O":
            legal = self._owl_ok(rows, cols) and self._path_clear(r1, c1, r2, c2)
        elif piece[1] == "F":
            legal = self._fox_ok(rows, cols)
        else:
            legal = self._hare_ok(rows, cols)
        if not legal:
            return False

        self._grid[r2][c2] = piece
        self._grid[r1][c1] = "--"
        self._moves_made += 1
        if victim == "aO":
            self._result = "TANGERINE_WON"
        if victim == "tO":
            self._result = "AMETHYST_WON"
        return True
