from xml.etree import ElementTree

from support import ROOT

from boardwork import ChessPiece, Color, FBoard, Knight, Pawn


def texts(thing):
    assert thing._repr_svg_() == thing.to_svg()
    svg = ElementTree.fromstring(thing.to_svg())
    return svg.find("{*}title").text, svg.find("{*}desc").text


def test_a_board_describes_itself():
    assert texts(FBoard("corner"))[1].startswith(
        "x is on (0, 0), and the o pieces are on (5, 7), (6, 6), (7, 5), (7, 7)."
    )


def test_a_pawn_moves_and_kills_on_different_squares():
    assert texts(Pawn(6, 0, Color.BLACK)) == (
        "A black Pawn on (6, 0)",
        "It can move to (5, 0). It can kill on (5, 1).",
    )


def test_a_users_own_piece_is_drawn_and_its_name_stays_text():
    cls = type("<script>&", (ChessPiece,), {"canMove": lambda self, row, col: row == col == 7})
    assert texts(cls(0, 0, Color.WHITE)) == (
        "A white <script>& on (0, 0)",
        "It can move to (7, 7). It can kill on (7, 7).",
    )


def test_the_pictures_in_the_docs_are_current():
    """If this fails, run `make pictures` to regenerate the pictures."""
    assert (ROOT / "docs/board.svg").read_text("utf-8") == FBoard().to_svg()
    assert (ROOT / "docs/knight.svg").read_text("utf-8") == Knight(3, 3, Color.WHITE).to_svg()
