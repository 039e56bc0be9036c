"""Kuba with a list of lists and a Player class. After a win it is nobody's turn."""

import copy


class Player:
    def __init__(self, name, color):
        self._name = name
        self._color = color
        self._score = 0

    def get_name(self):
        return self._name

    def get_color(self):
        return self._color

    def get_score(self):
        return self._score

    def add_point(self):
        self._score += 1


class KubaGame:
    def __init__(self, player1, player2):
        self._player1 = Player(player1[0], player1[1])
        self._player2 = Player(player2[0], player2[1])
        self._turn = None
        self._winner = None
        self._old_board = None
        self._board = [
            ["W", "W", "X", "X", "X", "B", "B"],
            ["W", "W", "X", "R", "X", "B", "B"],
            ["X", "X", "R", "R", "R", "X", "X"],
            ["X", "R", "R", "R", "R", "R", "X"],
            ["X", "X", "R", "R", "R", "X", "X"],
            ["B", "B", "X", "R", "X", "W", "W"],
            ["B", "B", "X", "X", "X", "W", "W"],
        ]

    def get_current_turn(self):
        if self._winner is not None:
            return None
        return self._turn

    def get_winner(self):
        return self._winner

    def get_captured(self, name):
        if name == self._player1.get_name():
            return self._player1.get_score()
        return self._player2.get_score()

    def get_marble(self, coordinates):
        return self._board[coordinates[0]][coordinates[1]]

    def count(self, color):
        total = 0
        for row in self._board:
            total += row.count(color)
        return total

    def get_marble_count(self):
        return (self.count("W"), self.count("B"), self.count("R"))

    def try_push(self, row, col, direction):
        """Gives the new board and what fell off, or None if the push is not allowed."""
        # list the squares in the order of the push, so all four directions work the same way
        if direction == "L" or direction == "R":
            lane = [(row, i) for i in range(7)]
        else:
            lane = [(i, col) for i in range(7)]
        if direction == "L" or direction == "F":
            lane.reverse()
        cells = [self._board[r][c] for r, c in lane]
        start = lane.index((row, col))
        if start > 0 and cells[start - 1] != "X":
            return None
        gap = start
        while gap < 6 and cells[gap] != "X":
            gap += 1
        fell = cells.pop(gap)
        if fell == self._board[row][col]:
            return None
        cells.insert(start, "X")
        new_board = copy.deepcopy(self._board)
        for i in range(7):
            new_board[lane[i][0]][lane[i][1]] = cells[i]
        if new_board == self._old_board:
            return None
        return new_board, fell

    def is_stuck(self, color):
        for row in range(7):
            for col in range(7):
                if self._board[row][col] == color:
                    for direction in "LRFB":
                        if self.try_push(row, col, direction) is not None:
                            return False
        return True

    def make_move(self, name, coordinates, direction):
        if name == self._player1.get_name():
            me, other = self._player1, self._player2
        else:
            me, other = self._player2, self._player1
        row, col = coordinates
        if self._winner is not None:
            return False
        if self._turn is not None and self._turn != name:
            return False
        if row < 0 or row > 6 or col < 0 or col > 6:
            return False
        if direction not in ["L", "R", "F", "B"]:
            return False
        if self._board[row][col] != me.get_color():
            return False
        result = self.try_push(row, col, direction)
        if result is None:
            return False

        self._old_board = self._board
        self._board = result[0]
        self._turn = other.get_name()
        if result[1] == "R":
            me.add_point()
        if me.get_score() >= 7:
            self._winner = name
            return True
        if self.count(other.get_color()) == 0:
            self._winner = name
            return True
        if self.is_stuck(other.get_color()):
            self._winner = name
        return True
