"""Writes a suite's calls as Python statements that a student can paste."""

import ast
import contextlib
import re
from collections.abc import Iterable, Iterator
from keyword import iskeyword
from typing import Any, NamedTuple

from boardwork._grading.languages.python import script as writer
from boardwork._grading.model.suite import CLASS, Comparison, Profile, Step, Suite
from boardwork._grading.run.protocol import decode_calls

RAISE = "raise "


class Line(NamedTuple):
    """One call of a script, and what it does in the reference."""

    method: str
    """The class's name stands for the constructor."""
    objects: list[str]
    """The statements that make those of its arguments which are objects."""
    code: str
    answer: str
    printed: list[str]
    comparison: Comparison
    profile: Profile
    is_refused: bool

    @property
    def has_no_value(self) -> bool:
        """Whether the call only has to work, as a constructor's does."""
        return not self.answer or (self.answer == "None" and self.comparison.refusals is not None)


def name_variable(cls: str) -> str:
    """`menu_item` for `MenuItem`."""
    name = re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", cls).lower()
    return f"my_{name}" if name == cls or not name.isidentifier() or iskeyword(name) else name


def name_game(suite: Suite) -> str:
    return "game" if suite.is_a_game else name_variable(suite.name)


class _ObjectNamer(ast.NodeTransformer):
    """Replaces each object among some arguments by a variable. As in a worker, a game has only one
    object for each expression."""

    def __init__(self) -> None:
        self.variables: dict[tuple[int, str], str] = {}
        self.slot = 0
        self.new: list[str] = []

    def visit_Call(self, node: ast.Call) -> ast.AST:
        key, cls = (self.slot, ast.unparse(node)), ast.unparse(node.func)
        if cls == "set":
            return node
        if key not in self.variables:
            code = ast.unparse(self.generic_visit(node))
            count = sum(text.startswith(f"{cls}(") for _, text in self.variables)
            self.variables[key] = f"{name_variable(cls)}{count + 1 if count else ''}"
            self.new.append(f"{self.variables[key]} = {code}")
        return ast.Name(self.variables[key])


def read_script(suite: Suite, script: bytes) -> Iterator[Line]:
    """The games in a script are called `game` and `game2`."""
    return read_steps(suite, list_steps(suite, script))


def list_steps(suite: Suite, script: bytes) -> list[tuple[int, Step]]:
    """A script's steps, each with the number of its game."""
    positions, steps, calls = {0: 0, 1: 0}, [], [call for call, _ in suite.questions]
    for _, slot, (low, middle, high, _) in decode_calls(script):
        step = suite.steps[positions[slot], calls[low | middle << 7 | high << 14]]
        positions[slot] = step.position
        steps.append((slot, step))
    return steps


def read_steps(suite: Suite, steps: Iterable[tuple[int, Step]]) -> Iterator[Line]:
    """Each step comes with the number of its game."""
    namer = _ObjectNamer()
    for slot, step in steps:
        number, text = suite.calls[step.call]
        namer.slot, namer.new = slot, []
        arguments = list(map(ast.unparse, namer.visit(ast.parse(text, mode="eval").body).elts))
        method = suite.methods[number].name if number else suite.name
        cls, _, name = method.rpartition(".")
        target = arguments.pop(0) if cls else f"{name_game(suite)}{slot + 1 if slot else ''}"
        code = f"{target}{'.' if number else ' = '}{name}({', '.join(arguments)})"
        answer, *printed = suite.answers[step.answer][0].split("\n")
        comparison = suite.comparisons.get(number, Comparison())
        profile, is_refused = suite.profiles[step.profile], suite.is_refused(step)
        yield Line(method, namer.new, code, answer, printed, comparison, profile, is_refused)


def write_call(line: Line, has_raised: bool = False) -> list[str]:
    """Statements that make a call, and ignore its answer or the exception that it has raised."""
    may_raise = has_raised or line.answer.startswith(RAISE)
    return [*line.objects, writer.may_raise(line.code) if may_raise else line.code]


def write_test(line: Line, actual: str = "") -> list[str]:
    """Statements that fail unless a call gives its right answer. `actual` is the wrong one."""
    if line.answer.startswith(RAISE):
        return [*line.objects, *writer.must_raise(line.code, line.answer.removeprefix(RAISE))]
    if line.has_no_value:
        is_refused = actual in (line.comparison.refusals or ())
        return [*line.objects, f"assert {line.code} != {actual}" if is_refused else line.code]
    right, has_floats = ast.literal_eval(line.answer), line.comparison.has_floats
    with contextlib.suppress(ValueError, SyntaxError):
        if not has_floats and ast.literal_eval(actual) == right:  # As 1 == True == 1.0.
            return [*line.objects, f"assert repr({line.code}) == {line.answer!r}"]
    code = line.code
    if line.comparison.is_unordered and isinstance(right, (list, tuple)):
        code, right = f"sorted({code}, key=repr)", sorted(right, key=repr)
    tests = list(_compare("answer", right, has_floats))
    if tests[1:]:
        return [*line.objects, f"answer = {code}", *tests]
    return [*line.objects, *_compare(code, right, has_floats)]


def _compare(code: str, right: Any, has_floats: bool) -> Iterator[str]:
    """Assertions that an expression has a value, part by part if it has floats or objects."""
    if right is None or isinstance(right, bool):
        yield f"assert {code} is {right}"
    elif isinstance(right, float):
        yield f"assert abs({code} - {float(f'{right:.12g}')}) < {max(1, abs(right)) * 1e-9:.0e}"
    elif isinstance(right, dict) and CLASS in right:
        yield f"assert isinstance({code}, {right[CLASS]})"
        for getter in (key for key in right if key != CLASS):
            yield from _compare(f"{code}.{getter}()", right[getter], has_floats)
    elif isinstance(right, (list, tuple, dict)) and right and (has_floats or CLASS in repr(right)):
        yield f"assert isinstance({code}, {type(right).__name__}) and len({code}) == {len(right)}"
        for key, part in right.items() if isinstance(right, dict) else enumerate(right):
            yield from _compare(f"{code}[{key!r}]", part, has_floats)
    else:
        yield f"assert {code} == {right!r}"


def write_print_test(line: Line, mistake: str) -> list[str]:
    """Statements that fail unless a call prints its lines. `mistake` may quote a needless one."""
    unwanted = [it for it in line.comparison.lines if repr(it)[:200] in mistake]
    judged = list(dict.fromkeys([*line.printed, *unwanted]))
    return [
        *line.objects,
        "import contextlib, io",
        "with contextlib.redirect_stdout(io.StringIO()) as output:",
        f"    {line.code}",
        "lines = [line.strip() for line in output.getvalue().splitlines()]",
        f"assert [line for line in lines if line in {judged}] == {line.printed}",
    ]
