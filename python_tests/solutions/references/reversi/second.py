"""Reversi with a grid of letters. Each direction is measured first and flipped afterwards."""

WAYS = [[-1, 0], [-1, 1], [0, 1], [1, 1], [1, 0], [1, -1], [0, -1], [-1, -1]]


class Reversi:
    def __init__(self):
        self._grid = [["."] * 6 for _ in range(6)]
        self._grid[2][2] = "W"
        self._grid[2][3] = "B"
        self._grid[3][2] = "B"
        self._grid[3][3] = "W"
        self._current = "black"
        self._over = False
        self._outcome = None

    def get_board(self):
        rows = []
        for line in self._grid:
            rows.append("".join(line))
        return rows

    def get_turn(self):
        if self._over:
            return None
        return self._current

    def get_score(self, color):
        total = 0
        for line in self._grid:
            total += line.count(self._letter(color))
        return total

    def get_result(self):
        return self._outcome

    def _letter(self, color):
        return color[0].upper()

    def _opponent(self, color):
        if color == "black":
            return "white"
        return "black"

    def _run_length(self, color, row, col, way):
        count = 0
        r = row + way[0]
        c = col + way[1]
        while 0 <= r <= 5 and 0 <= c <= 5:
            if self._grid[r][c] == ".":
                return 0
            if self._grid[r][c] == self._letter(color):
                return count
            count += 1
            r += way[0]
            c += way[1]
        return 0

    def _would_flip(self, color, row, col):
        total = 0
        for way in WAYS:
            total += self._run_length(color, row, col, way)
        return total

    def _has_move(self, color):
        for r in range(6):
            for c in range(6):
                if self._grid[r][c] == "." and self._would_flip(color, r, c) > 0:
                    return True
        return False

    def _flip_lines(self, color, row, col):
        for direction in WAYS:
            length = self._run_length(color, row, col, direction)
            for step in range(1, length + 1):
                r = row + step * direction[0]
                c = col + step * direction[1]
                self._grid[r][c] = self._letter(color)

    def _end_game(self):
        self._over = True
        black = self.get_score("black")
        white = self.get_score("white")
        if black > white:
            self._outcome = "black wins"
        elif white > black:
            self._outcome = "white wins"
        else:
            self._outcome = "tie"

    def play(self, color, row, col):
        if self._over:
            return "game over"
        if color != self._current:
            return "not your turn"
        if col < 0 or col > 5:
            return "off the board"
        if row < 0 or row > 5:
            return "off the board"
        if self._grid[row][col] != ".":
            return "square taken"
        if self._would_flip(color, row, col) == 0:
            return "nothing to flip"

        self._flip_lines(color, row, col)
        self._grid[row][col] = self._letter(color)

        enemy = self._opponent(color)
        if self._has_move(enemy):
            self._current = enemy
        elif self._has_move(color):
            self._current = color
        else:
            self._end_game()
        return "ok"
