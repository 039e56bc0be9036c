"""Amazons on a grid of numbers: 0 is empty, 1 and 2 are the players, and 9 is burned."""

EMPTY = 0
FIRE = 9


class Amazons:
    def __init__(self):
        self._cells = [[EMPTY] * 5 for _ in range(5)]
        self._cells[4][1] = 1
        self._cells[4][3] = 1
        self._cells[0][1] = 2
        self._cells[0][3] = 2
        self._turns_taken = 0
        self._winner = 0

    def get_game_state(self):
        if self._winner == 0:
            return "IN_PLAY"
        return "PLAYER_" + str(self._winner) + "_WON"

    def _locate(self, number):
        return (number - 1) // 5, (number - 1) % 5

    def _toward(self, value, goal):
        if value < goal:
            return value + 1
        if value > goal:
            return value - 1
        return value

    def _can_walk(self, y, x, end_y, end_x):
        if y == end_y and x == end_x:
            return False
        if y != end_y and x != end_x and abs(end_y - y) != abs(end_x - x):
            return False
        while (y, x) != (end_y, end_x):
            y = self._toward(y, end_y)
            x = self._toward(x, end_x)
            if self._cells[y][x] != EMPTY:
                return False
        return True

    def _can_shoot(self, row, col, hit_row, hit_col):
        tall = abs(hit_row - row)
        wide = abs(hit_col - col)
        if tall + wide == 0:
            return False
        if tall > 0 and wide > 0 and tall != wide:
            return False
        for _ in range(max(tall, wide)):
            row = self._toward(row, hit_row)
            col = self._toward(col, hit_col)
            if self._cells[row][col] in (1, 2, FIRE):
                return False
        return True

    def _free_around(self, row, col):
        free = 0
        for r in range(max(row - 1, 0), min(row + 2, 5)):
            for c in range(max(col - 1, 0), min(col + 2, 5)):
                if self._cells[r][c] == EMPTY:
                    free += 1
        return free

    def _is_stuck(self, who):
        stuck = 0
        for row in range(5):
            for col in range(5):
                if self._cells[row][col] == who and self._free_around(row, col) == 0:
                    stuck += 1
        return stuck > 0

    def take_turn(self, start, end, arrow):
        if self._winner != 0:
            return False
        if start < 1 or start > 25:
            return False
        if end < 1 or end > 25:
            return False
        if arrow < 1 or arrow > 25:
            return False
        player = self._turns_taken % 2 + 1
        opponent = 2 if player == 1 else 1
        sr, sc = self._locate(start)
        er, ec = self._locate(end)
        ar, ac = self._locate(arrow)
        amazon = self._cells[sr][sc]
        if amazon != player:
            return False
        if not self._can_walk(sr, sc, er, ec):
            return False
        self._cells[sr][sc] = EMPTY
        if not self._can_shoot(er, ec, ar, ac):
            self._cells[sr][sc] = amazon
            return False
        self._cells[er][ec] = amazon
        self._cells[ar][ac] = FIRE
        if self._is_stuck(opponent):
            self._winner = player
        self._turns_taken += 1
        return True
