"""Test suites as a thorough student would write them, from the assignments' text alone."""

from solutions import edit

_GAMES = {
    "row7": """
FIRST, BACK, FAR, STRAIGHT = (1, 4), (0, 3), (2, 5), (1, 3)
O, O_LEFT, O_RIGHT, O_STRAIGHT, O_FAR = (7, 2), (6, 1), (6, 3), (6, 2), (5, 4)
O_WRONG_WAY = [(7, 2, 6, 1), (6, 1, 7, 2)]
O_ON_O = [(7, 0, 6, 1), (7, 2, 6, 1)]
BESIDE_O = [(1, 4), (2, 3), (3, 2), (4, 1), (5, 2), (6, 1)]
O_FROM, O_OUT = (7, 2), (7, 0, 6, -1)
X_WINS = [(7, 0, 6, 1), (1, 4), (2, 5), (3, 6), (4, 7), (5, 6), (6, 7),
          (7, 6, 6, 5), (7, 6)]
O_WINS = [(1, 4), (2, 5), (3, 6), (4, 7), (5, 6), (6, 7), (7, 4, 6, 5), (6, 5, 5, 6)]
X_AFTER, O_AFTER = (6, 7), (7, 2, 6, 3)
""",
    "corner": """
FIRST, BACK, FAR, STRAIGHT = (1, 1), (0, 0), (2, 2), (1, 0)
O, O_LEFT, O_RIGHT, O_STRAIGHT, O_FAR = (7, 5), (6, 4), None, (6, 5), (5, 3)
O_WRONG_WAY = [(7, 5, 6, 4), (6, 4, 7, 5)]
O_ON_O = [(7, 5, 6, 6)]
BESIDE_O = [(1, 1), (2, 2), (3, 3), (4, 4), (5, 5)]
O_FROM, O_OUT = (6, 6), (7, 5, 8, 4)
X_WINS = [(7, 5, 6, 4), (6, 4, 5, 3), (5, 3, 4, 4), (4, 4, 3, 5), (6, 6, 7, 5), (7, 7, 6, 6),
          (6, 6, 5, 5), (5, 5, 4, 6), (1, 1), (2, 2), (3, 3), (4, 4), (5, 5), (6, 6), (7, 7)]
O_WINS = [(6, 6, 5, 5), (5, 5, 4, 4), (4, 4, 3, 3), (3, 3, 2, 2), (2, 2, 1, 1)]
X_AFTER, O_AFTER = (6, 6), (7, 5, 6, 4)
""",
}
_BOARD = """
import unittest
from FBoard import FBoard
%s

class FBoardTest(unittest.TestCase):
    def setUp(self):
        self.board = FBoard()

    def move(self, *numbers):
        return (self.board.move_x if len(numbers) == 2 else self.board.move_o)(*numbers)

    def play(self, moves):
        for move in moves:
            self.assertEqual(self.board.get_game_state(), "UNFINISHED")
            self.assertIs(self.move(*move), True)

    def test_x_moves(self):
        self.assertIs(self.move(*STRAIGHT), False)
        self.assertIs(self.move(*FAR), False)
        self.assertIs(self.move(-1, BACK[1] + 1), False)
        self.play([FIRST, BACK])

    def test_o_moves(self):
        self.assertFalse(self.move(*O, *O_STRAIGHT))
        self.assertFalse(self.move(*O, *O_FAR))
        self.assertFalse(self.move(*O_OUT))
        self.assertFalse(self.move(8, 1, 7, 0))
        self.assertFalse(self.move(4, 4, 3, 3))
        self.play([(*O, *(O_RIGHT or O_LEFT))])

    def test_refused_o_moves(self):
        for moves in (O_WRONG_WAY, O_ON_O):
            self.setUp()
            self.play(moves[:-1])
            self.assertFalse(self.move(*moves[-1]))

    def test_x_meets_o(self):
        self.play(BESIDE_O)
        self.assertFalse(self.move(*O_FROM))
        self.assertFalse(self.move(*O_FROM, *BESIDE_O[-1]))

    def test_x_wins(self):
        self.play(X_WINS)
        self.assertEqual(self.board.get_game_state(), "X_WON")
        self.assertFalse(self.move(*X_AFTER))
        self.assertFalse(self.move(*O_AFTER))

    def test_o_wins(self):
        self.play(O_WINS)
        self.assertEqual(self.board.get_game_state(), "O_WON")


unittest.main()
"""
BOARD = {edition: _BOARD % game for edition, game in _GAMES.items()}

# For each piece, the squares that it can move to and kill on, as row and column offsets.
_PIECES = {
    "Bishop": ("r == c", "r == c"),
    "Knight": ("r * c == 2", "r * c == 2"),
    "Rook": ("r * c == 0", "r * c == 0"),
    "Queen": ("r * c * (r - c) == 0", "r * c * (r - c) == 0"),
    "Pawn": ("c + Math.abs(ahead - 1) == 0", "Math.abs(c - 1) + Math.abs(ahead - 1) == 0"),
}
_DOUBLE_STEP = _PIECES | {
    "King": ("Math.max(r, c) == 1", "Math.max(r, c) == 1"),
    "Pawn": ("c == 0 && (ahead == 1 || ahead == 2 && rank == 1)", _PIECES["Pawn"][1]),
}
_PYTHON = """
import pytest
from pieces import *

@pytest.fixture(params=[(1, 7, Color.WHITE), (7, 1, Color.WHITE), (4, 0, Color.BLACK)])
def place(request):
    return request.param

def steps(row, column, color):
    for to in [(r, c) for r in range(-1, 9) for c in range(-1, 9) if (r, c) != (row, column)]:
        ahead = (to[0] - row) * (1 if color == Color.WHITE else -1)
        yield to, abs(ahead), abs(to[1] - column), ahead, min(to) >= 0 and max(to) <= 7

def test_getters(place):
    piece = NAME(*place)
    assert (piece.getRow(), piece.getColumn(), piece.getColor()) == place

def test_moves(place):
    rank = place[0] if place[2] == Color.WHITE else 7 - place[0]
    for to, r, c, ahead, is_on in steps(*place):
        assert NAME(*place).canMove(row=to[0], col=to[1]) == (is_on and (MOVES))

def test_kills(place):
    for to, r, c, ahead, is_on in steps(*place):
        for color in Color if is_on else ():
            assert NAME(*place).canKill(Rook(*to, color)) == (color != place[2] and (KILLS))
"""
_JUNIT4 = """
import static org.junit.Assert.*;
import org.junit.Before;
import org.junit.Test;

public class NAMETest {
  private NAME[] pieces;

  @Before
  public void setUp() {
    pieces = new NAME[] {
        new NAME(1, 7, Color.WHITE), new NAME(7, 1, Color.WHITE), new NAME(4, 0, Color.BLACK)};
  }

  @Test
  public void getters() {
    assertEquals(1, pieces[0].getRow());
    assertEquals(7, pieces[0].getColumn());
    assertEquals(Color.WHITE, pieces[0].getColor());
  }

  private void check(boolean kills) {
    for (NAME piece : pieces) for (int i = -1; i < 9; i++) for (int j = -1; j < 9; j++) {
      boolean white = piece.getColor() == Color.WHITE, on = Math.min(i, j) >= 0 && Math.max(i, j) < 8;
      int ahead = (i - piece.getRow()) * (white ? 1 : -1), rank = white ? piece.getRow() : 7 - piece.getRow();
      int r = Math.abs(ahead), c = Math.abs(j - piece.getColumn());
      if (r + c == 0) continue;
      if (!kills) assertEquals(on && (MOVES), piece.canMove(i, j));
      else if (on) for (Color color : Color.values()) {
        assertEquals(color != piece.getColor() && (KILLS), piece.canKill(new Rook(i, j, color)));
      }
    }
  }

  @Test
  public void moves() { check(false); }

  @Test
  public void kills() { check(true); }
}
"""  # noqa: E501
_JUNIT5 = edit(
    _JUNIT4,
    ("org.junit.Assert", "org.junit.jupiter.api.Assertions"),
    ("org.junit.Before", "org.junit.jupiter.api.BeforeEach"),
    ("org.junit.Test", "org.junit.jupiter.api.Test"),
    ("@Before\n", "@BeforeEach\n"),
    ("public ", ""),
)


def _filled(template, double_step):
    for name, (moves, kills) in (_DOUBLE_STEP if double_step else _PIECES).items():
        yield name, edit(template, ("NAME", name), ("MOVES", moves), ("KILLS", kills))


def python_pieces(double_step=False):
    return {
        f"tests/test_{name.lower()}.py": text.replace("Math.", "")
        .replace("&&", "and")
        .replace("||", "or")
        for name, text in _filled(_PYTHON, double_step)
    }


def java_pieces(junit, double_step=False):
    package = "package chess;" if double_step else ""
    template = package + {4: _JUNIT4, 5: _JUNIT5}[junit]
    return {f"test/{name}Test.java": text for name, text in _filled(template, double_step)}


_TYPICAL = """
from pieces import *

piece = NAME(3, 3, Color.WHITE)

def test_getters():
    assert (piece.getRow(), piece.getColumn(), piece.getColor()) == (3, 3, Color.WHITE)

def test_moves():
    assert piece.canMove(*MOVE)
    assert not piece.canMove(*MISS)

def test_kills():
    assert piece.canKill(Rook(*KILL, Color.BLACK))
    assert not piece.canKill(Rook(*KILL, Color.WHITE))
"""
TYPICAL = {
    f"test_{name.lower()}.py": edit(
        _TYPICAL, ("NAME", name), ("MOVE", str(move)), ("MISS", str(miss)), ("KILL", str(kill))
    )
    for name, move, miss, kill in [
        ("Bishop", (5, 5), (3, 5), (2, 4)),
        ("Knight", (5, 4), (4, 4), (4, 5)),
        ("Rook", (3, 7), (4, 4), (0, 3)),
        ("Queen", (6, 6), (5, 4), (3, 0)),
        ("Pawn", (4, 3), (2, 3), (4, 4)),
    ]
}
"""A Python suite that tries only a few squares for each piece, as most students do."""

SWEEP = {
    "test/SweepTest.java": """
import static org.junit.Assert.*;

public class SweepTest {
  @org.junit.Test
  public void everyPairOfSquares() {
    for (int from = 0; from < 64; from++) for (int to = 0; to < 64; to++) {
      int r = Math.abs(from / 8 - to / 8), c = Math.abs(from % 8 - to % 8);
      if (from != to) for (Color own : Color.values()) for (Color other : Color.values()) {
        ChessPiece target = new Knight(to / 8, to % 8, other);
        assertEquals(own != other && r * c == 0, new Rook(from / 8, from % 8, own).canKill(target));
        assertEquals(own != other && r == c, new Bishop(from / 8, from % 8, own).canKill(target));
      }
    }
  }
}
"""
}
"""A JUnit suite that tries every pair of squares, in every pair of colours."""
