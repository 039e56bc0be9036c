"""Edition files for the chess pieces: the `[pieces]` and `[names]` tables."""

import re
from pathlib import Path

import pytest
from solutions import edit, pieces, suites, write
from support import ROOT, broken, command, fails, grade, statuses

from boardwork import load_rules

NAMES = {
    "Rook": "Castle",
    "ChessPiece": "Man",
    "Color": "Side",
    "canMove": "can_move",
    "canKill": "can_take",
    "getRow": "rank_number",
    "getColor": "whose",
}
RENAMING = "[names]\n" + "".join(f'{usual} = "{own}"\n' for usual, own in NAMES.items())
ALLOWS_BACK_ROW = {"pieces.py": edit(pieces.DOUBLE_STEP, ("self._rank == 0", "False"))}
ABSTRACT = pieces.java(
    ("implements ChessPiece", "extends ChessPiece"),
    files=pieces.JAVA
    | {
        "Contract.java": pieces.JAVA["ChessPiece.java"].replace("ChessPiece {", "Contract {"),
        "ChessPiece.java": "public abstract class ChessPiece implements Contract {}",
    },
)
in_both_languages = pytest.mark.parametrize(
    "files", [{"pieces.py": pieces.CLASSIC}, pytest.param(pieces.JAVA, marks=pytest.mark.java)]
)


def saved(folder, text, based_on="single-step"):
    return write(folder, {"term.toml": f'based_on = "{based_on}"\n{text}'}) / "term.toml"


def renamed(files):
    def rename(text):
        return re.sub(rf"\b({'|'.join(NAMES)})\b", lambda name: NAMES[name[0]], text)

    return {rename(name): rename(text) for name, text in files.items()}


@pytest.mark.parametrize(
    ("value", "scores"), [("allowed", [100, 94]), ("refused", [94, 100]), ("either", [100, 100])]
)
def test_a_back_row_pawn_is_judged_as_the_file_says(tmp_path, value, scores):
    rules = saved(tmp_path, f'[pieces]\nback_row_pawn = "{value}"', "double-step")
    solutions = [ALLOWS_BACK_ROW, {"pieces.py": pieces.DOUBLE_STEP}]
    assert [grade(tmp_path / "it", files, rules=rules).score for files in solutions] == scores


@pytest.mark.long
@pytest.mark.java
@pytest.mark.parametrize(
    ("value", "faults"),
    [
        ("interface", [[], ["interface"]]),
        ("abstract class", [["interface"], []]),
        ("either", [[], []]),
    ],
)
def test_chess_piece_is_judged_as_the_file_says(tmp_path, value, faults):
    rules = saved(tmp_path, f'[pieces]\nchess_piece = "{value}"')
    reports = [
        grade(tmp_path / name, files, rules=rules)
        for name, files in [("interface", pieces.JAVA), ("abstract", ABSTRACT)]
    ]
    assert list(map(broken, reports)) == faults


def test_the_king_and_the_double_step_and_their_seeded_faults_follow_the_file(tmp_path):
    rules = saved(tmp_path, '[pieces]\nking = "required"')
    report = grade(tmp_path / "it", {"pieces.py": pieces.CLASSIC}, rules=rules, tests=True)
    assert (broken(report), report.other_edition) == (["king-class"], None)
    assert ["king" in it for it in report.tests.missed].count(True) == 3
    assert not [it for it in report.tests.missed if "cannot move two squares" in it]
    rules = saved(tmp_path, "[pieces]\ndouble_step = true")
    report = grade(tmp_path / "it", ALLOWS_BACK_ROW, rules=rules, tests=True)
    assert report.passed
    assert [it for it in report.tests.missed if "cannot move two squares" in it]


@pytest.mark.long
@in_both_languages
def test_renamed_work_has_full_marks_and_the_usual_names_are_a_slip(tmp_path, files):
    rules = saved(tmp_path, RENAMING)
    report = grade(tmp_path / "own", renamed(files), rules=rules)
    assert (report.score, report.faults) == (100, ())
    report = grade(tmp_path / "usual", files, rules=rules)
    assert (report.score, set(broken(report))) == (96, {"interface"})
    assert "There is no Castle. The rest was graded with Rook in its place." in [
        fault.message for fault in report.faults
    ]


@pytest.mark.parametrize("name", ["wrong geometry", "kills its own colour"])
def test_a_report_and_its_scripts_use_the_editions_names(tmp_path, name):
    files = renamed({"pieces.py": edit(pieces.CLASSIC, pieces.FAULTS[name][1])})
    report = grade(tmp_path / "it", files, rules=saved(tmp_path, RENAMING), tests=True)
    assert not re.search(rf"\b({'|'.join(NAMES)})\b", repr(report))
    right = write(tmp_path / "right", renamed({"pieces.py": pieces.CLASSIC})) / "pieces.py"
    (fault,) = report.faults
    assert fails(fault.reproduce, tmp_path / "it/pieces.py")
    assert not fails(fault.reproduce, right)


def test_a_call_of_a_usual_name_in_renamed_work_fails_as_it_does_at_home(tmp_path):
    text = renamed({"": pieces.CLASSIC})[""].replace(".rank_number()", ".getRow()")
    report = grade(tmp_path / "it", {"pieces.py": text}, rules=saved(tmp_path, RENAMING))
    assert "AttributeError" in report.faults[0].message


@pytest.mark.long
@pytest.mark.parametrize(
    "files",
    [
        {"pieces.py": pieces.CLASSIC} | suites.python_pieces(),
        pytest.param(
            pieces.JAVA | suites.java_pieces(4), marks=[pytest.mark.java, pytest.mark.junit]
        ),
    ],
)
def test_faults_are_seeded_under_the_editions_names(tmp_path, files):
    report = grade(tmp_path / "it", renamed(files), rules=saved(tmp_path, RENAMING), tests=True)
    assert report.tests.missed == ()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[pieces]\nkings = "required"', "pieces.kings is not a known key; did you mean king?"),
        ('[pieces]\nking = "requierd"', "pieces.king cannot be 'requierd'; did you mean required?"),
        ('[pieces]\ndouble_step = "yes"', "pieces.double_step must be true or false"),
        ('[names]\ncanmove = "go"', "did you mean canMove?"),
        ('[names]\ncanMove = "new"', "names.canMove must be a name in ASCII"),
        ('[names]\nRook = "Queen"', "the name of another class or method"),
        ('[names]\ngetRow = "at"\ngetColumn = "at"', "names.getColumn is at, which is the name"),
        ("[game]\nx_start = [0, 1]", "game is for FBoard only"),
    ],
)
def test_a_wrong_file_is_refused_with_its_key(tmp_path, text, words):
    with pytest.raises(ValueError, match=re.escape(words)):
        load_rules(saved(tmp_path, text))


def test_a_table_of_pieces_is_refused_for_fboard(tmp_path):
    with pytest.raises(ValueError, match="pieces is for the chess pieces only"):
        load_rules(saved(tmp_path, "[pieces]", "row7"))


def test_a_stored_file_with_every_key_is_printed_back(tmp_path):
    stored = ROOT / "python_tests/stored/edition-1-pieces-table.toml"
    printed = command("rules", "--rules", stored, "--format", "toml").stdout
    lines = {line.partition("#")[0].strip() for line in printed.splitlines()}
    assert lines >= set(stored.read_text("utf-8").splitlines())


@pytest.mark.long
def test_the_summary_gives_the_lines_that_would_allow_most_of_a_class(tmp_path):
    most = {"pieces.py": ALLOWS_BACK_ROW["pieces.py"].replace("canMove", "can_move")}
    odd = {"pieces.py": pieces.CLASSIC}
    files = pieces.under("ann", most) | pieces.under("bo", most) | pieces.under("cy", odd)
    folder = write(tmp_path / "class", files)
    output = command("grade", "--class", folder, "--rules", "double-step").stdout
    suggestion = output[output.index("    based_on") :]
    assert [line.strip() for line in suggestion.splitlines()] == [
        'based_on = "double-step"',
        "[pieces]",
        'back_row_pawn = "allowed"  # 3 of 3',
        "[names]",
        'canMove = "can_move"  # 2 of 3',
    ]
    rules = write(tmp_path, {"term.toml": suggestion}) / "term.toml"
    output = command("grade", "--class", folder, "--rules", rules).stdout
    assert "2 of 3 passed" in output
    assert "based_on" not in output
    assert "Most of the class" not in output


@pytest.mark.long
@pytest.mark.parametrize(
    ("language", "kind"),
    [
        ("python", "either"),
        pytest.param("java", "interface", marks=pytest.mark.java),
        pytest.param("java", "abstract class", marks=pytest.mark.java),
    ],
)
def test_the_starter_files_have_the_right_form_and_nothing_more(tmp_path, language, kind):
    rules = saved(tmp_path, f'[pieces]\nchess_piece = "{kind}"\n{RENAMING}', "double-step")
    assert command("handout", "--rules", rules, "-o", tmp_path / "out").returncode == 0
    text = Path(tmp_path / "out/assignment.md").read_text("utf-8")
    assert "two rows ahead" in text
    assert not re.search(rf"\b({'|'.join(NAMES)})\b", text)
    report = grade(tmp_path / "out" / language, {}, rules=rules)
    passed = [rule for rule, status in statuses(report).items() if status == "passed"]
    assert passed == ["import", "interface"]
