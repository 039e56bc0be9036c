"""Pop-out on a grid with five rows. Row 0 is the top, and a space is an empty place."""


class PopOut:
    def __init__(self):
        self._grid = [[" "] * 6 for _ in range(5)]
        self._next_player = "red"
        self._winner = None
        self._drawn = False

    def get_status(self):
        if self._winner is not None:
            return self._winner.upper() + "_WON"
        if self._drawn:
            return "DRAW"
        return "PLAYING"

    def _opposite(self, player):
        if player == "red":
            return "yellow"
        return "red"

    def _four(self, player, row, col, down, right):
        for i in range(4):
            if self._grid[row + i * down][col + i * right] != player:
                return False
        return True

    def _connected(self, player):
        for row in range(5):
            for col in range(3):
                if self._four(player, row, col, 0, 1):
                    return True
        for col in range(6):
            for top in range(2):
                if self._four(player, top, col, 1, 0):
                    return True
        for row in range(2):
            for col in range(3):
                if self._four(player, row, col, 1, 1):
                    return True
                if self._four(player, row, col + 3, 1, -1):
                    return True
        return False

    def drop(self, player, column):
        if column < 1 or column > 6:
            return False
        col = column - 1
        if self._next_player != player:
            return False
        if self._grid[0][col] != " ":
            return False
        if self._winner is not None or self._drawn:
            return False
        row = 4
        while row > 0 and self._grid[row][col] != " ":
            row -= 1
        self._grid[row][col] = player
        if self._connected(player):
            self._winner = player
        elif " " not in self._grid[0]:
            self._drawn = True
        self._next_player = self._opposite(player)
        return True

    def pop(self, player, column):
        rival = self._opposite(player)
        if column not in range(1, 7):
            return False
        col = column - 1
        if self._grid[4][col] != player:
            return False
        if self.get_status() != "PLAYING":
            return False
        if player != self._next_player:
            return False
        for row in range(4, 0, -1):
            self._grid[row][col] = self._grid[row - 1][col]
        self._grid[0][col] = " "
        i_won = self._connected(player)
        rival_won = self._connected(rival)
        if i_won:
            self._winner = player
        elif rival_won:
            self._winner = rival
        self._next_player = rival
        return True
