"""Finds the hints for faults in Java code: the line that threw, and the methods that answered."""

from collections.abc import Iterator

from boardwork._grading.hints.case import Case, Hints, ListChecks
from boardwork._grading.languages.java import syntax
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.report import Location, SourceLine
from boardwork._grading.model.settings import Settings

_DEEDS = {"damage": "changed the piece", "stuck": "never returned", "shared": "made both pieces"}


def find(solution: Solution, cases: list[Case], _: ListChecks, _settings: Settings) -> list[Hints]:
    hints = []
    for case in cases:
        lines: dict[Location, SourceLine] = {}
        for location, why in _list_remarks(solution, case):
            lines.setdefault(location, SourceLine(location.file, location.line, why))
        hints.append(Hints(list(lines.values())))
    return hints


def _list_remarks(solution: Solution, case: Case) -> Iterator[tuple[Location, str]]:
    error, cls = case.fault.result.error, solution.program.classes[case.cls]
    if error and (location := solution.submission.locate(error.file, error.line)):
        yield location, f"This line threw {error.type}."
    declared = cls.find_methods(case.method)
    owner, name = (str(declared[0].owner), case.method) if declared else (case.cls, case.cls)
    # What several pieces get wrong alike is in the code that they share.
    if owner != case.cls and len(case.fault.classes) == 1:
        for helper in _find_own_helpers(solution, case):
            for location, _ in _find_method(solution, case.cls, helper):
                yield (
                    location,
                    f"The inherited {name} calls {helper}, which {case.cls} defines here.",
                )
    for location, _ in _find_method(solution, owner, name):
        inherited = f", and {case.cls} inherits it" if owner != case.cls else ""
        what = f"{name if declared else 'The constructor'} begins here{inherited}"
        yield location, f"{what}. It {_DEEDS.get(case.kind, 'is what was called')}."


def _find_own_helpers(solution: Solution, case: Case) -> Iterator[str]:
    """The piece's own methods that an inherited method calls, directly or through its base's."""
    cls, names = solution.program.classes[case.cls], [case.method]
    for name in names:
        for method in cls.find_methods(name)[:1]:
            if method.owner == case.cls:
                yield name
                continue
            for _, called in _find_method(solution, method.owner, name):
                names += [other for other in called if other not in names]


def _find_method(solution: Solution, owner: str, name: str) -> list[tuple[Location, list[str]]]:
    """Where a class declares a method or constructor, and the methods that this calls on itself."""
    submission = solution.submission
    for path in sorted(submission.find_defining_files(owner), key=submission.rank):
        file = syntax.parse(submission.sources[path])
        for method in file.methods:
            if (method.owner, method.name) == (owner, name):
                inside = (
                    c for c in file.calls if method.body.start < c.head.start < method.body.end
                )
                called = dict.fromkeys(call.name.removeprefix("this.") for call in inside)
                return [(submission.line(path, method.line), list(called))]
    return []
