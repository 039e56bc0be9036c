"""The part of a handout with which students check their own work: an edition file, and the extra
tests that are not hidden."""

import ast
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from boardwork._errors import UsageError
from boardwork._grading.edition_file import writing
from boardwork._grading.edition_file.reading import list_files, list_test_files
from boardwork._grading.find import files
from boardwork._grading.find.decoding import read_source
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.edition import Edition, Rules, name_extra_rule
from boardwork._grading.model.settings import Settings
from boardwork._grading.model.suite import encode_for_students

EDITION_FILE, _SUITE_FILE = "student.toml", "student.suite.json"


class Demands(NamedTuple):
    """What one file of extra tests asks for."""

    rule: str
    path: str
    """The file's path in the handout."""
    summary: str
    tests: list[str]


def list_shown_tests(edition: Edition, settings: Settings) -> list[str]:
    hidden = edition.hidden_rules
    return [file for file in settings.extra_tests if name_extra_rule(file) not in hidden]


def place_tests(edition: Edition, settings: Settings) -> dict[Path, str]:
    """The path in the handout of each visible test, and of each file that is listed for one."""
    shown = list_shown_tests(edition, settings)
    listed = {path for test in shown for path in list_test_files(test, settings)}
    private = [test for test in settings.extra_tests if test not in shown]
    private += map(str, list_files(settings.rules)) if isinstance(settings.rules, Rules) else ()
    for path in sorted(listed):
        if any(Path(other).exists() and path.samefile(other) for other in private):
            raise UsageError(f"{path} is listed for a visible test, but must stay private")
    return files.place_under("checks", listed)


def collect_files(edition: Edition, settings: Settings) -> dict[str, bytes]:
    places = place_tests(edition, settings)
    shown = {
        places[files.make_absolute(test)]: test for test in list_shown_tests(edition, settings)
    }
    origin = {"suite": _SUITE_FILE} if edition.suite else {"based_on": edition.based_on}
    # The path to JUnit means nothing on a student's machine.
    lines = writing.write_shared_tables(edition, replace(settings, junit=None), origin, shown, {})
    contents = {EDITION_FILE: "".join(f"{line}\n" for line in lines).encode()}
    if edition.suite:
        contents[_SUITE_FILE] = encode_for_students(edition.suite)
    return contents | {place: path.read_bytes() for path, place in places.items()}


def list_demands(edition: Edition, settings: Settings) -> list[Demands]:
    places = place_tests(edition, settings)
    tests = map(files.make_absolute, list_shown_tests(edition, settings))
    return [_read_demands(places[test], read_source(test, PYTHON.sources)) for test in tests]


def _read_demands(path: str, source: str) -> Demands:
    """Describes a test file by its docstring, and each test by its docstring or else its name."""
    module, tests = ast.parse(source), []
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            name = node.name.removeprefix("test").replace("_", " ").strip()
            tests.append(" ".join((ast.get_docstring(node) or name).split()))
    summary = ast.get_docstring(module) or ""
    return Demands(name_extra_rule(path), path, summary, [test for test in tests if test])
