class FBoard:
    """Works out the list of legal moves, then checks the move against it."""

    def __init__(self):
        """Make the board and place the pieces."""
        self._layout = [[None] * 8 for _ in range(8)]
        self._current_state = "UNFINISHED"
        self._x_down = 0
        self._x_over = 3
        self.put("X", self._x_down, self._x_over)
        for n in range(4):
            self.put("O", 7, n * 2)

    def get_game_state(self):
        """Return the state."""
        return self._current_state

    def put(self, mark, row, col):
        """Write a mark on one square."""
        self._layout[row][col] = mark

    def keep_legal(self, options):
        """Keep only the empty squares that are on the board."""
        legal = []
        for row, col in options:
            if -1 < row < 8 and -1 < col < 8:
                if self._layout[row][col] is None:
                    legal.append([row, col])
        return legal

    def x_moves(self):
        """All the squares x can go to."""
        up = self._x_down - 1
        down = self._x_down + 1
        left = self._x_over - 1
        right = self._x_over + 1
        corners = [[up, left], [up, right], [down, left], [down, right]]
        return self.keep_legal(corners)

    def o_moves(self, row, col):
        """All the squares the o on this square can go to."""
        if row not in range(8) or col not in range(8):
            return []
        if self._layout[row][col] != "O":
            return []
        choices = [[row - 1, col - 1], [row - 1, col + 1]]
        choices = self.keep_legal(choices)
        return choices

    def move_x(self, to_row, to_col):
        """Try to move x."""
        if self._current_state == "UNFINISHED":
            for move in self.x_moves():
                if move == [to_row, to_col]:
                    self.put(None, self._x_down, self._x_over)
                    self._x_down = to_row
                    self._x_over = to_col
                    self.put("X", to_row, to_col)
                    if to_row == 7:
                        self._current_state = "X_WON"
                    return True
        return False

    def move_o(self, from_row, from_col, to_row, to_col):
        """Try to move an o."""
        if self._current_state != "UNFINISHED":
            return False
        allowed = self.o_moves(from_row, from_col)
        if [to_row, to_col] not in allowed:
            return False
        self.put(None, from_row, from_col)
        self.put("O", to_row, to_col)
        escapes = self.x_moves()
        if len(escapes) == 0:
            self._current_state = "O_WON"
        return True
