"""Writes the autograder zip that an instructor uploads to Gradescope. On Gradescope, this package's
`__main__` does the grading."""

import io
import json
import shlex
import sys
import zipfile
from pathlib import Path
from typing import Any

from boardwork._errors import UsageError
from boardwork._grading import trial
from boardwork._grading.assignments import (
    DEFAULT_EDITION,
    choose_edition,
    get_assignment,
    make_wanted,
)
from boardwork._grading.find.files import make_absolute, place_under
from boardwork._grading.integrations.gradescope import requirements
from boardwork._grading.integrations.gradescope.wheel import require_suitable
from boardwork._grading.languages.java import JAVA
from boardwork._grading.model.edition import Rules, get_file
from boardwork._grading.model.settings import Settings
from boardwork._grading.model.suite import encode_for_students
from boardwork._grading.suites import junit

# These limits fit Gradescope's default of 10 minutes and 768 MB for a run, with room for the
# grader's own process.
TIME_LIMIT = 300
CALL_LIMIT = 20
MEMORY_LIMIT = 400
CLOCK_LIMIT = 540
SUITE_FILE = "suite.json"
"""Where the zip carries a suite. It never carries the reference solution."""


def build_zip(wheel: Path, choices: dict[str, Any], visibility: str) -> tuple[bytes, Settings]:
    """The autograder zip, and the settings that it will grade with. `choices` are keyword arguments
    for `Settings`."""
    defaults: dict[str, Any] = {
        "rules": DEFAULT_EDITION.name,
        "memory_limit": MEMORY_LIMIT,
        "clock_limit": CLOCK_LIMIT,
    }
    choices = defaults | ({"time_limit": TIME_LIMIT} if choices.get("exhaustive") else {}) | choices
    settings = Settings(**choices)
    languages = get_assignment(choose_edition(settings)).languages
    for option, value, most in (
        ("--time-limit", settings.search_seconds, TIME_LIMIT),
        ("--call-limit", settings.call_limit, CALL_LIMIT),
        ("--memory-limit", settings.memory_limit, MEMORY_LIMIT),
        ("--clock-limit", settings.clock_seconds, CLOCK_LIMIT),
    ):
        if value > most:
            raise UsageError(f"{option} can be at most {most}, to fit Gradescope's default limits")
    require_suitable(wheel)

    here = Path(__file__).parent
    packages = [package for language in languages for package in language.packages]
    packages += [f"junit{framework.number}" for framework in list_junit_to_install(settings)]
    needed = {test: trial.list_needed(test, settings) for test in settings.extra_tests}
    wanted = make_wanted(settings)
    pins = {pin for paths in needed.values() for pin in requirements.list_for(paths, wanted)}
    carried, paths = _collect_files(settings, needed)
    choices |= paths
    contents: dict[str, str | bytes] = {
        "setup.sh": (here / "setup.sh")
        .read_text("utf-8")
        .replace("@PYTHON@", "{}.{}".format(*sys.version_info))
        .replace("@PACKAGES@", shlex.join(packages))
        .replace("@REQUIREMENTS@", shlex.join(sorted(pins))),
        "run_autograder": (here / "run_autograder").read_text("utf-8"),
        "settings.json": json.dumps({"visibility": visibility, "settings": choices}, indent=2),
        wheel.name: wheel.read_bytes(),
        **carried,
    }
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            # Mark the entry as made on Unix, or its permissions would be ignored.
            entry.create_system = 3
            entry.external_attr = (
                0o100755 if name in ("setup.sh", "run_autograder") else 0o100644
            ) << 16
            archive.writestr(entry, data)
    return output.getvalue(), settings


def list_junit_to_install(settings: Settings) -> list[junit.Framework]:
    """The versions of JUnit that students' tests may need, and that the zip does not carry."""
    if not settings.runs_tests or JAVA not in get_assignment(choose_edition(settings)).languages:
        return []
    jars = junit.expand_classpath(settings.junit or "")
    carried = [framework for framework in junit.FRAMEWORKS if junit.has_any_part(framework, jars)]
    for framework in carried:
        junit.find(framework, settings.junit, [])  # Raises if a jar is missing.
    return [framework for framework in junit.FRAMEWORKS if framework not in carried]


def _collect_files(
    settings: Settings, needed: dict[str, set[Path]]
) -> tuple[dict[str, bytes], dict[str, object]]:
    """Collects the extra tests, JUnit jars, edition file and suite to put in the zip. Returns their
    contents by path in the zip, and the settings that point to those paths."""
    files: dict[str, bytes] = {}
    tests = {}
    for number, (file, points) in enumerate(settings.extra_tests.items()):
        # Each test has a folder of its own, so that a visible one never runs beside a hidden one.
        places = place_under(f"tests/{number}", needed[file])
        files |= {place: path.read_bytes() for path, place in places.items()}
        tests[places[make_absolute(file)]] = points
    for number, jar in enumerate(junit.expand_classpath(settings.junit or "")):
        if not jar.is_file():
            raise UsageError(f"the zip can carry only jars, and --junit names the folder {jar}")
        files[f"junit/{number:03}.jar"] = jar.read_bytes()
    paths: dict[str, object] = {"extra_tests": tests} if tests else {}
    if isinstance(settings.rules, Rules):
        paths["rules"] = name = f"edition/{settings.rules.name}"
        files[name] = get_file(settings.rules).text.encode()
        if suite := get_file(settings.rules).suite:
            files[SUITE_FILE] = encode_for_students(suite)
    return files, paths | ({"junit": "junit"} if settings.junit else {})
