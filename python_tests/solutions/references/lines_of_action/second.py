"""Lines of Action with a Piece object, or None, in each cell of a grid."""


class Piece:
    def __init__(self, color):
        self._color = color

    def get_color(self):
        return self._color


def sign(number):
    if number > 0:
        return 1
    if number < 0:
        return -1
    return 0


class LinesOfAction:
    def __init__(self):
        self._left = {"BLACK": 8, "WHITE": 8}
        self._grid = [[None] * 6 for _ in range(6)]
        for i in range(1, 5):
            self._grid[0][i] = Piece("BLACK")
            self._grid[5][i] = Piece("BLACK")
            self._grid[i][0] = Piece("WHITE")
            self._grid[i][5] = Piece("WHITE")
        self._active = "BLACK"
        self._waiting = "WHITE"
        self._game_state = "UNFINISHED"

    def get_game_state(self):
        return self._game_state

    def count_pieces(self, color):
        return self._left[color]

    def _color_at(self, row, col):
        if 0 <= row < 6 and 0 <= col < 6 and self._grid[row][col] is not None:
            return self._grid[row][col].get_color()
        return None

    def _pieces_on_line(self, row, col, row_step, col_step):
        total = 0
        for k in range(-5, 6):
            if self._color_at(row + k * row_step, col + k * col_step) is not None:
                total += 1
        return total

    def _visit(self, row, col, color, seen):
        if (row, col) in seen or self._color_at(row, col) != color:
            return
        seen.append((row, col))
        for a, b in [(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]:
            self._visit(row + a, col + b, color, seen)

    def _united(self, color):
        cells = []
        for row in range(6):
            for col in range(6):
                if self._color_at(row, col) == color:
                    cells.append((row, col))
        seen = []
        self._visit(cells[0][0], cells[0][1], color, seen)
        return len(seen) == len(cells)

    def make_move(self, origin, target):
        r1 = int(origin[1]) - 1
        c1 = ord(origin[0]) - ord("a")
        r2 = int(target[1]) - 1
        c2 = ord(target[0]) - ord("a")
        if r1 < 0 or r1 > 5 or c1 < 0 or c1 > 5:
            return False
        if r2 < 0 or r2 > 5 or c2 < 0 or c2 > 5:
            return False
        if self._game_state != "UNFINISHED":
            return False
        piece = self._grid[r1][c1]
        if piece is None:
            return False
        if piece.get_color() != self._active:
            return False
        mover = piece.get_color()
        enemy = "WHITE" if mover == "BLACK" else "BLACK"
        if origin == target:
            return False
        if self._color_at(r2, c2) == mover:
            return False
        rows = abs(r2 - r1)
        cols = abs(c2 - c1)
        if not (rows == 0 or cols == 0 or rows == cols):
            return False
        row_step = sign(r2 - r1)
        col_step = sign(c2 - c1)
        steps = max(rows, cols)
        if steps != self._pieces_on_line(r1, c1, row_step, col_step):
            return False
        for n in range(1, steps):
            if self._color_at(r1 + n * row_step, c1 + n * col_step) == enemy:
                return False
        if self._color_at(r2, c2) == enemy:
            self._left[enemy] -= 1
        self._grid[r2][c2] = piece
        self._grid[r1][c1] = None
        if self._united(mover):
            self._game_state = mover + "_WON"
        elif self._united(enemy):
            self._game_state = enemy + "_WON"
        self._active, self._waiting = self._waiting, self._active
        return True
