"""Checks that a solution has the classes and methods of a suite, with the right parameters."""

import ast

from msgspec import structs

from boardwork._grading.assignments import names, one_class
from boardwork._grading.assignments.assignment import Form
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.edition import IMPORT
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.suite import Suite

KEY = "the game"
"""The name by which a worker and the exam know the class."""
_DEFAULTS = "the defaults"
"""`Form.unusable` has (this, a method) if the method's parameters lack their default values."""


def check_form(suite: Suite, interface: one_class.Interface, solution: Solution) -> Form:
    form = one_class.check_names(interface, solution)
    if form.aliases is None:
        return form
    name, classes = form.aliases.classes[KEY], solution.program.classes
    cls, faults = classes[name], {}
    own = [form.aliases.get_method(KEY, method.name) for method in suite.methods]
    own[0] = form.aliases.constructors.get(name, own[0])
    for number, method in enumerate(suite.own_methods):
        found = cls.find_methods(own[number]) or (() if number else cls.constructors)
        if not found:
            spare = {str(other.name) for other in cls.methods} - set(own)
            faults[KEY, method.name] = _report_missing_method(suite.name, name, method.name, spare)
            continue
        takes_all = found[0].fewest <= len(method.parameters) <= found[0].most
        if not takes_all or found[0].fewest > _count_fewest_arguments(suite, number):
            parameters = ", ".join(["self", *method.parameters])
            lines = solution.point_at(own[number], "The parameters are listed here.")
            message = f"{method.name} must take the parameters ({parameters})."
            key = _DEFAULTS if takes_all else KEY, method.name
            faults[key] = Fault(IMPORT, message, lines=lines)
    faults |= _check_other_classes(suite, solution)
    findings = form.findings + Findings(list(faults.values()))
    if (KEY, "__init__") in faults:
        return Form(findings)
    calls = [
        (own[suite.calls[call][0]], suite.calls[call][1], "" if n is None else suite.answers[n][0])
        for call, n in suite.questions
    ]
    aliases = structs.replace(
        form.aliases,
        calls=calls,
        comparisons={own[method]: it for method, it in suite.comparisons.items()},
        getters={other.name: other.getters for other in suite.classes},
        exceptions=suite.list_exceptions(),
    )
    return Form(findings, aliases, form.classes, dict.fromkeys(faults, IMPORT))


def _report_missing_method(cls: str, own_name: str, method: str, spare: set[str]) -> Fault:
    """`own_name` is the student's name for the class, and `spare` has its other methods."""
    message = f"{own_name} has no method {method}.{names.suggest(method, spare)}"
    return Fault(IMPORT, message, f"assert hasattr({cls}, {method!r})")


def _check_other_classes(suite: Suite, solution: Solution) -> dict[tuple[str, str], Fault]:
    classes, faults = solution.program.classes, {}
    for other in suite.classes:
        if not (cls := classes.get(other.name)):
            hint = names.suggest(other.name, set(classes) - {suite.name})
            script = f"assert isinstance({other.name}, type)"
            faults[other.name, ""] = Fault(IMPORT, f"There is no class {other.name}.{hint}", script)
            continue
        wanted = [method.name for method in other.methods[1:]]
        spare = {str(method.name) for method in cls.methods} - set(wanted)
        for name in (it for it in wanted if not cls.find_methods(it)):
            fault = _report_missing_method(other.name, other.name, name, spare)
            faults[KEY, f"{other.name}.{name}"] = fault
    return faults


def _parse_arguments(text: str) -> list[ast.expr]:
    arguments = ast.parse(text, mode="eval").body
    assert isinstance(arguments, ast.Tuple)
    return arguments.elts


def _count_fewest_arguments(suite: Suite, method: int) -> int:
    """The fewest that any call of a method in the suite gives."""
    parameters = suite.methods[method].parameters
    if not any("=" in parameter for parameter in parameters):
        return len(parameters)
    texts = (text for number, text in suite.calls if number == method)
    return min((len(_parse_arguments(text)) for text in texts), default=len(parameters))


def list_absent_calls(suite: Suite, form: Form) -> list[int]:
    """The numbers of the calls that need a method, default or class which the solution lacks."""

    def is_absent(number: int, text: str) -> bool:
        method, arguments = suite.methods[number], _parse_arguments(text)
        nodes = (node for argument in arguments for node in ast.walk(argument))
        needs = {(KEY, method.name), *((it.id, "") for it in nodes if isinstance(it, ast.Name))}
        if len(arguments) < len(method.parameters):
            needs.add((_DEFAULTS, method.name))
        return not needs.isdisjoint(form.unusable)

    return [n for n, call in enumerate(suite.calls if form.unusable else ()) if is_absent(*call)]
