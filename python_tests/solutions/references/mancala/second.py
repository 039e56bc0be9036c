"""Mancala with a row and a store for each player. Picking an empty pit loses the turn."""


class Mancala:
    def __init__(self, seeds):
        self._rows = {1: [], 2: []}
        for _ in range(6):
            self._rows[1].append(seeds)
            self._rows[2].append(seeds)
        self._stores = {1: 0, 2: 0}
        self._current = 1
        self._ended = False

    def get_pits(self, player):
        return self._rows[player].copy()

    def get_store(self, player):
        return self._stores[player]

    def get_turn(self):
        return self._current

    def return_winner(self):
        if not self._ended:
            return "Still playing"
        if self._stores[1] > self._stores[2]:
            return "Player 1 wins"
        if self._stores[2] > self._stores[1]:
            return "Player 2 wins"
        return "Tie"

    def _opponent(self, player):
        if player == 1:
            return 2
        return 1

    def _whole_board(self):
        return self._rows[1] + [self._stores[1]] + self._rows[2] + [self._stores[2]]

    def _check_for_end(self, player):
        mine = sum(self._rows[player])
        theirs = sum(self._rows[self._opponent(player)])
        if mine == 0 or theirs == 0:
            self._ended = True
            self._stores[player] += mine
            self._stores[self._opponent(player)] += theirs
            self._rows[1] = [0, 0, 0, 0, 0, 0]
            self._rows[2] = [0, 0, 0, 0, 0, 0]

    def play_game(self, player, pit):
        enemy = self._opponent(player)
        if self._ended:
            return "Game over"
        if pit < 1 or pit > 6:
            return "No such pit"
        if player != self._current:
            return "Not your turn"
        seeds = self._rows[player][pit - 1]
        if seeds == 0:
            self._current = enemy
            return "That pit is empty"
        self._rows[player][pit - 1] = 0

        # spots 0 to 5 are the pits of a side, and spot 6 is its store
        side = player
        spot = pit - 1
        while seeds > 0:
            spot += 1
            if spot == 7 or (spot == 6 and side == enemy):
                side = self._opponent(side)
                spot = 0
            if spot == 6:
                self._stores[side] += 1
            else:
                self._rows[side][spot] += 1
            seeds -= 1

        if spot == 6:
            self._current = player
        else:
            self._current = enemy
            if side == player and self._rows[side][spot] == 1:
                facing = 5 - spot
                prize = self._rows[self._opponent(side)][facing]
                if prize > 0:
                    self._stores[player] += prize + 1
                    self._rows[self._opponent(side)][facing] = 0
                    self._rows[side][spot] = 0
        self._check_for_end(player)
        return self._whole_board()
