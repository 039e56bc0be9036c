EMPTY = 0
X = 1
O = 2


class FBoard:
    # The board holds numbers. x is looked up on the board when needed.

    def __init__(self):
        self.__cells = []
        for y in range(8):
            line = []
            for z in range(8):
                if y == 7 and z % 2 == 0:
                    line.append(O)
                elif y == 0 and z == 3:
                    line.append(X)
                else:
                    line.append(EMPTY)
            self.__cells.append(line)
        self.__result = "UNFINISHED"
        self.__where = self.find_x()

    def get_game_state(self):
        return self.__result

    def find_x(self):
        for y in range(8):
            for z in range(8):
                if self.__cells[y][z] == X:
                    return [y, z]
        return None

    def inside(self, y, z):
        return 0 <= y < 8 and 0 <= z < 8

    def update_result(self):
        self.__where = self.find_x()
        blocked = True
        for y in range(8):
            for z in range(8):
                if abs(y - self.__where[0]) == 1 and abs(z - self.__where[1]) == 1:
                    if self.__cells[y][z] == EMPTY:
                        blocked = False
        if self.__where[0] == 7:
            self.__result = "X_WON"
        elif blocked:
            self.__result = "O_WON"

    def move_x(self, r, c):
        here = self.find_x()
        if self.__result != "UNFINISHED" or not self.inside(r, c):
            return False
        elif abs(here[0] - r) != 1 or abs(here[1] - c) != 1:
            return False
        elif self.__cells[r][c] == O:
            return False
        else:
            self.__cells[here[0]][here[1]] = EMPTY
            self.__cells[r][c] = X
            self.update_result()
            return True

    def move_o(self, r, c, next_r, next_c):
        if self.__result != "UNFINISHED":
            return False
        elif not self.inside(r, c) or not self.inside(next_r, next_c):
            return False
        elif self.__cells[r][c] != O:
            return False
        elif self.__cells[next_r][next_c] == X or self.__cells[next_r][next_c] == O:
            return False
        elif next_r == r - 1 and (next_c == c - 1 or next_c == c + 1):
            self.__cells[r][c] = EMPTY
            self.__cells[next_r][next_c] = O
            self.update_result()
            return True
        else:
            return False
