"""The FBoard assignment."""

from dataclasses import replace
from pathlib import Path

from boardwork import _core
from boardwork._grading.assignments.assignment import (
    Assignment,
    Form,
    Selection,
    describe_other_edition,
)
from boardwork._grading.assignments.fboard import form, messages, rubric
from boardwork._grading.find.submission import Submission, refuse_language
from boardwork._grading.hints.case import Case, classify
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.edition import IMPORT, Edition
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.exam import ExamFault, Outcome
from boardwork._text import join_names, printable


def _resembles(_submission: Submission, path: Path) -> bool:
    return rubric.CLASS.lower() in path.name.lower()


def _select(submission: Submission, edition: Edition, _settings: Settings) -> Selection:
    file_name, cls = edition.rename(rubric.FILE), edition.rename(rubric.CLASS)
    file = _find_file(submission, file_name, cls)
    submission.require_readable(file)
    notes = submission.describe_files(submission.code())
    copies = sorted({*submission.find_defining_files(cls), *submission.find_namesakes(cls)})
    if others := [path.as_posix() for path in copies if path != file]:
        notes.append(f"{file.as_posix()} was graded, and not {join_names(others[:5], 'or')}.")
    misnamed = f"The file is named {printable(file.name)}. It must be named {file_name}."
    findings = Findings(
        faults=[] if file.name == file_name else [Fault(rubric.FILE_NAME, misnamed)],
        tested={IMPORT, rubric.FILE_NAME},
        notes=notes,
        sources=submission.collect_texts(dict.fromkeys([file, *submission.code(PYTHON.sources)])),
    )
    return Selection(PYTHON, [file], findings)


def _find_file(submission: Submission, file_name: str, cls: str) -> Path:
    code = submission.code(PYTHON.sources)
    for candidates in (
        [path for path in code if path == submission.named],
        [path for path in code if path.name == file_name],
        [path for path in submission.find_defining_files(cls) if path in code],
        [path for path in submission.find_defining_files(rubric.CLASS) if path in code],
        [path for path in code if cls.lower() in path.name.lower()],
        [path for path in code if _resembles(submission, path)],
        code if len(code) == 1 else [],
    ):
        if candidates:
            return submission.choose_file(f"a class {cls}", candidates)
    if foreign := submission.find_defining_files(cls):
        raise refuse_language(foreign)
    raise submission.make_missing_error(f"{file_name} in the submission")


def _examine(solution: Solution, _form: Form, settings: Settings) -> object:
    return _core._examine_board(solution.subject, solution.edition.choice, settings.exhaustive)


def _make_case(solution: Solution, outcome: Outcome, found: ExamFault) -> Case | None:
    if outcome.other_edition:
        return None
    blamed, last = [found.blamed], len(found.calls) - 1
    if found.blamed != last:
        blamed.append(last)
    elif found.method == "get_game_state":
        # Most solutions compute the game state during the preceding move, so blame that call too.
        blamed.insert(0, last - 1)
    aliases = solution.subject.aliases
    cls = aliases.classes[rubric.CLASS]
    return Case(
        found,
        "shared" if found.rules == [rubric.INDEPENDENT_BOARDS] else classify(found.symptom),
        cls,
        aliases.methods[rubric.CLASS].get(found.method, cls),
        blamed,
        "the move",
        form.judge_members,
    )


def _conclude(solution: Solution, _form: Form, outcome: Outcome, settings: Settings) -> Findings:
    edition, cls = solution.edition, solution.subject.aliases.classes[rubric.CLASS]
    # If an edition changes only the names, no call can tell it from the edition that it is based
    # on. Only the name of the student's class can.
    has_usual_name = cls == rubric.CLASS != edition.rename(cls)
    is_usual = has_usual_name and _core._game(edition.choice) == _core._game(edition.based_on)
    blockers = {rule: blocker for rule in rubric.EXAM_RULES for blocker in outcome.find(rule)}
    return (
        Findings(other_edition=edition.based_on if is_usual else None, blockers=blockers)
        + messages.describe_coverage(outcome)
        + form.check_members(solution, outcome.samples, settings)
    )


def _arrange(findings: Findings, _edition: Edition) -> list[Fault]:
    """Orders the faults for the report, with a wrong file name last. If the solution implements
    another edition, the exam's faults come first, and the first fault says which edition."""
    faults = sorted(findings.faults, key=lambda fault: fault.rule == rubric.FILE_NAME)
    if findings.other_edition and faults:
        faults.sort(key=lambda fault: fault.rule not in rubric.EXAM_RULES)
        notice = describe_other_edition(findings.other_edition)
        faults[0] = replace(faults[0], message=f"{notice} {faults[0].message}")
    return faults


FBOARD = Assignment(
    editions=rubric.EDITIONS,
    languages=(PYTHON,),
    classes=(rubric.CLASS,),
    methods=tuple(rubric.METHODS),
    file_names=(rubric.FILE,),
    resembles=_resembles,
    apply_file=rubric.apply_file,
    select=_select,
    check_form=form.check_names,
    examine=_examine,
    exam_rules=rubric.EXAM_RULES,
    describe=messages.describe,
    make_case=_make_case,
    list_checks=lambda edition, _outcome: _core._board_checks(edition.choice),
    conclude=_conclude,
    make_seeds=lambda edition, _solution: _core._board_seeds(edition.choice),
    arrange=_arrange,
)
