"""Tigers and Goats, with one list of positions for each kind of animal."""


class TigersAndGoats:
    def __init__(self):
        self.__goats = []
        self.__tigers = [(1, 1), (4, 4)]
        self.__placed = 0
        self.__lost = 0
        self.__goats_turn = True
        self.__trapped = False

    def get_result(self):
        if self.__lost >= 3:
            return "tigers win"
        if self.__trapped:
            return "goats win"
        return "in progress"

    def get_goat_counts(self):
        return (8 - self.__placed, self.__lost)

    def __inside(self, spot):
        return 1 <= spot[0] <= 4 and 1 <= spot[1] <= 4

    def __taken(self, spot):
        return spot in self.__goats or spot in self.__tigers

    def __on_line(self, a, b, distance):
        rows = abs(a[0] - b[0])
        cols = abs(a[1] - b[1])
        if rows == distance and cols == distance:
            return (a[0] + a[1]) % 2 == 0
        return (rows == distance and cols == 0) or (rows == 0 and cols == distance)

    def __middle(self, a, b):
        return ((a[0] + b[0]) // 2, (a[1] + b[1]) // 2)

    def __can_jump(self, a, b):
        return self.__on_line(a, b, 2) and self.__middle(a, b) in self.__goats

    def __check_trapped(self):
        for tiger in self.__tigers:
            for row in range(1, 5):
                for col in range(1, 5):
                    if self.__taken((row, col)):
                        continue
                    if self.__on_line(tiger, (row, col), 1):
                        return
                    if self.__can_jump(tiger, (row, col)):
                        return
        self.__trapped = True

    def place_goat(self, point):
        if self.get_result() != "in progress":
            return "game over"
        if not self.__inside(point):
            return "off the board"
        if not self.__goats_turn:
            return "not your turn"
        if self.__placed == 8:
            return "no goats left"
        if self.__taken(point):
            return "point taken"
        self.__goats.append(point)
        self.__placed += 1
        self.__goats_turn = False
        self.__check_trapped()
        return "goat placed"

    def move(self, start, end):
        if self.get_result() in ("tigers win", "goats win"):
            return "game over"
        if not self.__inside(start) or not self.__inside(end):
            return "off the board"
        if not self.__taken(start):
            return "no piece there"
        if start in self.__goats:
            return self.__move_goat(start, end)
        return self.__move_tiger(start, end)

    def __move_goat(self, start, end):
        if self.__goats_turn is False:
            return "not your turn"
        if self.__placed < 8:
            return "place all goats first"
        if self.__taken(end):
            return "point taken"
        if not self.__on_line(start, end, 1):
            return "illegal move"
        self.__goats.remove(start)
        self.__goats.append(end)
        self.__check_trapped()
        self.__goats_turn = False
        return "moved"

    def __move_tiger(self, start, end):
        if self.__goats_turn:
            return "not your turn"
        if end in self.__tigers or end in self.__goats:
            return "point taken"
        if self.__on_line(start, end, 1):
            message = "moved"
        elif self.__can_jump(start, end):
            self.__goats.remove(self.__middle(start, end))
            self.__lost += 1
            message = "goat eaten"
        else:
            return "illegal move"
        self.__tigers[self.__tigers.index(start)] = end
        self.__goats_turn = True
        return message
