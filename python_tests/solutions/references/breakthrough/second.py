"""Breakthrough on a list of lists, in which row 0 is rank 1."""


class Breakthrough:
    def __init__(self):
        self._board = []
        for mark in ["w", "w", "", "", "b", "b"]:
            self._board.append([mark] * 6)
        self._captured = {"w": 0, "b": 0}
        self._white_to_move = True
        self._game_state = "UNFINISHED"

    def get_game_state(self):
        return self._game_state

    def get_pawn(self, square):
        row, col = self._to_indexes(square)
        if self._board[row][col] == "w":
            return "WHITE"
        if self._board[row][col] == "b":
            return "BLACK"
        return None

    def get_pawns_lost(self, color):
        return self._captured[color[0].lower()]

    def _to_indexes(self, square):
        return int(square[1]) - 1, ord(square[0]) - ord("a")

    def _inside(self, row, col):
        return 0 <= row < 6 and 0 <= col < 6

    def _good_shape(self, piece, rise, shift):
        if shift < -1 or shift > 1:
            return False
        if piece == "w":
            return rise == 1
        return rise == -1

    def _check_winner(self):
        if "w" in self._board[5]:
            self._game_state = "WHITE_WON"
        if "b" in self._board[0]:
            self._game_state = "BLACK_WON"
        if self._captured["b"] == 12:
            self._game_state = "WHITE_WON"
        if self._captured["w"] == 12:
            self._game_state = "BLACK_WON"

    def make_move(self, origin, target):
        row1, col1 = self._to_indexes(origin)
        row2, col2 = self._to_indexes(target)
        if not self._inside(row1, col1):
            return False
        if not self._inside(row2, col2):
            return False
        piece = self._board[row1][col1]
        victim = self._board[row2][col2]
        if piece == "":
            return False
        if piece == "w" and not self._white_to_move:
            return False
        if piece == "b" and self._white_to_move:
            return False
        if victim == piece:
            return False
        if not self._good_shape(piece, row2 - row1, col2 - col1):
            return False
        if self._game_state != "UNFINISHED":
            return False

        if victim != "" and victim != piece:
            if col1 == col2:
                return False
            self._captured[victim] += 1
        self._board[row2][col2] = piece
        self._board[row1][col1] = ""
        self._check_winner()
        self._white_to_move = not self._white_to_move
        return True
