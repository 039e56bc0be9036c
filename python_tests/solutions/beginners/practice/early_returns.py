# Final project: the FBoard game

class FBoard:

    def __init__(self):
        self.__board = [["-" for c in range(8)] for r in range(8)]
        self.__board[7][0] = "O"
        self.__board[7][2] = "O"
        self.__board[7][4] = "O"
        self.__board[7][6] = "O"
        self.__board[0][3] = "X"
        self.__xRow = 0
        self.__xCol = 3
        self.__gameState = "UNFINISHED"

    def get_game_state(self):
        return self.__gameState

    def __onBoard(self, r, c):
        if r < 0 or r > 7:
            return False
        if c < 0 or c > 7:
            return False
        return True

    def __isOpen(self, r, c):
        if not self.__onBoard(r, c):
            return False
        return self.__board[r][c] == "-"

    def __slide(self, r1, c1, r2, c2):
        piece = self.__board[r1][c1]
        self.__board[r1][c1] = "-"
        self.__board[r2][c2] = piece

    def __isTrapped(self):
        if self.__isOpen(self.__xRow + 1, self.__xCol + 1):
            return False
        if self.__isOpen(self.__xRow + 1, self.__xCol - 1):
            return False
        if self.__isOpen(self.__xRow - 1, self.__xCol + 1):
            return False
        if self.__isOpen(self.__xRow - 1, self.__xCol - 1):
            return False
        return True

    def move_x(self, row, col):
        if self.__gameState != "UNFINISHED":
            return False
        if not self.__isOpen(row, col):
            return False
        if abs(row - self.__xRow) != 1:
            return False
        if abs(col - self.__xCol) != 1:
            return False

        self.__slide(self.__xRow, self.__xCol, row, col)
        self.__xRow = row
        self.__xCol = col
        if self.__xRow == 7:
            self.__gameState = "X_WON"
        return True

    def move_o(self, fromRow, fromCol, toRow, toCol):
        if self.__gameState == "X_WON" or self.__gameState == "O_WON":
            return False
        if not self.__onBoard(fromRow, fromCol):
            return False
        if self.__board[fromRow][fromCol] != "O":
            return False
        if not self.__isOpen(toRow, toCol):
            return False
        if toRow != fromRow - 1:
            return False
        if abs(toCol - fromCol) != 1:
            return False

        self.__slide(fromRow, fromCol, toRow, toCol)
        if self.__isTrapped():
            self.__gameState = "O_WON"
        return True
