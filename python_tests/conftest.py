import os
import shutil

import pytest
from hypothesis import settings
from solutions import write

import boardwork

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def grade_source(tmp_path):
    """Grades one file's text or bytes, with any other files beside it."""

    def grade(source, name="FBoard.py", beside=None, **settings):
        write(tmp_path, {name: source, **(beside or {})})
        return boardwork.grade(tmp_path, **settings)

    return grade


def pytest_runtest_setup(item):
    """CI sets BOARDWORK_CI, and then nothing is skipped."""
    if os.environ.get("BOARDWORK_CI"):
        return
    if item.get_closest_marker("java") and not shutil.which("javac"):
        pytest.skip("needs a JDK, and there is no javac on PATH")
