"""Rewrites a student's Java source so that `Seeded.java` can change its answers. Line numbers are
preserved."""

from collections.abc import Iterator

from boardwork import _core
from boardwork._grading.languages.java import syntax
from boardwork._grading.languages.java.syntax import (
    Edit,
    JavaFile,
    MethodDeclaration,
    insert,
    replace,
)
from boardwork._grading.run.aliases import Aliases

_RETURNS = {
    "getRow": ("int", "Integer"),
    "getColumn": ("int", "Integer"),
    "canMove": ("boolean", "Boolean"),
    "canKill": ("boolean", "Boolean"),
}
_NO_COLORS = (None, "void", "int", "boolean", "char")
_FIXED_RANDOM = "boardwork.FixedRandom.SHARED"


def make_deterministic(text: str) -> str:
    """Gives random numbers a fixed seed, and turns JUnit 4's timeouts off."""
    file = syntax.parse(text)
    timeouts = [
        annotation.arguments.get("timeout")
        for annotation in file.annotations
        if annotation.simple_name == "Test"
    ]
    return file.rewrite(
        [*_seed_randomness(file), *(replace(timeout, "0") for timeout in timeouts if timeout)]
    )


def _seed_randomness(file: JavaFile) -> Iterator[Edit]:
    for call in file.calls:
        if call.name in ("new Random", "new java.util.Random"):
            if all(argument.startswith("System.") for argument in call.arguments):
                yield replace(call.parentheses, f"({_FIXED_RANDOM}.nextLong())")
        elif call.name == "Math.random":
            yield replace(call.head, f"{_FIXED_RANDOM}.nextDouble")
        elif call.name.rpartition(".")[0] == "ThreadLocalRandom.current()":
            yield replace(call.head, f"{_FIXED_RANDOM}.{call.name.rpartition('.')[2]}")


def instrument(text: str, aliases: Aliases) -> str:
    """Makes each of the assignment's methods, and each constructor of a piece, call `Seeded`."""
    file, edits = syntax.parse(text), []
    for method in file.methods:
        start, end = method.body.start + 1, method.body.end - 1
        arguments = "".join(f", (java.lang.Object) {name}" for name in method.parameters)
        makes_a_piece = method.returns is None and method.name in _list_pieces(aliases).values()
        if _gives_an_answer(method, aliases):
            call = f"$call{start}"  # Unique, since a method may enclose another.
            ask = f'var {call} = boardwork.Seeded.enter(this, "{method.name}"{arguments});'
            answer = f"if ({call}.hasAnswer()) return {call}.answer();"
            edits.append(insert(start, f" {ask} {answer} try {{ "))
            edits.append(insert(end, f" }} finally {{ {call}.leave(); }} "))
        elif makes_a_piece and len(method.parameters) == 3 and not method.ends_abruptly:
            edits.append(insert(end, f" boardwork.Seeded.made(this{arguments}); "))
    return file.rewrite(edits)


def _list_pieces(aliases: Aliases) -> dict[str, str]:
    return {usual: own for usual, own in aliases.classes.items() if usual in _core._piece_names()}


def _gives_an_answer(method: MethodDeclaration, aliases: Aliases) -> bool:
    pairs = (pair for methods in aliases.methods.values() for pair in methods.items())
    usual = {method.name, *(name for name, own in pairs if own == method.name)}
    if "static" in method.modifiers:
        return False
    if "getColor" in usual:
        return method.returns not in _NO_COLORS
    return any(method.returns in _RETURNS.get(name, ()) for name in usual)


def intercept_constructors(test: str, aliases: Aliases) -> str:
    """Rewrites each `new Rook(a, b, c)` in a test as a call of `Seeded.make`, which can correct a
    fault in the student's constructor."""
    classes = {own for usual, own in _list_pieces(aliases).items() if usual not in aliases.orders}
    file, edits = syntax.parse(test), []
    for call in file.calls:
        cls = call.name.removeprefix("new ")
        if cls != call.name and cls.rpartition(".")[2] in classes and len(call.arguments) == 3:
            edits.append(replace(call.head, "boardwork.Seeded.make"))
            edits.append(insert(call.parentheses.end - 1, f", {cls}.class, {cls}::new"))
    return file.rewrite(edits)
