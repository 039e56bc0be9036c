"""A game of hidden ships. The players, "first" and "second", each have a 10x10 sea of their own.

Rows are lettered A to J and columns are numbered 1 to 10, so that squares read "A1" or "J10".

First the players place their ships, in any order and up to three each. A ship is two or more
squares long. From the square given it extends along the row ("R", to higher numbers) or down the
column ("C", to later letters). It must lie wholly in the sea, and may touch the player's other
ships but not share a square with them.

Then they fire torpedoes by turns, starting with "first", whether they hit or miss. Firing at the
same square again is allowed, but does no new damage. A ship sinks when each of its squares has been
hit, and sinking the last of the enemy's ships wins the game.
"""

from typing import Annotated, Literal

ROWS = "ABCDEFGHIJ"
SEA = {f"{letter}{col + 1}": (row, col) for row, letter in enumerate(ROWS) for col in range(10)}
FOE = {"first": "second", "second": "first"}
FLEET_SIZE = 3

Player = Literal["first", "second"]
Square = Annotated[str, list(SEA)]
AnySquare = Annotated[str, [*SEA, "A0", "F0", "A11", "J11", "K1", "K10"]]


class ShipGame:
    """Two fleets and the torpedoes that have been fired at them."""

    def __init__(self):
        """Begin with two empty seas."""
        self._fleets = {"first": [], "second": []}
        self._struck = {"first": set(), "second": set()}
        self._sunk = {"first": 0, "second": 0}
        self._shooter = "first"
        self._state = "UNFINISHED"

    def get_current_state(self):
        """Return "UNFINISHED", "FIRST_WON" or "SECOND_WON"."""
        return self._state

    def get_num_ships_remaining(self, player: Player):
        """Return how many of this player's ships are afloat."""
        return len(self._fleets[player]) - self._sunk[player]

    def get_square(self, player: Player, square: Square):
        """Describe a square of this player's own sea as "WATER", "SHIP", "MISS" or "HIT"."""
        occupied = any(SEA[square] in ship for ship in self._fleets[player])
        if SEA[square] in self._struck[player]:
            return "HIT" if occupied else "MISS"
        return "SHIP" if occupied else "WATER"

    def place_ship(
        self,
        player: Player,
        length: Annotated[int, range(7)],
        square: AnySquare,
        orientation: Literal["R", "C", "D"],
    ):
        """Add a ship to this player's sea and return True, or return False and add nothing."""
        if self._struck["second"]:
            return False  # open: placing-after-firing
        fleet = self._fleets[player]
        if len(fleet) == FLEET_SIZE:
            return False  # rule: fleet-size - A player has three ships at most.
        if length < 2:
            return False  # rule: min-length - A ship covers two squares or more.
        if orientation not in ("R", "C"):
            return False  # rule: orientation - The orientation is R or C.
        if square not in SEA:
            return False  # rule: fits - The whole ship lies in the sea.
        row, col = SEA[square]
        ship = {(row, col + i) if orientation == "R" else (row + i, col) for i in range(length)}
        if not ship <= set(SEA.values()):
            return False  # rule: fits
        if any(ship & other for other in fleet):
            return False  # rule: overlap - A player's ships do not share squares.
        fleet.append(ship)  # rule: place - The ship covers its squares in its owner's sea.
        return True

    def fire_torpedo(self, player: Player, square: AnySquare):
        """Fire at a square of the enemy's sea and return True, for a miss as well as for a hit.

        Return False, with no effect, after a win, out of turn, or if there is no such square.
        """
        if not all(self._fleets.values()):
            return False  # open: firing-without-fleets
        if self._state != "UNFINISHED":
            return False  # rule: ceasefire - Nobody fires after a win.
        if player != self._shooter:
            return False  # rule: firing-order - The players fire by turns.
        if square not in SEA:
            return False  # rule: target-in-sea - The target is a square of the sea.
        foe, target = FOE[player], SEA[square]
        struck = self._struck[foe]
        self._shooter = foe  # rule: next-turn - Every torpedo hands the turn over.
        if target in struck:
            return True  # rule: repeat-shot - A repeated shot uses the turn and changes no square.
        ship = next((ship for ship in self._fleets[foe] if target in ship), None)
        if ship is None:
            struck.add(target)  # rule: miss - A torpedo in open water is marked as a miss.
            return True
        struck.add(target)  # rule: hit - A torpedo on a ship is marked as a hit.
        if ship <= struck:
            self._sunk[foe] += 1  # rule: sink - A ship that is hit on every square sinks.
            if self._sunk[foe] == len(self._fleets[foe]):
                self._state = f"{player.upper()}_WON"  # rule: win - Sinking the whole fleet wins.
        return True
