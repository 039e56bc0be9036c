"""The assignments that can be graded."""

from pathlib import Path

from boardwork._grading.assignments import testing
from boardwork._grading.assignments.assignment import Assignment
from boardwork._grading.assignments.fboard import FBOARD
from boardwork._grading.assignments.pieces import PIECES
from boardwork._grading.find import extra
from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import Wanted
from boardwork._grading.languages import LANGUAGES
from boardwork._grading.model.errors import UsageError
from boardwork._grading.model.rubric import Edition
from boardwork._grading.model.settings import Settings

# A submission that shows no sign of any is taken to be for the first.
ASSIGNMENTS = (FBOARD, PIECES)

EDITIONS = {edition.name: edition for it in ASSIGNMENTS for edition in it.editions}
DEFAULT_EDITION = ASSIGNMENTS[0].editions[0]
WANTED = Wanted(
    classes=tuple(name for it in ASSIGNMENTS for name in it.classes),
    file_names=tuple(name for it in ASSIGNMENTS for name in it.file_names),
    kinds=tuple(language.sources for language in LANGUAGES),
)


def chosen_edition(settings: Settings, guess: Edition | None = None) -> Edition:
    """The edition that the settings name, or else the guess or the default, with their points."""
    if settings.rules is not None and settings.rules not in EDITIONS:
        known = ", ".join(EDITIONS)
        raise UsageError(f"unknown rules {settings.rules!r}; the known ones are {known}")
    edition = EDITIONS[settings.rules] if settings.rules else guess or DEFAULT_EDITION
    seeded = (f"No test notices when {it}." for it in assignment_of(edition).mistakes(edition))
    return testing.with_rules(edition, tuple(seeded), settings).with_points(settings.points)


def require_extra_tests(settings: Settings) -> None:
    """A mistake in the instructor's files is to show before anybody is graded."""
    for file in [*map(Path, settings.extra_tests), *settings.unscored_tests]:
        extra.read(file, WANTED)


def assignment_of(edition: Edition) -> Assignment:
    return next(it for it in ASSIGNMENTS if EDITIONS[edition.name] in it.editions)


def guess_edition(submission: Submission) -> Edition | None:
    """The default edition of the assignment that the files are for. A named file tells first."""
    for paths in ([submission.named] if submission.named else [], submission.code()):
        for assignment in ASSIGNMENTS:
            if any(submission.defines(path, "|".join(assignment.classes)) for path in paths):
                return assignment.editions[0]
        for assignment in ASSIGNMENTS:
            if any(assignment.resembles(submission, path) for path in paths):
                return assignment.editions[0]
    return None
