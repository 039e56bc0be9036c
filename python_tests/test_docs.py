"""The examples in the README and the docs do what they show. `...` stands for any text."""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import pytest
from solutions import edit, packed, write
from solutions.boards import CLASSIC
from support import ROOT, broken, command, grade, python

from boardwork._cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
DOCTEST = """import doctest, sys
test = doctest.DocTestParser().get_doctest(sys.stdin.read(), {}, "page", None, 0)
print(*doctest.DocTestRunner().run(test))"""


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "page", [it for it in PAGES if blocks(it, "pycon")], ids=lambda it: it.name
)
def test_python_examples(page):
    """They run outside pytest, where `from FBoard import FBoard` knows that it is no test."""
    examples = "\n".join(blocks(page, "pycon"))
    result = python("-c", DOCTEST, cwd=ROOT, stdin=examples)
    assert result.stdout == f"0 {examples.count('>>> ')}\n", result.stdout + result.stderr


@pytest.mark.parametrize("block", [it for page in PAGES for it in blocks(page, "console")])
def test_command_examples(block, monkeypatch, capsys):
    line, _, shown = block.partition("\n")
    monkeypatch.chdir(ROOT)
    with mock.patch("signal.signal"):
        main(shlex.split(line.removeprefix("$ boardwork ")))
    output = capsys.readouterr().out.replace(os.sep, "/")
    assert doctest.OutputChecker().check_output(shown, output, doctest.ELLIPSIS), output


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", it).replace(" ", "-") for it in headings]


@pytest.mark.long
def test_the_reference_on_the_page_for_any_game_serves(tmp_path):
    page = ROOT / "docs/any-game.md"
    race, example, shelf = blocks(page, "python")
    source = f"{race}\n\n{example}"
    write(tmp_path, {"solution/Race.py": source, "race.toml": blocks(page, "toml")[0]})
    limit = edit(source, ("not 1 <= steps <= 3", "steps < 1 or 3 < steps < 100"))
    report = grade(tmp_path / "ann", {"Race.py": limit}, rules=tmp_path / "race.toml")
    assert broken(report) == ["distance"]

    write(tmp_path, {"solution/Shelf.py": shelf, "shelf.toml": 'reference = "solution/Shelf.py"'})
    silent = edit(shelf, ('print(f"{self._owner} has', 'str(f"{self._owner} has'))
    report = grade(tmp_path / "bo", {"Shelf.py": silent}, rules=tmp_path / "shelf.toml")
    assert broken(report) == ["show"]


def test_the_test_on_the_students_page_catches_its_fault(tmp_path):
    (test,) = blocks(ROOT / "docs/students.md", "python")
    report = grade(tmp_path, {"FBoard.py": CLASSIC, "test_FBoard.py": test}, tests=True)
    assert any("more than one square" in fault for fault, _ in report.tests.caught_by)


def test_a_script_runs_as_it_is_pasted_from_the_report():
    faulty = (ROOT / "examples/student/FBoard.py").read_text("utf-8")
    lines = command("grade", ROOT / "examples/student").stdout.splitlines()
    script = "\n".join(line for line in lines if line.startswith(("fb", "assert")))
    assert "AssertionError" in python("-c", f"{faulty}\n{script}").stderr
    assert python("-c", f"{CLASSIC}\n{script}").returncode == 0


README_COMMANDS = [
    *re.findall(r"\| `(.+)` \|", PAGES[0].read_text(encoding="utf-8")),
    *(block.strip() for block in blocks(PAGES[0], "sh") if block.startswith("boardwork")),
]


def run_shell(block, folder, *arguments):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    shell = ["sh", "-c", block, "sh", *arguments]
    return subprocess.run(shell, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True)


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="the commands are for a Unix shell")
@pytest.mark.parametrize("line", README_COMMANDS)
def test_the_readmes_commands_work_as_typed(tmp_path, line):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    result = run_shell(f"echo quit | {line}", tmp_path)
    grades_the_faulty_sample = "examples/student" in line
    assert result.returncode == int(grades_the_faulty_sample), result.stdout + result.stderr
    assert b"rror" not in result.stderr


@pytest.mark.long
@pytest.mark.skipif(sys.platform == "win32", reason="the commands are for a Unix shell")
def test_the_instructors_page_leads_to_a_gradebook(tmp_path):
    page = ROOT / "docs/instructors.md"
    uploads = {f"s{id}_{id}_1_FBoard.py": CLASSIC for id in (1018, 1022, 1031)}
    files = {"my_solution/FBoard.py": CLASSIC, "repaired/1031/FBoard.py": CLASSIC}
    write(
        tmp_path, files | {"submissions.zip": packed(uploads), "marks.csv": blocks(page, "csv")[0]}
    )
    first, *others = blocks(page, "sh")
    run_shell(first, tmp_path)
    write(
        tmp_path,
        {"term.toml": edit((tmp_path / "term.toml").read_text("utf-8"), ("# style", "style"))},
    )
    assert [run_shell(block, tmp_path).returncode for block in others] == [0, 0, 1, 1]
    rows = (tmp_path / "grades.csv").read_text("utf-8").splitlines()[1:]
    assert [row.split(",")[2] for row in rows] == ["47.27", "40.91", "43.18"]


@pytest.mark.skipif(sys.platform == "win32", reason="the command is for a Unix shell")
def test_the_command_for_bottlenose_fails_only_without_a_grade():
    (block,) = [it for it in blocks(ROOT / "docs/classes.md", "sh") if "tap" in it]
    faulty = run_shell(block, ROOT, "examples/student")
    assert (faulty.returncode, b"not ok" in faulty.stdout) == (0, True)
    assert run_shell(block, ROOT, "nowhere").returncode != 0
