class FBoard:
    """Fox and Hounds board built from little helper methods."""

    def __init__(self):
        self._grid = []
        for i in range(8):
            line = ["."] * 8
            self._grid.append(line)
        self._grid[0][3] = "x"
        for j in range(0, 8, 2):
            self._grid[7][j] = "o"
        self._fox = (0, 3)
        self._game_state = "UNFINISHED"

    def get_game_state(self):
        return self._game_state

    def _inside(self, r, c):
        return 0 <= r <= 7 and 0 <= c <= 7

    def _is_free(self, r, c):
        if not self._inside(r, c):
            return False
        return self._grid[r][c] == "."

    def _slide(self, r1, c1, r2, c2):
        piece = self._grid[r1][c1]
        self._grid[r1][c1] = "."
        self._grid[r2][c2] = piece

    def _fox_can_move(self):
        fox_r, fox_c = self._fox
        for dr in (-1, 1):
            for dc in (-1, 1):
                if self._is_free(fox_r + dr, fox_c + dc):
                    return True
        return False

    def move_x(self, row, col):
        """Move the fox if the move is legal."""
        if self._game_state != "UNFINISHED":
            return False
        if not self._is_free(row, col):
            return False
        old_r, old_c = self._fox
        if abs(row - old_r) != 1 or abs(col - old_c) != 1:
            return False
        self._slide(old_r, old_c, row, col)
        self._fox = (row, col)
        if row == 7:
            self._game_state = "X_WON"
        return True

    def move_o(self, from_row, from_col, to_row, to_col):
        """Move a hound if the move is legal."""
        if self._game_state != "UNFINISHED":
            return False
        if not self._inside(from_row, from_col):
            return False
        if self._grid[from_row][from_col] != "o":
            return False
        if not self._is_free(to_row, to_col):
            return False
        if from_row - to_row != 1 or abs(to_col - from_col) != 1:
            return False
        self._slide(from_row, from_col, to_row, to_col)
        if not self._fox_can_move():
            self._game_state = "O_WON"
        return True
