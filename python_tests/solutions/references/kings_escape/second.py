"""The king's escape with a list of squares for each side, and the king kept apart."""


class KingsEscape:
    def __init__(self):
        self._raiders = [(0, 3), (1, 3), (5, 3), (6, 3), (3, 0), (3, 1), (3, 5), (3, 6)]
        self._guards = [(2, 3), (4, 3), (3, 2), (3, 4)]
        self._king = (3, 3)
        self._turn = "raiders"
        self._winner = None

    def get_piece(self, square):
        if square in self._raiders:
            return "R"
        if square in self._guards:
            return "G"
        if square == self._king:
            return "K"
        return None

    def get_side_to_move(self):
        return self._turn

    def get_winner(self):
        return self._winner

    def _team(self, square):
        piece = self.get_piece(square)
        if piece is None:
            return None
        if piece == "R":
            return "raiders"
        return "guards"

    def _is_corner(self, square):
        return square[0] in (0, 6) and square[1] in (0, 6)

    def _row_is_clear(self, row, col1, col2):
        for col in range(min(col1, col2) + 1, max(col1, col2)):
            if self.get_piece((row, col)) is not None:
                return False
        return True

    def _column_is_clear(self, col, row1, row2):
        step = 1 if row2 > row1 else -1
        for row in range(row1 + step, row2, step):
            if self.get_piece((row, col)) is not None:
                return False
        return True

    def _validate(self, start, end):
        piece = self.get_piece(start)
        if self._team(start) != self._turn:
            raise ValueError("You have no piece there")
        if end[0] < 0 or end[0] > 6:
            raise ValueError("No such row")
        if end[1] < 0 or end[1] > 6:
            raise ValueError("No such column")
        if self._is_corner(end) and piece != "K":
            raise ValueError("Corners are for the king")
        if self.get_piece(end) is not None:
            raise ValueError("That square is taken")
        if start[0] == end[0]:
            clear = self._row_is_clear(start[0], start[1], end[1])
        elif start[1] == end[1]:
            clear = self._column_is_clear(start[1], start[0], end[0])
        else:
            raise ValueError("Not a straight line")
        if not clear:
            raise ValueError("Something is in the way")
        if self._winner is not None:
            raise ValueError("The game has ended")

    def _remove(self, square):
        if square in self._raiders:
            self._raiders.remove(square)
        elif square in self._guards:
            self._guards.remove(square)
        else:
            self._king = None
            self._winner = "raiders"

    def move(self, start, end):
        self._validate(start, end)
        me = self._turn
        if start in self._raiders:
            self._raiders[self._raiders.index(start)] = end
        elif start in self._guards:
            self._guards.remove(start)
            self._guards.append(end)
        else:
            self._king = end
            if self._is_corner(self._king):
                self._winner = "guards"

        count = 0
        for down, right in [(0, 1), (1, 0), (0, -1), (-1, 0)]:
            victim = (end[0] + down, end[1] + right)
            beyond = (victim[0] + down, victim[1] + right)
            if self._team(victim) is None or self._team(victim) == me:
                continue
            by_friend = self._team(beyond) == me
            by_corner = self._is_corner(beyond)
            if by_friend or by_corner:
                self._remove(victim)
                count += 1

        if me == "raiders":
            self._turn = "guards"
        else:
            self._turn = "raiders"
        return count
