"""Describes a fault in the chess pieces: its message, its script and its drawing."""

from dataclasses import replace

from boardwork._core import Color
from boardwork._grading.assignments.assignment import (
    Form,
    build_fault,
    describe_failure,
    describe_other_edition,
    write_last_call,
)
from boardwork._grading.assignments.pieces import rubric, variations
from boardwork._grading.languages.language import Solution, Writer
from boardwork._grading.model.drawing import Board, Drawing
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.exam import ExamFault, Outcome
from boardwork._grading.run.process import CRASH_WORDS
from boardwork._text import join_names

_GETTERS = {"GET_ROW": "getRow", "GET_COLUMN": "getColumn", "GET_COLOR": "getColor"}


def describe(solution: Solution, outcome: Outcome, found: ExamFault) -> Fault:
    writer, error, value = solution.language.writer, found.result.error, found.expected_value
    getter = solution.subject.aliases.get_method(found.classes[0], "getColor")
    # The colour's getter may have any name, so use the student's.
    names = {**solution.edition.names, "getColor": getter}
    reword = replace(solution.edition, names=names).reword
    must_raise = found.expected is None
    if value is None:
        expected = "an exception" if must_raise else "a new piece"
    else:
        expected = writer.literal(value)
    actual = "a new piece" if found.symptom in ("off_board", "back_row") else found.result.text
    method = "the constructor" if found.method == "constructor" else found.method
    is_outside = error and not solution.submission.locate(error.file, error.line)
    if found.method == "getColor" and is_outside:
        problem = "there is no getter that returns the Color, such as getColor"
    elif found.symptom == "raised" or found.symptom in CRASH_WORDS:
        problem = f"{method} {describe_failure(found, writer)}"
        if found.method == "constructor" and not must_raise:
            problem += " for a square that it should accept"
    else:
        gives = f"{writer.RAISES} {error.type}" if error else f"returns {actual}"
        problem = (
            _explain(solution, found, method)
            or f"{method} {gives} where it should return {expected}"
        )
    message = reword(f"In {join_names(found.classes)}, {problem}.")
    if found.symptom == "other_edition" and outcome.other_edition:
        message = describe_other_edition(outcome.other_edition)
    script = reword(_write_script(found, writer))
    fault = build_fault(
        solution, found, message, reproduce=script, expected=reword(expected), drawing=_draw(found)
    )
    return replace(fault, actual=reword(actual))


def _explain(solution: Solution, found: ExamFault, method: str) -> str | None:
    """What a wrong answer means, if there is more to say than its value."""
    if found.symptom == "off_board":
        return "the constructor accepts a square off the board"
    if found.symptom == "back_row":
        return "the constructor accepts a pawn on its own back row"
    if found.rules[0] == rubric.NO_SIDE_EFFECTS and found.method == "constructor":
        return "making a second piece changes the first: they share their data"
    if len(found.rules) > 1 and found.method in ("canMove", "canKill"):
        owner = _find_common_owner(solution, found.classes, found.method)
        where = f". They share it, so look in {owner}" if owner else ""
        return f"{method} goes wrong in the same way{where}"
    moves, kills = (rubric.name_rule(found.classes[0], part) for part in rubric.PARTS[1:])
    return {
        moves: "canMove is wrong about which squares it can move to",
        kills: "canKill is wrong about which opponents it can kill",
        rubric.OFF_BOARD: "canMove accepts a square off the board",
        rubric.OWN_COLOR: "canKill accepts a piece of its own colour",
        rubric.NO_SIDE_EFFECTS: f"{method} changes a piece, which shows in a later call",
    }.get(found.rules[0])


def _find_common_owner(solution: Solution, pieces: list[str], method: str) -> str | None:
    """The class from which all these pieces have a method, if it is the same for all."""
    aliases = solution.subject.aliases
    found = (
        solution.find_method(aliases.classes[it], aliases.get_method(it, method)) for it in pieces
    )
    first, *others = {function and function.owner for function in found}
    return None if others else first


def _draw(found: ExamFault) -> Drawing | None:
    if found.diagram is None:
        return None
    yours = Board.from_marks("your piece", found.diagram.actual or [])
    right = Board.from_marks("should be", found.diagram.expected)
    return Drawing((yours, right), "@ is the piece, and * a square where the answer is true")


def _write_script(found: ExamFault, writer: Writer) -> str:
    calls = found.calls
    # A script with a single question needs no variables.
    is_inline = len(calls) <= (3 if calls[-1].operation == "CAN_KILL" else 2)
    pieces: dict[int, str] = {}
    lines: list[str] = []
    expression, made = "", 0
    for operation, slot, (a, b, c, d) in calls:
        if operation == "NEW_PIECE":
            cls, color = rubric.NAMES[a], writer.literal(list(Color)[d])
            expression = pieces[slot] = writer.construct(cls, f"{b}, {c}, {color}")
            if not is_inline:
                pieces[slot] = ("piece", "other")[slot] + (str(made) if made > 1 else "")
                lines.append(writer.assign(cls, pieces[slot], expression))
                made += 1
            continue
        if operation == "CAN_MOVE":
            expression = f"{pieces[slot]}.canMove({a}, {b})"
        elif operation == "CAN_KILL":
            expression = f"{pieces[slot]}.canKill({pieces[1]})"
        else:
            expression = f"{pieces[slot]}.{_GETTERS[operation]}()"
        lines.append(writer.statement(expression))
    return "\n".join([*lines[:-1], *write_last_call(found, expression, writer)])


def write_first_use(solution: Solution, piece: str, method: rubric.Signature | None) -> str:
    """A script that fails unless a class, or one of its methods, exists with the right types."""
    writer = solution.language.writer
    made = writer.construct(piece, f"1, 2, {writer.literal(Color.WHITE)}")
    if method is None:
        square = {"getRow": 1, "getColumn": 2}
        lines = [writer.must_return(f"{made}.{name}()", square[name]) for name in square]
    else:
        arguments = {"canMove": "2, 2", "canKill": writer.cast("ChessPiece", made)}
        call = f"{made}.{method.name}({arguments.get(method.name, '')})"
        lines = [writer.must_have_type(call, method.returns)]
    return solution.edition.reword("\n".join(lines))


def describe_outcome(solution: Solution, form: Form, outcome: Outcome, _: Settings) -> Findings:
    """Notes on behaviour that costs no points. Also passes the rules of an optional piece that the
    solution leaves out."""
    left_out = form.left_out if outcome.find("working_piece") else ()
    notes = [
        f"There is no {piece}. This edition needs none, so its rules pass." for piece in left_out
    ]
    # If canMove wrongly refuses squares, canKill's rule may be untested. Add the note only for the
    # pieces whose rule was tested.
    kills = {piece: rubric.name_rule(piece, "kills") for piece in outcome.find("inherits")}
    inheritors = {piece: rule for piece, rule in kills.items() if rule in outcome.tested}
    if inheritors:
        notes.append(
            f"In {join_names(inheritors)}, canKill is wrong just where canMove is. "
            "Fixing canMove will fix both, so that costs no more points."
        )
    for method in outcome.find("own_square"):
        notes.append(
            f"{method} answers true, or throws, for the piece's own square. "
            "The assignment leaves that open, so it costs nothing."
        )
    edition, ours = solution.edition, solution.edition.rename("getColor")
    notes = list(map(edition.reword, notes))
    found = {solution.subject.aliases.get_method(piece, "getColor") for piece in form.classes}
    if getters := sorted(found - {"getColor", ours}):
        notes.append(
            f"The colour's getter is {join_names(getters)}. Any name will do; ours is {ours}."
        )
    pieces = ", ".join(map(edition.rename, form.classes)) or "no piece"
    asked = f"{pieces}: each colour and square, asked about every square"
    return Findings(
        tested={rubric.name_rule(piece, part) for piece in left_out for part in rubric.PARTS},
        rule_notes=dict.fromkeys(
            inheritors.values(),
            edition.reword("Wrong only through canMove, whose fault costs points once"),
        ),
        notes=notes,
        variations=list(variations.find(solution, form, outcome)),
        coverage=[f"{asked}, until time ran out" if outcome.caveats.out_of_time else asked],
    )
