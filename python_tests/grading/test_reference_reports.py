"""What a report shows of a fault in a game from a reference: the board, the data and the hints."""

import runpy
import sys

import pytest
from solutions import HERE, edit, write
from support import fails, grade

from boardwork import load_rules
from boardwork._grading.languages.python.script import fold_calls

pytestmark = pytest.mark.long

# It keeps the board in another way than the reference, with other values.
STUDENT = """\
class Hop:
    def __init__(self):
        self._men = {}
        for x in range(4):
            self._men[x, 1] = "w"
            self._men[x, 3] = "b"
        self._mover = "w"
        self._score = {"w": 0, "b": 0}

    def get_taken(self, side):
        return self._score[side[0].lower()]

    def _set_mover(self, mover):
        self._mover = mover

    def move(self, start, end):
        source = ord(start[0]) - 97, int(start[1])
        target = ord(end[0]) - 97, int(end[1])
        if self._men.get(source) != self._mover:
            return False
        if abs(source[0] - target[0]) + abs(source[1] - target[1]) != 1:
            return False
        if self._men.get(target) == self._mover:
            return False
        if target in self._men:
            self._score[self._mover] += 1
        self._men[target] = self._men.pop(source)
        self._set_mover("b" if self._mover == "w" else "w")
        return True
"""
NO_FRIENDS = ("        if self._men.get(target) == self._mover:\n            return False\n", "")
TWO_POINTS = ("+= 1", "+= 1 + (self._score[self._mover] == 2)")
COWARD = (
    "        self._men[target] = self._men.pop(source)\n",
    "        man = self._men.pop(source)\n"
    "        self._men[target] = self._men.get(target, man) if target[0] == 3 else man\n",
)
EARLY_TURN = (
    "        if self._men.get(target) == self._mover:\n",
    '        if self._men.get(target) == self._mover:\n            self._set_mover("b")\n',
)


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    files = {"hop.toml": f"reference = '{HERE / 'Hop.py'}'"}
    return load_rules(write(tmp_path_factory.mktemp("hop"), files) / "hop.toml")


@pytest.fixture
def find_fault(rules, tmp_path):
    def find_fault(*changes):
        report = grade(tmp_path, {"Hop.py": edit(STUDENT, *changes)}, rules=rules, hints=True)
        (fault,) = report.faults
        return fault

    return find_fault


def read_boards(diagram):
    """The marks of each board in a drawing, by their squares' names."""
    *rows, files = (
        line.translate(dict.fromkeys(b"[]<>", " ")).split() for line in diagram.splitlines()[1:5]
    )
    return [
        {files[n] + row[0]: row[start + 1 + n] for row in rows for n in range(4)}
        for start in range(0, len(rows[0]), 5)
    ]


def play(script, file):
    """The game before a script's last line."""
    names = runpy.run_path(str(file))
    exec(script.rpartition("\n")[0], names)
    return names["game"]


def read_reference(script):
    grid = play(script, HERE / "Hop.py")._grid
    return {
        f"{file}{3 - row}": (grid[row][n] or ".")[0]
        for row in range(3)
        for n, file in enumerate("abcd")
    }


def test_the_position_is_drawn_with_the_names_that_calls_use(find_fault):
    fault = find_fault(NO_FRIENDS)
    assert read_boards(fault.diagram) == [read_reference(fault.reproduce)]
    assert "B is BLACK, W is WHITE" in fault.diagram
    assert fault.diagram.count("[W]") + fault.diagram.count("[B]") == 2


def test_the_students_board_is_drawn_beside_the_right_one(find_fault, tmp_path):
    fault = find_fault(COWARD)
    yours, right = read_boards(fault.diagram)
    men = play(fault.reproduce, tmp_path / "Hop.py")._men
    assert right == read_reference(fault.reproduce) != yours
    assert {at: mark for at, mark in yours.items() if mark != "."} == {
        f"{'abcd'[x]}{y}": man.upper() for (x, y), man in men.items()
    }
    assert fault.diagram.count("<W>") == fault.diagram.count("<B>") == 1
    call = " ".join(fault.diagram.split()).partition("first went wrong in ")[2].removesuffix(".")
    assert call in fault.reproduce.splitlines()


def test_a_script_gets_past_the_exception_of_another_fault(rules, tmp_path):
    crash = ("        return True\n", "        return self._moved\n")
    report = grade(tmp_path, {"Hop.py": edit(STUDENT, crash, TWO_POINTS)}, rules=rules)
    (script,) = [fault.reproduce for fault in report.faults if "get_taken" in fault.message]
    assert not fails(script.rpartition("\n")[0], tmp_path / "Hop.py")
    assert fails(script, tmp_path / "Hop.py")


def test_other_data_is_named_as_the_student_names_it(find_fault):
    fault = find_fault(EARLY_TURN)
    assert "self._mover is 'b', which is wrong here." in fault.diagram
    assert "your board" not in fault.diagram


@pytest.mark.parametrize(
    ("change", "code"),
    [
        (NO_FRIENDS, "if abs(source[0]"),
        (TWO_POINTS, "+= 1"),
        (EARLY_TURN, 'self._set_mover("b")'),
        (("!= 1:", "> 2:"), "> 2:"),
        (("return True", "return 'done'"), "return 'done'"),
    ],
)
def test_the_first_hint_is_a_line_that_the_script_ran(find_fault, tmp_path, change, code):
    fault, file, ran = find_fault(change), tmp_path / "Hop.py", set()
    names = runpy.run_path(str(file))

    def note_line(frame, *_):
        ran.add((frame.f_code.co_filename, frame.f_lineno))
        return note_line

    sys.settrace(note_line)
    with pytest.raises(AssertionError):
        exec(fault.reproduce, names)
    sys.settrace(None)
    assert code in file.read_text("utf-8").splitlines()[fault.lines[0].line - 1]
    assert {(str(file), it.line) for it in fault.lines} <= ran


@pytest.mark.parametrize("methods", [["add"], ["add", "discard"]])
def test_a_long_script_is_a_list_and_a_loop(methods, tmp_path):
    calls = [f"items.{methods[n % len(methods)]}(({n // 3}, 'x; y'))" for n in range(60)]
    scripts = [["items = set()", *lines] for lines in (calls, fold_calls(calls))]
    results = [{}, {}]
    for script, names in zip(scripts, results, strict=True):
        exec("\n".join(script), names)
    assert results[0]["items"] == results[1]["items"] != set()
    assert len(scripts[1]) < 0.6 * len(scripts[0])
    assert max(map(len, scripts[1])) < 80
    assert not fails("\n".join(scripts[1]), HERE / "Hop.py")


TARGETS = """
from typing import Literal

class Targets:
    def __init__(self):
        self._shots = set()

    def count_shots(self):
        return len(self._shots)

    def shoot(self, square: Literal[0, 1, 2, 3, 9]):
        if square == 9:
            return "outside"  # rule: on-board
        self._shots.add(square)  # rule: record
        return "hit" if square == 2 else "miss"  # rule: result
"""


@pytest.mark.parametrize(
    ("condition", "words"),
    [("square in self._shots", "should change nothing"), ("square == 9", "should be refused")],
)
def test_a_legal_call_that_changes_nothing_is_not_said_to_be_refused(tmp_path, condition, words):
    write(tmp_path, {"Targets.py": TARGETS, "a.toml": 'reference = "Targets.py"'})
    slip = (
        "if square == 9:",
        f"self._shots |= {{7}} if {condition} else set()\n        if square == 9:",
    )
    files = {"Targets.py": edit(TARGETS, slip)}
    (fault,) = grade(tmp_path / "work", files, rules=tmp_path / "a.toml").faults
    assert f"{words}, but it changes your" in fault.message
