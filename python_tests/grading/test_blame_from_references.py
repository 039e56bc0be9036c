"""The quality of blame on the sample games: a seeded part of `make mutation`, and one case for each
kind of mistake that real solutions have shown."""

import re

import pytest
from solutions import HERE, edit, reference_games
from support import ROOT, blocked, broken, fails, grade, statuses

from boardwork import load_rules

ORTHOKON = HERE / "references/orthokon/OrthokonBoard.py"
MANCALA = HERE / "references/mancala/Mancala.py"
GOBBLERS = HERE / "references/gobblers/Gobblers.py"
QUARTO = HERE / "references/quarto/Quarto.py"
KUBA = HERE / "references/kuba/KubaGame.py"
FOX = ROOT / "examples/big_fox/solution/FBoard.py"

# Building a suite takes half a minute, so each game has one test.
pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def grade_game(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")

    def grade_game(reference, source, **choices):
        file = folder / f"{reference.stem}.toml"
        file.write_text(f"reference = '{reference}'", "utf-8")
        work = tmp_path_factory.mktemp("work")
        report = grade(work, {reference.name: source}, rules=load_rules(file), **choices)
        for script in filter(None, (fault.reproduce for fault in report.faults)):
            assert fails(script, work / reference.name)
            assert not fails(script, reference)
        return report

    return grade_game


def list_with(report, status):
    return {rule for rule, own in statuses(report).items() if own == status}


@pytest.mark.parametrize(
    ("reference", "least"), [(ORTHOKON, 5), (MANCALA, 6)], ids=["orthokon", "mancala"]
)
def test_no_fewer_mixes_are_graded_fairly(grade_game, reference, least):
    assert grade_game(reference, reference_games.plant(reference).source).passed
    unfair = []
    for mix in reference_games.list_mixes(reference, 10, seed=1):
        report = grade_game(reference, mix.source)
        if list_with(report, "failed") - mix.rules or list_with(report, "passed") & mix.rules:
            unfair.append(mix.name)
    assert 10 - len(unfair) >= least, unfair


NO_DIRECTION = ("for c in (-1, 1)]", "for c in (-1, 1) if (r, c) != (-1, -1)]")
NO_TURNS = ("if player != self._turn:", "if False:")
NO_END = ('if self._state != "UNFINISHED":', "if False:")


def test_the_larger_fox_game(grade_game):
    def grade_fox(*changes):
        return grade_game(FOX, edit(FOX.read_text("utf-8"), *changes))

    assert grade_fox().passed
    assert broken(grade_fox(NO_DIRECTION)) == ["o-wins"]

    no_win = edit(FOX.read_text("utf-8"), ("row == 9", "row in self._os"))
    (fault,) = grade_game(FOX, no_win, hints=True).faults
    assert fault.lines[0].why.startswith("No line changed self._state. An `if` for this case is")

    # The reference's move_x never lets o win, but the state says whose win this is.
    gives_up = (
        "if row == 9:",
        'if row == 3:\n            self._state = "O_WON"\n        if row == 9:',
    )
    assert broken(grade_fox(gives_up)) == ["o-wins"]

    # A second bug is a second fault, and costs more.
    both = grade_fox(NO_TURNS, NO_END)
    assert sorted(broken(both)) == ["game-over", "turns"]
    assert both.score < grade_fox(NO_TURNS).score

    # A wrong return value blocks nothing.
    silent = grade_fox(("# rule: x-wins - x wins on row 9\n        return True", ""), NO_END)
    assert (sorted(broken(silent)), blocked(silent)) == (["game-over", "return-values"], {})

    # A check that is too strict leaves other routes to the wins.
    narrow = grade_fox(("0 <= column < 10", "0 <= column < 9"))
    assert ("off-board" in broken(narrow), statuses(narrow)["x-wins"]) == (True, "passed")

    # The move that leaves the object wrong is charged, and not the check that meets the damage.
    trail = grade_fox(
        (
            "self._os[self._os.index((from_row, from_column))] = (row, column)",
            "self._os.append((row, column))",
        )
    )
    assert set(broken(trail)) == {"board-updates"}

    # A piece that is missing at the start is never paired, but none of its moves is made.
    assert broken(grade_fox((", (9, 8)]", "]"))) == ["start"]

    # The winner is shared, which shows only when two games are played to an end.
    shared = grade_fox(("self._state = ", "FBoard._state = "))
    assert broken(shared) == ["independent-boards"]

    unwritten = grade_fox(
        ('if not self._may_move("o"', 'return\n        if not self._may_move("o"')
    )
    (fault,) = unwritten.faults
    assert fault.message.startswith("move_o does nothing yet")
    assert (statuses(unwritten)["start"], blocked(unwritten)["o-wins"]) == ("passed", fault.rule)


def test_three_bugs_in_a_grid_are_shown_one_after_another(grade_game):
    source = (HERE / "big_fox_grid.py").read_text("utf-8")
    trail = '        self._board[self._x_row][self._x_col] = ""\n', ""
    backwards = "from_row - row != 1", "abs(from_row - row) != 1"
    repeated = "(-1, -1)]", "(-1, 1)]"

    fault = grade_game(FOX, edit(source, trail, backwards, repeated)).faults[0]
    assert fault.rule == "board-updates"
    assert re.search(r"self\._board\[\d\]\[\d\] is 'x', which is wrong", fault.diagram)
    script = grade_game(FOX, edit(source, backwards, trail)).faults[0].reproduce
    exec(f"{edit(source, backwards)}\n{script}", {})  # It passes once its own bug is fixed.

    source = edit(source, backwards, repeated)
    faults = grade_game(FOX, source, hints=True).faults
    lines = {it.rule: source.splitlines()[it.lines[0].line - 1] for it in faults}
    assert backwards[1] in lines["o-moves"]
    assert repeated[1] in lines["o-wins"]


def grade_slips(grade_game, reference, *names):
    return grade_game(reference, reference_games.plant(reference, names).source)


def test_data_in_another_shape_is_not_taken_for_damage(grade_game):
    # The reference has a stack on each square, and the solution a place for each size.
    report = grade_slips(grade_game, GOBBLERS, "a move cannot win for the mover")
    assert broken(report) == ["win"]


def test_data_that_nothing_shows_is_charged_once(grade_game):
    report = grade_slips(grade_game, QUARTO, "the piece is never put on the board")
    (fault,) = report.faults
    assert fault.rule == "place"
    assert blocked(report)["win"] == "place"

    report = grade_slips(grade_game, QUARTO, "the turn never returns to player 1")
    assert broken(report) == ["next-turn"]

    # Each call is still refused, so its rule is kept.
    for own_refusal in ("return False", r'return "Sorry, \1!"'):
        source = re.sub(
            r'return "(game over|no.*|.* taken)"', own_refusal, QUARTO.read_text("utf-8")
        )
        report = grade_game(QUARTO, source)
        assert (broken(report), blocked(report)) == (["return-values"], {})


def test_a_history_that_the_solution_keeps_otherwise_is_not_blamed(grade_game):
    slips = ("remembers the wrong board", "red goes to the opponent")
    charged = set(broken(grade_slips(grade_game, KUBA, *slips)))
    # A known gap: neither slip is under win-by-no-move, but that is charged too.
    assert charged - {"win-by-no-move"} == {"capture-red", "ko"}
