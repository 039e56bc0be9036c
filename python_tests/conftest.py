import os
import shutil
from collections import Counter

import pytest
from hypothesis import HealthCheck, settings
from support import grade

from boardwork._grading.suites import junit

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def grade_source(tmp_path):
    """Grades one file's text or bytes, with any other files beside it."""

    def grade_file(source, name="FBoard.py", beside=None, **settings):
        return grade(tmp_path, {name: source, **(beside or {})}, **settings)

    return grade_file


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    cases = Counter()
    for item in items:
        if item.get_closest_marker("sampled"):
            cases[item.function] += 1
            if cases[item.function] > 2:
                item.add_marker(pytest.mark.long)


def pytest_runtest_setup(item):
    """Skips a test whose requirements are missing, except in CI, which sets BOARDWORK_CI."""
    if os.environ.get("BOARDWORK_CI"):
        return
    if item.get_closest_marker("java") and not shutil.which("javac"):
        pytest.skip("needs a JDK, and there is no javac on PATH")
    if item.get_closest_marker("junit"):
        try:
            for framework in junit.FRAMEWORKS:
                junit.find(framework, None, [])
        except ValueError as error:
            pytest.skip(str(error))
    if item.get_closest_marker("browser") and not shutil.which("chromedriver"):
        pytest.skip("needs Chromium, and there is no chromedriver on PATH")
