"""Gobblers. Each cell has one slot for each size, and a slot holds a color or None."""


class Cell:
    def __init__(self):
        self._slots = [None, None, None]

    def top_size(self):
        for size in (3, 2, 1):
            if self._slots[size - 1] is not None:
                return size
        return 0

    def top_color(self):
        if self.top_size() == 0:
            return None
        return self._slots[self.top_size() - 1]

    def put(self, color, size):
        self._slots[size - 1] = color

    def lift(self):
        self._slots[self.top_size() - 1] = None


class Gobblers:
    def __init__(self):
        self._cells = [Cell() for _ in range(9)]
        self._left = {"blue": [2, 2, 2], "orange": [2, 2, 2]}
        self._active = "blue"
        self._waiting = "orange"
        self._winner = ""

    def get_game_state(self):
        if self._winner == "":
            return "IN_PROGRESS"
        return self._winner.upper() + "_WON"

    def _swap(self):
        self._active, self._waiting = self._waiting, self._active

    def _three(self, color):
        owned = [cell.top_color() == color for cell in self._cells]
        for first in (0, 3, 6):
            if owned[first] and owned[first + 1] and owned[first + 2]:
                return True
        for first in range(3):
            if owned[first] and owned[first + 3] and owned[first + 6]:
                return True
        if owned[0] and owned[4] and owned[8]:
            return True
        return owned[2] and owned[4] and owned[6]

    def place_piece(self, size, square):
        if size < 1 or size > 3:
            return False
        if square < 1 or square > 9:
            return False
        if self._winner != "":
            return False
        if self._left[self._active][size - 1] == 0:
            return False
        cell = self._cells[square - 1]
        if cell.top_size() >= size:
            return False
        self._left[self._active][size - 1] -= 1
        cell.put(self._active, size)
        if self._three(self._active):
            self._winner = self._active
        self._swap()
        return True

    def move_piece(self, source, target):
        if self.get_game_state() != "IN_PROGRESS":
            return False
        if not (1 <= source <= 9 and 1 <= target <= 9):
            return False
        old = self._cells[source - 1]
        new = self._cells[target - 1]
        if old.top_color() != self._active:
            return False
        moving = old.top_size()
        if moving <= new.top_size():
            return False
        old.lift()
        new.put(self._active, moving)
        mover_line = self._three(self._active)
        rival_line = self._three(self._waiting)
        if rival_line:
            self._winner = self._waiting
        elif mover_line:
            self._winner = self._active
        self._swap()
        return True
