"""Finding one student's work in any arrangement of files, folders and archives."""

import json
import re
import struct
import zipfile
import zlib

import pytest
from solutions import boards, edit, packed, pieces, suites, write
from support import broken, grade

import boardwork
from boardwork._text import FileNames

BOARD = {"FBoard.py": boards.CLASSIC}


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o120777 << 16
    return entry


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": [it]} for it in cells]})


OLD = packed({"FBoard.py": "class FBoard: pass"})
ENVIRONMENT = {f"{folder}/{n}.py": "" for folder in (".git", "env/lib") for n in range(5001)}
FOLDERS = {
    "old zips beside src": pieces.under("src", BOARD) | {f"v{n}.zip": OLD for n in range(4)},
    "a backup": pieces.under("hw", BOARD) | {"backup/FBoard.py": "class FBoard: pass"},
    "src.zip and test.zip": {"src.zip": packed(BOARD), "test.zip": packed({"test_it.py": ""})},
    "those in one zip": {"all.zip": packed({"src.zip": packed(BOARD), "test.zip": packed({})})},
    "a zip beside a script": {"work.zip": packed(BOARD), "play.py": "import FBoard"},
    "a broken zip beside a good one": {"work.zip": packed(BOARD), "notes.zip": "no zip"},
    "a whole project": {
        "it.zip": packed(
            BOARD
            | ENVIRONMENT
            | {"env/pyvenv.cfg": "", link(".venv/bin/python"): "/usr/bin/python"}
        )
    },
    "work kept in an environment": {
        "it.zip": packed(
            pieces.under("env", BOARD)
            | ENVIRONMENT
            | {"env/pyvenv.cfg": "", link("env/bin/python"): "/bin/py"}
        )
    },
    "a notebook beside the file": BOARD | {"old.ipynb": notebook("class FBoard: pass")},
    "odd names": {
        "it.zip": packed(
            BOARD
            | dict.fromkeys(["why?.txt", "Icon\r", "a. /b", "a:b", "nul.py", "a", "a/b"], "")
            | dict.fromkeys(["é" * 300 + ".txt", "deep/" * 1000 + "c", "fboard.py"], "")
        )
    },
}


@pytest.mark.parametrize("name", FOLDERS)
def test_packaging_costs_nothing(tmp_path, name):
    assert grade(tmp_path, FOLDERS[name]).score == 100


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("a backup", "hw/FBoard.py was graded, and not backup/FBoard.py."),
        ("a broken zip beside a good one", "notes.zip was passed over."),
    ],
)
def test_what_was_not_graded_is_named(tmp_path, name, words):
    assert words in grade(tmp_path, FOLDERS[name]).notes[0]


def test_the_unicode_path_field_gives_the_name(tmp_path):
    entry = zipfile.ZipInfo("____/FBOARD.PY")
    field = struct.pack("<BL", 1, zlib.crc32(entry.filename.encode())) + "作业/FBoard.py".encode()
    entry.extra = struct.pack("<HH", 0x7075, len(field)) + field
    assert grade(tmp_path, {"it.zip": packed({entry: boards.CLASSIC})}).score == 100


def test_names_on_disk_suit_every_system():
    names = FileNames()
    wanted = ["Ann", "ann", "ann~2", "why?.txt", "a. ", "CON.txt", "x" * 300 + ".py"]
    given = ["Ann", "ann~2", "ann~2~2", "why_.txt", "a", "CON_.txt", "x" * 100 + ".py"]
    assert list(map(names.add, wanted)) == given


@pytest.mark.parametrize(("extra", "score"), [(0, 100), (1, 0)])
def test_the_limit_on_sources_is_exact(tmp_path, extra, score):
    files = BOARD | {f"big{n}.py": "#" * (1 << 20) for n in range(19)}
    files["last.py"] = "#" * ((1 << 20) - len(boards.CLASSIC) + extra)
    assert grade(tmp_path, files).score == score


def test_the_name_on_disk_is_judged_and_not_the_one_typed(tmp_path):
    write(tmp_path, {"fboard.py": boards.CLASSIC})
    if not (tmp_path / "FBoard.py").exists():
        pytest.skip("needs a file system that ignores letter case")
    assert broken(boardwork.grade(tmp_path / "FBoard.py")) == ["file-name"]


@pytest.mark.long
@pytest.mark.java
@pytest.mark.junit
def test_an_editors_annotations_and_a_package_with_accents(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    head = "package échecs; import org.jetbrains.annotations.*;"
    files = {it: head + text for it, text in (pieces.JAVA | suites.java_pieces(4)).items()}
    files["Pawn.java"] = edit(
        files["Pawn.java"],
        ("(ChessPiece", "(@NotNull échecs.ChessPiece"),
        ("int ahead", '@Contract(value = "(x)", pure = true) int ahead'),
    )
    assert grade(tmp_path, files, points={"tests": 5}).score == 105


@pytest.mark.long
@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"FBoard.py": "class FBoard(:"}, r"Python 3\.\d+"),
        pytest.param(pieces.java(("int ahead", "ahead")), r"Java \d+", marks=pytest.mark.java),
    ],
)
def test_an_error_names_the_version(tmp_path, files, words):
    assert re.search(words, grade(tmp_path, files).faults[0].message)
