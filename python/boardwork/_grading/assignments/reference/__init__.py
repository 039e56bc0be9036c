"""The assignment for any game that has a reference solution. Its suite defines it."""

import ast
from functools import cache, partial
from typing import NoReturn

from msgspec import structs

from boardwork import _core
from boardwork._errors import UsageError
from boardwork._grading.assignments import names, one_class
from boardwork._grading.assignments.assignment import Assignment, Form
from boardwork._grading.assignments.reference import messages, rubric
from boardwork._grading.hints.case import Case, classify
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.edition import IMPORT, Edition
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.model.suite import Suite
from boardwork._grading.run.exam import ExamFault, Outcome

_KEY = "the game"
"""The name by which a worker and the exam know the class."""
_FAMILIES = {"core": "the core, which tries every rule", "wider": "the wider search"}


@cache
def make_assignment(suite: Suite) -> Assignment:
    _, arguments = suite.calls[suite.games[0][0].call]
    arities = {method.name: len(method.parameters) for method in suite.methods[1:]}
    interface = one_class.Interface(suite.name, arities, _KEY, messages.write_arguments(arguments))
    words = [word for _, word in suite.answers]
    games = [[(call, words[answer], *rest) for call, answer, *rest in game] for game in suite.games]
    exam = _core._Suite(list(suite.rules), suite.profiles, games, suite.core)

    def examine(solution: Solution, form: Form, _settings: Settings) -> object:
        methods = enumerate(suite.methods)
        absent = [number for number, method in methods if (_KEY, method.name) in form.unusable]
        return exam.examine(solution.subject, absent)

    return Assignment(
        editions=(rubric.make_edition(suite),),
        languages=(PYTHON,),
        classes=(suite.name,),
        methods=tuple(arities),
        file_names=(interface.file,),
        resembles=interface.resembles,
        apply_file=Edition.with_file,
        select=partial(one_class.select, interface),
        check_form=partial(_check_form, suite, interface),
        examine=examine,
        exam_rules=rubric.list_exam_rules(suite),
        describe=lambda solution, _outcome, found: messages.describe(suite, solution, found),
        make_case=partial(_make_case, suite),
        list_checks=lambda _edition, _outcome: exam.list_checks(),
        conclude=partial(_conclude, suite),
        make_seeds=_refuse_tests,
        arrange=lambda findings, _edition: list(findings.faults),
    )


def _check_form(suite: Suite, interface: one_class.Interface, solution: Solution) -> Form:
    """Checks the names, and then that each method is there and takes the right arguments."""
    form = one_class.check_names(interface, solution)
    if form.aliases is None:
        return form
    name, faults = form.aliases.classes[_KEY], {}
    cls = solution.program.classes[name]
    own = [form.aliases.get_method(_KEY, method.name) for method in suite.methods]
    own[0] = form.aliases.constructors.get(name, own[0])
    for number, method in enumerate(suite.methods):
        found = cls.find_methods(own[number]) or (() if number else cls.constructors)
        if not found:
            spare = {str(other.name) for other in cls.methods} - set(own)
            message = f"{name} has no method {method.name}.{names.suggest(method.name, spare)}"
            script = f"assert hasattr({suite.name}, {method.name!r})"
            faults[method.name] = Fault(IMPORT, message, script)
        elif not found[0].fewest <= len(method.parameters) <= found[0].most:
            parameters = ", ".join(["self", *method.parameters])
            lines = solution.point_at(own[number], "The parameters are listed here.")
            message = f"{method.name} must take the parameters ({parameters})."
            faults[method.name] = Fault(IMPORT, message, lines=lines)
    findings = form.findings + Findings(list(faults.values()))
    if "__init__" in faults:
        return Form(findings)
    calls = [(own[number], arguments) for number, arguments in suite.calls]
    aliases = structs.replace(form.aliases, calls=calls, exceptions=suite.list_exceptions())
    return Form(findings, aliases, form.classes, {(_KEY, method): IMPORT for method in faults})


def _make_case(suite: Suite, solution: Solution, _outcome: Outcome, found: ExamFault) -> Case:
    lines, aliases = list(messages.read_script(suite, found.script)), solution.subject.aliases
    cls, last = aliases.classes[_KEY], len(lines) - 1
    return Case(
        found,
        "shared" if found.rules == [one_class.INDEPENDENT_BOARDS] else classify(found.symptom),
        cls,
        aliases.methods[_KEY].get(lines[found.blamed].method, cls),
        list(dict.fromkeys([found.blamed, last])),
        "the move",
        one_class.judge_privacy,
        {
            word: ast.literal_eval(text)
            for text, word in suite.answers
            if 0 < len(text) < 40 and not text.startswith("raise ")
        },
    )


def _conclude(
    suite: Suite, solution: Solution, _form: Form, outcome: Outcome, settings: Settings
) -> Findings:
    seen = one_class.inspect_samples(solution, outcome.samples)
    write_calls = partial(messages.write_calls, suite)
    return Findings(
        coverage=[
            f"{_FAMILIES[family.name]}: {family.done:,} of {family.planned:,} games"
            for family in outcome.coverage
        ],
    ) + one_class.check_privacy(solution, seen, write_calls, messages.VARIABLE, settings)


def _refuse_tests(edition: Edition, _solution: Solution | None) -> NoReturn:
    raise UsageError(
        f"students' own tests cannot be graded under {edition.name}: there are seeded faults only "
        "for FBoard and the chess pieces. Leave out --tests, and any points for tests"
    )
