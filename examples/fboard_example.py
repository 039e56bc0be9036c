"""The calls of the FBoard assignment's example. It prints UNFINISHED."""

from FBoard import FBoard

fb = FBoard()
fb.move_x(1, 4)
fb.move_x(2, 5)
fb.move_o(7, 0, 6, 1)
print(fb.get_game_state())
