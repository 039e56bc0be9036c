"""The FBoard assignment: finds the file, has the core examine the class, and words the faults."""

import struct
from pathlib import Path
from typing import TYPE_CHECKING

from boardwork import _core
from boardwork._grading import python_code
from boardwork._grading.replies import Class
from boardwork._grading.report import Fault, printable
from boardwork._grading.rubric import Findings
from boardwork._grading.settings import Settings
from boardwork._grading.subject import Result, Subject
from boardwork._grading.submission import Submission
from boardwork._grading.wording import (
    UNREPEATABLE,
    fold,
    mishap,
    must_not_exit,
    nearest,
    other_edition,
    out_of_time,
)

if TYPE_CHECKING:
    from boardwork._core import _BoardFault, _BoardOutcome

METHODS = ("move_x", "move_o", "get_game_state")

# What a wrong answer means, by rule and then by symptom. "" stands for any symptom.
_MEANINGS = {
    "start": {"state": "A new board says that the game is already won."},
    "no-turns": {"": "{method} insists on turns, but either side may move at any time."},
    "board-updates": {
        "": "A move by {method} leaves the board wrong, which shows in a later call."
    },
    "no-side-effects": {"": "{quiet_call} changes the board, which shows in a later call."},
    "independent-boards": {"": "Boards share their data: one board changes what another does."},
    "x-wins": {"missed": "x has reached its goal, but the state does not say 'X_WON'."},
    "o-wins": {
        "missed": "x has no move left, but the state does not say 'O_WON'.",
        "state": "The state says that o has won, though x can still move.",
    },
    "": {
        "refused": "{method} refuses a legal move.",
        "accepted": "{method} accepts a move although {reason}.",
        "state": "The state says that x has won, though x has not reached its goal.",
        "value": "{method} returns {actual} where it should return {expected}.",
    },
}
# Which faults leave a rule untried, the likeliest first.
_OBSTACLES = {
    "x-wins": ("return-values", "start", "x-moves", "board-updates"),
    "o-wins": ("return-values", "start", "o-moves", "x-moves", "board-updates"),
    "game-over": ("start", "x-wins", "o-wins"),
    "o-source": ("start", "o-moves"),
    "off-board-source": ("start", "o-moves"),
}


def check(submission: Submission, edition: str, scratch: Path, settings: Settings) -> Findings:
    file = _find(submission)
    findings = Findings(
        notes=submission.encoding_notes(
            it for it in submission.sources if not submission.is_test(it)
        )
    )
    with python_code.prepare(submission, [file], scratch, settings) as subject:
        outline = subject.load()
        if outline and outline.used_reference:
            findings.stop(python_code.USES_REFERENCE, edition)
            return findings
        findings.faults += python_code.import_faults(submission, subject, outline)
        if outline and "FBoard" in outline.classes:
            _examine(subject, submission, outline.classes["FBoard"], edition, findings)
        else:
            hint = nearest("FBoard", outline.classes if outline else ())
            absent = Fault("import", f"{printable(file.name)} defines no class FBoard.{hint}")
            explained = findings.faults and (submission.defines(file, "FBoard") or not hint)
            findings.stop(
                findings.faults.pop(0) if explained else absent, edition, spare=("file-name",)
            )
    if file.name != "FBoard.py":
        message = f"The file is named {printable(file.name)}. It must be named FBoard.py."
        findings.faults.append(Fault("file-name", message))
    return findings


def _find(submission: Submission) -> Path:
    code = [it for it in submission.sources if it.suffix != ".java" and not submission.is_test(it)]
    for candidates in (
        [path for path in code if path == submission.named],
        [path for path in code if path.name == "FBoard.py"],
        [path for path in code if submission.defines(path, "FBoard")],
        [path for path in code if "fboard" in path.name.lower()],
        code if len(code) == 1 else [],
    ):
        if candidates:
            file = submission.best("an FBoard", candidates)
            if file in submission.too_large:
                raise submission.too_large[file]
            return file
    raise submission.missing("FBoard.py in the submission")


def _examine(
    subject: Subject, submission: Submission, cls: Class, edition: str, findings: Findings
) -> None:
    outcome = _core._examine_board(subject, edition, subject.settings.exhaustive)
    findings.calls, findings.complete = subject.calls, not outcome["out_of_time"]
    form, unseen = _check_form(subject, outcome["samples"])
    for found in outcome["faults"]:
        result = subject.confirm(found["calls"])
        if fault := _word(found, result, outcome, submission, cls):
            findings.faults.insert(0 if outcome["other_edition"] else len(findings.faults), fault)
        else:
            findings.notes.append(
                f"{found['method']} once gave no answer, but did when tried again."
            )
    failed = [fault.rule for fault in findings.faults if fault.rule != "import"]
    untried = outcome["untried"] + unseen
    if not findings.complete and set(failed) <= {"return-values"}:
        failed = []
    for rule in untried if failed else ():
        likely = (*_OBSTACLES.get(rule, ()), "start", "x-moves", "o-moves", "no-turns", *failed)
        findings.blocked[rule] = next(other for other in likely if other in failed)
    findings.faults += form
    _describe_coverage(outcome, [] if failed else untried, subject.settings, findings)


def _word(
    found: "_BoardFault",
    result: Result | None,
    outcome: "_BoardOutcome",
    submission: Submission,
    cls: Class,
) -> Fault | None:
    """The fault in a beginner's words, unless it was a lost process that did not happen again."""
    rule, method, symptom, expected = (
        found[key] for key in ("rule", "method", "symptom", "expected")
    )
    repeated = result is not None and result.text != expected
    if not repeated and symptom in ("stuck", "died", "memory"):
        return None
    actual = result.text if result and repeated else "something else"
    error = result.error if result else None
    location = submission.locate(error.file, error.line) if error else None
    meanings = _MEANINGS.get(rule, {})
    if expected in ("'X_WON'", "'O_WON'") and symptom in ("state", "value"):
        symptom = "missed" if "missed" in meanings else symptom
    meaning = meanings.get("") or meanings.get(symptom) or _MEANINGS[""].get(symptom)
    if other := outcome["other_edition"]:
        message = other_edition(other)
    elif (
        method in METHODS
        and method not in cls.methods
        and error
        and error.type == "AttributeError"
        and not location
    ):
        message = (
            f"FBoard has no method {method}.{nearest(method, set(cls.methods) - set(METHODS))}"
        )
    elif method == "FBoard" and error and error.type == "TypeError" and not location:
        message = f"FBoard() must work with no arguments, but raises {error}."
        location = submission.locate(cls.file, cls.line)
    elif rule == "start" and symptom in ("refused", "accepted"):
        message = f"A new board seems to have {outcome['start']}, which is not the start."
    elif meaning:
        quiet_call = method if method == "get_game_state" else f"A move that {method} refuses"
        message = meaning.format(
            method=method,
            quiet_call=quiet_call,
            reason=found["reason"],
            actual=actual,
            expected=expected,
        )
    else:
        name = "FBoard()" if method == "FBoard" else method
        when = (
            f" when {found['reason']}"
            if found["reason"]
            else " on a legal move" * (expected == "True")
        )
        message = f"{name} {mishap(symptom, error)}{when}."
    return Fault(
        rule,
        message if repeated else f"{message} {UNREPEATABLE}",
        _script(found["calls"], expected, exits=bool(error and error.type == "SystemExit")),
        expected,
        actual,
        location and printable(location),
        None if expected == "a new board" else found["board"],
    )


def _statements(calls: bytes) -> list[str]:
    """The calls as Python. `src/grading/fboard/script.rs` numbers the operations."""
    names: dict[int, str] = {}
    lines = []
    for op, board, a, b, c, d in struct.iter_unpack("6b", calls):
        name = names.setdefault(board, f"fb{len(names) + 1}" if names else "fb")
        forms = (
            f".move_x({a}, {b})",
            f".move_o({a}, {b}, {c}, {d})",
            ".get_game_state()",
            " = FBoard()",
        )
        lines.append(name + forms[op - 1])
    return lines


def _script(calls: bytes, expected: str, *, exits: bool) -> str:
    *setup, last = _statements(calls)
    if expected != "a new board":
        last = f"assert {last} {'is' if expected in ('True', 'False') else '=='} {expected}"
    return "\n".join([*fold(setup), *([last] if not exits else must_not_exit(last))])


def _check_form(subject: Subject, samples: list[bytes]) -> tuple[list[Fault], list[str]]:
    """The faults in a board's data members, and the rules that there was no board to try on."""
    first = subject.members_after(samples[0])
    if first is None:
        return [], ["private-data", "list-of-lists"]
    faults = []
    public: dict[str, bytes] = {}
    for calls in samples:
        if subject.is_out_of_time and calls != samples[0]:
            break
        if members := subject.members_after(calls):
            changed = [
                name for name, digest in members.shared.items() if first.shared.get(name) != digest
            ]
            for name in [*members.own, *changed]:
                if not name.startswith("_"):
                    public.setdefault(name, calls)
    if public:
        name, calls = next(iter(public.items()))
        moves = [line for line in _statements(calls) if "get_game_state" not in line]
        message = (
            f"These data members are public: {', '.join(list(public)[:20])}. "
            "Start each name with an underscore."
        )
        faults.append(
            Fault("private-data", message, "\n".join([*moves, f"assert not hasattr(fb, {name!r})"]))
        )
    if not first.has_grid:
        faults.append(
            Fault("list-of-lists", "No data member of a new board is a list of 8 lists of 8.")
        )
    return faults, []


def _describe_coverage(
    outcome: "_BoardOutcome", untried: list[str], settings: Settings, findings: Findings
) -> None:
    findings.coverage += [
        f"{name}: {played:,} of {planned:,} scripts"
        for name, played, planned in outcome["coverage"]
    ]
    if outcome["toured"]:
        positions, all_positions, moves, all_moves = outcome["toured"]
        findings.coverage.append(
            f"exhaustive: {moves:,} of {all_moves:,} legal moves, "
            f"in {positions:,} of {all_positions:,} reachable positions"
        )
        findings.notes.append(
            "An exhaustive run is no proof: it reaches each position by few of its histories, "
            "and a class can hide state."
        )
    if outcome["out_of_time"]:
        short = [name for name, played, planned in outcome["coverage"] if played < planned]
        left_out = (
            f"Left out: some of the scripts for {'; '.join(short)}."
            if short
            else "Later checks were left out."
        )
        never = f" Not tried at all: {', '.join(untried)}." if untried else ""
        findings.notes.append(f"{out_of_time(settings)} {left_out}{never}")
