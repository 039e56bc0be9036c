import pytest
from support import ROOT, python


def test_the_assignments_example_prints_unfinished(tmp_path):
    assert python(ROOT / "examples/fboard_example.py", cwd=tmp_path).stdout == "UNFINISHED\n"


def test_the_pieces_example_runs(tmp_path):
    lines = python(ROOT / "examples/pieces_example.py", cwd=tmp_path).stdout.splitlines()
    assert [line.split()[-1] for line in lines[1:]] == ["True", "False"]


@pytest.mark.parametrize("name", ["FBoard.py", "fboard.py"])
def test_ours_never_stands_in_for_a_students_file(tmp_path, name):
    (tmp_path / name).write_text("class FBoard: pass")
    result = python("-I", "-c", "import FBoard", cwd=tmp_path)
    assert "ImportError" in result.stderr
    assert str(tmp_path / name) in result.stderr
    assert "site-packages" in result.stderr
    assert "python -m pytest" in result.stderr


def test_import_loads_only_what_the_classes_need():
    code = (
        "import enum, sys; before = set(sys.modules); import boardwork;"
        "print(*sorted(set(sys.modules) - before))"
    )
    assert python("-c", code).stdout.split() == ["boardwork", "boardwork._core"]
