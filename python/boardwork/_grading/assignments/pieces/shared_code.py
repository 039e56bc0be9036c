"""Finds the code that several of a student's pieces share, which needs testing only once."""

import re
from collections.abc import Callable, Iterator

from boardwork._grading.assignments.pieces import rubric
from boardwork._grading.assignments.pieces.form import ABOUT_COLOR
from boardwork._grading.languages.language import Function, Solution

Groups = list[list[str]]


def group_pieces(solution: Solution) -> tuple[Groups, Groups]:
    """The groups of pieces with the same `canKill`, and the groups whose `canKill` compares the
    colours in the same method."""
    functions = solution.list_functions(solution.files)
    classes = solution.subject.aliases.classes
    reached = {
        piece: list(_walk_can_kill(solution, piece, functions))
        for piece in rubric.NAMES
        if piece in classes
    }

    def group_by(is_the_one: Callable[[Function], bool]) -> Groups:
        groups: dict[Function, list[str]] = {}
        for piece, methods in reached.items():
            for method in [*filter(is_the_one, methods), *methods][:1]:
                groups.setdefault(method, []).append(piece)
        return list(groups.values())

    return group_by(lambda _: True), group_by(_reads_color_of_an_argument)


def _walk_can_kill(solution: Solution, piece: str, functions: list[Function]) -> Iterator[Function]:
    """A piece's `canKill`, then the functions that it uses, then those that they use, and so on."""
    classes, aliases = solution.program.classes, solution.subject.aliases
    # The piece's own class comes first, and a function outside every class comes last.
    bases = classes[aliases.classes[piece]].bases
    owners = [*sorted(bases, key=lambda base: -len(classes[base].bases)), ""]

    def resolve(name: str, among: list[str]) -> list[Function]:
        overloads = (
            [f for f in functions if (f.owner, f.name) == (owner, name)] for owner in among
        )
        return next(filter(None, overloads), [])

    found = resolve(aliases.get_method(piece, "canKill"), owners)
    found = [function for function in found if len(function.parameters) == 1]
    for function in found:
        yield function
        inherited = owners[owners.index(function.owner) + 1 :] if function.owner in owners else []
        scopes = {"": owners, "self": owners, "this": owners, "super": inherited}
        for receiver, _, name in sorted(use.rpartition(".") for use in function.uses):
            callees = resolve(name, scopes.get(receiver, [receiver]))
            found += [callee for callee in callees if callee not in found]


def _reads_color_of_an_argument(function: Function) -> bool:
    """Whether a function has an expression such as `other.getColor()` or `piece.side`."""
    uses = (use.rpartition(".") for use in function.uses)
    return any(
        receiver in function.parameters and re.search(ABOUT_COLOR, name)
        for receiver, _, name in uses
    )
