"""Hasami Shogi with a list of lists.

The winner stays the active player, and a square off the board has None as its occupant.
"""

LETTERS = "abcdefghi"


class HasamiShogiGame:
    def __init__(self):
        self._state = "UNFINISHED"
        self._active = "BLACK"
        self._lost = {"RED": 0, "BLACK": 0}
        self._board = [["RED"] * 9] + [["NONE"] * 9 for _ in range(7)] + [["BLACK"] * 9]

    def get_game_state(self):
        return self._state

    def get_active_player(self):
        return self._active

    def get_num_captured_pieces(self, color):
        return self._lost[color]

    def to_index(self, square):
        return LETTERS.find(square[0]), int(square[1:]) - 1

    def look(self, row, col):
        if row < 0 or row > 8 or col < 0 or col > 8:
            return None
        return self._board[row][col]

    def get_square_occupant(self, square):
        row, col = self.to_index(square)
        return self.look(row, col)

    def enemy(self):
        if self._active == "BLACK":
            return "RED"
        return "BLACK"

    def remove(self, row, col):
        self._board[row][col] = "NONE"
        self._lost[self.enemy()] += 1

    def capture_line(self, row, col, dr, dc):
        steps = 1
        while self.look(row + steps * dr, col + steps * dc) == self.enemy():
            steps += 1
        if self.look(row + steps * dr, col + steps * dc) == self._active:
            for i in range(1, steps):
                self.remove(row + i * dr, col + i * dc)

    def capture_corner(self, moved_to, corner, side1, side2):
        if moved_to != side1 and moved_to != side2:
            return
        if self.get_square_occupant(corner) != self.enemy():
            return
        if self.get_square_occupant(side1) == self.get_square_occupant(side2):
            row, col = self.to_index(corner)
            self.remove(row, col)

    def make_move(self, moved_from, moved_to):
        if self._state != "UNFINISHED":
            return False
        r1, c1 = self.to_index(moved_from)
        r2, c2 = self.to_index(moved_to)
        if self.look(r1, c1) is None or self.look(r2, c2) is None:
            return False
        piece = self._board[r1][c1]
        if piece == "NONE":
            return False
        if piece == self.enemy():
            return False
        if moved_from == moved_to:
            return False
        if r1 == r2:
            between = [self._board[r1][c] for c in range(min(c1, c2) + 1, max(c1, c2))]
        elif c1 == c2:
            between = [self._board[r][c1] for r in range(min(r1, r2) + 1, max(r1, r2))]
        else:
            return False
        if "RED" in between or "BLACK" in between or self._board[r2][c2] != "NONE":
            return False

        self._board[r1][c1] = "NONE"
        self._board[r2][c2] = piece
        self.capture_line(r2, c2, -1, 0)
        self.capture_line(r2, c2, 1, 0)
        self.capture_line(r2, c2, 0, -1)
        self.capture_line(r2, c2, 0, 1)
        self.capture_corner(moved_to, "a1", "a2", "b1")
        self.capture_corner(moved_to, "a9", "a8", "b9")
        self.capture_corner(moved_to, "i1", "i2", "h1")
        self.capture_corner(moved_to, "i9", "i8", "h9")
        if self._lost[self.enemy()] >= 8:
            self._state = self._active + "_WON"
        else:
            self._active = self.enemy()
        return True
