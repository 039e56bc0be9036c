"""The assignments that can be graded, and the choice of an edition."""

from dataclasses import replace
from pathlib import Path

from boardwork._errors import UsageError
from boardwork._grading import suites
from boardwork._grading.assignments import reference
from boardwork._grading.assignments.assignment import Assignment
from boardwork._grading.assignments.fboard import FBOARD
from boardwork._grading.assignments.pieces import PIECES
from boardwork._grading.find.submission import Submission
from boardwork._grading.find.wanted import Wanted
from boardwork._grading.languages import LANGUAGES
from boardwork._grading.model.edition import Edition, Rules, get_file
from boardwork._grading.model.settings import Settings
from boardwork._grading.model.suite import Suite

# A submission that shows no sign of any assignment is graded as the first.
ASSIGNMENTS = (FBOARD, PIECES)

EDITIONS = {edition.name: edition for assignment in ASSIGNMENTS for edition in assignment.editions}
DEFAULT_EDITION = ASSIGNMENTS[0].editions[0]


def get_assignment(edition: Edition) -> Assignment:
    if edition.suite:
        return reference.make_assignment(edition.suite)
    return next(
        assignment
        for assignment in ASSIGNMENTS
        if EDITIONS[edition.based_on] in assignment.editions
    )


def find_base(based_on: str, suite: Suite | None) -> Edition:
    """The edition that an edition file starts from."""
    return reference.make_assignment(suite).editions[0] if suite else EDITIONS[based_on]


def make_wanted(settings: Settings) -> Wanted:
    """The class and file names to look for: the chosen edition's first, and then the usual ones."""
    edition = _find_edition(settings, None)
    rename, assignments = (
        edition.rename,
        [get_assignment(edition)] if edition.suite else ASSIGNMENTS,
    )
    classes = [name for assignment in assignments for name in assignment.classes]
    methods = [name for assignment in assignments for name in assignment.methods]
    files = [name for assignment in assignments for name in assignment.file_names]
    return Wanted(
        classes=tuple(dict.fromkeys([*map(rename, classes), *classes])),
        methods=tuple(dict.fromkeys([*map(rename, methods), *methods])),
        file_names=tuple(dict.fromkeys([*map(rename, files), *files])),
        kinds=tuple(language.sources for language in LANGUAGES),
    )


def choose_edition(settings: Settings, guess: Edition | None = None) -> Edition:
    """The edition that the settings name, or else the guess, or else the default. The settings'
    changes to points are applied, and rules are added for the suites that earn points."""
    edition = _find_edition(settings, guess)
    if settings.runs_tests:
        seeded = get_assignment(edition).make_seeds(edition, None).descriptions
        edition = replace(edition, seeded=tuple(map(edition.reword, seeded)))
    return suites.add_rules(edition, settings).with_points(settings.points)


def _find_edition(settings: Settings, guess: Edition | None) -> Edition:
    rules = settings.rules
    if isinstance(rules, Rules):
        base = find_base(get_file(rules).based_on, get_file(rules).suite)
        return get_assignment(base).apply_file(base, rules)
    if rules is not None and rules not in EDITIONS:
        known = ", ".join(EDITIONS)
        raise UsageError(f"unknown rules {rules!r}; the known ones are {known}, or a .toml file")
    if rules:
        return EDITIONS[rules]
    # Until a submission has been read, only the rules in `points` show which assignment is meant.
    defaults = (assignment.editions[0] for assignment in ASSIGNMENTS)
    return guess or max(defaults, key=lambda it: len({*it.rule_names} & {*settings.points}))


def guess_edition(submission: Submission) -> Edition | None:
    """The default edition of the assignment that a submission seems to be for. If the user named
    a file, that file decides before the files beside it."""
    for paths in ([submission.named] if submission.named else [], submission.code()):
        evidence = [_weigh_evidence(submission, paths, assignment) for assignment in ASSIGNMENTS]
        if max(evidence):
            return ASSIGNMENTS[evidence.index(max(evidence))].editions[0]
    return None


def _weigh_evidence(submission: Submission, paths: list[Path], assignment: Assignment) -> int:
    """Rates from 0 to 3 how likely these files are to be for an assignment. A class name with one
    of the assignment's methods rates highest, since a helper class may share the name by chance."""
    if any(submission.defines(path, *assignment.classes) for path in paths):
        names = {name for path in paths for name in submission.parse(path).identifiers}
        return 3 if names.intersection(assignment.methods) else 2
    return int(any(assignment.resembles(submission, path) for path in paths))
