"""Correct work loses no points for how it is written or packed. Work that the grader cannot read is
untried, not failed."""

import gzip
import json
import tarfile
import textwrap

import pytest
from solutions import boards, disguises, edit, packed, pieces, suites, write
from solutions.boards import CLASSIC
from solutions.disguises import tarred
from solutions.pieces import JAVA, java
from support import broken, command, grade, python, statuses

import boardwork

needs_java = pytest.mark.java
BOARD = {"FBoard.py": CLASSIC}


@pytest.mark.sampled
@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.parametrize(
    "solution",
    [pytest.param(it, marks=[needs_java] if "java" in it else []) for it in disguises.CORRECT],
)
def test_a_disguise_costs_nothing(tmp_path, solution, seed):
    top, files = disguises.disguise(solution, seed)
    report = grade(tmp_path / top, files, rules=disguises.CORRECT[solution][0])
    assert (report.score, report.faults) == (100, ())


@pytest.mark.parametrize(
    ("head", "beside"),
    [
        ("try:\n    import colours\nexcept ImportError:\n    pass", {"colours.py": "import gone"}),
        (
            "import contextlib\nwith contextlib.suppress(KeyError):\n    import helper",
            {"helper.py": "{}[1]"},
        ),
        ('"""First."""\n"""Second."""\nassert __doc__ == "First."', {}),
        ("open('data/' + 'a' + '.txt').close()", {"data/a.txt": ""}),
        ("import _symtable\n_symtable.symtable", {"_symtable.py": ""}),
        ("import copy\ncopy.deepcopy", {"__init__.py": ""}),
    ],
)
def test_what_plain_python_imports_costs_nothing(tmp_path, head, beside):
    report = grade(tmp_path / "copy", {"FBoard.py": f"{head}\n{CLASSIC}"} | beside)
    assert python("-B", "-c", "import FBoard", cwd=tmp_path / "copy").returncode == 0
    assert report.score == 100


def test_a_helpers_own_slip_still_costs_only_the_import(tmp_path):
    files = {"FBoard.py": "from helper import FBoard", "helper.py": f"{CLASSIC}\n1 / 0"}
    assert grade(tmp_path, files).score == 97


@pytest.mark.parametrize(
    "data",
    [
        f"# 作者\n{CLASSIC}".encode("gbk"),
        f"# coding: gbk\n作者 = 1\n{CLASSIC}".encode("gbk"),
        f"# coding: shift_jis\nNAME = '表'\n{CLASSIC}".encode("shift_jis"),
        f"# coding: ascii\n# é\n{CLASSIC}".encode(),
        f"# coding: unknown\n{CLASSIC}".encode(),
        f"NAME = 'Zoë'\n{CLASSIC}".encode("cp1252"),
        f"assert len('€') == 1\n{CLASSIC}".encode(),
        f'"""A\nb\xa0c"""\nassert "\\xa0" in __doc__\n{CLASSIC}'.encode(),
        CLASSIC.replace("    ", "\xa0" * 4).encode(),
        *(CLASSIC.encode(it) for it in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
        *(CLASSIC.replace("\n", it).encode() for it in ("\r\n", "\r", "\r\r\n")),
    ],
    ids=lambda data: ascii(data[:20]),
)
def test_the_note_on_encoding_agrees_with_python(tmp_path, data):
    report = grade(tmp_path, {"FBoard.py": data})
    is_refused = python("-B", "-c", "import FBoard", cwd=tmp_path).returncode != 0
    assert report.score == 100
    assert any("would refuse" in note for note in report.notes) == is_refused


FIRST_HALF, SECOND_HALF = CLASSIC.replace("    def move_o", "\0    def move_o").split("\0")


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": [it]} for it in cells]})


@pytest.mark.parametrize(
    "cells",
    [
        [f"files = !ls\n{CLASSIC}\nlen(files)"],
        ["import copy", f"from __future__ import annotations\nx: Unknown = 1\n{CLASSIC}"],
        [f"if True:\n    !pip install rich\n    %matplotlib inline\n{CLASSIC}"],
        ["%%bash\nls", CLASSIC, "%time fb = FBoard()", "display(fb)\nfb.move_x?"],
        [f"%%time\n{CLASSIC}", "import asyncio\nawait asyncio.sleep(9)"],
        [f"%%writefile FBoard.py\n{CLASSIC}", "from FBoard import FBoard"],
        ["%%writefile a.txt\nsome text", f"open('a.txt').close()\n{CLASSIC}"],
        [f"%%writefile FBoard.py\n{FIRST_HALF}", "1", f"%%writefile -a FBoard.py\n{SECOND_HALF}"],
        [CLASSIC, "files = !ls\nfiles[0]"],
        [CLASSIC, "%%capture out\nprint(1)", "out.stdout"],
        ["%mkdir out", CLASSIC, "open('out/log', 'w').close()"],
        [
            f"!echo it's \\\n  (here\n?len\nx, y = %sx ls\ntext = '''\n!kept\n'''\n{CLASSIC}",
            "assert '!k' in text",
        ],
        [
            textwrap.indent(CLASSIC, "  "),
            ">>> for n in [1]:\n...     n += 1",
            "In [3]: assert n == 2",
        ],
        [f"if True:\n    # why?\n\n    %cd /\n    text = 'a = %d' % 1\n{CLASSIC}"],
        ["class FBoard(:", CLASSIC, "a scrap", "x = (7\n% 2)\nassert x == 1"],
    ],
)
def test_a_notebook_is_read_as_ipython_reads_it(tmp_path, cells):
    assert broken(grade(tmp_path, {"work.ipynb": notebook(*cells)})) == ["file-name"]


def test_a_notebook_may_run_a_file_beside_it(tmp_path):
    cells = notebook("%run constants.py", edit(CLASSIC, ("row == 7", "row == GOAL")))
    assert broken(grade(tmp_path, {"work.ipynb": cells, "constants.py": "GOAL = 7"})) == [
        "file-name"
    ]


def test_an_error_in_a_notebook_that_we_did_not_cause_is_charged(tmp_path):
    report = grade(tmp_path, {"work.ipynb": notebook(CLASSIC, "FBoard().show()")})
    assert set(broken(report)) == {"file-name", "import"}


SPRITE = "class Pawn:\n    def icon(self): return 'P'"
ANSI = "class Color:\n    WHITE, BLACK = '97m', '30m'"
JAVA_VIEW = {
    "art/Pawn.java": "package art; public class Pawn { Color icon() { return Color.RED; } }",
    "art/Color.java": "package art; public enum Color { RED, WHITE, BLACK }",
    "Main.java": "class Main { art.Pawn sprite; }",
}


@pytest.mark.parametrize(
    ("rules", "files"),
    [
        ("single-step", {"chess.py": pieces.CLASSIC, "sprites.py": SPRITE, "ansi.py": ANSI}),
        ("single-step", pieces.python_package("") | {"sprites.py": SPRITE, "ansi.py": ANSI}),
        pytest.param("double-step", pieces.JAVA_DOUBLE_STEP | JAVA_VIEW, marks=pytest.mark.java),
    ],
)
def test_a_helper_may_have_the_name_of_one_of_the_assignments_classes(tmp_path, rules, files):
    assert grade(tmp_path, files, rules=rules).score == 100


def test_an_old_copy_does_not_replace_a_class_that_lacks_its_methods(tmp_path):
    files = pieces.python_package("")
    files |= {"chess/old/pawn.py": files["chess/pawn.py"], "chess/pawn.py": SPRITE}
    assert grade(tmp_path, files).score < 100


def test_a_syntax_error_in_a_notebooks_only_class_is_reported(tmp_path):
    report = grade(tmp_path, {"work.ipynb": notebook(edit(CLASSIC, ("(self):", "(self)")))})
    assert "syntax error" in report.faults[0].message


def test_a_class_that_cannot_be_hashed_costs_nothing(tmp_path):
    meta = "class Meta(type):\n    def __eq__(cls, other): return cls is other\n"
    source = meta + edit(CLASSIC, ("class FBoard:", "class FBoard(metaclass=Meta):"))
    assert grade(tmp_path, {"FBoard.py": source}).score == 100


CLOCKS = """
import asyncio, calendar, pickle, sys, time
from datetime import date, datetime, timezone
clocks = [
    time.time, time.monotonic, time.perf_counter,
    lambda: time.time_ns() / 1e9, lambda: time.monotonic_ns() / 1e9,
    lambda: calendar.timegm(time.gmtime()), lambda: date.today().toordinal() * 86400,
    lambda: int(time.strftime('%Y')) * 365 * 86400,
    lambda: datetime.now(timezone.utc).timestamp(), lambda: datetime.utcnow().timestamp(),
]
sleeps = [time.sleep]
if sys.platform != 'win32':
    sleeps.append(lambda seconds: asyncio.run(asyncio.sleep(seconds)))
for sleep in sleeps:
    before = [clock() for clock in clocks]
    sleep(4e7)
    assert all(clock() - start > 3e7 for clock, start in zip(clocks, before))
assert isinstance(datetime.min, datetime) and pickle.loads(pickle.dumps(datetime.now()))
"""


def test_a_skipped_sleep_moves_every_clock(tmp_path):
    assert grade(tmp_path, {"FBoard.py": CLOCKS + CLASSIC}).faults == ()


@pytest.mark.long
@needs_java
def test_a_skipped_sleep_moves_javas_clocks(tmp_path):
    wait = """static {
      long millis = System.currentTimeMillis(), nanos = System.nanoTime();
      java.time.Instant then = java.time.Instant.now();
      try {
        Thread /* a day */ .sleep(86_400_000);
        java.util.concurrent.TimeUnit.MINUTES.sleep(60);
      } catch (InterruptedException never) {}
      if (System.currentTimeMillis() - millis < 9e7 || System.nanoTime() - nanos < 9e13
          || java.time.Instant.now().isBefore(then.plusSeconds(90_000))) throw new Error();
    }"""
    assert grade(tmp_path, java(("private int row;", f"private int row; {wait}"))).score == 100


def test_a_base_class_or_a_helper_is_not_taken_for_a_misspelt_piece(tmp_path):
    source = edit(
        pieces.CLASSIC,
        ("(ChessPiece)", "(Kind)"),
        ("class Bishop", "class Kind(ChessPiece): pass\nclass Bishop"),
    )
    assert grade(tmp_path / "a", {"p.py": source}).score == 100
    report = grade(tmp_path / "b", {"FBoard.py": "class Board: pass"})
    assert "defines no class FBoard" in report.faults[0].message


def test_can_move_may_throw_for_its_own_square(tmp_path):
    check = "        return (rows, columns) != (0, 0) and"
    source = edit(pieces.CLASSIC, (check, f"        assert rows or columns\n{check}"))
    report = grade(tmp_path, {"p.py": source})
    assert report.score == 100
    assert any("canMove" in note and "own square" in note for note in report.notes)


@pytest.mark.long
@needs_java
@pytest.mark.junit
def test_unused_imports_that_do_not_resolve_cost_only_the_import(tmp_path):
    head = "import javafx.util.Pair;\nimport static org.gone.Lost.*;\nimport java.util.*;\n"
    files = JAVA | {"AbstractPiece.java": head + JAVA["AbstractPiece.java"]}
    report = grade(tmp_path, files | suites.java_pieces(4), points={"tests": 5})
    assert (set(broken(report)), report.score) == ({"import"}, 102)
    assert [fault.lines[0].line for fault in report.faults] == [1, 2]


@pytest.mark.long
@needs_java
@pytest.mark.parametrize("name", ["javafx.util.Pair", "javafx.util.*"])
def test_an_import_that_is_used_is_neither_repaired_nor_charged(tmp_path, name):
    rook = f"import {name};\n" + edit(JAVA["Rook.java"], ("  boolean", "  Pair p; boolean"))
    report = grade(tmp_path, JAVA | {"Rook.java": rook})
    assert (report.faults, "imports javafx.util" in report.notes[0]) == ((), True)


def patched_zip(offset, value):
    """A zip whose only entry has one byte of its central header changed."""
    data = bytearray(packed(BOARD))
    data[data.index(b"PK\1\2") + offset] = value
    return bytes(data)


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"work.7z": b"7z\xbc\xaf\x27\x1c"}, "work.7z cannot be unpacked"),
        ({"work.rar": b"Rar!\x1a\7\0", "play.py": "import FBoard"}, "work.rar cannot be"),
        ({"work.zip": patched_zip(8, 1)}, "password"),
        ({"work.zip": patched_zip(10, 9)}, "compression"),
        ({"work.tgz": tarred(BOARD, "gz")[:-300]}, "work.tgz cannot be unpacked"),
        ({"FBoard.cpp": "class FBoard {};"}, "language of FBoard.cpp"),
        ({"FBoard.java": "class FBoard {}"}, "language of FBoard.java"),
        ({"a/FBoard.py": CLASSIC, "b/FBoard.py": CLASSIC}, "a/FBoard.py, b/FBoard.py"),
        ({"FBoard.ipynb": "{"}, "as a notebook"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_untried(tmp_path, files, cause):
    write(tmp_path, pieces.under("ann", files) | {"bo.txt": ""})
    output = command("grade", "--class", tmp_path, "--format", "json").stdout
    report = json.loads(output)["submissions"][0]
    assert ({rule["status"] for rule in report["rules"]}, report["faults"]) == ({"untried"}, [])
    assert cause in report["notes"][0]
    assert "To finish the grade" in report["notes"][0]


def test_a_named_file_in_another_language_is_untried(tmp_path):
    report = boardwork.grade(write(tmp_path, {"Rook.kt": "class Rook(val a: Int)"}) / "Rook.kt")
    assert set(statuses(report).values()) == {"untried"}


def test_an_unread_archive_does_not_hold_up_a_solution_beside_it(tmp_path):
    files = {"FBoard.py": boards.CLASSIC.replace("FBoard", "Fboard"), "notes.rar": "Rar!"}
    assert grade(tmp_path, files).score == 97


def special(kind, target="", size=0):
    info = tarfile.TarInfo("a")
    info.type, info.linkname, info.size = kind, target, size
    return info


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (tarred({"../FBoard.py": CLASSIC}), "path that leaves"),
        (tarred({"/FBoard.py": CLASSIC}), "path that leaves"),
        (tarred({"a/FBoard.py": special(tarfile.SYMTYPE, "../../x")}), "link that leaves"),
        (tarred({"a/FBoard.py": special(tarfile.LNKTYPE, "../x")}), "link that leaves"),
        (tarred(dict.fromkeys(map(str, range(5001)), ""), "gz"), "5,000 entries"),
        (gzip.compress(special(tarfile.REGTYPE, size=1 << 32).tobuf()), "100 MB"),
        (gzip.compress(special(tarfile.GNUTYPE_LONGNAME, size=1 << 32).tobuf()), "1 MB"),
    ],
    ids=["up", "absolute", "symbolic link", "hard link", "entries", "unpacked", "name"],
)
def test_a_tar_archive_has_the_limits_of_a_zip(tmp_path, data, words):
    report = boardwork.grade(write(tmp_path, {"work.tar.gz": data}) / "work.tar.gz")
    assert (report.score, words in report.notes[0]) == (0, True)
