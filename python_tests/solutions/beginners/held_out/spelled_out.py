# Fox and Hounds, every case written out
class FBoard:
    def __init__(self):
        self.__board = [["", "", "", "x", "", "", "", ""],
                        ["", "", "", "", "", "", "", ""],
                        ["", "", "", "", "", "", "", ""],
                        ["", "", "", "", "", "", "", ""],
                        ["", "", "", "", "", "", "", ""],
                        ["", "", "", "", "", "", "", ""],
                        ["", "", "", "", "", "", "", ""],
                        ["o", "", "o", "", "o", "", "o", ""]]
        self.__state = "UNFINISHED"
        self.__x_row = 0
        self.__x_col = 3

    def get_game_state(self):
        return self.__state

    def x_is_stuck(self):
        r = self.__x_row
        c = self.__x_col
        if r > 0 and c > 0 and self.__board[r - 1][c - 1] == "":
            return False
        if r > 0 and c < 7 and self.__board[r - 1][c + 1] == "":
            return False
        if r < 7 and c > 0 and self.__board[r + 1][c - 1] == "":
            return False
        if r < 7 and c < 7 and self.__board[r + 1][c + 1] == "":
            return False
        return True

    def move_x(self, row, col):
        if self.__state == "X_WON" or self.__state == "O_WON":
            return False
        if row < 0 or row > 7 or col < 0 or col > 7:
            return False
        if self.__board[row][col] != "":
            return False
        if row == self.__x_row + 1 or row == self.__x_row - 1:
            if col == self.__x_col + 1 or col == self.__x_col - 1:
                self.__board[self.__x_row][self.__x_col] = ""
                self.__board[row][col] = "x"
                self.__x_row = row
                self.__x_col = col
                if row == 7:
                    self.__state = "X_WON"
                return True
        return False

    def move_o(self, from_row, from_col, to_row, to_col):
        if self.__state != "UNFINISHED":
            return False
        if from_row < 0 or from_row > 7 or from_col < 0 or from_col > 7:
            return False
        if to_row < 0 or to_row > 7 or to_col < 0 or to_col > 7:
            return False
        if self.__board[from_row][from_col] != "o":
            return False
        if self.__board[to_row][to_col] != "":
            return False
        if to_row == from_row - 1:
            if to_col == from_col - 1 or to_col == from_col + 1:
                self.__board[from_row][from_col] = ""
                self.__board[to_row][to_col] = "o"
                if self.x_is_stuck():
                    self.__state = "O_WON"
                return True
        return False
