"""Words a fault in the chess pieces, and shows it in the submission's own language."""

from typing import TYPE_CHECKING

from boardwork._grading.assignments.wording import UNREPEATABLE, listed, mishap, must_not_exit
from boardwork._grading.find.submission import Submission
from boardwork._grading.model.report import Fault
from boardwork._grading.model.rubric import PIECES
from boardwork._grading.run.protocol import Call, Op, decode
from boardwork._grading.run.subject import Subject

if TYPE_CHECKING:
    from boardwork._core import _PieceFault

Square = tuple[int, int]

# What a wrong answer means, by the symptom or else by the rule.
_MEANINGS = {
    "off-board constructor": "the constructor accepts a square off the board",
    "back-row constructor": "the constructor accepts a pawn on its own back row",
    "moves": "canMove is wrong about which squares it can move to",
    "kills": "canKill is wrong about which opponents it can kill",
    "class": "{method} returns {actual} where it should return {expected}",
    "off-board": "canMove accepts a square off the board",
    "own-color": "canKill accepts a piece of its own colour",
    "return-values": "{method} returns {actual} where it should return {expected}",
    "no-side-effects": "{method} changes a piece, which shows in a later call",
    "no-side-effects constructor": "making a second piece changes the first: they share their data",
}
_JAVA_WORDS = {"True": "true", "False": "false"}


def word(
    found: "_PieceFault", subject: Subject, submission: Submission, is_java: bool
) -> Fault | None:
    """The fault, unless it was a lost process that did not happen again."""
    rule, method, symptom, expected = (
        found[key] for key in ("rule", "method", "symptom", "expected")
    )
    result = subject.confirm(found["calls"])
    error = result.error if result else None
    repeated = result is not None and expected != ("an exception" if error else result.text)
    if not repeated and symptom in ("stuck", "died", "memory"):
        return None
    actual = result.text if result and repeated else "something else"
    if is_java:
        expected, actual = (_JAVA_WORDS.get(text, text) for text in (expected, actual))
    location = submission.locate(error.file, error.line) if error else None
    getter = subject.color_getters.get(found["pieces"][0], "getColor")
    if method == "getColor" and error and not location:
        problem = "there is no getter that returns the Color, such as getColor"
    elif symptom in ("wrong", "off-board", "back-row"):
        keys = (f"{symptom} {method}", f"{rule} {method}", rule, rule.partition("-")[2])
        meaning = next(_MEANINGS[key] for key in keys if key in _MEANINGS)
        problem = meaning.format(
            method=getter if method == "getColor" else method, actual=actual, expected=expected
        )
    else:
        name = "the constructor" if method == "constructor" else method
        where = " for a square that it should accept" * (expected == "a new piece")
        problem = f"{name} {mishap(symptom, error, 'throws' if is_java else 'raises')}{where}"
    calls = decode(found["calls"])
    exits = bool(error and error.type == "SystemExit")
    return Fault(
        rule,
        f"In {listed(found['pieces'])}, {problem}." + f" {UNREPEATABLE}" * (not repeated),
        _script(calls, expected, getter, is_java, exits),
        expected,
        actual,
        location,
        _diagram((calls[0][3], calls[0][4]), *found["squares"]) if found["squares"] else None,
        found["count"],
    )


def first_use(name: str, method: str | None, is_java: bool) -> str:
    """A line that needs a class, or one of its methods, to exist with the right types."""
    piece = f"{'new ' * is_java}{name}(1, 1, Color.WHITE)"
    victim = f"{'(ChessPiece) ' * is_java}{piece}"
    arguments = {"canMove": "2, 1", "canKill": victim}.get(method or "", "")
    call = f"{piece}.{method}({arguments})" if method else piece
    if not is_java:
        return call
    return f"{'boolean' if arguments else 'int'} answer = {call};" if method else f"{call};"


def _script(calls: list[Call], expected: str, getter: str, is_java: bool, exits: bool) -> str:
    """The calls as code."""
    lines: list[str] = []
    names, made = ["", ""], 0
    # A single question needs no variables.
    inline = len(calls) <= 2 + (calls[-1][0] == Op.CAN_KILL)
    for op, slot, a, b, c, d in calls:
        if op != Op.NEW_PIECE:
            forms = {
                Op.ROW: "getRow()",
                Op.COLUMN: "getColumn()",
                Op.COLOR: f"{getter}()",
                Op.CAN_MOVE: f"canMove({a}, {b})",
                Op.CAN_KILL: f"canKill({names[1]})",
            }
            lines.append(f"{names[slot]}.{forms[op]}")
            continue
        names[slot] = f"{'new ' * is_java}{PIECES[a]}({b}, {c}, Color.{('BLACK', 'WHITE')[d]})"
        if not inline:
            name = ("piece", "other")[slot] + (str(made) if made > 1 else "")
            lines.append(f"{PIECES[a] + ' ' if is_java else ''}{name} = {names[slot]}")
            names[slot], made = name, made + 1
    *setup, last = lines or names[:1]
    check = _java_check(last, expected) if is_java else _python_check(last, expected, exits)
    return "\n".join([*(line + ";" * is_java for line in setup), *check])


def _python_check(call: str, expected: str, exits: bool) -> list[str]:
    if expected == "an exception":
        return [
            "try:",
            f"    {call}",
            "except Exception:",
            "    pass",
            "else:",
            "    assert False, 'it was accepted'",
        ]
    if expected != "a new piece":
        call = f"assert {call} {'is' if expected in ('True', 'False') else '=='} {expected}"
    return must_not_exit(call) if exits else [call]


def _java_check(call: str, expected: str) -> list[str]:
    # Not `assert`, which Java skips unless it is switched on.
    if expected == "an exception":
        return [
            "try {",
            f"    {call};",
            '    throw new AssertionError("it was accepted");',
            "} catch (Exception expected) {",
            "}",
        ]
    if expected == "a new piece":
        return [f"{call};"]
    wrong = {"true": f"!{call}", "false": call}.get(expected, f"{call} != {expected}")
    return [f'if ({wrong}) throw new AssertionError("expected {expected}");']


def _diagram(piece: Square, expected: list[Square], actual: list[Square]) -> str:
    """Two boards side by side, with a margin if the piece reaches off the board."""
    outside = any(not 0 <= number < 8 for square in actual for number in square)
    span = range(-2, 10) if outside else range(8)
    width = 3 if outside else 2

    def board(title: str, squares: list[Square]) -> list[str]:
        def mark(square: Square) -> str:
            empty = "." if all(0 <= number < 8 for number in square) else " "
            return "@" if square == piece else "*" if square in squares else empty

        rows = [[str(row), *(mark((row, column)) for column in span)] for row in reversed(span)]
        rows.append(["", *map(str, span)])
        return [
            f"{'':{2 * width - 1}}{title}",
            *("".join(it.rjust(width) for it in row) for row in rows),
        ]

    pairs = zip(board("expected", expected), board("actual", actual), strict=True)
    lines = [f"{left:{width * (len(span) + 1) + 4}}{right}".rstrip()[1:] for left, right in pairs]
    return "\n".join([*lines, "@ is the piece, and * a square where the answer is true"])
