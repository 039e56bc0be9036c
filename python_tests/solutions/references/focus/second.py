"""Pocket Focus with a grid of lists. The players are numbered 0 and 1.

Zero pieces is an invalid location, and a reserve move looks at the reserve, the square and the
turn in that order.
"""


class FocusGame:
    def __init__(self, player_a, player_b, captures_to_win):
        self._names = [player_a[0], player_b[0]]
        self._colors = [player_a[1], player_b[1]]
        self._needed = captures_to_win
        self._turn = None
        self._finished = False
        self._board = []
        for line in ["RRGGRR", "GGRRGG", "RRGGRR", "GGRRGG"]:
            self._board.append([[letter] for letter in line])
        self._reserves = [0, 0]
        self._captures = [0, 0]

    def valid(self, location):
        return 0 <= location[0] <= 3 and 0 <= location[1] <= 5

    def show_pieces(self, location):
        if not self.valid(location):
            raise ValueError("that square is not on the board")
        return self._board[location[0]][location[1]].copy()

    def show_reserve(self, name):
        return self._reserves[self._names.index(name)]

    def show_captured(self, name):
        return self._captures[self._names.index(name)]

    def move_piece(self, name, start, end, number):
        me = self._names.index(name)
        if self._finished:
            return "game over"
        if self._turn is not None and self._turn != me:
            return "not your turn"
        if not self.valid(start) or not self.valid(end):
            return "invalid location"
        pile = self._board[start[0]][start[1]]
        if len(pile) == 0 or pile[-1] != self._colors[me]:
            return "invalid location"
        if number > len(pile):
            return "invalid number of pieces"
        row, col = start
        options = [(row - number, col), (row + number, col)]
        options += [(row, col - number), (row, col + number)]
        if end == start or end not in options:
            return "invalid location"

        hand = []
        for _ in range(number):
            hand.insert(0, pile.pop())
        self._board[end[0]][end[1]].extend(hand)
        return self.finish_turn(me, end)

    def reserved_move(self, name, location):
        me = self._names.index(name)
        if self._finished:
            return "game over"
        if self._reserves[me] < 1:
            return "no pieces in reserve"
        if not self.valid(location):
            return "invalid location"
        if self._turn != me:
            return "not your turn"
        self._board[location[0]][location[1]].append(self._colors[me])
        self._reserves[me] -= 1
        return self.finish_turn(me, location)

    def finish_turn(self, me, location):
        pile = self._board[location[0]][location[1]]
        while len(pile) > 4:
            piece = pile.pop(0)
            if piece == self._colors[me]:
                self._reserves[me] += 1
            else:
                self._captures[me] += 1
        self._turn = 1 - me
        if self._captures[me] >= self._needed:
            self._finished = True
            return self._names[me] + " wins"
        return "successfully moved"
