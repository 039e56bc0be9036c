"""Pente on a list of rows, with an empty string for an empty point."""


class Pente:
    def __init__(self):
        self._grid = [[""] * 7 for _ in range(7)]
        self._taken = {"X": 0, "O": 0}
        self._x_to_move = True
        self._first_move = True
        self._result = "UNFINISHED"

    def get_state(self):
        return self._result

    def get_captures(self, player):
        return self._taken[player] // 2

    def get_point(self, row, column):
        return self._grid[row][column]

    def _holds(self, r, c, stone):
        if r < 0 or c < 0 or r > 6 or c > 6:
            return False
        return self._grid[r][c] == stone

    def _count(self, r, c, dr, dc, stone):
        total = 0
        while self._holds(r + dr, c + dc, stone):
            total += 1
            r += dr
            c += dc
        return total

    def _take_pairs(self, r, c, mine):
        theirs = "O" if mine == "X" else "X"
        found = False
        for dr in range(-1, 2):
            for dc in range(-1, 2):
                if self._count(r, c, dr, dc, theirs) != 2:
                    continue
                if self._holds(r + 3 * dr, c + 3 * dc, mine):
                    self._grid[r + dr][c + dc] = ""
                    self._grid[r + 2 * dr][c + 2 * dc] = ""
                    self._taken[mine] += 2
                    found = True
        return found

    def _has_five(self, r, c, stone):
        for dr, dc in [(1, 0), (0, 1), (1, 1), (-1, 1)]:
            ahead = self._count(r, c, dr, dc, stone)
            behind = self._count(r, c, -dr, -dc, stone)
            if ahead + behind + 1 == 5:
                return True
        return False

    def _is_full(self):
        for line in self._grid:
            if "" in line:
                return False
        return True

    def place(self, player, row, column):
        if self._result != "UNFINISHED":
            return "game is over"
        expected = "X" if self._x_to_move else "O"
        if player != expected:
            return "not your turn"
        if row < 0 or row >= 7 or column < 0 or column >= 7:
            return "off the board"
        if self._grid[row][column] != "":
            return "point is taken"
        if self._first_move:
            if row != 3 or column != 3:
                return "start in the center"
            self._first_move = False

        self._grid[row][column] = player
        self._x_to_move = not self._x_to_move
        message = "placed"
        if self._take_pairs(row, column, player):
            message = "captured"

        if self._has_five(row, column, player):
            self._result = player + "_WON"
            message = "five in a row"
        elif self._taken[player] >= 6:
            self._result = f"{player}_WON"
            message = "won by captures"
        elif self._is_full():
            self._result = "DRAW"
            message = "draw"
        return message
