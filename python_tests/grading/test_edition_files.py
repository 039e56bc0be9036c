"""An instructor's edition file, and how it affects grading and the other commands."""

import copy
import json
import pickle
import random
import re
import zipfile

import pytest
from solutions import boards, edit, games, pieces, slips, suites, write
from support import FITS, ROOT, broken, command, fails, grade, python, random_call, statuses, wheel

import boardwork
from boardwork import FBoard, analyze, load_rules

FOX = (ROOT / "examples/fox.toml").read_text("utf-8")
FOX_GAME = {
    "x_start": (0, 5),
    "o_start": [(7, 0), (7, 2), (7, 4), (7, 6)],
    "o_steps": [(-1, -1), (-1, 1), (1, 1)],
    "goal": [(7, 0), (7, 2)],
}
NAMES = [
    ("FBoard", "FoxGame"),
    ("move_x", "move_fox"),
    ("move_o", "move_hound"),
    ("get_game_state", "get_state"),
]
ROW7 = 'based_on = "row7"\n'


def fox(*faults):
    return {"FoxGame.py": edit(slips.solution("checks", FOX_GAME, faults), *NAMES)}


def saved(folder, text, name="fox.toml"):
    return write(folder, {name: text}) / name


@pytest.fixture
def rules(tmp_path):
    return saved(tmp_path / "course", FOX)


@pytest.mark.parametrize("seed", range(12))
def test_the_reference_agrees_with_the_model(tmp_path, seed):
    game, rng = games.game(seed), random.Random(seed)
    rules = load_rules(saved(tmp_path, games.toml(game)))
    for _ in range(10):
        ours, model = FBoard(rules=rules), games.model(game)()
        for _ in range(200):
            method, arguments = random_call(rng, model.get_board())
            assert getattr(ours, method)(*arguments) is getattr(model, method)(*arguments)
            assert ours.get_game_state() == model.get_game_state()
        assert ours.get_board() == model.get_board()


@pytest.mark.long
@pytest.mark.parametrize("seed", range(10))
def test_a_correct_file_has_full_marks_and_a_slip_costs_its_rule(tmp_path, seed):
    game, style = games.game(seed), list(slips.STYLES)[seed % 3]
    rules = saved(tmp_path, games.toml(game))
    slip = ["x lands on o", "o plays on", "x wins too soon", "o leaps", "x wraps round"][seed % 5]
    correct, faulty = (
        grade(tmp_path / "it", {"FBoard.py": slips.solution(style, game, it)}, rules=rules)
        for it in ([], [slip])
    )
    assert correct.score == correct.max_score >= 92
    assert {it for it, status in statuses(faulty).items() if status != "passed"} == {
        slips.RULES[slip]
    }
    for fault in faulty.faults:
        exec(fault.reproduce, {"FBoard": games.model(game)})
        assert fails(fault.reproduce, tmp_path / "it/FBoard.py")


def test_reports_use_the_editions_names(tmp_path, rules):
    report = grade(tmp_path / "it", fox("o never wins"), rules=load_rules(rules), hints=True)
    assert (report.edition, report.score, report.max_score) == ("fox.toml", 92, 104)
    assert fails(report.faults[0].reproduce, tmp_path / "it/FoxGame.py")
    assert report.faults[0].lines
    assert not re.search("FBoard|move_[xo]\\b|get_game|row 7|backward", repr(report))


def test_a_helper_may_have_one_of_the_usual_names(tmp_path, rules):
    text = edit(fox()["FoxGame.py"], ("def move_fox", "def move_x"))
    text += "\n    def move_fox(self, *to): return self.move_x(*to)"
    assert grade(tmp_path / "it", {"FoxGame.py": text}, rules=rules).passed


@pytest.mark.parametrize(
    ("text", "source", "other"),
    [
        (FOX, boards.CLASSIC, "row7"),
        (FOX, boards.CORNER, "corner"),
        (ROW7 + "game.goal = [[7, 0]]", boards.CLASSIC, "row7"),
        (ROW7 + "game.o_steps = [[-1, 1]]", boards.CLASSIC, "row7"),
        (ROW7 + "names.class = 'Game'", boards.CLASSIC, "row7"),
        (ROW7 + "points.start = 1", boards.faulty("x never wins"), None),
        (FOX, slips.solution("checks", FOX_GAME | {"x_start": (0, 3)}), None),
    ],
)
@pytest.mark.sampled
def test_a_file_for_a_built_in_edition_is_told_so(tmp_path, text, source, other):
    report = grade(tmp_path / "it", {"FBoard.py": source}, rules=saved(tmp_path, text))
    assert (report.passed, report.other_edition) == (False, other)
    assert (f"implements the {other} edition" in report.faults[0].message) == bool(other)


def test_a_rule_that_cannot_be_tried_is_left_out(tmp_path):
    game = FOX_GAME | {"o_steps": [(1, 1)], "goal": [(6, 1)]}  # No o can move.
    rules = saved(tmp_path, games.toml(game) + "[points]\no-wins = 12")
    files = {"FBoard.py": slips.solution("checks", game, ["o never wins"])}
    report = grade(tmp_path / "it", files, rules=rules, tests=True)
    assert report.passed
    assert not {"o-wins", "o-moves"} & set(statuses(report))
    assert "no way to try" in report.notes[-1]
    assert not [it for it in report.tests.missed if "trapped" in it or "an o cannot" in it]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "based_on is missing"),
        ('based_on = "row8"', "based_on cannot be 'row8'; did you mean row7?"),
        ("based_on = \u201crow7\u201d", "curly quotes"),
        ('based_on = "single-step"\n[game]', "game is for FBoard only"),
        *(
            (ROW7 + line, cause)
            for line, cause in [
                ("game.x_strat = [0, 1]", "game.x_strat is not a known key; did you mean x_start?"),
                ("game = 3", "game must be a table"),
                ("game.x_start = [0, 8]", "game.x_start has [0, 8], which is off the board"),
                ("game.x_start = [0, 1000]", "game.x_start has a number that is far off the board"),
                ("game.x_start = [0, true]", "game.x_start must be [row, column]"),
                ("game.x_start = [0, 4]", "game.x_start is (0, 4), which is on the other colour"),
                ("game.x_start = [7, 0]", "where o_start has an o"),
                (
                    "game.o_start = [[7,0],[7,2],[7,4],[7,7]]",
                    "game.o_start has (7, 7), which is on",
                ),
                ("game.o_start = [[7,0],[7,2],[7,4]]", "four squares, not 3"),
                ("game.o_start = [[7,0],[7,2],[7,4],[7,4]]", "game.o_start has [7, 4] twice"),
                ("game.o_start = [[1,2],[1,4],[7,4],[7,6]]", "already over"),
                ("game.o_steps = [[-1, 0]]", "game.o_steps has [-1, 0], which is not one square"),
                ("game.o_steps = [[1, 1]]", "game.goal cannot be reached"),
                ("game.goal = [[7, 7]]", "game.goal cannot be reached"),
                ("game.goal = [[0, 3]]", "already over"),
                ("game.goal = []", "game.goal is empty"),
                ("game.goal = [7, 0]", "game.goal must be a list of pairs"),
                ("names.class = 'Fox Game'", "names.class must be a Python identifier"),
                ("names.move_x = 'pass'", "names.move_x must be a Python identifier"),
                ("names.file = '../a.py'", "names.file must be a Python identifier"),
                ("names.move_x = 'move_o'", "names.move_x is move_o, which is the name of another"),
                ("points.o_wins = 1", "did you mean o-wins?"),
                ("points.start = nan", "points.start must be from 0"),
                ("grading.time_limit = 0", "grading.time_limit is wrong"),
                ("hidden.start = 'later'", "hidden.start cannot be 'later'"),
                ("[extra_tests]\ntest_a.py = 1", "needs quotes"),
                ("a = " + "[" * 5000, "not valid TOML"),
                ('"\\u001b" = 1', "\\x1b is not a known key"),
            ]
        ),
    ],
    ids=lambda it: it[-40:],
)
def test_a_wrong_file_names_the_key_and_the_cause(tmp_path, text, cause):
    with pytest.raises(ValueError, match=f"fox.toml: .*{re.escape(cause)}"):
        load_rules(saved(tmp_path, text))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(tmp_path, encoding):
    rules = load_rules(saved(tmp_path, FOX.replace("\n", "\r\n").encode(encoding)))
    assert FBoard(rules).legal_x_moves() == [(1, 4), (1, 6)]


def test_a_board_knows_its_rules_and_its_pickle_outlives_the_file(rules):
    board = FBoard(loaded := load_rules(rules))
    assert (board.get_rules(), FBoard("corner").get_rules()) == (loaded, "corner")
    assert copy.deepcopy(board).get_rules() is loaded
    assert eval(repr(board), vars(boardwork) | {"load_rules": load_rules}).get_rules() is loaded
    stored = pickle.dumps((board, analyze(board)))
    rules.unlink()
    code = f"import pickle; b, a = pickle.loads({stored!r}); print(b.legal_x_moves(), a.plies)"
    assert python("-c", code).stdout.strip() == f"[(1, 4), (1, 6)] {analyze(board).plies}"


def test_a_stored_file_and_a_stored_board_still_open():
    rules = load_rules(ROOT / "python_tests/stored/edition-1.toml")
    board = pickle.loads((ROOT / "python_tests/stored/own-board-1.pickle").read_bytes())
    assert board.get_position() == FBoard(rules).get_position() == "o1o1o1o1/8/8/8/8/8/8/5x2"
    assert analyze(board).moves == analyze(FBoard(rules)).moves


@pytest.mark.parametrize("edition", ["row7", "corner", "double-step", "examples/fox.toml"])
def test_the_printed_file_is_the_same_edition(tmp_path, edition):
    printed = command("rules", "--rules", edition, "--format", "toml", cwd=ROOT).stdout
    file = saved(tmp_path, printed)
    assert command("rules", "--rules", file, "--format", "toml").stdout == printed
    load_rules(saved(tmp_path, re.sub(r"(?m)^# (?=\S+ = )", "", printed)))


@pytest.mark.long
def test_the_file_holds_settings_and_a_flag_wins(tmp_path):
    text = 'based_on = "single-step"\npoints = {import = 13, tests = 5}\n'
    text += 'grading.line_hints = false\nextra_tests."more.py" = 7'
    rules = saved(write(tmp_path, {"more.py": "def test(): pass"}), text)
    files = {"pieces.py": edit(pieces.CLASSIC, pieces.FAULTS["wrong geometry"][1])}
    files |= suites.python_pieces()
    report = grade(tmp_path / "it", files, rules=rules, points={"tests": 50}, hints=True)
    assert (report.score, report.max_score, broken(report)) == (160, 167, ["bishop-moves"])
    assert report.faults[0].lines == ()


def test_a_test_file_that_is_named_again_has_the_points_of_the_flag(tmp_path):
    text = 'based_on = "row7"\npoints.more = 5\nextra_tests."more.py" = 10'
    rules = saved(write(tmp_path, {"more.py": "def test(): pass"}), text)
    again = {tmp_path / "more.py": 20}
    report = grade(tmp_path / "it", {"FBoard.py": boards.CLASSIC}, rules=rules, extra_tests=again)
    assert (report.score, report.max_score) == (120, 120)


def test_a_hidden_rule_hides_no_remark_that_has_its_name_as_a_word(tmp_path):
    text = 'based_on = "row7"\npoints.tests = 5\nhidden.tests = "hidden"\nextra_tests."more.py" = 2'
    more = "def test_one(): pass\ndef test_two(): assert 0"
    rules = saved(write(tmp_path, {"more.py": more}), text)
    folder = write(tmp_path / "it", {"FBoard.py": boards.CLASSIC})
    results = command("grade", folder, "--rules", rules, "--format", "gradescope").stdout
    assert "1 of 2 tests pass" in json.loads(results)["tests"][-1]["output"]


@pytest.mark.long
def test_hidden_rules_give_nothing_away_on_gradescope(tmp_path):
    rules = saved(tmp_path, FOX + '\n[hidden]\no-wins = "after_due_date"')
    visible = []
    for faults in ([], ["trap test crashes"]):
        folder = write(tmp_path / "it", fox(*faults))
        results = json.loads(
            command("grade", folder, "--rules", rules, "--format", "gradescope").stdout
        )
        (hidden,) = [it for it in results["tests"] if it["visibility"] != "visible"]
        assert (hidden["visibility"], hidden["score"]) == ("after_due_date", 0 if faults else 12)
        results["tests"].remove(hidden)
        visible.append(results)
    assert visible[0] == visible[1]


def test_the_zip_carries_the_file_and_grades_by_it(tmp_path, rules):
    command("gradescope", "--wheel", wheel(tmp_path, FITS), "--rules", rules, cwd=tmp_path)
    rules.unlink()
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(tmp_path / "source")
    write(tmp_path, {"results/results.json": ""} | pieces.under("submission", fox()))
    as_anybody = (
        "import os, runpy; os.geteuid = lambda: 1;"
        "runpy.run_module('boardwork._grading.integrations.gradescope', run_name='__main__')"
    )
    python("-c", as_anybody, tmp_path)
    assert json.loads((tmp_path / "results/results.json").read_text("utf-8"))["score"] == 104


@pytest.mark.long
def test_the_other_commands_take_a_file(tmp_path, rules):
    assert "reaching (7, 0) or (7, 2)" in command("play", "--rules", rules).stdout
    assert "x (0, 5) -> (1, 4)" in command("analyze", "--rules", rules).stdout
    folder = write(tmp_path / "class", {"ann.py": fox()["FoxGame.py"], **pieces.under("bo", fox())})
    assert (
        "2 of 2 passed the fox.toml rules"
        in command("grade", "--class", folder, "--rules", rules).stdout
    )
    result = python("-m", "pytest", "--grade", "class/bo", "--rules", rules, cwd=tmp_path)
    assert "PASSED: 104 of 104" in result.stdout


def test_the_handout_has_an_example_that_runs_and_overwrites_nothing(tmp_path, rules):
    result = command("handout", "--rules", rules, "-o", tmp_path / "out")
    assert re.search(r"x first, [xo] wins in \d+ plies", result.stdout)
    page = (tmp_path / "out/assignment.md").read_text(encoding="utf-8")
    assert "| `o-wins` | 12 |" in page
    assert "plies" not in page
    (example,) = re.findall(r"(?s)```python\n(.*?)```", page)
    assert python("-c", example, cwd=tmp_path / "out").returncode == 0
    write(tmp_path / "out", fox())
    assert python("-B", "-c", example, cwd=tmp_path / "out").stdout.split() == re.findall(
        "# (.*)", example
    )
    (tmp_path / "out/board.svg").unlink()
    assert command("handout", "--rules", rules, "-o", tmp_path / "out").returncode == 2
    assert not (tmp_path / "out/board.svg").exists()


@pytest.mark.parametrize(("line", "is_trivial"), [("", False), ("game.goal = [[2, 3]]", True)])
def test_the_handout_warns_of_a_trivial_game(tmp_path, line, is_trivial):
    result = command("handout", "--rules", saved(tmp_path, ROW7 + line), "-o", tmp_path / "out")
    assert ("trivial" in result.stdout) == is_trivial


def test_a_board_takes_the_path_of_an_edition_file_and_its_rules_show_the_game(tmp_path):
    text = 'based_on = "row7"\n[game]\nx_start = [0, 5]\ngoal = [[7, 2]]\n'
    file = (
        write(tmp_path, {"fox.toml": text, "pieces.toml": 'based_on = "single-step"'}) / "fox.toml"
    )
    rules = FBoard(rules=str(file)).get_rules()
    assert FBoard(file).get_rules() is rules
    assert (rules.x_start, rules.goal) == ((0, 5), [(7, 2)])
    assert (rules.o_start, rules.o_steps) == (FBoard().get_o_squares(), [(-1, -1), (-1, 1)])
    assert not hasattr(load_rules(tmp_path / "pieces.toml"), "goal")
    for name, words in (("pieces.toml", "not an edition of FBoard"), ("none.toml", "no such file")):
        with pytest.raises(ValueError, match=words):
            FBoard(tmp_path / name)


@pytest.mark.parametrize(
    "value", ["9" * 5000, "0x" + "f" * 5000, "{" + "a." * 2000 + "a = 1}"], ids=len
)
@pytest.mark.parametrize(
    "key", ["points.start", "game.x_start", "grading.time_limit", "names.file"]
)
def test_a_huge_value_is_refused_in_a_line(tmp_path, key, value):
    file = write(tmp_path, {"it.toml": f'based_on = "row7"\n{key} = {value}'}) / "it.toml"
    result = command("rules", "--rules", file)
    assert (result.returncode, result.stderr.count("\n")) == (2, 1)
