"""What a few chess pieces can do."""

from boardwork import Color, Knight, Pawn

knight = Knight(0, 1, Color.WHITE)
pawn = Pawn(2, 2, Color.BLACK)
print(knight, "can move to", knight.legal_moves())
print(knight, "can kill", pawn, "->", knight.canKill(pawn))
print(pawn, "can kill", knight, "->", pawn.canKill(knight))
