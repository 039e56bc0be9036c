"""Chess-piece solutions, in Python and in Java. Each is a dictionary of files."""

from solutions import HERE, edit

CLASSIC = (HERE / "python" / "classic.py").read_text("utf-8")
_KING = """

class King(ChessPiece):
    def _reaches(self, rows, columns):
        return max(abs(rows), columns) == 1
"""
DOUBLE_STEP = _KING.join(
    [
        edit(
            CLASSIC,
            (
                "class Pawn(ChessPiece):\n",
                "class Pawn(ChessPiece):\n    def __init__(self, row, column, color):\n"
                "        super().__init__(row, column, color)\n"
                "        self._rank = row if color is Color.WHITE else 7 - row\n"
                "        if self._rank == 0:\n            raise ValueError('back row')\n\n",
            ),
            ("rows == self._ahead()", "rows * self._ahead() in (1, 1 + (self._rank == 1))"),
        ),
        "",
    ]
)


def python_package(prefix):
    """One file for each class in the folder `chess`, importing each other with `prefix`."""
    head, *classes = CLASSIC.split("\n\n\nclass ")
    files = {"chess/base.py": "\n\n\nclass ".join([head, *classes[:2]])}
    for text in classes[2:]:
        imports = f"from {prefix}base import ChessPiece, Color\n\n"
        files[f"chess/{text.split('(')[0].lower()}.py"] = f"{imports}class {text}"
    return files


# No base class but a protocol, a dataclass for each piece, and tables instead of arithmetic.
TABLES = """
from __future__ import annotations
import dataclasses, enum, typing

Color = enum.Enum("Color", "WHITE BLACK")

class ChessPiece(typing.Protocol):
    def canMove(self, row: int, col: int) -> bool: ...

def rays(*steps, length=7):
    return {(r * n, c * n) for r, c in steps for n in range(-length, length + 1) if n}

@dataclasses.dataclass(frozen=True)
class Shared:
    r: int
    c: int
    side: Color
    def __post_init__(self):
        range(8).index(self.r), range(8).index(self.c)
    def getRow(self): return self.r
    def getColumn(self): return self.c
    def get_color(self): return self.side
    def canMove(self, r, c):
        return r in range(8) and c in range(8) and (r - self.r, c - self.c) in self.steps
    def canKill(self, other):
        return other.side != self.side and self.canMove(other.r, other.c)

class Bishop(Shared): steps = rays((1, 1), (1, -1))
class Rook(Shared): steps = rays((1, 0), (0, 1))
class Queen(Shared): steps = Bishop.steps | Rook.steps
class Knight(Shared): steps = rays((1, 2), (2, 1), (1, -2), (2, -1), length=1)
class Pawn(Shared):
    steps = property(lambda self: {(3 - 2 * self.side.value, 0)})
    def canKill(self, other):
        beside = abs(other.c - self.c) == 1
        return other.side != self.side and beside and self.canMove(other.r, self.c)
"""


def _java_piece(name, reaches, more="", check=""):
    return f"""public class {name} extends AbstractPiece {{
  public {name}(int row, int column, Color color) {{ super(row, column, color); {check}}}
  boolean reaches(int rows, int columns) {{ return {reaches}; }}{more}
}}
"""


_PAWN_MORE = """
  int ahead() { return getColor() == Color.WHITE ? 1 : -1; }
  int rank() { return ahead() == 1 ? getRow() : 7 - getRow(); }
  public boolean canKill(ChessPiece piece) {
    return piece.getColor() != getColor() && piece.getRow() - getRow() == ahead()
        && Math.abs(piece.getColumn() - getColumn()) == 1;
  }"""
JAVA = {path.name: path.read_text("utf-8") for path in (HERE / "java").glob("*.java")} | {
    "Bishop.java": _java_piece("Bishop", "Math.abs(rows) == columns /* Bishop */"),
    "Knight.java": _java_piece("Knight", "Math.abs(rows) * columns == 2"),
    "Rook.java": _java_piece("Rook", "rows == 0 || columns == 0"),
    "Queen.java": _java_piece("Queen", "Math.abs(rows) == columns || rows * columns == 0"),
    "Pawn.java": _java_piece("Pawn", "columns == 0 && rows == ahead()", _PAWN_MORE),
}
JAVA_DOUBLE_STEP = {
    f"chess/{name}": f"package chess;\n{text}"
    for name, text in (
        JAVA
        | {
            "King.java": _java_piece("King", "Math.max(Math.abs(rows), columns) == 1"),
            "Pawn.java": _java_piece(
                "Pawn",
                "columns == 0 && (rows == ahead() || rows == 2 * ahead() && rank() == 1)",
                _PAWN_MORE,
                "if (rank() == 0) throw new IllegalArgumentException(); ",
            ),
        }
    ).items()
}
JUNIT_TEST = "import org.junit.Test;\npublic class RookTest { @Test public void moves() {} }\n"


def java(*changes, files=JAVA):
    """The Java solution, with each edit applied to the files that contain its old text."""
    edited = edit("\0".join(files.values()), *changes)
    return dict(zip(files, edited.split("\0"), strict=True))


def under(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


# Each fault: the rule that it breaks, its edit in Python, and its edit in Java.
FAULTS = {
    "kills its own colour": (
        "own-color",
        ("piece.getColor() != self._color and ", ""),
        ("piece.getColor() != color && ", ""),
    ),
    "moves off the board": (
        "off-board",
        ("not (0 <= row <= 7 and 0 <= col <= 7)", "False"),
        ("if (!onBoard(r, c)) return false;", ""),
    ),
    "pawn moves backwards": (
        "pawn-moves",
        ("rows == self._ahead()", "abs(rows) == 1"),
        ("rows == ahead()", "Math.abs(rows) == 1"),
    ),
    "pawn kills straight": (
        "pawn-kills",
        ("step == (self._ahead(), 1)", "step <= (self._ahead(), 1) and step[0] == self._ahead()"),
        ("getColumn()) == 1", "getColumn()) <= 1"),
    ),
    "wrong geometry": (
        "bishop-moves",
        ("abs(rows) == columns  # Bishop", "rows * columns != 0"),
        ("Math.abs(rows) == columns /* Bishop */", "rows * columns != 0"),
    ),
    "divides by zero": (
        "bishop-moves",
        ("abs(rows) == columns  # Bishop", "abs(rows / columns) == 1"),
        (
            "Math.abs(rows) == columns /* Bishop */",
            "rows % columns == 0 && Math.abs(rows / columns) == 1",
        ),
    ),
    "a question moves the piece": (
        "no-side-effects",
        (
            "        return (rows, columns) !=",
            "        self._row = row\n        return (rows, columns) !=",
        ),
        (
            "return (r != row || c != column) && reaches(r - row,",
            "int rows = r - row; row = r; return (rows != 0 || c != column) && reaches(rows,",
        ),
    ),
    "pieces share their square": (
        "no-side-effects",
        ("self._row, self._column, self._color =", "ChessPiece._row, self._column, self._color ="),
        ("private int row;", "private static int row;"),
    ),
    "getCol": ("interface", ("getColumn", "getCol"), ("getColumn", "getCol")),
    "exits": (
        "rook-moves",
        ("rows == 0 or columns == 0  # Rook", "rows * columns == 0 or exit()"),
        (
            "return rows == 0 || columns == 0",
            "if (rows * columns != 0) System.exit(0); return true",
        ),
    ),
    "loops": (
        "rook-moves",
        (
            "return rows == 0 or columns == 0  # Rook",
            "while rows * columns: pass\n        return True",
        ),
        ("return rows == 0 || columns == 0", "while (rows * columns != 0) {} return true"),
    ),
}
