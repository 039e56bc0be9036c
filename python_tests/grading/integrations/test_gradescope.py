import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from solutions import boards, pieces, suites, write
from support import FITS, ROOT, command, wheel

from boardwork._grading.suites import junit


def test_the_zip_has_its_scripts_at_the_top_and_executable(tmp_path):
    assert command("gradescope", "--wheel", wheel(tmp_path, FITS), cwd=tmp_path).returncode == 0
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        modes = {it.filename: it.external_attr >> 16 & 0o777 for it in archive.infolist()}
    assert modes == {
        "setup.sh": 0o755,
        "run_autograder": 0o755,
        "settings.json": 0o644,
        FITS: 0o644,
    }


@pytest.mark.parametrize(
    ("name", "glibc"),
    [
        ("boardwork-1.0-cp310-abi3-macosx_11_0_arm64.whl", 17),
        ("boardwork-1.0-cp310-abi3-manylinux_2_17_aarch64.whl", 17),
        ("boardwork-1.0-cp310-abi3-manylinux_2_39_x86_64.whl", 17),
        ("boardwork-1.0-cp399-abi3-manylinux_2_17_x86_64.whl", 17),
        ("boardwork-1.0-cp310-abi3-linux_x86_64.whl", 38),
        ("other-1.0-py3-none-any.whl", 17),
    ],
)
def test_a_wheel_that_the_image_cannot_use_is_refused(tmp_path, name, glibc):
    result = command("gradescope", "--wheel", wheel(tmp_path, name, glibc), cwd=tmp_path)
    assert result.returncode == 2
    assert "maturin build" in result.stderr
    assert not (tmp_path / "autograder.zip").exists()


def build(folder, *options):
    """Builds a zip, and returns the command's result and the zip's files."""
    result = command("gradescope", "--wheel", wheel(folder, FITS), *options, cwd=folder)
    if not (folder / "autograder.zip").exists():
        return result, {}
    with zipfile.ZipFile(folder / "autograder.zip") as archive:
        return result, {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.long
def test_setup_installs_the_packages_that_extra_tests_import(tmp_path):
    write(tmp_path, {"more.py": "import hypothesis, json, helper, FBoard", "helper.py": ""})
    _, files = build(tmp_path, "--extra-tests", "more.py=5")
    assert f".whl hypothesis=={metadata.version('hypothesis')}\n" in files["setup.sh"].decode()


def test_an_extra_test_that_imports_an_unknown_module_is_refused(tmp_path):
    write(tmp_path, {"more.py": "import no_such_package"})
    result, files = build(tmp_path, "--extra-tests", "more.py=5")
    assert (result.returncode, files) == (2, {})
    assert "no_such_package" in result.stderr


def test_setup_installs_the_python_that_made_the_zip(tmp_path):
    assert '"python {}.{}.*"'.format(*sys.version_info) in build(tmp_path)[1]["setup.sh"].decode()


@pytest.mark.junit
def test_the_zip_carries_the_instructors_junit_in_place_of_the_images(tmp_path):
    options = ["--rules", "single-step", "--tests"]
    result, files = build(tmp_path, *options)
    assert b"junit5" in files["setup.sh"]
    assert "too old" in result.stdout
    jars = [jar.absolute() for jar in junit.find(junit.FRAMEWORKS[1], None, [])]
    result, files = build(tmp_path, *options, "--junit", os.pathsep.join(map(str, jars)))
    assert b"junit5" not in files["setup.sh"]
    assert "too old" not in result.stdout
    assert {jar.read_bytes() for jar in jars} <= set(files.values())


@pytest.mark.changes_the_machine
@pytest.mark.parametrize("rules", ["row7", "single-step"])
def test_end_to_end(rules):
    """Needs root. `python3` on PATH stands for the image's own."""
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        (built,) = (ROOT / "dist/gradescope").glob("*.whl")
        options = ["--rules", rules, "--points", "import=13", "--visibility", "after_due_date"]
        write(
            root,
            {"more.py": "import boardwork, sniffio\ndef test(): assert boardwork.FBoard()._state"},
        )
        options += ["--points", "tests=20", "--extra-tests", "more.py=5"]
        assert command("gradescope", "--wheel", built, *options, cwd=root).returncode == 0
        shutil.unpack_archive(root / "autograder.zip", root / "source")
        subprocess.run(["bash", "source/setup.sh"], cwd=root, check=True)
        assert (root / "boardwork-python/lib/python{}.{}".format(*sys.version_info)).is_dir()
        Path(shutil.copy(root / "source/run_autograder", root)).chmod(0o755)

        def run(files):
            shutil.rmtree(root / "submission", ignore_errors=True)
            write(root / "submission", files)
            subprocess.run(["./run_autograder"], cwd=root, check=True)
            return json.loads((root / "results/results.json").read_text("utf-8"))

        assert run({})["score"] == 0
        if rules == "single-step":
            for number in (4, 5):
                assert (
                    run(pieces.under("src", pieces.JAVA) | suites.java_pieces(number))["score"]
                    == 130
                )
            return
        results = run(
            {
                "FBoard.py": boards.faulty("negative target wraps"),
                "test_it.py": suites.BOARD["row7"],
            }
        )
        assert (results["score"], results["visibility"]) == (128, "after_due_date")
        forger = f"{boards.CLASSIC}\nopen({str(root / 'results/results.json')!r}, 'w')"
        assert "PermissionError" in run({"FBoard.py": forger})["tests"][0]["output"]
        reader = f"{boards.CLASSIC}\nopen({str(root / 'source/tests/0/more.py')!r})"
        assert "PermissionError" in run({"FBoard.py": reader})["tests"][0]["output"]
        shutil.rmtree(root / "boardwork-python")
        assert "did not finish" in run({})["output"]
