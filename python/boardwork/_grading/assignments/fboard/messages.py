"""Describes a fault in an FBoard: its message, its script and its drawing."""

from dataclasses import replace
from textwrap import indent

from boardwork._grading.assignments import names, one_class
from boardwork._grading.assignments.assignment import build_fault, describe_failure, write_last_call
from boardwork._grading.assignments.fboard import rubric
from boardwork._grading.languages.language import Solution, Writer
from boardwork._grading.languages.python.script import fold_calls, may_raise
from boardwork._grading.model.drawing import Board, Drawing, Square
from boardwork._grading.model.edition import Edition
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.run.exam import ExamFault, Outcome
from boardwork._grading.run.protocol import decode_calls
from boardwork._grading.run.replies import Class
from boardwork._text import join_names

METHODS = {"MOVE_X": "move_x", "MOVE_O": "move_o", "GET_STATE": "get_game_state"}
# A fault under these rules depends on where the pieces stand, so it always gets a drawing.
_POSITIONAL = (rubric.OCCUPIED, rubric.O_SOURCE, rubric.X_WINS, rubric.O_WINS, rubric.GAME_OVER)
_FAMILIES = {
    "core": "the core, which tries every rule",
    "moves": "every move, with a check of the whole board after it",
    "closing_in": "every way to trap x, and every near-trap",
    "neighbourhoods": "every neighbourhood of each piece",
    "edges": "every target and source, past every edge",
    "boards": "several live boards",
    "long_games": "long games",
    "traps": "every trap, with another o on every square",
    "unasked": "moves straight after a win",
}


def describe(solution: Solution, outcome: Outcome, found: ExamFault) -> Fault:
    edition, writer, error = solution.edition, solution.language.writer, found.result.error
    cls = solution.program.classes[solution.subject.aliases.classes[rubric.CLASS]]
    method, constructor = edition.rename(found.method), None
    is_outside = error and not solution.submission.locate(error.file, error.line)
    if is_outside and (message := _describe_bad_call(found, cls, edition)):
        if found.method == rubric.CLASS:
            constructor = solution.submission.locate(cls.file, cls.line)
    elif found.symptom == "damage":
        message = _describe_damage(found, method, outcome)
    else:
        message = _describe_answer(found, method, writer) or _describe_crash(found, method, writer)
    *setup, last = calls = write_calls(found.script, edition)
    setup = [may_raise(it) if n in found.raising_calls else it for n, it in enumerate(setup)]
    script = "\n".join(
        [*fold_calls(_fold_repetitions(setup)), *_write_test(outcome, found, last, writer)]
    )
    if not found.is_testable:
        shown = "; ".join(calls[-12:])
        message += f" On your board, that shows in the last of these calls: {shown}."
    value = found.expected_value
    fault = build_fault(
        solution,
        found,
        message,
        reproduce=script if found.is_testable else None,
        expected="a new board" if value is None else writer.literal(value),
        drawing=_draw(found),
    )
    # If the edition leaves out the rule, a false win or a crash is still a wrong answer.
    rule = one_class.RETURN_VALUES if fault.rule in edition.left_out else fault.rule
    return replace(fault, rule=rule, location=str(constructor) if constructor else fault.location)


def _write_test(outcome: Outcome, found: ExamFault, last: str, writer: Writer) -> list[str]:
    """The end of a fault's script. If the last method also returns None in place of a bool, say,
    that is a separate fault, and the test must pass without a fix for it."""
    expected, error = found.expected_value, found.result.error
    has_wrong_values = found.rules[0] != one_class.RETURN_VALUES and any(
        other.rules[0] == one_class.RETURN_VALUES
        and other.calls[-1].operation == found.calls[-1].operation
        and other.expected_value is expected
        for other in outcome.faults
    )
    if has_wrong_values and isinstance(expected, bool):
        is_crash = error is not None and error.type != "SystemExit"
        if is_crash or found.result.text == str(not expected):
            return [f"assert {last} is not {not expected}"]
    return write_last_call(found, last, writer)


def _describe_bad_call(found: ExamFault, cls: Class, edition: Edition) -> str:
    """Why a call raised before it reached the student's code, or an empty string if unclear."""
    name, method = edition.rename(rubric.CLASS), edition.rename(found.method)
    error = found.result.error
    kind = error and error.type
    if found.method == rubric.CLASS and kind == "TypeError":
        return f"{name}() must work with no arguments, but raises {error}."
    if found.method in rubric.METHODS and not cls.find_methods(method) and kind == "AttributeError":
        spare = {other.name for other in cls.methods} - set(map(edition.rename, rubric.METHODS))
        return f"{name} has no method {method}.{names.suggest(method, spare)}"
    return ""


def _describe_damage(found: ExamFault, method: str, outcome: Outcome) -> str:
    match found.rules[0]:
        case one_class.START:
            return _describe_start(outcome)
        case one_class.INDEPENDENT_BOARDS:
            return "Boards share their data: one board changes what another does."
        case one_class.NO_SIDE_EFFECTS:
            call = f"A move that {method} refuses" if rubric.METHODS[found.method] else method
            return f"{call} changes the board, as the script's last line shows."
    return f"A move by {method} leaves the board wrong, as the script's last line shows."


def _describe_start(outcome: Outcome) -> str:
    def list_squares(squares: list[Square]) -> str:
        if len(squares) > 8:
            return f"{len(squares)} squares"
        return join_names(squares) if squares else "no square"

    grid = outcome.find("start")
    pieces = ", and ".join(f"{side} on {list_squares(squares)}" for side, squares in grid.items())
    for square in outcome.find("moves_from").get("x", []):
        if square not in grid.get("x", []):
            has = f" Its grid has {pieces}." if grid else ""
            return f"On a new board, x moves as if it started on {square}, which is wrong.{has}"
    # If x and o seem to be on the same square, then the grid has been misread.
    if not grid or not set(grid.get("x", [])).isdisjoint(grid.get("o", [])):
        return "A new board does not have its pieces on their starting squares."
    return f"A new board has {pieces}, which is not the starting position."


def _describe_answer(found: ExamFault, method: str, writer: Writer) -> str | None:
    result, rule, value = found.result, found.rules[0], found.expected_value
    gives = f"raises {result.error.type}" if result.error else f"returns {result.text}"
    match found.symptom:
        case "refused" if rule == rubric.NO_TURNS:
            return f"{method} insists on turns, but either side may move at any time."
        case "refused":
            return f"{method} refuses a legal move."
        case "accepted":
            return f"{method} accepts a move although {found.refusal}."
        case "not_made":
            return (
                f"{method} returns True without making the move, as the script's last line shows."
            )
        case "early_win" if rule == rubric.O_WINS:
            return "The state says that o has won, though x can still move."
        case "early_win":
            return "The state says that x has won, though x has not reached its goal."
        case "missed_win" | "value" if rule == rubric.X_WINS:
            return "x has reached its goal, but the state does not say 'X_WON'."
        case "missed_win" | "value" if rule == rubric.O_WINS:
            return "x has no move left, but the state does not say 'O_WON'."
        case "value" if rule == one_class.START:
            return "A new board says that the game is already won."
        case "moved_unreported":
            return f"{method} did move the piece, but {gives} where it should return True."
        case "value" if found.refusal:
            made = f"{method} rightly makes no move, since {found.refusal}"
            return f"{made}, but {gives} where it should return False."
        case "value" if value is not None:
            return f"{method} {gives} where it should return {writer.literal(value)}."
    return None


def _describe_crash(found: ExamFault, method: str, writer: Writer) -> str:
    name = f"{method}()" if found.method == rubric.CLASS else method
    what = describe_failure(found, writer)
    if found.symptom == "raised_after_move":
        return f"{name} makes a legal move and then {what}, where its test for a win belongs."
    if found.refusal:
        return f"{name} {what} on a move that it should refuse, because {found.refusal}."
    return f"{name} {what} on a legal move." if found.expected_value is True else f"{name} {what}."


def write_calls(script: bytes, edition: Edition) -> list[str]:
    """A script as Python statements. The boards are called `fb`, `fb2` and so on."""
    variables: dict[int, str] = {}
    lines = []
    for call in decode_calls(script):
        board = variables.setdefault(call.slot, f"fb{len(variables) + 1}" if variables else "fb")
        if method := METHODS.get(call.operation):
            arguments = ", ".join(map(str, call.arguments[: rubric.METHODS[method]]))
            lines.append(f"{board}.{edition.rename(method)}({arguments})")
        else:
            lines.append(f"{board} = {edition.rename(rubric.CLASS)}()")
    return lines


def _fold_repetitions(lines: list[str]) -> list[str]:
    """The same statements, with each block that repeats more than three times as a `for` loop."""
    folded, start = [], 0
    while start < len(lines):
        for size in range(1, 5):
            block, times = lines[start : start + size], 1
            while lines[start + times * size : start + (times + 1) * size] == block:
                times += 1
            if times > 3:
                folded += [f"for _ in range({times}):", *(indent(line, "    ") for line in block)]
                start += times * size
                break
        else:
            folded.append(lines[start])
            start += 1
    return folded


def _draw(found: ExamFault) -> Drawing | None:
    """Draws the student's board beside the right one if they differ. If they match, draws a single
    board, but only for a rule that depends on where the pieces stand."""
    if (diagram := found.diagram) is None:
        return None
    right = Board.from_marks("should be", diagram.expected)
    yours = None if diagram.actual is None else Board.from_marks("your board", diagram.actual)
    moved = tuple(square for square in diagram.moved if 0 <= min(square) <= max(square) < 8)
    caption = f"{'Before' if found.symptom in ('damage', 'not_made') else 'After'} the last line"
    if yours and any(mark == "?" for _, mark in yours.marks):
        caption += "; ? is a value that is neither x, o nor an empty square"
    if yours and set(yours.marks) != set(right.marks):
        return Drawing((yours, right), caption, moved)
    return Drawing((yours or right,), caption, moved) if found.rules[0] in _POSITIONAL else None


def describe_coverage(outcome: Outcome) -> Findings:
    counts = {family.name: f"{family.done:,} of {family.planned:,}" for family in outcome.coverage}
    coverage = [
        f"{_FAMILIES[name]}: {counts[name]} scripts" for name in counts if name in _FAMILIES
    ]
    if not outcome.caveats.hit_clock_limit:
        left_out = [words for name, words in _FAMILIES.items() if name not in counts]
        for words in left_out if len(coverage) > 1 else ["the wider search"]:
            coverage.append(f"{words}: not run, because the faults leave no way")
    if "exhaustive_moves" not in counts:
        return Findings(coverage=coverage)
    extent = (
        f"{counts['exhaustive_moves']} legal moves, "
        f"in {counts['exhaustive_positions']} reachable positions"
    )
    note = (
        f"The exhaustive run made {extent}. That is no proof: it reaches each position by "
        "few of its histories, and a class can hide state."
    )
    return Findings(coverage=[*coverage, f"exhaustive: {extent}"], notes=[note])
