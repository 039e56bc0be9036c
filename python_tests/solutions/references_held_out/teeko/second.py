"""Teeko on one flat list of 25 cells. A player passes by moving a marker to its own cell."""


class Teeko:
    def __init__(self):
        self._cells = [None] * 25
        self._in_hand = {"black": 4, "red": 4}
        self._whose_turn = "black"
        self._steps = 0
        self._outcome = None

    def get_result(self):
        return self._outcome

    def get_markers(self, player):
        found = set()
        for i in range(25):
            if self._cells[i] == player:
                found.add((i // 5, i % 5))
        return found

    def _valid(self, spot):
        return 0 <= spot[0] <= 4 and 0 <= spot[1] <= 4

    def _index(self, spot):
        return spot[0] * 5 + spot[1]

    def _four(self, color, first, gap):
        for k in range(4):
            if self._cells[first + k * gap] != color:
                return False
        return True

    def _has_line(self, color):
        for i in range(5):
            for j in range(2):
                if self._four(color, i * 5 + j, 1) or self._four(color, j * 5 + i, 5):
                    return True
        for corner in [0, 1, 5, 6]:
            if self._four(color, corner, 6):
                return True
        for corner in [3, 4, 8, 9]:
            if self._four(color, corner, 4):
                return True
        return False

    def _has_square(self, color):
        for top in range(4):
            for left in range(4):
                at = top * 5 + left
                block = self._cells[at : at + 2] + self._cells[at + 5 : at + 7]
                if block.count(color) == 4:
                    return True
        return False

    def _update_outcome(self, color):
        if self._has_line(color):
            self._outcome = color
        elif self._has_square(color):
            self._outcome = color
        elif self._steps >= 30:
            self._outcome = "draw"

    def _switch(self):
        if self._whose_turn == "black":
            self._whose_turn = "red"
        else:
            self._whose_turn = "black"

    def drop(self, player, position):
        if self._outcome is not None:
            return False
        if player != self._whose_turn:
            return False
        if self._in_hand[player] == 0:
            return False
        if not self._valid(position):
            return False
        cell = self._index(position)
        if self._cells[cell] is not None:
            return False
        self._cells[cell] = player
        self._in_hand[player] -= 1
        self._update_outcome(player)
        self._switch()
        return True

    def move(self, player, start, end):
        if self._outcome in ["black", "red", "draw"]:
            return False
        if self._whose_turn != player:
            return False
        if self._in_hand[player] > 0:
            return False
        if not self._valid(start) or not self._valid(end):
            return False
        source = self._index(start)
        target = self._index(end)
        if self._cells[source] != player:
            return False
        if target != source and self._cells[target] is not None:
            return False
        rows = abs(end[0] - start[0])
        cols = abs(end[1] - start[1])
        if rows > 1 or cols > 1:
            return False
        self._cells[source] = None
        self._cells[target] = player
        self._steps += 1
        self._update_outcome(player)
        self._switch()
        return True
