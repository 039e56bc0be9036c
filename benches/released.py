"""Builds the last release, as a baseline. It needs the project's git history."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

from support import ROOT

COMMIT = "06a2308"


def python() -> Path:
    """A Python interpreter that has the last release installed."""
    folder = ROOT / "target" / COMMIT
    interpreter = folder / "venv/bin/python"
    if not interpreter.with_name("boardwork").exists():
        command = ["git", "archive", "--format=zip", COMMIT]
        archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder / "source")
        subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
        subprocess.run([interpreter, "-m", "pip", "install", "-q", folder / "source"], check=True)
    return interpreter


def extension() -> Path:
    """The last release's compiled module."""
    return next(python().parent.parent.glob("lib/*/site-packages/boardwork/_core*.so"))
