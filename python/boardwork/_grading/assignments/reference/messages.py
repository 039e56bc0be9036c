"""Describes a fault in a game that has a reference solution: its message and its script."""

import ast
import contextlib
from dataclasses import replace
from typing import Any, NamedTuple

from boardwork._grading.assignments import one_class
from boardwork._grading.assignments.assignment import build_fault, describe_failure
from boardwork._grading.assignments.reference import diagrams, scripts
from boardwork._grading.assignments.reference.scripts import RAISE, Line
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import script as writer
from boardwork._grading.model.report import Fault, describe_other_rules
from boardwork._grading.model.suite import CLASS, Step, Suite
from boardwork._grading.run.exam import ExamFault
from boardwork._text import join_names, printable

_LONGEST_ANSWER = 60


class Words(NamedTuple):
    """The words that differ between a game and any other assignment."""

    game: str
    move: str
    position: str
    data: str


def choose_words(suite: Suite) -> Words:
    if suite.is_a_game:
        return Words("game", "move", "position", "a game")
    return Words("object", "call", "state", "data")


def write_example(suite: Suite) -> list[str]:
    """A short script for the handout: a move, a refused call, and a call of each getter."""

    def choose_steps(game: list[Step]) -> list[Step]:
        moves = [n for n, step in enumerate(game) if suite.profiles[step.profile].kind == "move"]
        setup, (first, second, *_) = moves[:before], moves[before:] + [len(game)] * 2
        kinds: dict[object, Step] = {}
        for step in game[first:second] or game[max(setup, default=0) + 1 :]:
            if not suite.answers[step.answer][0].startswith(RAISE):
                kinds.setdefault(suite.profiles[step.profile][:2], step)
        return [*(game[n] for n in setup), *kinds.values()]

    before = 1 + suite.setup_moves
    steps = max(map(choose_steps, suite.games[: suite.core]), key=len)
    lines = scripts.read_steps(suite, ((0, step) for step in steps))
    return [code for line in lines for code in _write_example_call(line)]


def _write_example_call(line: Line) -> list[str]:
    return [*scripts.write_test(line), *(f"# It prints: {text}" for text in line.printed)]


def write_calls(suite: Suite, script: bytes) -> list[str]:
    lines = scripts.read_script(suite, script)
    return [code for line in lines for code in scripts.write_call(line)]


def describe(suite: Suite, solution: Solution, found: ExamFault) -> Fault:
    *setup, last = lines = list(scripts.read_script(suite, found.script))
    calls = [scripts.write_call(line, n in found.raising_calls) for n, line in enumerate(setup)]
    # The call to blame stays out of any loop, where it would be hard to find.
    parts = calls[: found.blamed], calls[found.blamed :][:1], calls[found.blamed + 1 :]
    written = ([code for call in part for code in call] for part in parts)
    script = [code for statements in written for code in writer.fold_calls(statements)]
    if found.symptom == "misprint":
        script += scripts.write_print_test(last, found.result.text)
        wanted = join_names([repr(line) for line in last.printed[:8]]) if last.printed else ""
        expected = f"print {wanted}" if wanted else "not print it"
        message = f"{last.method} {found.result.text}."
        if found.result.text.startswith("prints") or last.printed[1:]:
            message += f" Here it should {expected}."
    else:
        script += scripts.write_test(last, found.result.text)
        message = _describe_answer(suite, found, last)
        expected = last.answer.removeprefix(RAISE) or f"a new {choose_words(suite).game}"
        expected = _describe_object(expected) or expected
    if found.result.error and found.result.error.type == "SystemExit":
        script = writer.must_not_exit("\n".join(script))
    if cause := _describe_cause(choose_words(suite), found, lines[found.blamed], last):
        message = f"{cause} That shows in the script's last line: {message}"
    if found.symptom == "unwritten":
        does = f"always {describe_failure(found, writer) if found.result.error else 'returns None'}"
        if last.profile.kind == "move" and not found.result.error:
            does = f"does nothing yet: it {does}"
        message = f"{last.method} {does}. The rules that need it could not be tried."
    others = tuple(rule for rule in found.also_fits if rule not in suite.left_out)
    message += describe_other_rules(others)
    fault = build_fault(
        solution,
        found,
        printable(message),
        reproduce="\n".join(script),
        expected=printable(expected),
        drawing=diagrams.draw(suite, solution.subject, found, lines),
    )
    # If no call of the reference can show a rule, a fault in it is still a wrong answer.
    rule = one_class.RETURN_VALUES if fault.rule in suite.left_out else fault.rule
    actual = _describe_object(found.result.text) or fault.actual
    return replace(fault, rule=rule, actual=actual, _also_fits=others)


def _describe_object(answer: str) -> str | None:
    """An answer in words, if it is an object."""
    with contextlib.suppress(ValueError, SyntaxError, TypeError, KeyError):
        value = dict(ast.literal_eval(answer))
        cls = value.pop(CLASS)
        getters = ", ".join(f"{name}() == {it!r}" for name, it in value.items())
        return f"an object of type {cls}{' with ' * bool(getters)}{getters}"
    return None


def _show(answer: str) -> str:
    """An answer for a message: not too long, and a float without its rounding error."""
    if words := _describe_object(answer):
        return words
    with contextlib.suppress(ValueError):
        return str(float(f"{float(answer):.12g}")) if "." in answer else str(int(answer))
    return answer if len(answer) <= _LONGEST_ANSWER else f"{answer[: _LONGEST_ANSWER - 4]} ..."


def _describe_late_difference(actual: str, right: str) -> str | None:
    """Where two answers first differ, if `_show` would cut both before that."""
    same = _count_same(actual, right)
    if same < _LONGEST_ANSWER - 5 or _describe_object(right):
        return None
    try:
        path, own, wanted = _find_difference(ast.literal_eval(actual), ast.literal_eval(right))
    except (ValueError, SyntaxError):  # The worker has sent only the start of a very long answer.
        return f"returns a long value that goes wrong after its first {same} characters"
    return f"returns a long value in which answer{path} is {own} where it should be {wanted}"


def _count_same(actual: str, right: str) -> int:
    """The length of the common prefix."""
    return next((n for n, it in enumerate(actual) if it != right[n : n + 1]), len(actual))


def _find_difference(actual: Any, right: Any, path: str = "") -> tuple[str, str, str]:
    """The subscripts that lead to the first wrong part, such as `[3][4]`, and both values there."""
    if isinstance(right, (list, tuple, dict)) and type(actual) is type(right):
        own, wanted = (it if type(it) is dict else dict(enumerate(it)) for it in (actual, right))
        for key in wanted | own:
            if key not in own or key not in wanted:
                shown = (_show(repr(it[key])) if key in it else "missing" for it in (own, wanted))
                return f"{path}[{key!r}]", next(shown), next(shown)
            if repr(own[key]) != repr(wanted[key]):
                return _find_difference(own[key], wanted[key], f"{path}[{key!r}]")
    elif isinstance(actual, str) and isinstance(right, str) and right[_LONGEST_ANSWER // 2 :]:
        start = _count_same(actual, right)
        path, actual, right = f"{path}[{start}:]", actual[start:], right[start:]
    return path, _show(repr(actual)), _show(repr(right))


def _describe_answer(suite: Suite, found: ExamFault, last: Line) -> str:
    has_returned = found.symptom in ("value", "damage", "refused", "accepted")
    does = f"returns {_show(found.result.text)}"
    if found.result.error or not has_returned:
        does = describe_failure(found, writer)
    right = last.answer if last.answer.startswith(RAISE) else f"return {_show(last.answer)}"
    difference = _describe_late_difference(found.result.long_text, last.answer)
    difference = difference or f"{does} where it should {'work' if last.has_no_value else right}"
    sentence = f"{last.method}() {difference}"
    if last.profile.kind == "move" and last.profile.method and found.symptom != "value":
        return f"{sentence}, since the move is legal." if suite.is_a_game else f"{sentence}."
    # Another rule than the fault's own may be hidden from students, and so is not named.
    reasons, rule = [list(suite.rules)[number] for number in last.profile.reasons], found.rules[0]
    if rule in reasons and suite.rules[rule]:
        return f"{sentence}, because of this rule: {suite.rules[rule].rstrip('.')}."
    if reasons and last.is_refused:
        why = f'the rule "{rule}" forbids' if rule in reasons else "it should refuse"
        return f"{sentence}, for a call that {why}."
    return f"{sentence}."


def _describe_cause(words: Words, found: ExamFault, culprit: Line, last: Line) -> str:
    """What went wrong before the last call, or an empty string."""
    call = culprit.code.partition(".")[2]
    if found.rules[0] == one_class.INDEPENDENT_BOARDS:
        return f"Two {words.game}s share their data, so a {words.move} on one changes the other."
    if culprit is last:
        return ""
    if not culprit.profile.method:
        return f"The constructor does not set a new {words.game} up as it should."
    if culprit.profile.kind == "move":
        return f"After {call}, your {words.game}'s data seems to be wrong."
    if culprit.profile.kind == "query":
        role = "only asks a question"
    else:
        role = "should be refused" if culprit.is_refused else "should change nothing"
    return f"{call} {role}, but it changes your {words.game}."
