"""Mancala under the Kalah rules, for players 1 and 2. Player 1 opens.

Each player owns six pits, numbered 1 to 6 towards their store. A move empties one of them and sows
its seeds one at a time into the following hollows, passing over the rival's store. Ending in one's
own store earns another move. Ending in an empty pit of one's own, across from a pit with seeds,
sends the last seed and those seeds to the store. Once either row is bare, the seeds that remain go
to the owner of their row, and the fuller store wins.

The assignment does not cover choosing an empty pit, or whose turn it is in a finished game.
"""

from typing import Annotated, Literal

Player = Literal[1, 2]
Pit = Annotated[int, range(-1, 9)]

FIRST_PIT = {1: 0, 2: 7}
STORE = {1: 6, 2: 13}


class Mancala:
    """One game of Kalah."""

    def __init__(self, seeds: Literal[3, 4, 6]):
        """Put `seeds` seeds in every pit and none in the stores."""
        self._hollows = ([seeds] * 6 + [0]) * 2
        self._turn = 1
        self._result = None

    def get_pits(self, player: Player):
        """Return a list of the seeds in the player's pits, from pit 1 to pit 6."""
        return self._row(player)

    def get_store(self, player: Player):
        """Return the number of seeds in the player's store."""
        return self._hollows[STORE[player]]

    def get_turn(self):
        """Return the number of the player who moves next."""
        if self._result is not None:
            return None  # open: turn-when-finished
        return self._turn

    def return_winner(self):
        """Return "Player 1 wins", "Player 2 wins", "Tie" or "Still playing"."""
        return self._result or "Still playing"

    def play_game(self, player: Player, pit: Pit):
        """Sow from a pit and return 14 counts: player 1's pits and store, then player 2's.

        A refused move changes nothing and returns the first of these that applies: "Game over",
        "No such pit", "Not your turn".
        """
        if self._result is not None:
            return "Game over"  # rule: game-over
        if not 1 <= pit <= 6:
            return "No such pit"  # rule: pit-number - pits run from 1 to 6
        if player != self._turn:
            return "Not your turn"  # rule: turn
        source = FIRST_PIT[player] + pit - 1
        if self._hollows[source] == 0:
            return list(self._hollows)  # open: empty-pit

        last = self._sow(player, source)
        if last == STORE[player]:
            self._turn = player  # rule: extra-move - the last seed fell in the mover's store
        else:
            self._turn = 3 - player
            self._capture(player, last)
        if not any(self._row(1)) or not any(self._row(2)):
            self._finish()  # rule: end - a bare row on either side ends the game
        return list(self._hollows)

    def _row(self, player):
        return self._hollows[FIRST_PIT[player] : STORE[player]]

    def _sow(self, player, at):
        hand, self._hollows[at] = self._hollows[at], 0
        while hand:
            at = (at + 1) % 14
            if at == STORE[3 - player]:
                continue  # rule: skip-store - no seed goes to the rival's store
            self._hollows[at] += 1  # rule: sow - one seed in each following hollow
            hand -= 1
        return at

    def _capture(self, player, last):
        if not FIRST_PIT[player] <= last < STORE[player] or self._hollows[last] != 1:
            return
        across = 12 - last
        if self._hollows[across] == 0:
            return  # rule: nothing-across - the last seed stays if it faces an empty pit
        self._hollows[STORE[player]] += self._hollows[across] + 1  # rule: capture
        self._hollows[last] = self._hollows[across] = 0

    def _finish(self):
        for player in (1, 2):
            self._hollows[STORE[player]] += sum(self._row(player))  # rule: sweep
            self._hollows[FIRST_PIT[player] : STORE[player]] = [0] * 6
        lead = self._hollows[STORE[1]] - self._hollows[STORE[2]]
        if lead == 0:
            self._result = "Tie"  # rule: tie
        else:
            self._result = f"Player {1 if lead > 0 else 2} wins"  # rule: winner
