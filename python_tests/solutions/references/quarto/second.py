"""Quarto on one list of sixteen cells. A placed piece is a string of four binary digits."""


class Quarto:
    def __init__(self):
        self._cells = [""] * 16
        self._used = [False] * 16
        self._active = 1
        self._must_place = False
        self._chosen = ""
        self._finished = False
        self._winner = 0

    def get_result(self):
        if not self._finished:
            return None
        return self._winner

    def get_free_pieces(self):
        free = []
        for number in range(16):
            if not self._used[number]:
                free.append(number)
        return free

    def _match(self, first, step):
        pieces = []
        for i in range(4):
            pieces.append(self._cells[first + i * step])
        if "" in pieces:
            return False
        for digit in range(4):
            ones = 0
            for piece in pieces:
                ones += int(piece[digit])
            if ones == 4 or ones == 0:
                return True
        return False

    def _is_quarto(self, row, column):
        if self._match(row * 4, 1):
            return True
        if self._match(column, 4):
            return True
        return self._match(0, 5) or self._match(3, 3)

    def give_piece(self, player, piece):
        if self._finished:
            return "game over"
        if player != self._active:
            return "not your turn"
        if self._must_place:
            return "place your piece first"
        if piece < 0 or piece > 15:
            return "no such piece"
        if self._used[piece]:
            return "piece already used"
        self._used[piece] = True
        self._chosen = format(piece, "04b")
        self._must_place = True
        if player == 1:
            self._active = 2
        else:
            self._active = 1
        return "piece given"

    def place_piece(self, player, row, column):
        if self.get_result() is not None:
            return "game over"
        if self._active != player:
            return "not your turn"
        if not self._must_place:
            return "no piece to place"
        if row < 0 or row > 3 or column < 0 or column > 3:
            return "off the board"
        index = row * 4 + column
        if self._cells[index] != "":
            return "square taken"
        self._cells[index] = self._chosen
        self._must_place = False  # The same player gives next.
        if self._is_quarto(row, column):
            self._winner = player
            self._finished = True
            return "quarto"
        if self._cells.count("") == 0:
            self._finished = True
            return "draw"
        return "piece placed"
