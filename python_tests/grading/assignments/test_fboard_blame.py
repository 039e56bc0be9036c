"""One bug in an FBoard costs one rule, however the class stores its board."""

import pytest
from solutions import boards, edit, games, slips, write
from solutions.boards import CLASSIC, in_move_o, in_move_x
from support import bad_scripts, blocked, broken, grade, statuses

NEW_BOARD = '[["" for _ in range(8)] for _ in range(8)]'


@pytest.mark.parametrize("style", slips.STYLES)
@pytest.mark.parametrize("edition", slips.EDITIONS)
def test_each_style_is_correct_without_slips(grade_source, style, edition):
    assert grade_source(slips.solution(style, edition), rules=edition).passed


@pytest.mark.long
@pytest.mark.parametrize(
    ("style", "edition", "names"), list(slips.mixes(seed=1, count=12)), ids=str
)
def test_a_mix_fails_exactly_the_rules_that_it_breaks(
    grade_source, tmp_path, style, edition, names
):
    """A sample of what `make mutation` measures."""
    report = grade_source(slips.solution(style, edition, names), rules=edition)
    assert set(broken(report)) == {slips.RULES[name] for name in names}
    assert bad_scripts(report, tmp_path / "FBoard.py") == []


@pytest.mark.long
@pytest.mark.parametrize(
    ("style", "edition", "names", "unreachable"),
    [
        (
            "conditions",
            "row7",
            ["shared board", "source never checked", "refusal loses the piece"],
            [],
        ),
        ("checks", "row7", ["False for a move", "refusal loses the piece"], []),
        ("checks", "corner", ["x leaves a trail", "o plays on", "o leaps"], []),
        ("helpers", "row7", ["x cannot go back", "takes turns"], []),
        ("helpers", "row7", ["x starts elsewhere", "takes turns"], []),
        ("conditions", "corner", ["x leaves a trail"], []),
        ("conditions", "corner", ["x leaves a trail", "x starts elsewhere"], []),
        (
            "conditions",
            "row7",
            ["x wraps round", "False for a move", "x starts elsewhere", "x leaves a trail"],
            [],
        ),
        ("helpers", "corner", ["x leaves a trail", "x wins too soon"], []),
        (
            "conditions",
            "row7",
            ["x leaves a trail", "o moves backwards", "refusal loses the piece"],
            [],
        ),
        # The markers that the o pieces leave behind block x's goal, so x-wins cannot be tried and
        # must not earn its points.
        ("checks", "row7", ["o leaves a trail"], ["x-wins"]),
        ("checks", "row7", ["o leaves a trail", "an o is missing"], ["x-wins"]),
        # With both bugs, an o that lands on another o changes nothing that can be seen.
        ("checks", "row7", ["o leaves a trail", "False for a move"], ["occupied", "x-wins"]),
        (
            "checks",
            "row7",
            ["o leaves a trail", "takes turns", "x lands on o"],
            ["x-wins", "game-over"],
        ),
        (
            "conditions",
            "row7",
            ["o leaves a trail", "shared board", "refusal loses the piece"],
            ["x-wins"],
        ),
    ],
    ids=str,
)
def test_slips_that_get_in_each_others_way(grade_source, style, edition, names, unreachable):
    report = grade_source(slips.solution(style, edition, names), rules=edition)
    assert set(broken(report)) == {slips.RULES[name] for name in names}
    assert list(blocked(report)) == unreachable


@pytest.mark.long
@pytest.mark.parametrize(
    ("style", "answer", "other"),
    [
        ("checks", "False for a move", "o leaves a trail"),
        ("conditions", "None for a move", "refusal loses the piece"),
    ],
)
def test_a_fault_that_other_slips_hide_earns_no_points(grade_source, style, answer, other):
    names = ["o lands on o", answer, other]
    report = grade_source(slips.solution(style, "corner", names), rules="corner")
    assert statuses(report)["occupied"] != "passed"


def test_an_o_that_cannot_reach_another_is_no_reason_to_block_occupied(grade_source):
    report = grade_source(edit(CLASSIC, ("if self._is_trapped():", "if self._is_trapped:")))
    assert list(blocked(report)) == ["x-wins", "game-over"]


def test_turns_are_blamed_even_where_no_move_fits_in_between(tmp_path):
    game = games.game(60786)
    rules = write(tmp_path, {"game.toml": games.toml(game)}) / "game.toml"
    files = {"FBoard.py": slips.solution("checks", game, ["takes turns"])}
    assert set(broken(grade(tmp_path / "it", files, rules=rules))) == {"no-turns"}


@pytest.mark.long
def test_a_false_trap_is_named_even_in_a_game_that_has_no_trap(tmp_path):
    game = games.game(608103089)
    rules = write(tmp_path, {"game.toml": games.toml(game)}) / "game.toml"
    files = {"FBoard.py": slips.solution("conditions", game, ["trap declared too soon"])}
    (fault,) = grade(tmp_path / "it", files, rules=rules).faults
    assert (fault.rule, "says that o has won" in fault.message) == ("return-values", True)


@pytest.mark.sampled
@pytest.mark.parametrize(
    ("changes", "rule", "words"),
    [
        ([("True  # o: moved", "False")], "return-values", "move_o did move the piece"),
        ([("True  # x: moved", "None")], "return-values", "move_x did move the piece"),
        ([("False  # x: shape", "True")], "return-values", "move_x rightly makes no move"),
        (
            [
                ("True  # x: moved", "None"),
                (
                    '[row][col] != "":\n            return False',
                    '[row][col] != "":\n            return None',
                ),
            ],
            "return-values",
            "did move the piece",
        ),
        ([('self._board[r1][c1] = ""', 'self._board[r1][r1] = ""')], "board-updates", "by move_o"),
        (
            [in_move_x("if (self._x_row, self._x_col, row, col) == (6, 7, 5, 6): return False")],
            "x-moves",
            "refuses",
        ),
        ([("if self._is_trapped():", "if self._is_trapped:")], "o-wins", "x can still move"),
        (
            [("return True  # x: moved", "return self._board[row][col + 1] is not None")],
            "o-wins",
            "move_x makes a legal move and then raises IndexError",
        ),
        ([("return True  # x: moved", "print('to ' + row)")], "o-wins", "then raises TypeError"),
        ([("False  # x: shape", "false")], "return-values", "but raises NameError"),
        ([in_move_o("self._bord")], "o-moves", "raises AttributeError on a legal move"),
        (
            [("[0][3]", "[4][5]"), ("= 0, 3", "= 4, 5"), ("(0, 2, 4, 6)", "(2, 4)")],
            "start",
            "x on (4, 5), and o on (7, 2) and (7, 4),",
        ),
        ([("= 0, 3", "= 0, 5")], "start", "x moves as if it started on (0, 5)"),
        ([(NEW_BOARD, '[[""] * 8] * 8')], "start", "x on (0, 3), (1, 3),"),
        ([("self._x_row, self._x_col = row, col", "pass")], "board-updates", "by move_x"),
        (
            [('[r1][c1] = ""', '[r1][c1] == ""'), ('[r2][c2] = "o"', '[r2][c2] == "o"')],
            "o-moves",
            "without making the move",
        ),
    ],
)
def test_a_slip_is_one_fault_that_says_what_happened(grade_source, tmp_path, changes, rule, words):
    report = grade_source(edit(CLASSIC, *changes))
    assert broken(report) == [rule]
    assert words in report.faults[0].message
    assert bad_scripts(report, tmp_path / "FBoard.py") == []


def test_with_only_the_marker_of_x_misplaced_the_rest_is_graded_from_the_start(grade_source):
    report = grade_source(edit(CLASSIC, ("[0][3]", "[0][4]")))
    assert report.score == 95
    assert "A new board has x on (0, 4)" in report.faults[0].message


@pytest.mark.long
def test_a_step_that_is_measured_from_the_wrong_variable_is_no_wrong_start(grade_source):
    report = grade_source(edit(CLASSIC, ("abs(col - self._x_col)", "abs(col - self._x_row)")))
    assert set(broken(report)) == {"x-moves"}


def test_any_two_words_are_told_apart(grade_source):
    source = edit(
        CLASSIC, ("return self._state", "return 'OK' if self._state == 'UNFINISHED' else 'Error'")
    )
    assert grade_source(source).score == 96
    assert set(broken(grade_source(edit(source, ("if row == 7", "if row > 5"))))) == {
        "return-values",
        "x-wins",
    }


def test_a_crash_that_damages_the_board_is_charged_once(grade_source):
    source = edit(
        CLASSIC,
        in_move_o(
            "if r1 == 8 and 0 <= c2 < 8 and r2 == 7: self._board[r2][c2] = 'o'; self._board[r1]"
        ),
    )
    assert broken(grade_source(source)) == ["off-board-source"]


@pytest.mark.long
def test_play_after_a_win_is_found_behind_a_crash(grade_source):
    source = edit(boards.faulty("moves after a win"), ("0 <= r <= 7 and 0 <= c <= 7 and ", ""))
    assert set(broken(grade_source(source))) == {"o-wins", "game-over"}


def test_the_other_rules_are_graded_from_a_wrong_start(grade_source):
    report = grade_source(boards.faulty("x starts elsewhere", "x wins too soon"))
    assert (broken(report), report.score) == (["start", "x-wins"], 88)


@pytest.mark.parametrize(
    "changes",
    [
        [("[0][3]", "[7][1]"), ("= 0, 3", "= 7, 1")],
        [("[0][3]", "[0][0]"), ("= 0, 3", "= 0, 0"), ("[7][col]", "[1][col + 1]")],
    ],
    ids=["on the goal", "trapped"],
)
def test_a_start_at_which_the_game_is_over_is_only_a_wrong_start(grade_source, changes):
    assert broken(grade_source(edit(CLASSIC, *changes))) == ["start"]


TRAIL = """
import enum

class Mark(enum.Enum):
    X, O, NONE = range(3)

class Piece:
    def __init__(self, side, row=0):
        self.side, self.row = side, row

class FBoard:
    def __init__(self):
        self._grid = {grid}
        self._sides = {{(7, column): "o" for column in (0, 2, 4, 6)}} | {{(0, 3): "x"}}
        self._x = (0, 3)
        for row in range(8):
            for column in range(8):
                self._draw((row, column), self._sides.get((row, column)))

    def _draw(self, square, side):
        r, c = square
        self._sides[square] = side
        self._grid{index} = {marker}

    def get_game_state(self):
        r, c = self._x
        is_free = any(self._is_free((r + a, c + b)) for a in (-1, 1) for b in (-1, 1))
        return "X_WON" if r == 7 else "UNFINISHED" if is_free else "O_WON"

    def _is_free(self, square):
        return 0 <= min(square) and max(square) < 8 and not self._sides[square]

    def _move(self, side, old, new, rows):
        is_step = new[0] - old[0] in rows and abs(new[1] - old[1]) == 1
        is_own = self._sides.get(old) == side
        if not (is_step and is_own and self._is_free(new)) or self.get_game_state() != "UNFINISHED":
            return False
        self._draw(new, side)
        if side == "x":
            self._x = new  # The slip: its old square is not cleared.
        else:
            self._draw(old, None)
        return True

    def move_x(self, row, column):
        return self._move("x", self._x, (row, column), (-1, 1))

    def move_o(self, a, b, c, d):
        return self._move("o", (a, b), (c, d), (-1,))
"""


@pytest.mark.long
@pytest.mark.parametrize(
    ("grid", "index", "marker"),
    [
        (NEW_BOARD, "[7 - c][7 - r]", "side"),
        (NEW_BOARD, "[r][7 - c]", "side or '# '[(r + c) % 2]"),
        (NEW_BOARD, "[c][r]", "Mark[str(side).upper()]"),
        (NEW_BOARD, "[r][c]", "side and Piece(side, r)"),
        ("[[9] * 10 for _ in range(10)]", "[r + 1][c + 1]", "{'x': -1, 'o': 1}.get(side, 0)"),
        ("[None] * 64", "[8 * r + c]", "side"),
        ("{}", "[r, c]", "side"),
    ],
    ids=["turned", "chequered", "enum", "objects", "border", "flat", "dictionary"],
)
def test_any_grid_can_be_read(grade_source, grid, index, marker):
    report = grade_source(TRAIL.format(grid=grid, index=index, marker=marker))
    assert set(broken(report)) - {"list-of-lists"} == {"board-updates"}
    assert "by move_x" in report.faults[0].message


NO_GRID = """
class FBoard:
    def __init__(self):
        self._x, self._o = 3, {56, 58, 60, 62}

    def _steps(self, number, rows):
        near = [(number // 8 + a, number % 8 + b) for a in rows for b in (-1, 1)]
        inside = [(r, c) for r, c in near if 0 <= r < 8 and 0 <= c < 8]
        return [(r, c) for r, c in inside if 8 * r + c not in {self._x, *self._o}]

    def get_game_state(self):
        can_move = self._steps(self._x, (-1, 1))
        return "X_WON" if self._x > 55 else "UNFINISHED" if can_move else "O_WON"

    def move_x(self, r, c):
        if self.get_game_state() != "UNFINISHED" or (r, c) not in self._steps(self._x, (-1, 1)):
            return False
        self._x = 8 * r + c
        return True

    def move_o(self, a, b, r, c):
        if self.get_game_state() != "UNFINISHED" or not 0 <= b < 8 or 8 * a + b not in self._o:
            return False
        if (r, c) not in self._steps(8 * a + b, (-1,)):
            return False
        self._o ^= {8 * a + b, 8 * r + c}
        return True
"""


@pytest.mark.long
@pytest.mark.parametrize(
    ("changes", "rules"),
    [
        ([], []),
        ([("(-1,))", "(-1, 1))")], ["o-moves"]),
        ([("return True", "return None"), ("return False", "return None")], ["return-values"]),
        ([("= 3, {", "= 5, {")], ["start"]),
    ],
)
def test_a_class_with_no_grid_is_graded_from_its_answers(grade_source, changes, rules):
    report = grade_source(edit(NO_GRID, *changes))
    assert (set(broken(report)), blocked(report)) == ({*rules, "list-of-lists"}, {})


@pytest.mark.long
def test_a_grid_that_is_never_updated_fails_nothing(grade_source):
    decoy = edit(
        NO_GRID,
        (
            "        self._x, self._o = 3,",
            f"        self._grid = {NEW_BOARD}\n        self._x, self._o = 3,",
        ),
    )
    assert grade_source(decoy).passed
    assert broken(grade_source(edit(decoy, ("(-1,))", "(-1, 1))")))) == ["o-moves"]


@pytest.mark.long
def test_a_refusal_that_changes_a_damaged_board_is_not_taken_for_a_move(grade_source):
    source = slips.solution("conditions", "row7", ["refusal loses the piece", "o leaves a trail"])
    assert broken(grade_source(source)) == ["board-updates", "no-side-effects"]
