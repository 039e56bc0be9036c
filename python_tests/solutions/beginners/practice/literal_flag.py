class FBoard:
    '''Board game with one x piece and four o pieces'''

    def __init__(self):
        '''Sets up the board'''
        self._grid = [[' ', ' ', ' ', 'x', ' ', ' ', ' ', ' '],
                      [' ', ' ', ' ', ' ', ' ', ' ', ' ', ' '],
                      [' ', ' ', ' ', ' ', ' ', ' ', ' ', ' '],
                      [' ', ' ', ' ', ' ', ' ', ' ', ' ', ' '],
                      [' ', ' ', ' ', ' ', ' ', ' ', ' ', ' '],
                      [' ', ' ', ' ', ' ', ' ', ' ', ' ', ' '],
                      [' ', ' ', ' ', ' ', ' ', ' ', ' ', ' '],
                      ['o', ' ', 'o', ' ', 'o', ' ', 'o', ' ']]
        self._game_state = 'UNFINISHED'
        self._xr = 0
        self._xc = 3

    def get_game_state(self):
        '''Gives the state of the game'''
        return self._game_state

    def check_o_win(self):
        '''Counts the moves of x, o wins if there are none'''
        free = 0
        for step in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
            r = self._xr + step[0]
            c = self._xc + step[1]
            if r in range(8) and c in range(8):
                if self._grid[r][c] == ' ':
                    free += 1
        if free == 0:
            self._game_state = 'O_WON'

    def move_x(self, new_r, new_c):
        '''Moves x if the move is valid'''
        valid = True
        if self._game_state != 'UNFINISHED':
            valid = False
        elif new_r not in range(8) or new_c not in range(8):
            valid = False
        elif self._grid[new_r][new_c] != ' ':
            valid = False
        elif abs(new_r - self._xr) != 1 or abs(new_c - self._xc) != 1:
            valid = False

        if valid:
            self._grid[self._xr][self._xc] = ' '
            self._xr = new_r
            self._xc = new_c
            self._grid[self._xr][self._xc] = 'x'
            if new_r == 7:
                self._game_state = 'X_WON'
        return valid

    def move_o(self, old_r, old_c, new_r, new_c):
        '''Moves an o if the move is valid'''
        in_bounds = True
        for number in [old_r, old_c, new_r, new_c]:
            if number < 0 or number > 7:
                in_bounds = False

        moved = False
        if in_bounds and self._game_state == 'UNFINISHED':
            if self._grid[old_r][old_c] == 'o' and self._grid[new_r][new_c] == ' ':
                if new_r == old_r - 1 and new_c == old_c - 1:
                    self._grid[old_r - 1][old_c - 1] = 'o'
                    moved = True
                elif new_r == old_r - 1 and new_c == old_c + 1:
                    self._grid[old_r - 1][old_c + 1] = 'o'
                    moved = True

        if moved:
            self._grid[old_r][old_c] = ' '
            self.check_o_win()
        return moved
