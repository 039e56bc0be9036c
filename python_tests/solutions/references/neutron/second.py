"""Neutron on a list of rows. W and B are soldiers, * is the neutron and a dot is empty."""


class Neutron:
    def __init__(self):
        self._board = [list("BBBBB"), list("....."), list("..*.."), list("....."), list("WWWWW")]
        self._neutron_row = 2
        self._neutron_col = 2
        self._current = "white"
        self._neutron_done = True
        self._winner = None

    def get_winner(self):
        return self._winner

    def get_square(self, row, column):
        names = {"W": "white", "B": "black", "*": "neutron", ".": None}
        return names[self._board[row][column]]

    def _offsets(self, direction):
        dr = 0
        dc = 0
        if "N" in direction:
            dr = -1
        if "S" in direction:
            dr = 1
        if "E" in direction:
            dc = 1
        if "W" in direction:
            dc = -1
        return dr, dc

    def _is_free(self, r, c):
        if r < 0 or r > 4 or c < 0 or c > 4:
            return False
        return self._board[r][c] == "."

    def _has_room(self, r, c):
        exits = 0
        for i in [-1, 0, 1]:
            for j in [-1, 0, 1]:
                if self._is_free(r + i, c + j):
                    exits += 1
        return exits > 0

    def _push(self, r, c, dr, dc):
        symbol = self._board[r][c]
        self._board[r][c] = "."
        while self._is_free(r + dr, c + dc):
            r += dr
            c += dc
        self._board[r][c] = symbol
        return r, c

    def _soldiers_can_move(self, player):
        for r in range(5):
            for c in range(5):
                if self.get_square(r, c) == player and self._has_room(r, c):
                    return True
        return False

    def move_neutron(self, player, direction):
        if self._neutron_done:
            return False
        if self._current != player:
            return False
        if self._winner is not None:
            return False
        dr, dc = self._offsets(direction)
        if not self._is_free(self._neutron_row + dr, self._neutron_col + dc):
            return False
        end = self._push(self._neutron_row, self._neutron_col, dr, dc)
        self._neutron_row, self._neutron_col = end
        self._neutron_done = True
        if end[0] == 0:
            self._winner = "black"
        elif end[0] == 4:
            self._winner = "white"
        elif not self._soldiers_can_move(player):
            self._winner = "black" if player == "white" else "white"
        return True

    def move_soldier(self, player, row, column, direction):
        if row < 0 or row > 4:
            return False
        if column not in range(5):
            return False
        if self.get_square(row, column) != player:
            return False
        if self._winner in ("white", "black"):
            return False
        if player != self._current:
            return False
        if not self._neutron_done:
            return False
        dr, dc = self._offsets(direction)
        if not self._is_free(row + dr, column + dc):
            return False
        self._push(row, column, dr, dc)
        if not self._has_room(self._neutron_row, self._neutron_col):
            self._winner = player
        self._neutron_done = False
        if player == "white":
            self._current = "black"
        else:
            self._current = "white"
        return True
