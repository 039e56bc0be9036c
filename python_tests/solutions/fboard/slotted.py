"""Columns first, numbers for markers, slots, a property and constants on the class."""


class FBoard:
    __slots__ = ("__fox", "__grid", "__result")
    SIZE = 8
    EMPTY, FOX, HOUND = 0, 1, 2

    def __init__(self):
        self.__grid = [[self.EMPTY] * self.SIZE for _ in range(self.SIZE)]
        for file in range(0, self.SIZE, 2):
            self.__grid[file][-1] = self.HOUND
        self.__fox = (3, 0)
        self.__grid[3][0] = self.FOX
        self.__result = None

    @property
    def finished(self):
        return self.__result is not None

    def get_game_state(self):
        return self.__result or "UNFINISHED"

    def at(self, file, rank):
        inside = file in range(self.SIZE) and rank in range(self.SIZE)
        return self.__grid[file][rank] if inside else None

    def exits(self, file, rank, ranks):
        near = [(file + side, rank + ahead) for side in (-1, 1) for ahead in ranks]
        return [square for square in near if self.at(*square) == self.EMPTY]

    def shift(self, old, new):
        self.__grid[new[0]][new[1]] = self.__grid[old[0]][old[1]]
        self.__grid[old[0]][old[1]] = self.EMPTY

    def move_x(self, y, x):
        if self.finished or (x, y) not in self.exits(*self.__fox, (-1, 1)):
            return False
        self.shift(self.__fox, (x, y))
        self.__fox = (x, y)
        if y == self.SIZE - 1:
            self.__result = "X_WON"
        return True

    def move_o(self, y0, x0, y1, x1, /):
        if self.finished or self.at(x0, y0) != self.HOUND:
            return False
        if (x1, y1) not in self.exits(x0, y0, (-1,)):
            return False
        self.shift((x0, y0), (x1, y1))
        if not self.exits(*self.__fox, (-1, 1)):
            self.__result = "O_WON"
        return True
