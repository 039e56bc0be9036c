"""Finds the chess pieces, has the core examine them, and gathers what that shows."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from boardwork import _core
from boardwork._grading.assignments import wording
from boardwork._grading.assignments.pieces import cases, messages
from boardwork._grading.assignments.pieces import rubric as rules
from boardwork._grading.assignments.pieces.form import FormCheck
from boardwork._grading.find.submission import Submission
from boardwork._grading.hints import search as lines
from boardwork._grading.languages import LANGUAGES
from boardwork._grading.languages.language import Language, Program
from boardwork._grading.model.edition import IMPORT, Edition
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites import grading as testing
from boardwork._text import listed

if TYPE_CHECKING:
    from boardwork._core import _PiecesOutcome


def resembles(submission: Submission, path: Path) -> bool:
    """Only this assignment is set in any language but the first."""
    is_usual = submission.wanted.kind_of(path) == LANGUAGES[0].sources
    return not is_usual or bool(submission.parse(path).identifiers & {"ChessPiece", *rules.NAMES})


def check(submission: Submission, edition: Edition, scratch: Path, settings: Settings) -> Findings:
    language = _language(submission)
    sources = language.select(submission, rules.CLASSES)
    if not sources:
        raise submission.missing("chess pieces in the submission")
    if len(sources) == 1:  # Of several, one that is too large costs only its own piece.
        submission.require_readable(sources[0])
    findings = Findings(edition, notes=submission.notes_on(sources))
    if not settings.runs_tests:
        findings.notes.append(_on_tests(submission))
    findings.sources = submission.texts(sources)
    with language.load(submission, sources, scratch, settings) as program:
        findings.faults += program.faults
        form = FormCheck(submission, program, language, findings)
        if form.pieces:
            is_faulty = _examine(form, submission, program, language, settings, findings)
            seeds = _core._piece_seeds(edition.based_on)
            examined = testing.Examined(
                submission, sources, language, program.subject, seeds, is_faulty
            )
            testing.check(examined, scratch, settings, findings)
        elif not findings.faults:
            findings.faults.append(Fault(IMPORT, "The submission defines none of the pieces."))
    return findings


def _language(submission: Submission) -> Language:
    """That of the named file, or else of most of the classes, or else of most of the code."""
    named = submission.named
    paths = [named] if named else submission.homes(rules.CLASSES) or submission.code()
    kinds = [submission.wanted.kind_of(path) for path in paths]
    return max(LANGUAGES, key=lambda language: kinds.count(language.sources))


def _on_tests(submission: Submission) -> str:
    tests = len(submission.find_tests())
    count = {0: "No tests were", 1: "1 test file was"}.get(tests, f"{tests} test files were")
    return f"{count} handed in. The assignment asks for tests; --tests grades them."


def _examine(
    form: FormCheck,
    submission: Submission,
    program: Program,
    language: Language,
    settings: Settings,
    findings: Findings,
) -> bool:
    """Returns whether any answer was wrong."""
    subject = program.subject
    findings.shown |= {IMPORT, rules.INTERFACE}
    usable = form.check()
    outcome = _core._examine_pieces(subject, findings.edition.based_on, usable)
    findings.calls = subject.calls
    notices, faults, behind = [], [], []
    for found in outcome.faults:
        # A method that is missing or misdeclared has been charged already.
        if all((piece, found.method) in form.unusable for piece in found.pieces):
            continue
        getter = subject.color_getters.get(found.pieces[0], "getColor")
        result = subject.confirmed[found.requests]
        fault = messages.word(found, result, getter, submission, language.writer)
        findings.shared |= dict.fromkeys(found.rules[1:], fault.rule)
        if found.symptom == "other_edition" and outcome.other_edition:
            notices.append(replace(fault, message=wording.other_edition(outcome.other_edition)))
        else:
            faults.append(fault)
            piece = found.pieces[0]
            method = getter if found.method == "getColor" else form.method_of(piece, found.method)
            behind.append(cases.of(found, form.class_of(piece), method, result))
    checks = partial(cases.checks, findings.edition.based_on, outcome.faults)
    findings.faults += lines.added(faults, language, submission, program, behind, checks, settings)
    findings.faults.sort(key=lambda fault: findings.edition.rule_names.index(fault.rule))
    findings.faults[:0] = notices
    wording.record(outcome, _core._piece_rules(), settings, findings)
    findings.shown -= form.unusable_rules()
    _add_notes(outcome, form.left_out, findings)
    asked = f"{', '.join(usable) or 'no piece'}: each colour and square, asked about every square"
    findings.coverage.append(
        f"{asked}, until time ran out" if outcome.caveats.out_of_time else asked
    )
    if getters := sorted(set(subject.color_getters.values()) - {"getColor"}):
        findings.notes.append(
            f"The colour's getter is {listed(getters)}. Any name will do; ours is getColor."
        )
    return bool(outcome.faults)


def _add_notes(outcome: "_PiecesOutcome", left_out: list[str], findings: Findings) -> None:
    for piece in left_out if outcome.has_working_piece else ():
        findings.shown.update(rules.of(piece, part) for part in rules.PARTS)
        findings.notes.append(f"There is no {piece}. This edition needs none, so its rules pass.")
    # Where canMove accepts too little, nothing has shown that canKill is right.
    inheritors = [it for it in outcome.inheritors if rules.of(it, "kills") in findings.shown]
    for piece in inheritors:
        remark = "Inherits canMove's fault; not charged again"
        findings.remarks[rules.of(piece, "kills")] = remark
    if inheritors:
        findings.notes.append(
            f"In {listed(inheritors)}, canKill is wrong just where canMove is. "
            "It inherits that fault, which is charged only once."
        )
    for method in outcome.own_square:
        findings.notes.append(
            f"{method} answers true, or throws, for the piece's own square. "
            "The assignment leaves that open, so it costs nothing."
        )
