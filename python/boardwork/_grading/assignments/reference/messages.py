"""Describes a fault in a game that has a reference solution: its message and its script."""

import ast
import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from boardwork._grading.assignments import one_class
from boardwork._grading.assignments.assignment import build_fault, describe_failure
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import script as writer
from boardwork._grading.model.report import Fault
from boardwork._grading.model.suite import Profile, Step, Suite
from boardwork._grading.run.exam import ExamFault
from boardwork._grading.run.protocol import decode_calls
from boardwork._text import join_names, printable

VARIABLE = "game"
_RAISE = "raise "


class Line(NamedTuple):
    """One call of a script, and what it does in the reference."""

    method: str
    """The class's name stands for the constructor."""
    code: str
    answer: str
    profile: Profile


def write_arguments(literal: str) -> str:
    """`1, 2` for the tuple literal `(1, 2)`."""
    return literal[1:-1].removesuffix(",")


def read_script(suite: Suite, script: bytes) -> Iterator[Line]:
    """The games in a script are called `game` and `game2`."""
    positions = {0: 0, 1: 0}
    for _, slot, (low, middle, high, _) in decode_calls(script):
        call = low | middle << 7 | high << 14
        step = suite.steps[positions[slot], call]
        positions[slot] = step.position
        yield _make_line(suite, step, f"{VARIABLE}{slot + 1 if slot else ''}")


def _make_line(suite: Suite, step: Step, game: str) -> Line:
    number, arguments = suite.calls[step.call]
    method = suite.methods[number].name if number else suite.name
    code = f"{game}{'.' if number else ' = '}{method}({write_arguments(arguments)})"
    return Line(method, code, suite.answers[step.answer][0], suite.profiles[step.profile])


def write_example(suite: Suite) -> list[str]:
    """A short script for the handout: a move, a refused call, and a call of each getter."""
    games = ([_make_line(suite, step, VARIABLE) for step in game] for game in suite.games)
    first = next(games)
    game = next(
        (game for game in games if any(it.profile.kind == "move" for it in game[1:])), first
    )
    moves = [n for n, line in enumerate(game) if line.profile.kind == "move"] + [len(game)] * 2
    kinds: dict[object, Line] = {}
    for line in game[moves[1] : moves[2]] or game[1:]:
        if not line.answer.startswith(_RAISE):
            kinds.setdefault((line.method, line.profile.kind), line)
    return [game[0].code, *(code for line in kinds.values() for code in _write_test(line))]


def write_calls(suite: Suite, script: bytes) -> list[str]:
    return [code for line in read_script(suite, script) for code in _write_setup(line)]


def _write_setup(line: Line) -> list[str]:
    if line.answer.startswith(_RAISE):
        return ["try:", f"    {line.code}", "except Exception:", "    pass"]
    return [line.code]


def _write_test(line: Line, actual: str = "") -> list[str]:
    """Statements that fail unless a call gives its right answer. `actual` is the wrong one."""
    if line.answer.startswith(_RAISE):
        return writer.must_raise(line.code, line.answer.removeprefix(_RAISE))
    if not line.answer:
        return [line.code]
    if line.answer in ("True", "False", "None"):
        return [f"assert {line.code} is {line.answer}"]
    with contextlib.suppress(ValueError, SyntaxError):
        if ast.literal_eval(actual) == ast.literal_eval(line.answer):  # As 1 == True == 1.0.
            return [f"assert repr({line.code}) == {line.answer!r}"]
    return [f"assert {line.code} == {line.answer}"]


def describe(suite: Suite, solution: Solution, found: ExamFault) -> Fault:
    *setup, last = lines = list(read_script(suite, found.script))
    script = [code for line in setup for code in _write_setup(line)]
    script += _write_test(last, found.result.text)
    if found.result.error and found.result.error.type == "SystemExit":
        script = writer.must_not_exit("\n".join(script))
    message = _describe_answer(suite, found, last)
    if cause := _describe_cause(found, lines[found.blamed], last):
        message = f"{cause}: {'later, ' * (found.blamed < len(setup))}{message}"
    others = tuple(rule for rule in found.also_fits if rule not in suite.left_out)
    if others:
        alternatives = join_names(others, "or")
        message += (
            f" {found.rules[0]} is the likeliest rule; the evidence also fits {alternatives}."
        )
    fault = build_fault(
        solution,
        found,
        printable(message),
        reproduce="\n".join(script),
        expected=printable(last.answer.removeprefix(_RAISE) or "a new game"),
        drawing=None,
    )
    # If no call of the reference can show a rule, a fault in it is still a wrong answer.
    rule = one_class.RETURN_VALUES if fault.rule in suite.left_out else fault.rule
    return replace(fault, rule=rule, _also_fits=others)


def _shorten(text: str) -> str:
    return text if len(text) <= 40 else f"{text[:36]} ..."


def _describe_answer(suite: Suite, found: ExamFault, last: Line) -> str:
    has_returned = found.symptom in ("value", "damage", "refused", "accepted")
    does = f"returns {_shorten(found.result.text)}"
    if found.result.error or not has_returned:
        does = describe_failure(found, writer)
    right = last.answer if last.answer.startswith(_RAISE) else f"return {_shorten(last.answer)}"
    sentence = f"{last.method} {does} where it should {right if last.answer else 'make a game'}"
    if last.profile.kind == "move" and last.profile.method:
        return f"{sentence}, for a legal move."
    if reasons := [list(suite.rules)[number] for number in last.profile.reasons]:
        return f"{sentence}, because the call breaks the rule {reasons[0]}."
    return f"{sentence}."


def _describe_cause(found: ExamFault, culprit: Line, last: Line) -> str:
    """What went wrong before the last call, or an empty string."""
    if found.rules[0] == one_class.INDEPENDENT_BOARDS:
        return "Games share their data"
    if culprit is last:
        return ""
    if not culprit.profile.method:
        return "A new game is not set up as it should be"
    if culprit.profile.kind == "move":
        return f"The move {culprit.code.partition('.')[2]} seems to leave the game wrong"
    return f"The call {culprit.code.partition('.')[2]} should change nothing, but does"
