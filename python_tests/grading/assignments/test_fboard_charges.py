"""A fault is charged to its own rule, and neither hides nor blocks the rules around it."""

import pytest
from solutions import boards, edit, slips, write
from solutions.boards import CLASSIC
from support import bad_scripts, blocked, broken, fails, statuses

CLEAR_X = 'self._board[self._x_row][self._x_col] = ""'
CLEAR_O = 'self._board[r1][c1] = ""'


@pytest.mark.long
def test_an_illegal_move_counts_as_made_if_no_move_shows_on_the_grid(grade_source):
    source = edit(
        slips.solution("checks", "row7", ["x moves straight"]),
        ('self._board[self._row][self._column] = ""', "pass"),
        ('self._board[row][column] = "x"', 'self._board[row][column] == "x"'),
    )
    assert set(broken(grade_source(source))) == {"x-moves", "board-updates"}


def test_true_for_a_move_that_is_not_made_blocks_nothing_and_is_its_own_fault(grade_source):
    source = edit(
        CLASSIC,
        ("False  # o: source", "True"),
        ("False  # o: over", "None"),
        ("0 <= c1 <= 7):\n            return False", "0 <= c1 <= 7):\n            return True"),
    )
    report = grade_source(source)
    assert (broken(report), report.score) == (["return-values"] * 2, 96)


def test_a_crash_in_the_test_for_a_win_is_one_fault_after_a_refusal_too(grade_source):
    source = edit(
        slips.solution("checks", "row7", ["trap test crashes"]),
        ("(-1, -1), (-1, 1)]:\n", "(-1, -1), (-1, 1)]:\n            self._is_trapped()\n"),
    )
    assert set(broken(grade_source(source))) == {"o-wins"}


def test_a_missed_win_is_not_blamed_on_harmless_damage(grade_source):
    source = edit(
        slips.solution("checks", "corner", ["o never wins"]),
        ('self._board[self._row][self._column] = "x"', "pass"),
    )
    assert broken(grade_source(source, rules="corner")) == ["o-wins"]


def test_a_move_onto_an_odd_marker_is_seen_although_it_returns_none(grade_source):
    source = edit(
        slips.solution("checks", "row7"),
        (CLEAR_O, "self._board[r1][c1] = None"),
        ('if target != ""', "if target"),
        ('if self._board[row][column] != ""', "if self._board[row][column]"),
        ('self._board[row][column] == ""', "not self._board[row][column]"),
        ('"O_WON"\n        return True', '"O_WON"'),
    )
    assert broken(grade_source(source)) == ["return-values"]


@pytest.mark.long
def test_a_win_that_only_a_few_games_reach_is_not_blocked(grade_source):
    source = edit(slips.solution("checks", "corner"), (CLEAR_O, 'self._board[c1][c1] = ""'))
    report = grade_source(source, rules="corner")
    assert (broken(report), report.score) == (["board-updates"], 94)


def test_an_o_that_is_dropped_from_a_list_of_pieces_is_one_fault(grade_source):
    source = edit(
        CLASSIC,
        ("self._x_row, self._x_col = 0, 3", "self._x_row, self._x_col = 0, 3; self._o = START"),
        ("class FBoard", "START = {(7, 0), (7, 2), (7, 4), (7, 6)}\nclass FBoard"),
        ('self._board[r1][c1] != "o"', "(r1, c1) not in self._o"),
        (CLEAR_O, CLEAR_O + "; self._o = {o for o in self._o if o[1] != c1} | {(r2, c2)}"),
    )
    assert broken(grade_source(source)) == ["board-updates"]


@pytest.mark.sampled
@pytest.mark.parametrize(
    "change",
    [
        (CLEAR_X, "self._board[self._x_row].pop(self._x_col)"),
        (CLEAR_X, 'self._board[self._x_row].remove("x"); self._board[self._x_row].insert(0, "")'),
        (CLEAR_O, 'self._board[r1].remove("o")'),
        (CLEAR_O, 'self._board[r1].insert(c1, "")'),
        ('self._board[row][col] = "x"', 'self._board[row].insert(col, "x")'),
        ('self._board[r2][c2] = "o"', 'self._board[r2].insert(c2, "o")'),
    ],
    ids=lambda change: change[1],
)
def test_a_shifted_row_is_one_fault(grade_source, tmp_path, change):
    report = grade_source(edit(CLASSIC, change))
    assert broken(report) == ["board-updates"]
    assert bad_scripts(report, tmp_path / "FBoard.py") == []


def test_a_public_class_list_is_a_data_member_however_long_it_grows(grade_source):
    source = edit(
        CLASSIC,
        ("    def __init__", "    log = []\n\n    def __init__"),
        (CLEAR_O, f"{CLEAR_O}; self.log.append(r1)"),
    )
    assert broken(grade_source(source)) == ["private-data"]


@pytest.mark.parametrize(
    "names",
    [
        ("x leaves a trail", "x cannot go back"),
        ("x moves straight", "None for a refusal"),
        ("o leaves a trail", "False for a move"),
    ],
)
def test_a_script_passes_once_its_own_fault_is_fixed(grade_source, tmp_path, names):
    report = grade_source(slips.solution("checks", "row7", names))
    (fault,) = [fault for fault in report.faults if fault.rule == slips.RULES[names[0]]]
    fixed = write(tmp_path, {"fixed.py": slips.solution("checks", "row7", names[1:])})
    assert fails(fault.reproduce, tmp_path / "FBoard.py")
    assert not fails(fault.reproduce, fixed / "fixed.py")


def test_a_script_gets_past_the_exception_of_another_fault(grade_source, tmp_path):
    crash = ("return True  # x: moved", "return self._moved")
    report = grade_source(edit(CLASSIC, crash, ("abs(row - self._x_row)", "row - self._x_row")))
    (script,) = [fault.reproduce for fault in report.faults if fault.rule == "x-moves"]
    assert not fails(script.rpartition("\n")[0], tmp_path / "FBoard.py")
    assert fails(script, tmp_path / "FBoard.py")


@pytest.mark.long
@pytest.mark.parametrize("other", ["x starts elsewhere", "shared board"])
def test_the_wider_search_runs_despite_another_fault(grade_source, other):
    report = grade_source(slips.solution("checks", "row7", ["o leaps three columns", other]))
    assert set(broken(report)) == {"o-moves", slips.RULES[other]}


@pytest.mark.long
def test_a_missed_trap_earns_nothing_behind_a_trail(grade_source):
    names = ["x leaves a trail", "trap missed on the edge"]
    assert blocked(grade_source(slips.solution("checks", "row7", names))) == {
        "o-wins": "board-updates"
    }
    assert statuses(grade_source(slips.solution("checks", "row7", names[:1])))["o-wins"] == "passed"


@pytest.mark.parametrize("other", ["x moves straight", "x starts elsewhere"])
def test_a_rule_is_blocked_by_the_fault_that_stops_the_play(grade_source, other):
    report = grade_source(slips.solution("checks", "row7", ["o leaves a trail", other]))
    assert blocked(report) == {"x-wins": "board-updates"}


@pytest.mark.long
def test_a_move_that_breaks_two_rules_is_charged_to_the_one_that_fails_alone(grade_source):
    """The target is never read, so a leap to an occupied square or off the board is accepted."""
    slip = ("new_column == column + 1", "new_column >= column + 1")
    assert broken(grade_source(edit(boards.CORRECT["longhand"], slip))) == ["o-moves"]


@pytest.mark.long
def test_a_hang_is_not_put_down_to_a_check_that_lets_moves_through(grade_source):
    source = edit(boards.faulty("o lands on o"), boards.in_move_o("while r1 > 7: pass"))
    assert set(broken(grade_source(source, call_limit=0.5))) == {"occupied", "off-board-source"}


@pytest.mark.long
def test_playing_on_is_charged_even_if_the_state_is_only_printed(grade_source):
    source = edit(
        slips.solution("checks", "row7"),
        ('c2):\n        if self._state != "UNFINISHED"', 'c2):\n        if self._state == "O_WON"'),
        ("return self._state", "print(self._state)"),
    )
    assert broken(grade_source(source)) == ["return-values", "game-over"]


@pytest.mark.long
@pytest.mark.parametrize("slip", ["x never wins", "o lands on o"])
def test_a_class_whose_data_cannot_be_seen_is_graded_from_its_answers(grade_source, slip):
    source = slips.solution("checks", "row7", [slip]).replace("self._is_", "self.is_")
    source = source.replace("def _is_", "def is_").replace("self._", "DATA[id(self)].")
    head = "import collections, types\nDATA = collections.defaultdict(types.SimpleNamespace)\n"
    assert set(broken(grade_source(head + source))) - {"list-of-lists"} == {slips.RULES[slip]}


def test_states_in_lower_case_are_one_fault(grade_source):
    source = edit(CLASSIC, ("return self._state", "return self._state.lower()"))
    assert broken(grade_source(source)) == ["return-values"]


@pytest.mark.long
def test_a_fault_that_needs_thousands_of_moves_gets_a_script(grade_source, tmp_path):
    source = edit(
        CLASSIC,
        ("    def __init__", "    _moves = 0\n\n    def __init__"),
        boards.in_move_x("self._moves += 1\n        if self._moves > 2000: return False"),
    )
    report = grade_source(source)
    assert broken(report) == ["x-moves"]
    assert bad_scripts(report, tmp_path / "FBoard.py") == []


@pytest.mark.long
def test_two_bugs_that_crash_on_one_line_of_a_helper_are_two_faults(grade_source):
    source = slips.solution("conditions", "corner", ["source past the edge", "trap test crashes"])
    assert set(broken(grade_source(source, rules="corner"))) == {"off-board-source", "o-wins"}


@pytest.mark.long
def test_a_refusal_for_turns_is_told_from_one_for_the_direction(grade_source):
    source = slips.solution("checks", "corner", ["x cannot go back", "takes turns"])
    report = grade_source(source, rules="corner")
    assert broken(report) == ["x-moves", "no-turns", "no-turns"]
    assert "move_o" in report.faults[0].reproduce


@pytest.mark.long
@pytest.mark.parametrize(
    ("style", "line", "rule"),
    [
        ("slotted", "self.shift(self.__fox, (x, y))", "board-updates"),
        ("longhand", "down, across, rows = self._down, self._across, self._rows", "return-values"),
    ],
)
def test_a_missing_line_that_spoils_other_methods_is_one_fault(grade_source, style, line, rule):
    assert broken(grade_source(edit(boards.CORRECT[style], (line, "pass")))) == [rule]
