"""The assignments that can be graded."""

from dataclasses import replace
from pathlib import Path

from boardwork._errors import UsageError
from boardwork._grading.assignments.assignment import Assignment
from boardwork._grading.assignments.fboard import FBOARD
from boardwork._grading.assignments.pieces import PIECES
from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import Wanted
from boardwork._grading.languages import LANGUAGES
from boardwork._grading.model.edition import Edition
from boardwork._grading.model.rules import Rules, contents_of
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites import extra_files as extra
from boardwork._grading.suites import grading as testing

# A submission that shows no sign of any is taken to be for the first.
ASSIGNMENTS = (FBOARD, PIECES)

EDITIONS = {edition.name: edition for it in ASSIGNMENTS for edition in it.editions}
DEFAULT_EDITION = ASSIGNMENTS[0].editions[0]
_WANTED = Wanted(
    classes=tuple(name for it in ASSIGNMENTS for name in it.classes),
    file_names=tuple(name for it in ASSIGNMENTS for name in it.file_names),
    kinds=tuple(language.sources for language in LANGUAGES),
)


def wanted(settings: Settings) -> Wanted:
    """The marks of a solution, those of the edition that the settings name first."""
    named = _named_edition(settings, None).named
    classes, files = (
        tuple(dict.fromkeys([*map(named, usual), *usual]))
        for usual in (_WANTED.classes, _WANTED.file_names)
    )
    return replace(_WANTED, classes=classes, file_names=files)


def _named_edition(settings: Settings, guess: Edition | None) -> Edition:
    rules = settings.rules
    if isinstance(rules, Rules):
        return assignment_of(EDITIONS[contents_of(rules).based_on]).own_edition(rules)
    if rules is not None and rules not in EDITIONS:
        known = ", ".join(EDITIONS)
        raise UsageError(f"unknown rules {rules!r}; the known ones are {known}, or a .toml file")
    return EDITIONS[rules] if rules else guess or DEFAULT_EDITION


def chosen_edition(settings: Settings, guess: Edition | None = None) -> Edition:
    """The edition that the settings name, or else the guess or the default, with their points."""
    edition = _named_edition(settings, guess)
    mistakes = assignment_of(edition).mistakes(edition) if settings.runs_tests else []
    seeded = tuple(f"No test notices when {it}." for it in mistakes)
    return testing.with_rules(edition, seeded, settings).with_points(settings.points)


def require_extra_tests(settings: Settings) -> None:
    """A mistake in the instructor's files is to show before anybody is graded."""
    for file in [*map(Path, settings.extra_tests), *settings.unscored_tests]:
        extra.read(file, wanted(settings))


def assignment_of(edition: Edition) -> Assignment:
    return next(it for it in ASSIGNMENTS if EDITIONS[edition.based_on] in it.editions)


def _is_defined(submission: Submission, paths: list[Path], assignment: Assignment) -> bool:
    return any(submission.defines(path, *assignment.classes) for path in paths)


def guess_edition(submission: Submission) -> Edition | None:
    """The default edition of the assignment that the files are for. A named file tells first."""
    for paths in ([submission.named] if submission.named else [], submission.code()):
        for assignment in ASSIGNMENTS:
            # A helper may have the name of another assignment's class, but not its methods.
            names = {name for path in paths for name in submission.parse(path).identifiers}
            if _is_defined(submission, paths, assignment) and names & {*assignment.methods}:
                return assignment.editions[0]
        for assignment in ASSIGNMENTS:
            if _is_defined(submission, paths, assignment):
                return assignment.editions[0]
        for assignment in ASSIGNMENTS:
            if any(assignment.resembles(submission, path) for path in paths):
                return assignment.editions[0]
    return None
