"""Quoridor with two grids of True/False for the fences.

Pawns only pass each other going up or down, the rim counts as a fence for diagonal steps, and
players are free to wall themselves in.
"""


class QuoridorGame:
    def __init__(self):
        self._top = [[False] * 9 for _ in range(9)]
        self._left = [[False] * 9 for _ in range(9)]
        # index 0 is not used, so that the player number is the index
        self._xs = [None, 4, 4]
        self._ys = [None, 0, 8]
        self._used = [None, 0, 0]
        self._turn = 1

    def is_winner(self, player):
        if player == 1:
            return self._ys[1] == 8
        return self._ys[2] == 0

    def _finished(self):
        return self.is_winner(1) or self.is_winner(2)

    def _enemy(self, player):
        if player == 1:
            return 2
        return 1

    def _wall(self, x, y, dx, dy):
        """Is there a fence or the rim in the way of one step from x, y?"""
        if dy == -1:
            return y == 0 or self._top[y][x]
        if dy == 1:
            return y == 8 or self._top[y + 1][x]
        if dx == -1:
            return x == 0 or self._left[y][x]
        return x == 8 or self._left[y][x + 1]

    def _jump_ok(self, x, y, dy, enemy):
        if self._xs[enemy] != x or self._ys[enemy] != y + dy:
            return False
        return not self._wall(x, y, 0, dy) and not self._wall(x, y + dy, 0, dy)

    def _diagonal_ok(self, x, y, dx, dy, enemy):
        if (self._xs[enemy], self._ys[enemy]) != (x, y + dy):
            return False
        if not self._wall(x, y + dy, 0, dy):
            return False
        return not self._wall(x, y, 0, dy) and not self._wall(x, y + dy, dx, 0)

    def move_pawn(self, player, coords):
        if self._finished():
            return False
        if player != self._turn:
            return False
        new_x, new_y = coords
        if new_x < 0 or new_x > 8 or new_y < 0 or new_y > 8:
            return False
        enemy = self._enemy(player)
        if new_x == self._xs[enemy] and new_y == self._ys[enemy]:
            return False

        x = self._xs[player]
        y = self._ys[player]
        dx = new_x - x
        dy = new_y - y
        if dx == 0 and dy == 0:
            allowed = False
        elif abs(dx) + abs(dy) == 1:
            allowed = not self._wall(x, y, dx, dy)
        elif dx == 0 and abs(dy) == 2:
            allowed = self._jump_ok(x, y, dy // 2, enemy)
        elif abs(dx) == 1 and abs(dy) == 1:
            allowed = self._diagonal_ok(x, y, dx, dy, enemy)
        else:
            allowed = False
        if not allowed:
            return False

        self._xs[player] = new_x
        self._ys[player] = new_y
        self._turn = enemy
        return True

    def _search(self, x, y, goal, visited):
        if y == goal:
            return True
        visited.append([x, y])
        for dx, dy in [(0, 1), (0, -1), (1, 0), (-1, 0)]:
            if self._wall(x, y, dx, dy) or [x + dx, y + dy] in visited:
                continue
            if self._search(x + dx, y + dy, goal, visited):
                return True
        return False

    def _can_finish(self, player):
        goal = 0
        if player == 1:
            goal = 8
        return self._search(self._xs[player], self._ys[player], goal, [])

    def place_fence(self, player, direction, coords):
        if self._finished() or self._turn != player:
            return False
        if self._used[player] >= 10:
            return False
        x, y = coords
        if direction == "h":
            if x < 0 or x > 8 or y < 1 or y > 8:
                return False
            grid = self._top
        else:
            if x < 1 or x > 8 or y < 0 or y > 8:
                return False
            grid = self._left
        if grid[y][x]:
            return False

        grid[y][x] = True
        if not self._can_finish(self._enemy(player)):
            grid[y][x] = False
            return "breaks the fair play rule"
        self._used[player] += 1
        self._turn = self._enemy(player)
        return True
