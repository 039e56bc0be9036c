"""The part of a handout with which students check their own work: an edition file, and the extra
tests that are not hidden."""

import ast
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from boardwork._errors import UsageError
from boardwork._grading.assignments import make_wanted
from boardwork._grading.edition_file import writing
from boardwork._grading.model.edition import Edition, name_extra_rule
from boardwork._grading.model.settings import Settings
from boardwork._grading.model.suite import encode_for_students
from boardwork._grading.suites import extra

EDITION_FILE, _SUITE_FILE = "student.toml", "student.suite.json"


class Demands(NamedTuple):
    """What one file of extra tests asks for."""

    rule: str
    path: str
    """The file's path in the handout."""
    summary: str
    tests: list[str]


def select_shown_tests(edition: Edition, settings: Settings) -> dict[str, str]:
    """The files of extra tests that are not hidden, by their path in the handout."""
    return {
        f"checks/{Path(file).stem}/{Path(file).name}": file
        for file in settings.extra_tests
        if name_extra_rule(file) not in edition.hidden_rules
    }


def collect_files(edition: Edition, settings: Settings) -> dict[str, bytes]:
    shown = select_shown_tests(edition, settings)
    hidden = {Path(file).resolve() for file in settings.extra_tests if file not in shown.values()}
    origin = {"suite": _SUITE_FILE} if edition.suite else {"based_on": edition.based_on}
    # The path to JUnit means nothing on a student's machine.
    lines = writing.write_shared_tables(edition, replace(settings, junit=None), origin, shown)
    files = {EDITION_FILE: "".join(f"{line}\n" for line in lines).encode()}
    if edition.suite:
        files[_SUITE_FILE] = encode_for_students(edition.suite)
    for path, file in shown.items():
        for name, data in extra.read_files(Path(file), make_wanted(settings)).items():
            if Path(file).parent.joinpath(name).resolve() in hidden:
                raise UsageError(f"{file} needs {name}, which is hidden; hide both, or neither")
            files[f"{path.rpartition('/')[0]}/{name}"] = data
    return files


def list_shared_files(edition: Edition, settings: Settings) -> list[str]:
    """The files in the handout that a hidden test needs as well."""
    shown, wanted = select_shown_tests(edition, settings).values(), make_wanted(settings)
    needs: dict[bool, set[Path]] = {True: set(), False: set()}
    for file in settings.extra_tests:
        folder = Path(file).resolve().parent
        needs[file in shown] |= {folder / name for name in extra.read_files(Path(file), wanted)}
    return sorted(path.name for path in needs[True] & needs[False])


def read_demands(path: str, source: bytes) -> Demands:
    """Describes a test file by its docstring, and each test by its docstring or else its name."""
    module, tests = ast.parse(source.decode()), []
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            name = node.name.removeprefix("test").replace("_", " ").strip()
            tests.append(" ".join((ast.get_docstring(node) or name).split()))
    summary = ast.get_docstring(module) or ""
    return Demands(name_extra_rule(path), path, summary, [test for test in tests if test])
