# Looks for x on the board each time and makes lists of allowed squares
class FBoard:
    def __init__(self):
        self._board = [[" " for c in range(8)] for r in range(8)]
        self._board[0][3] = "X"
        self._board[7][0] = "O"
        self._board[7][2] = "O"
        self._board[7][4] = "O"
        self._board[7][6] = "O"
        self._status = "UNFINISHED"

    def get_game_state(self):
        return self._status

    def find_x(self):
        place = [0, 0]
        for i in range(8):
            for j in range(8):
                if self._board[i][j] == "X":
                    place = [i, j]
        return place

    def keep_open(self, squares):
        good = []
        for sq in squares:
            if sq[0] in range(8) and sq[1] in range(8):
                if self._board[sq[0]][sq[1]] == " ":
                    good.append(sq)
        return good

    def x_choices(self):
        a, b = self.find_x()
        around = []
        around.append([a + 1, b + 1])
        around.append([a + 1, b - 1])
        around.append([a - 1, b + 1])
        around.append([a - 1, b - 1])
        around = self.keep_open(around)
        return around

    def update_status(self):
        if "X" in self._board[7]:
            self._status = "X_WON"
        elif len(self.x_choices()) == 0:
            self._status = "O_WON"

    def move_x(self, row, col):
        moved = False
        if self._status == "UNFINISHED":
            if [row, col] in self.x_choices():
                start = self.find_x()
                self._board[start[0]][start[1]] = " "
                self._board[row][col] = "X"
                self.update_status()
                moved = True
        return moved

    def move_o(self, from_row, from_col, to_row, to_col):
        if self._status != "UNFINISHED":
            return False
        elif from_row not in range(8) or from_col not in range(8):
            return False
        elif self._board[from_row][from_col] != "O":
            return False
        left = [from_row - 1, from_col - 1]
        right = [from_row - 1, from_col + 1]
        allowed = self.keep_open([left, right])
        if [to_row, to_col] in allowed:
            self._board[to_row][to_col] = "O"
            self._board[from_row][from_col] = " "
            self.update_status()
            return True
        else:
            return False
