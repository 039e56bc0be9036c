"""Atomic chess with a grid of letters, in capitals for white. Row 0 is rank 8.

Squares may be typed in capitals, and a player is not allowed to blow up their own king.
"""


class ChessVar:
    def __init__(self):
        self._white_turn = True
        self._state = "UNFINISHED"
        self._board = [list("rnbqkbnr"), list("pppppppp")]
        for _ in range(4):
            self._board.append(list("........"))
        self._board.append(list("PPPPPPPP"))
        self._board.append(list("RNBQKBNR"))

    def get_game_state(self):
        return self._state

    def path_clear(self, r1, c1, r2, c2):
        while True:
            if r1 != r2:
                r1 += 1 if r2 > r1 else -1
            if c1 != c2:
                c1 += 1 if c2 > c1 else -1
            if r1 == r2 and c1 == c2:
                return True
            if self._board[r1][c1] != ".":
                return False

    def pawn_ok(self, r1, c1, r2, c2):
        if self._white_turn:
            step = -1
            first_move = r1 == 6
        else:
            step = 1
            first_move = r1 == 1
        if self._board[r2][c2] != ".":
            return r2 == r1 + step and abs(c2 - c1) == 1
        if c1 != c2:
            return False
        if first_move and r2 == r1 + 2 * step:
            return self._board[r1 + step][c1] == "."
        return r2 == r1 + step

    def piece_ok(self, letter, r1, c1, r2, c2):
        rows = abs(r2 - r1)
        cols = abs(c2 - c1)
        if letter == "p":
            return self.pawn_ok(r1, c1, r2, c2)
        if letter == "n":
            return (rows == 2 and cols == 1) or (rows == 1 and cols == 2)
        if letter == "b":
            return rows == cols and self.path_clear(r1, c1, r2, c2)
        if letter == "r":
            return (rows == 0 or cols == 0) and self.path_clear(r1, c1, r2, c2)
        if letter == "q":
            return (rows == cols or rows == 0 or cols == 0) and self.path_clear(r1, c1, r2, c2)
        return rows <= 1 and cols <= 1

    def explode(self, r1, c1, r2, c2):
        """Carries out a capture, unless it would destroy the mover's king."""
        squares = [(r1, c1), (r2, c2)]
        for r in range(r2 - 1, r2 + 2):
            for c in range(c2 - 1, c2 + 2):
                if 0 <= r < 8 and 0 <= c < 8 and self._board[r][c] not in "Pp":
                    squares.append((r, c))
        victims = [self._board[r][c] for r, c in squares]
        my_king = "K" if self._white_turn else "k"
        if "K" in victims and "k" in victims:
            return False
        if my_king in victims and my_king.swapcase() not in victims:
            return False
        for r, c in squares:
            self._board[r][c] = "."
        if "k" in victims:
            self._state = "WHITE_WON"
        elif "K" in victims:
            self._state = "BLACK_WON"
        return True

    def make_move(self, move_from, move_to):
        if self._state != "UNFINISHED":
            return False
        c1 = ord(move_from[0].lower()) - ord("a")
        r1 = 8 - int(move_from[1])
        c2 = ord(move_to[0].lower()) - ord("a")
        r2 = 8 - int(move_to[1])
        for number in [r1, c1, r2, c2]:
            if number < 0 or number > 7:
                return False
        piece = self._board[r1][c1]
        target = self._board[r2][c2]
        if piece == ".":
            return False
        if piece.isupper() != self._white_turn:
            return False
        if target != "." and target.isupper() == piece.isupper():
            return False
        if not self.piece_ok(piece.lower(), r1, c1, r2, c2):
            return False
        if piece in "Kk" and target != ".":
            return False

        if target == ".":
            self._board[r2][c2] = piece
            self._board[r1][c1] = "."
        elif not self.explode(r1, c1, r2, c2):
            return False
        self._white_turn = not self._white_turn
        return True
