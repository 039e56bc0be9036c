"""The FBoard assignment."""

from dataclasses import replace
from functools import partial

from boardwork import _core
from boardwork._grading.assignments import one_class
from boardwork._grading.assignments.assignment import Assignment, Form, describe_other_edition
from boardwork._grading.assignments.fboard import form, messages, rubric
from boardwork._grading.hints.case import Case, classify
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.edition import Edition
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.exam import ExamFault, Outcome

_INTERFACE = one_class.Interface(rubric.CLASS, rubric.METHODS, key=rubric.CLASS)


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
        "shared" if found.rules == [one_class.INDEPENDENT_BOARDS] else classify(found.symptom),
        cls,
        aliases.methods[rubric.CLASS].get(found.method, cls),
        blamed,
        "the move",
        aliases.methods[rubric.CLASS].get(messages.METHODS.get(found.calls[-1].operation, ""), cls),
        form.judge_members,
    )


def _conclude(solution: Solution, _form: Form, outcome: Outcome, settings: Settings) -> Findings:
    edition, cls = solution.edition, solution.subject.aliases.classes[rubric.CLASS]
    # If an edition changes only the names, no call can tell it from the edition that it is based
    # on. Only the name of the student's class can.
    has_usual_name = cls == rubric.CLASS != edition.rename(cls)
    is_usual = has_usual_name and _core._game(edition.choice) == _core._game(edition.based_on)
    return (
        Findings(other_edition=edition.based_on if is_usual else None)
        + messages.describe_coverage(outcome)
        + form.check_members(solution, outcome.samples, settings)
    )


def _arrange(findings: Findings, _edition: Edition) -> list[Fault]:
    """Orders the faults for the report, with a wrong file name last. If the solution implements
    another edition, the exam's faults come first, and the first fault says which edition."""
    faults = sorted(findings.faults, key=lambda fault: fault.rule == one_class.FILE_NAME)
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
    resembles=_INTERFACE.resembles,
    apply_file=rubric.apply_file,
    select=partial(one_class.select, _INTERFACE),
    check_form=partial(one_class.check_names, _INTERFACE),
    examine=_examine,
    exam_rules=rubric.EXAM_RULES,
    describe=messages.describe,
    make_case=_make_case,
    list_checks=lambda edition, _outcome: _core._board_checks(edition.choice),
    conclude=_conclude,
    make_seeds=lambda edition, _solution: _core._board_seeds(edition.choice),
    arrange=_arrange,
)
