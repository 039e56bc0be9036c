"""Tries the instructor's extra tests before they leave this machine, to learn what they need.

They run against the reference solution. For a built-in assignment that is the starter code, with
each answer replaced by the right one.
"""

import contextlib
import os
import site
import sys
from collections.abc import Iterator
from pathlib import Path

from boardwork._errors import Untried, UsageError
from boardwork._grading.assignments import choose_edition, get_assignment, make_wanted
from boardwork._grading.edition_file import handout, self_check
from boardwork._grading.edition_file.reading import list_test_files
from boardwork._grading.find import files, gathering
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.edition import Edition, Rules, get_file
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites import extra
from boardwork._grading.suites.workspace import Workspace
from boardwork._text import join_names, printable


def require_listed(settings: Settings) -> None:
    """Raises unless each visible test runs from the files that the edition file lists."""
    for test in self_check.list_shown_tests(choose_edition(settings), settings):
        with _open_trial(test, settings) as trial:
            listed = list_test_files(test, settings)
            unlisted = trial.needed - listed
            # pytest reads `conftest.py` whether or not this test needs it.
            if unlisted - {trial.conftest} or not trial.runs_with(listed):
                raise UsageError(_ask_to_list(test, unlisted, settings))


def list_needed(test: str, settings: Settings) -> set[Path]:
    """The files that a test needs on another machine."""
    with _open_trial(test, settings) as trial:
        needed = trial.needed | list_test_files(test, settings)
        if not trial.runs_with(needed):
            raise UsageError(_ask_to_list(test, set(), settings))
        return needed


def _ask_to_list(test: str, paths: set[Path], settings: Settings) -> str:
    folder = get_file(settings.rules).folder if isinstance(settings.rules, Rules) else "."
    name, *names = (
        Path(os.path.relpath(it, folder)).as_posix() for it in [Path(test), *sorted(paths)]
    )
    listed = ", ".join(f'"{name}"' for name in names or ["..."])
    return printable(
        f"nothing was written, because {name} needs {join_names(names or ['other files'])}. If "
        f"that may go with it, list it under [extra_tests] in an edition file: "
        f'"{name}" = {{ points = {settings.extra_tests[test]}, files = [{listed}] }}'
    )


class _Trial:
    def __init__(self, test: Path, solution: Solution, scratch: Path, settings: Settings) -> None:
        edition = solution.edition
        seeds = None if edition.suite else get_assignment(edition).make_seeds(edition, None)
        self._arguments = solution, scratch, settings, seeds
        self._workspace = Workspace.around(test, solution.submission.wanted)
        self._run = extra.run_in_full(self._workspace, *self._arguments)
        self.conftest = test.with_name("conftest.py")
        if obstacle := extra.find_obstacle(self._run.tests, self._workspace):
            raise Untried(
                f"{test.name} cannot be run ({obstacle}). Give it what it needs. It can import "
                "the student's classes from boardwork."
            )
        if outside := sorted(filter(_is_the_instructors, self._run.elsewhere)):
            raise Untried(f"{test.name} reads {outside[0]}, which other machines do not have.")
        used = filter(Path.is_file, self._run.used - self._run.elsewhere)
        self.needed = {path for path in used if not self._workspace.is_a_solution(path)}

    def runs_with(self, paths: set[Path]) -> bool:
        """Whether the tests give the same results with only these files."""
        only = Workspace(self._workspace.test, self._workspace.wanted, paths)
        before, after = (
            [(test.name, test.status, test.error and test.error.type) for test in run.tests]
            for run in (self._run, extra.run_once(only, *self._arguments))
        )
        return before == after


def _is_the_instructors(path: Path) -> bool:
    """Whether a path exists, and is no part of Python, a package or the operating system."""
    common = (
        sys.prefix,
        sys.base_prefix,
        site.getusersitepackages(),
        "/etc",
        "/proc",
        "/sys",
        "/usr",
    )
    return path.is_file() and not any(path.is_relative_to(folder) for folder in common)


@contextlib.contextmanager
def _open_trial(test: str, settings: Settings) -> Iterator[_Trial]:
    extra.require_valid(Path(test))
    edition = choose_edition(settings)
    assignment = get_assignment(edition)
    with files.scratch_folder() as scratch:
        path = _find_reference(edition) or _write_starter(edition, scratch / "starter")
        submission = gathering.read(path, scratch, make_wanted(settings))
        language, chosen, _ = assignment.select(submission, edition, settings)
        with language.load(submission, chosen, scratch, settings) as program:
            solution = Solution(submission, edition, language, chosen, program)
            if aliases := assignment.check_form(solution).aliases:
                program.subject.bind(aliases)
            try:
                yield _Trial(files.make_absolute(test), solution, scratch, settings)
            except Untried as reason:
                raise UsageError(printable(f"nothing was written, because {reason}")) from None


def _find_reference(edition: Edition) -> Path | None:
    file = get_file(edition.choice) if isinstance(edition.choice, Rules) else None
    return (
        Path(file.folder, file.origin["reference"]) if file and "reference" in file.origin else None
    )


def _write_starter(edition: Edition, folder: Path) -> Path:
    texts = handout.render_texts(edition)
    (name,) = (name for name in texts if name.endswith(".py"))
    path = folder / Path(name).name
    folder.mkdir()
    path.write_text(texts[name], encoding="utf-8")
    return path
