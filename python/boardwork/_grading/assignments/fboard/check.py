"""Finds an FBoard's file, has the core examine the class, and gathers what that shows."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from boardwork import _core
from boardwork._grading.assignments import names, wording
from boardwork._grading.assignments.fboard import cases, form, messages
from boardwork._grading.assignments.fboard import rubric as rules
from boardwork._grading.find.submission import Submission, refuse_language
from boardwork._grading.hints import search as lines
from boardwork._grading.languages.language import Program
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.edition import IMPORT, Edition
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites import grading as testing
from boardwork._text import listed, printable

if TYPE_CHECKING:
    from boardwork._core import _BoardOutcome, _Family

_FAMILIES: "dict[_Family, str]" = {
    "core": "the core, which tries every rule",
    "moves": "every move, with a check of the whole board after it",
    "closing_in": "every way to trap x, and every near-trap",
    "neighbourhoods": "every neighbourhood of each piece",
    "edges": "every target and source, past every edge",
    "boards": "several live boards",
    "long_games": "long games",
    "traps": "every trap, with another o on every square",
    "unasked": "moves straight after a win",
}


def resembles(submission: Submission, path: Path) -> bool:
    return rules.CLASS.lower() in path.name.lower()


def check(submission: Submission, edition: Edition, scratch: Path, settings: Settings) -> Findings:
    file_name, wanted = edition.named(rules.FILE), edition.named(rules.CLASS)
    file = _find(submission, file_name, wanted)
    submission.require_readable(file)
    findings = Findings(edition, notes=submission.notes_on(submission.code()))
    if others := [it.as_posix() for it in submission.definers(wanted) if it != file]:
        findings.notes.append(f"{file.as_posix()} was graded, and not {listed(others[:5], 'or')}.")
    findings.sources = submission.texts(dict.fromkeys([file, *submission.code(PYTHON.sources)]))
    findings.shown |= {IMPORT, rules.FILE_NAME}
    with PYTHON.load(submission, [file], scratch, settings) as program:
        findings.faults += program.faults
        if name := form.bind(program, submission.parse_code(), findings):
            is_faulty = _examine(program, submission, name, settings, findings)
            seeds = _core._board_seeds(edition.choice)
            examined = testing.Examined(
                submission, [file], PYTHON, program.subject, seeds, is_faulty
            )
            testing.check(examined, scratch, settings, findings)
        elif not (program.faults and submission.defines(file, wanted)):
            hint = names.hint(wanted, program.classes)
            absent = Fault(IMPORT, f"{printable(file.name)} defines no class {wanted}.{hint}")
            findings.faults.insert(0, absent)
    if file.name != file_name:
        message = f"The file is named {printable(file.name)}. It must be named {file_name}."
        findings.faults.append(Fault(rules.FILE_NAME, message))
    if findings.other_edition and findings.faults:
        first, notice = findings.faults[0], wording.other_edition(findings.other_edition)
        findings.faults[0] = replace(first, message=f"{notice} {first.message}")
    return findings


def _find(submission: Submission, file_name: str, cls: str) -> Path:
    code = submission.code(PYTHON.sources)
    for candidates in (
        [path for path in code if path == submission.named],
        [path for path in code if path.name == file_name],
        [path for path in submission.definers(cls) if path in code],
        [path for path in submission.definers(rules.CLASS) if path in code],
        [path for path in code if cls.lower() in path.name.lower()],
        [path for path in code if resembles(submission, path)],
        code if len(code) == 1 else [],
    ):
        if candidates:
            return submission.best(f"a class {cls}", candidates)
    if foreign := submission.definers(cls):
        raise refuse_language(foreign)
    raise submission.missing(f"{file_name} in the submission")


def _examine(
    program: Program, submission: Submission, name: str, settings: Settings, findings: Findings
) -> bool:
    """Returns whether any answer was wrong."""
    subject, cls = program.subject, program.classes[name]
    edition, game = findings.edition, findings.edition.choice
    outcome = _core._examine_board(subject, game, settings.exhaustive)
    findings.calls = subject.calls
    faults = [
        messages.word(it, subject.confirmed[it.script.requests], outcome, submission, cls, edition)
        for it in outcome.faults
    ]
    # Under a rule that is left out, a false win or a crash is still a wrong answer.
    faults = [
        replace(it, rule=rules.RETURN_VALUES) if it.rule in edition.left_out else it
        for it in faults
    ]
    tested = [it for it in edition.rule_names if it in rules.TESTED]
    wording.record(outcome, tested, settings, findings)
    if name == rules.CLASS != edition.named(name) and _core._game(game) == _core._game(
        edition.based_on
    ):
        findings.other_edition = findings.other_edition or edition.based_on
    _describe_coverage(outcome, findings)
    about_members = form.check_members(subject, outcome.samples, findings)
    if settings.is_past_deadline:
        findings.untried |= dict.fromkeys(rules.ABOUT_MEMBERS, wording.cut_short(settings))
    if outcome.other_edition:
        findings.faults[:0] = faults
    else:
        found = [
            cases.of(it, subject.names, subject.confirmed[it.script.requests])
            for it in outcome.faults
        ]
        checks = partial(_core._board_checks, game)
        findings.faults += lines.added(faults, PYTHON, submission, program, found, checks, settings)
    findings.faults += about_members
    return bool(outcome.faults)


def _describe_coverage(outcome: "_BoardOutcome", findings: Findings) -> None:
    for it in outcome.coverage:
        findings.coverage.append(f"{_FAMILIES[it.family]}: {it.played:,} of {it.planned:,} scripts")
    if len(outcome.coverage) < len(_FAMILIES) and not outcome.caveats.was_cut:
        findings.coverage.append("the wider search: not run, because the faults leave no way")
    if toured := outcome.toured:
        extent = (
            f"{toured.moves:,} of {toured.all_moves:,} legal moves, "
            f"in {toured.positions:,} of {toured.all_positions:,} reachable positions"
        )
        findings.coverage.append(f"exhaustive: {extent}")
        findings.notes.append(
            f"The exhaustive run made {extent}. That is no proof: it reaches each position by "
            "few of its histories, and a class can hide state."
        )
