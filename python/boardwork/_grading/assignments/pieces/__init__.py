"""The chess-piece assignment."""

from pathlib import Path

from boardwork import _core
from boardwork._grading.assignments.assignment import (
    Assignment,
    Form,
    Selection,
    describe_other_edition,
)
from boardwork._grading.assignments.pieces import form, messages, rubric, shared_code
from boardwork._grading.find import problems
from boardwork._grading.find.submission import Submission
from boardwork._grading.hints.case import Case, classify
from boardwork._grading.languages import LANGUAGES
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.edition import Edition
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.exam import ExamFault, Outcome


def _resembles(submission: Submission, path: Path) -> bool:
    """Whether a file seems meant for the chess pieces: it mentions a piece, or it is not in Python.
    (FBoard is set only in Python.)"""
    is_python = submission.wanted.get_kind(path) == LANGUAGES[0].sources
    return not is_python or bool(submission.parse(path).identifiers & {"ChessPiece", *rubric.NAMES})


def _select(submission: Submission, edition: Edition, settings: Settings) -> Selection:
    """Chooses the language and the files to grade. The language is that of the file that the user
    named, or else the one that most of the assignment's classes, or else most files, are in."""
    named = submission.named
    classes = list(dict.fromkeys([*map(edition.rename, rubric.CLASSES), *rubric.CLASSES]))
    paths = [named] if named else submission.choose_class_files(classes) or submission.code()
    kinds = list(map(submission.wanted.get_kind, paths))
    language = max(LANGUAGES, key=lambda language: kinds.count(language.sources))
    files = language.select(submission, classes)
    if not files:
        raise problems.make_missing_error(submission, "chess pieces in the submission")
    if len(files) == 1:  # Among several files, one that is too large costs only its own piece.
        submission.require_readable(files[0])
    notes = problems.describe_files(submission, files)
    if not settings.runs_tests:
        tests = len(submission.tests)
        count = {0: "No tests were", 1: "1 test file was"}.get(tests, f"{tests} test files were")
        notes.append(
            f"{count} handed in. The assignment asks for tests. Use --tests to grade them."
        )
    return Selection(
        language, files, Findings(notes=notes, sources=submission.collect_texts(files))
    )


def _examine(solution: Solution, checked: Form, _settings: Settings) -> object:
    return _core._examine_pieces(solution.subject, solution.edition.pieces, checked.classes)


def _make_case(solution: Solution, outcome: Outcome, found: ExamFault) -> Case | None:
    if found.symptom == "other_edition" and outcome.other_edition:
        return None
    kind, rule = classify(found.symptom), found.rules[0]
    if kind == "answer" and rule == rubric.NO_SIDE_EFFECTS:
        kind = "shared" if found.method == "constructor" else "damage"
    elif kind == "answer" and rule != rubric.RETURN_VALUES:
        if found.expected_value is True:
            kind = "refused"
        elif found.expected_value is False or found.expected is None:
            kind = "accepted"
    aliases, piece = solution.subject.aliases, found.classes[0]
    return Case(
        found,
        kind,
        aliases.classes[piece],
        aliases.get_method(piece, found.method),
        [found.blamed],
        "the kill" if found.method == "canKill" else "the square",
        aliases.get_method(piece, found.method),
        # The first call makes the piece that is asked, and its third byte is the class.
        scripts=[
            found.script[:2] + bytes([rubric.NAMES.index(it)]) + found.script[3:]
            for it in found.classes
        ],
    )


def _list_checks(edition: Edition, outcome: Outcome) -> object:
    """The core checks of each piece that is used in a fault's script."""
    pieces = dict.fromkeys(found.classes[0] for found in outcome.faults)
    return [check for piece in pieces for check in _core._piece_checks(edition.pieces, piece)]


def _make_seeds(edition: Edition, solution: Solution | None) -> "_core._Seeds":
    can_kill, color_check = shared_code.group_pieces(solution) if solution else ([], [])
    return _core._piece_seeds(edition.pieces, can_kill, color_check)


def _arrange(findings: Findings, edition: Edition) -> list[Fault]:
    """Sorts the faults in the rubric's order, after any notice that the pieces are for another
    edition."""
    notice = describe_other_edition(findings.other_edition or "")
    order = edition.rule_names.index
    return sorted(findings.faults, key=lambda fault: (fault.message != notice, order(fault.rule)))


PIECES = Assignment(
    editions=rubric.EDITIONS,
    languages=LANGUAGES,
    classes=rubric.NAMES,
    methods=tuple(method.name for method in rubric.METHODS),
    file_names=(),
    resembles=_resembles,
    apply_file=Edition.with_file,
    select=_select,
    check_form=form.check,
    examine=_examine,
    exam_rules=tuple(_core._piece_rules()),
    describe=messages.describe,
    make_case=_make_case,
    list_checks=_list_checks,
    conclude=messages.describe_outcome,
    make_seeds=_make_seeds,
    arrange=_arrange,
)
