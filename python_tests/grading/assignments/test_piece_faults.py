import subprocess
import zipfile

import pytest
from solutions import edit, packed, pieces, write
from solutions.pieces import CLASSIC, FAULTS, JAVA, java, under
from support import blocked, broken, command, fails, grade

import boardwork

needs_java = pytest.mark.java
LIMITS = {"loops": {"call_limit": 1}}


def zipped(path, files):
    path.write_bytes(packed(files))
    return path


@pytest.mark.parametrize(
    "files",
    [
        {"pieces.py": CLASSIC},
        {"pieces.py": pieces.TABLES},
        {
            "pieces.py": edit(
                CLASSIC,
                ("getColor", "get_color"),
                (
                    "    def getRow",
                    "    def enemy_color(self):\n"
                    "        return ({*Color} - {self._color}).pop()\n\n    def getRow",
                ),
            )
        },
        pytest.param(
            java(
                ("getColor", "getSide"),
                (
                    "  public int getRow() { return row; }",
                    "  public int getRow() { return row; }"
                    " public Color getEnemy() { return Color.values()[1 - color.ordinal()]; }",
                ),
            ),
            marks=needs_java,
        ),
        pieces.python_package(""),
        pieces.python_package("."),
        under("src", pieces.python_package("chess.")),
        pytest.param(JAVA, marks=needs_java),
        pytest.param(
            under("src", java(("getColor", "side"), ("public class", "class"))), marks=needs_java
        ),
        pytest.param(java(("int c) {", 'int c) { System.out.println("{}");')), marks=needs_java),
    ],
)
@pytest.mark.sampled
def test_a_correct_solution_passes_in_any_style(tmp_path, files):
    report = grade(tmp_path, files)
    assert (report.edition, report.passed, report.score) == ("single-step", True, 100)
    assert "No tests were handed in" in report.notes[0]


@pytest.mark.long
@pytest.mark.parametrize(
    ("single", "double"),
    [
        ({"pieces.py": CLASSIC}, {"pieces.py": pieces.DOUBLE_STEP}),
        pytest.param(JAVA, pieces.JAVA_DOUBLE_STEP, marks=needs_java),
    ],
)
def test_each_edition_is_told_first_about_the_other(tmp_path, single, double):
    assert grade(tmp_path / "a", double, rules="double-step").score == 100
    assert "--rules double-step" in grade(tmp_path / "a", double).faults[0].message
    report = grade(tmp_path / "b", single, rules="double-step")
    assert "--rules single-step" in report.faults[0].message
    assert set(broken(report)) == {"pawn-moves", "king-class", "constructors"}


@pytest.mark.sampled
@pytest.mark.parametrize("name", FAULTS)
def test_a_python_fault_is_found_once_and_shown(tmp_path, name):
    rule, change, _ = FAULTS[name]
    report = grade(tmp_path, {"pieces.py": edit(CLASSIC, change)}, **LIMITS.get(name, {}))
    assert broken(report) == [rule]
    exec(report.faults[0].reproduce, vars(boardwork).copy())
    assert fails(report.faults[0].reproduce, tmp_path / "pieces.py")


def passes_in_java(folder, files, script):
    main = f"public class Main {{ public static void main(String[] _a) {{ {script} }} }}"
    write(folder, files | {"Main.java": main})
    quiet = {"cwd": folder, "capture_output": True}
    compiled = (
        subprocess.run(
            ["javac", "-J-XX:TieredStopAtLevel=1", *folder.glob("*.java")], **quiet
        ).returncode
        == 0
    )
    return compiled and subprocess.run(["java", "-cp", ".", "Main"], **quiet).returncode == 0


@pytest.mark.long
@needs_java
@pytest.mark.parametrize("name", FAULTS)
def test_a_java_fault_is_found_once_and_shown(tmp_path, name):
    rule, _, change = FAULTS[name]
    report = grade(tmp_path / "graded", java(change), **LIMITS.get(name, {}))
    assert broken(report) == [rule]
    if name in ("kills its own colour", "a question moves the piece", "getCol"):
        assert passes_in_java(tmp_path / "right", JAVA, report.faults[0].reproduce)
        assert not passes_in_java(tmp_path / "wrong", java(change), report.faults[0].reproduce)


def test_a_fault_counts_its_calls_and_draws_both_boards(tmp_path):
    source = edit(CLASSIC, FAULTS["pawn moves backwards"][1])
    (fault,) = grade(tmp_path, {"pieces.py": source}).faults
    assert fault.affected_calls == 2 * 56
    assert fault.diagram.splitlines()[8].split() == [*"0*.......", *"0........"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("raise ValueError", "ValueError"), "accepts a square off the board"),
        (("(rows, columns) != (0, 0) and ", ""), "own square"),
        (("getColor", "getColour"), "getColour"),
        (
            ("0 <= column <= 7)", "0 <= column <= 7) or (type(self), row) == (Pawn, 7)"),
            "raises ValueError for a square that it should accept",
        ),
    ],
)
def test_what_the_assignment_leaves_open_is_only_a_note(tmp_path, change, words):
    report = grade(tmp_path, {"pieces.py": edit(CLASSIC, change)})
    assert report.passed
    assert any(words in note for note in report.notes)


def test_a_stub_in_a_test_file_is_no_second_solution(tmp_path):
    assert grade(tmp_path, {"pieces.py": CLASSIC, "test_pieces.py": "class Pawn: pass"}).passed


@pytest.mark.long
@needs_java
@pytest.mark.parametrize("old", ["Rook.java", "old/v1/Rook.java"])
def test_an_exception_is_placed_in_the_copy_that_was_compiled(tmp_path, old):
    files = under("src", java(("rows == 0 || columns == 0", "rows == 0 || 1 / columns < 0")))
    (fault,) = grade(tmp_path, files | {old: JAVA["Rook.java"]}).faults
    assert fault.location.startswith("src/Rook.java, line 3")
    assert [it.file for it in fault.lines] == ["src/Rook.java"]


@pytest.mark.parametrize("name", ["Rook", "Rock"])
def test_a_getter_that_is_wrong_on_one_row_costs_only_its_own_piece(tmp_path, name):
    source = edit(CLASSIC, ("getColor", "get_color"), ("class Rook", f"class {name}"))
    source += f"""
def get_color(self):
    return ({{*Color}} - {{self._color}}).pop() if self.getRow() == 4 else self._color
{name}.get_color = get_color
"""
    report = grade(tmp_path, {"pieces.py": source})
    assert set(broken(report)) - {"interface"} == {"rook-class"}
    fault = report.faults[-1]
    assert "get_color returns Color." in fault.message
    assert ".get_color()" in fault.reproduce


@pytest.mark.long
@needs_java
def test_a_can_kill_that_never_got_to_say_yes_is_not_said_to_keep_its_points(tmp_path):
    report = grade(tmp_path, java(("* columns == 2", "* columns == 3")))
    assert blocked(report) == {"knight-kills": "knight-moves"}
    assert not any("only once" in note for note in report.notes)


def test_a_wrong_getter_is_not_charged_again_to_can_kill(tmp_path):
    report = grade(tmp_path, {"p.py": edit(CLASSIC, ("return self._column", "return self._row"))})
    assert {rule.partition("-")[2] for rule in broken(report)} == {"class"}


def test_a_king_is_checked_if_there_is_one(tmp_path):
    source = f"{CLASSIC}\nclass King(Queen): pass"
    assert broken(grade(tmp_path, {"pieces.py": source})) == ["king-moves"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        (
            {"p.py": edit(CLASSIC, ("class Rook", "class Castle"))},
            "rook-class",
            "no class Rook",
        ),
        (
            pieces.python_package("") | {"chess/rook.py": "class Rook(:"},
            "import",
            "rook.py, line 1",
        ),
        pytest.param(
            {name: text for name, text in JAVA.items() if name != "Rook.java"},
            "rook-class",
            "no class Rook",
            marks=needs_java,
        ),
        pytest.param(
            under("src", JAVA | {"Rook.java": "\nclass Rook { Pair p; }"}),
            "import",
            ": cannot find symbol (class Pair)",
            marks=needs_java,
        ),
    ],
)
def test_one_broken_piece_costs_the_others_nothing(tmp_path, files, rule, words):
    report = grade(tmp_path, files)
    assert broken(report) == [rule]
    assert words in report.faults[0].message
    assert set(blocked(report)) | {rule} == {rule, "rook-class", "rook-moves", "rook-kills"}


@pytest.mark.long
@needs_java
@pytest.mark.parametrize(
    ("files", "words"),
    [
        (
            java(("Color color", "char color"), ("Color get", "char get"), ("Color.WHITE", "'W'")),
            "(int, int, char)",
        ),
        (
            java(
                ("int getRow", "long getRow"),
                ("piece.getRow(),", "(int) piece.getRow(),"),
                ("1 ? getRow() : 7 - getRow()", "1 ? 0 : 0"),
            ),
            "long getRow()",
        ),
        ({name: text for name, text in JAVA.items() if name != "Color.java"}, "class Color"),
    ],
)
def test_a_wrong_type_or_a_missing_file_is_named(tmp_path, files, words):
    assert words in grade(tmp_path, files).faults[0].message


@pytest.mark.long
@needs_java
def test_a_messy_zip_grades_as_the_clean_sources(tmp_path):
    files = under("My Project/src", pieces.JAVA_DOUBLE_STEP) | {
        "My Project/test/RookTest.java": pieces.JUNIT_TEST,
        "My Project/out/chess/Rook.class": b"\xca\xfe stale",
        "My Project/.idea/workspace.xml": "<x/>",
        "__MACOSX/My Project/src/chess/._Rook.java": b"\0\5\x16\7",
    }
    color = "My Project/src/chess/Color.java"
    files[color] = f"// café\n{files[color]}".encode("cp1252")
    report = boardwork.grade(zipped(tmp_path / "work.zip", files), rules="double-step")
    assert report.passed
    assert any("1 test file was handed in" in note for note in report.notes)


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o120777 << 16
    return entry


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../Rook.java": ""}, "path that leaves"),
        ({"/Rook.java": ""}, "path that leaves"),
        ({"src\\..\\..\\Rook.java": ""}, "path that leaves"),
        ({link("src/Rook.java"): "../../secret"}, "link that leaves"),
        ({f"{number}.txt": "" for number in range(5001)}, "5,000 entries"),
        ({"zeros": bytes(101 << 20)}, "100 MB"),
    ],
    ids=["up", "absolute", "backslash", "link", "entries", "unpacked"],
)
def test_a_dangerous_zip_is_refused(tmp_path, files, words):
    report = boardwork.grade(zipped(tmp_path / "work.zip", files))
    assert (report.score, {rule.status for rule in report.rules}) == (0, {"untried"})
    assert words in report.notes[0]


@pytest.mark.long
@pytest.mark.parametrize(("size", "words"), [(100, "not a zip"), (21 << 20, "20 MB")])
def test_a_file_that_is_no_usable_zip_is_refused(tmp_path, size, words):
    report = boardwork.grade(write(tmp_path, {"work.zip": bytes(size)}) / "work.zip")
    assert words in [*report.notes, *(fault.message for fault in report.faults)][0]


@pytest.mark.parametrize("rules", ["single-step", "row7"])
def test_a_source_past_the_limit_is_refused_as_such(tmp_path, rules):
    file = write(tmp_path, {"big.py": CLASSIC + "#" * (1 << 20)}) / "big.py"
    assert "limit of 1 MB" in boardwork.grade(file, rules=rules).notes[0]


def test_java_without_a_jdk_is_not_the_students_fault(tmp_path):
    result = command("grade", write(tmp_path, JAVA), env={"PATH": "", "JAVA_HOME": ""})
    assert (result.returncode, result.stdout) == (2, "")
    assert "needs a JDK" in result.stderr
