import sys
from importlib.metadata import requires
from importlib.util import find_spec

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from solutions import write
from support import ROOT, python


def test_the_assignments_example_prints_unfinished(tmp_path):
    assert python(ROOT / "examples/fboard_example.py", cwd=tmp_path).stdout == "UNFINISHED\n"


def test_the_pieces_example_runs(tmp_path):
    lines = python(ROOT / "examples/pieces_example.py", cwd=tmp_path).stdout.splitlines()
    assert [line.split()[-1] for line in lines[1:]] == ["True", "False"]


@pytest.mark.parametrize("name", ["FBoard.py", "fboard.py"])
def test_the_reference_never_replaces_a_students_file(tmp_path, name):
    (tmp_path / name).write_text("class FBoard: pass")
    result = python("-I", "-X", "utf8", "-c", "import FBoard", cwd=tmp_path)
    assert "ImportError" in result.stderr
    assert str(tmp_path / name) in result.stderr
    assert find_spec("FBoard").origin.lower() in result.stderr.lower()  # As Windows compares.
    assert "python -m pytest" in result.stderr


TEST = """
from FBoard import FBoard
import unittest

class Start(unittest.TestCase):
    def test_state(self):
        self.assertEqual(FBoard().get_game_state(), "UNFINISHED")

if __name__ == "__main__":
    unittest.main()
"""
RUNS = [["-m", "pytest"], ["-m", "unittest", "discover", "test"], ["test/test_board.py"]]


@pytest.mark.parametrize("run", RUNS, ids=["pytest", "unittest", "script"])
def test_a_students_tests_never_pass_against_the_reference_unnoticed(tmp_path, run):
    result = python(*run, cwd=write(tmp_path, {"test/test_board.py": TEST}))
    assert result.returncode == 0
    assert "ran against boardwork's reference" in result.stderr.splitlines()[-1]
    result = python(*run, cwd=write(tmp_path, {"src/FBoard.py": "broken"}))
    assert result.returncode != 0
    assert str(tmp_path / "src/FBoard.py") in result.stdout + result.stderr


def test_the_students_file_is_found_from_inside_the_folder_of_tests(tmp_path):
    write(tmp_path, {"tests/test_board.py": TEST, "FBoard.py": "broken"})
    assert str(tmp_path / "FBoard.py") in python("test_board.py", cwd=tmp_path / "tests").stderr


def test_a_script_may_import_the_reference_on_purpose(tmp_path):
    write(tmp_path, {"src/FBoard.py": "broken", "demo.py": "import FBoard, doctest"})
    result = python("demo.py", cwd=tmp_path)
    assert (result.returncode, result.stderr) == (0, "")


def test_import_loads_only_what_the_classes_need():
    code = (
        "import enum, gc, sys; before = set(sys.modules); import boardwork;"
        "print(*sorted(set(sys.modules) - before))"
    )
    assert python("-c", code).stdout.split() == ["boardwork", "boardwork._core"]


def dependencies(package):
    """The names of all the packages that pip installs with one."""
    wanted = [Requirement(line) for line in requires(package) or []]
    direct = [it.name for it in wanted if not it.marker or it.marker.evaluate({"extra": ""})]
    return {*map(canonicalize_name, direct)}.union(*map(dependencies, direct))


@pytest.mark.skipif(sys.version_info < (3, 11), reason="pytest needs three backports there")
def test_the_install_is_light():
    assert "pytest" in dependencies("boardwork")
    assert len(dependencies("boardwork")) <= 18
