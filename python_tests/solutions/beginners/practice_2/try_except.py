class FBoard:
    """x runs for row 7 while the o pieces try to box it in."""

    def __init__(self):
        self._squares = []
        count = 0
        while count < 8:
            self._squares.append(["."] * 8)
            count += 1
        for spot in (0, 2, 4, 6):
            self._squares[7][spot] = "o"
        self._x_pos = (0, 3)
        self._squares[0][3] = "x"
        self._status = "UNFINISHED"

    def get_game_state(self):
        return self._status

    def _look(self, row, column):
        # what is on a square, or "wall" when it is off the board
        try:
            if row < 0 or column < 0:
                raise IndexError
            return self._squares[row][column]
        except IndexError:
            return "wall"

    def _x_is_stuck(self):
        row, column = self._x_pos
        around = []
        around.append(self._look(row - 1, column - 1))
        around.append(self._look(row - 1, column + 1))
        around.append(self._look(row + 1, column - 1))
        around.append(self._look(row + 1, column + 1))
        for thing in around:
            if thing == ".":
                return False
        return True

    def move_x(self, row, column):
        if self._status in ("X_WON", "O_WON"):
            return False
        last_row, last_column = self._x_pos
        down = row - last_row
        across = column - last_column
        if (down == 1 or down == -1) and (across == 1 or across == -1):
            if self._look(row, column) != ".":
                return False
            self._squares[row][column] = "x"
            self._squares[last_row][last_column] = "."
            self._x_pos = (row, column)
            if row == 7:
                self._status = "X_WON"
            return True
        else:
            return False

    def move_o(self, start_row, start_column, end_row, end_column):
        if self._status != "UNFINISHED":
            return False
        if min(start_row, start_column, end_row, end_column) < 0:
            return False
        try:
            mover = self._squares[start_row][start_column]
            target = self._squares[end_row][end_column]
        except IndexError:
            return False
        if mover != "o" or target != ".":
            return False
        if start_row - end_row == 1 and abs(start_column - end_column) == 1:
            self._squares[end_row][end_column] = "o"
            self._squares[start_row][start_column] = "."
            if self._x_is_stuck():
                self._status = "O_WON"
            return True
        return False
