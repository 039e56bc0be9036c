"""Konane on a list of rows. B and W are stones, and a dash is an empty square."""


class Konane:
    def __init__(self):
        self._board = [list("BWBWBW" if r % 2 == 0 else "WBWBWB") for r in range(6)]
        self._player = "black"
        self._removed = 0
        self._first_hole = None
        self._winner = None

    def get_winner(self):
        return self._winner

    def get_turn(self):
        return self._player

    def get_stone(self, square):
        row, col = self._convert(square)
        if self._board[row][col] == "B":
            return "black"
        if self._board[row][col] == "W":
            return "white"
        return None

    def _convert(self, square):
        return int(square[1]) - 1, ord(square[0]) - ord("a")

    def _is_square(self, square):
        return square[0] in "abcdef" and 1 <= int(square[1]) <= 6

    def _opponent(self):
        if self._player == "black":
            return "white"
        return "black"

    def _has_jump(self, mark):
        lines = []
        for i in range(6):
            lines.append("".join(self._board[i]))
            lines.append("".join(cells[i] for cells in self._board))
        other = "W" if mark == "B" else "B"
        for line in lines:
            if mark + other + "-" in line or "-" + other + mark in line:
                return True
        return False

    def _finish_move(self):
        waiting = self._opponent()
        if self._removed >= 2 and not self._has_jump(waiting[0].upper()):
            self._winner = self._player
        else:
            self._player = waiting

    def remove(self, player, square):
        if self._removed > 1:
            return False
        if player != self._player:
            return False
        if not self._is_square(square):
            return False
        if self.get_stone(square) != player:
            return False
        row, col = self._convert(square)
        if player == "black":
            if square not in ["a1", "c3", "d4", "f6"]:
                return False
            self._first_hole = (row, col)
        else:
            gap = abs(row - self._first_hole[0]) + abs(col - self._first_hole[1])
            if gap != 1:
                return False
        self._board[row][col] = "-"
        self._removed += 1
        self._finish_move()
        return True

    def jump(self, player, start, end):
        if self._winner is not None:
            return False
        if self._player != player:
            return False
        if not self._is_square(start) or not self._is_square(end):
            return False
        if self.get_stone(start) != player:
            return False
        r1, c1 = self._convert(start)
        r2, c2 = self._convert(end)
        if r1 != r2 and c1 != c2:
            return False
        distance = max(abs(r2 - r1), abs(c2 - c1))
        if distance not in (2, 4):
            return False
        dr = (r2 - r1) // distance
        dc = (c2 - c1) // distance
        enemy = "W" if player == "black" else "B"
        jumped = []
        r, c = r1, c1
        for _ in range(distance // 2):
            if self._board[r + dr][c + dc] != enemy:
                return False
            jumped.append((r + dr, c + dc))
            r += 2 * dr
            c += 2 * dc
            if self._board[r][c] != "-":
                return False
        for r, c in jumped:
            self._board[r][c] = "-"
        self._board[r2][c2] = self._board[r1][c1]
        self._board[r1][c1] = "-"
        self._finish_move()
        return True
