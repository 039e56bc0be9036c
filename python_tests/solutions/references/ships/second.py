"""The ship game with a grid of words for each player and a Ship class that counts its damage.

Ships can still be added once the shooting has begun, and a player may shoot at an empty sea.
"""

LETTERS = "ABCDEFGHIJ"


class Ship:
    def __init__(self, cells):
        self._cells = cells
        self._health = len(cells)

    def covers(self, row, col):
        return [row, col] in self._cells

    def damage(self):
        self._health -= 1

    def is_sunk(self):
        return self._health <= 0


class ShipGame:
    def __init__(self):
        self._ships = [[], []]
        self._grids = [self._new_grid(), self._new_grid()]
        self._turn = 0
        self._state = "UNFINISHED"

    def _new_grid(self):
        grid = []
        for _ in range(10):
            grid.append(["WATER"] * 10)
        return grid

    def _number(self, player):
        if player == "first":
            return 0
        return 1

    def _convert(self, square):
        return LETTERS.find(square[0]), int(square[1:]) - 1

    def get_current_state(self):
        return self._state

    def get_num_ships_remaining(self, player):
        total = 0
        for ship in self._ships[self._number(player)]:
            if not ship.is_sunk():
                total += 1
        return total

    def get_square(self, player, square):
        row, col = self._convert(square)
        return self._grids[self._number(player)][row][col]

    def place_ship(self, player, length, square, orientation):
        me = self._number(player)
        grid = self._grids[me]
        if len(self._ships[me]) >= 3:
            return False
        if length <= 1:
            return False
        if orientation != "R" and orientation != "C":
            return False
        row, col = self._convert(square)
        if row < 0 or col < 0:
            return False
        cells = []
        for i in range(length):
            if orientation == "R":
                cells.append([row, col + i])
            else:
                cells.append([row + i, col])
        if cells[-1][0] > 9 or cells[-1][1] > 9:
            return False
        for r, c in cells:
            if grid[r][c] != "WATER":
                return False
        for r, c in cells:
            grid[r][c] = "SHIP"
        self._ships[me].append(Ship(cells))
        return True

    def fire_torpedo(self, player, square):
        me = self._number(player)
        enemy = 1 - me
        if self._state != "UNFINISHED":
            return False
        if me != self._turn:
            return False
        row, col = self._convert(square)
        if row not in range(10) or col not in range(10):
            return False

        sea = self._grids[enemy]
        before = sea[row][col]
        self._turn = enemy
        if before == "WATER":
            sea[row][col] = "MISS"
        elif before == "SHIP":
            sea[row][col] = "HIT"
            for ship in self._ships[enemy]:
                if ship.covers(row, col):
                    ship.damage()
            if me == 0 and self.get_num_ships_remaining("second") == 0:
                self._state = "FIRST_WON"
            if me == 1 and self.get_num_ships_remaining("first") == 0:
                self._state = "SECOND_WON"
        return True
