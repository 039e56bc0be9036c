"""Describes a reference's classes, methods and labels, for the handout and the rubric."""

import inspect
from typing import Any

from boardwork._grading.reference.machine import Machine


def describe(machine: Machine) -> dict[str, Any]:
    def describe_labels(*, are_open: bool) -> dict[str, str]:
        found: dict[str, str] = {}
        for label in (label for label in machine.labels if label.is_open == are_open):
            found[label.name] = found.get(label.name) or label.description
        return found

    def read_docstring(thing: object) -> str:
        return inspect.cleandoc(thing.__doc__ or "") if thing else ""

    def write_parameter(parameter: inspect.Parameter) -> str:
        return str(parameter.replace(annotation=parameter.empty))

    def describe_method(name: str, function: Any) -> tuple[str, list[str], str]:
        is_written = inspect.isfunction(function)
        parameters = list(inspect.signature(function).parameters.values())[1:] if is_written else []
        docstring = read_docstring(function) if is_written else ""
        return name, list(map(write_parameter, parameters)), docstring

    def describe_class(name: str) -> tuple[object, ...]:
        cls, others = machine.others.classes[name], machine.others
        own = [describe_method(it, getattr(cls, it)) for it in ("__init__", *others.required[name])]
        return name, read_docstring(cls), own, others.getters[name]

    methods = [describe_method(method.name, method.function) for method in machine.methods]
    return {
        "name": machine.cls.__name__,
        "introduction": read_docstring(machine.module),
        "summary": read_docstring(machine.cls),
        "methods": methods,
        "classes": [
            describe_class(it) for it in machine.others.classes if it in machine.others.used
        ],
        "rules": describe_labels(are_open=False),
        "open_points": describe_labels(are_open=True),
    }
