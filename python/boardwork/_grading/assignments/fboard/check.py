"""The FBoard assignment: finds the file, has the core examine the class, and checks its form."""

from pathlib import Path
from typing import TYPE_CHECKING

from boardwork import _core
from boardwork._grading.assignments.fboard import messages, rules, script
from boardwork._grading.assignments.wording import nearest, out_of_time
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.rubric import IMPORT, Edition
from boardwork._grading.model.settings import Settings
from boardwork._grading.model.text import printable
from boardwork._grading.run.replies import Class
from boardwork._grading.run.subject import Subject

if TYPE_CHECKING:
    from boardwork._core import _BoardOutcome, _BoardScript

# Which faults leave a rule untried, the likeliest first.
_OBSTACLES = {
    rules.X_WINS: (rules.RETURN_VALUES, rules.START, rules.X_MOVES, rules.BOARD_UPDATES),
    rules.O_WINS: (
        rules.RETURN_VALUES,
        rules.START,
        rules.O_MOVES,
        rules.X_MOVES,
        rules.BOARD_UPDATES,
    ),
    rules.GAME_OVER: (rules.START, rules.X_WINS, rules.O_WINS),
    rules.O_SOURCE: (rules.START, rules.O_MOVES),
    rules.OFF_BOARD_SOURCE: (rules.START, rules.O_MOVES),
}


def resembles(submission: Submission, path: Path) -> bool:
    return rules.CLASS.lower() in path.name.lower()


def check(submission: Submission, edition: Edition, scratch: Path, settings: Settings) -> Findings:
    file = _find(submission)
    submission.require_readable(file)
    findings = Findings(edition, notes=submission.encoding_notes(submission.code()))
    with PYTHON.load(submission, [file], scratch, settings) as program:
        findings.faults += program.faults
        if "FBoard" in program.classes:
            _examine(program.subject, submission, program.classes["FBoard"], edition.name, findings)
        else:
            hint = nearest("FBoard", program.classes)
            absent = Fault(IMPORT, f"{printable(file.name)} defines no class FBoard.{hint}")
            explained = findings.faults and (submission.defines(file, "FBoard") or not hint)
            findings.stop(findings.faults.pop(0) if explained else absent, spare=(rules.FILE_NAME,))
    if file.name != "FBoard.py":
        message = f"The file is named {printable(file.name)}. It must be named FBoard.py."
        findings.faults.append(Fault(rules.FILE_NAME, message))
    return findings


def _find(submission: Submission) -> Path:
    code = submission.code(PYTHON.sources)
    for candidates in (
        [path for path in code if path == submission.named],
        [path for path in code if path.name == "FBoard.py"],
        [path for path in code if submission.defines(path, "FBoard")],
        [path for path in code if resembles(submission, path)],
        code if len(code) == 1 else [],
    ):
        if candidates:
            return submission.best("an FBoard", candidates)
    raise submission.missing("FBoard.py in the submission")


def _examine(
    subject: Subject, submission: Submission, cls: Class, edition: str, findings: Findings
) -> None:
    outcome = _core._examine_board(subject, edition, subject.settings.exhaustive)
    findings.calls, findings.complete = subject.calls, not outcome.out_of_time
    form, unseen = _check_form(subject, outcome.samples)
    for found in outcome.faults:
        result = subject.confirm(found.script.requests)
        if fault := messages.word(found, result, outcome, submission, cls):
            findings.faults.insert(0 if outcome.other_edition else len(findings.faults), fault)
        else:
            findings.notes.append(f"{found.method} once gave no answer, but did when tried again.")
    failed = [fault.rule for fault in findings.faults if fault.rule != IMPORT]
    # What the time limit alone left untried costs nothing.
    causes = failed if findings.complete or outcome.crippled else []
    unreached = []
    for rule in outcome.untried + unseen:
        likely = (
            *_OBSTACLES.get(rule, ()),
            rules.START,
            rules.X_MOVES,
            rules.O_MOVES,
            rules.NO_TURNS,
            *causes,
        )
        if not findings.block(rule, [other for other in likely if other in causes]):
            unreached.append(rule)
    findings.faults += form
    _describe_coverage(outcome, unreached, subject.settings, findings)


def _check_form(subject: Subject, samples: "list[_BoardScript]") -> tuple[list[Fault], list[str]]:
    """The faults in a board's data members, and the rules that there was no board to try on."""
    first = subject.members_after(samples[0].requests)
    if first is None:
        return [], [rules.PRIVATE_DATA, rules.LIST_OF_LISTS]
    faults = []
    public: dict[str, _BoardScript] = {}
    for calls in samples:
        if subject.is_out_of_time and calls is not samples[0]:
            break
        if members := subject.members_after(calls.requests):
            for name in members.names:
                if not name.startswith("_"):
                    public.setdefault(name, calls)
    if public:
        name, calls = next(iter(public.items()))
        moves = script.statements(it for it in calls.calls if it.method != "get_game_state")
        message = (
            f"These data members are public: {', '.join(list(public)[:20])}. "
            "Start each name with an underscore."
        )
        faults.append(
            Fault(
                rules.PRIVATE_DATA,
                message,
                "\n".join([*moves, f"assert not hasattr(fb, {name!r})"]),
            )
        )
    if not first.has_grid:
        faults.append(
            Fault(rules.LIST_OF_LISTS, "No data member of a new board is a list of 8 lists of 8.")
        )
    return faults, []


def _describe_coverage(
    outcome: "_BoardOutcome", untried: list[str], settings: Settings, findings: Findings
) -> None:
    findings.coverage += [
        f"{it.family}: {it.played:,} of {it.planned:,} scripts" for it in outcome.coverage
    ]
    if toured := outcome.toured:
        extent = (
            f"{toured.moves:,} of {toured.all_moves:,} legal moves, "
            f"in {toured.positions:,} of {toured.all_positions:,} reachable positions"
        )
        findings.coverage.append(f"exhaustive: {extent}")
        findings.notes.append(
            f"The exhaustive run made {extent}. That is no proof: it reaches each position by "
            "few of its histories, and a class can hide state."
        )
    if outcome.out_of_time:
        short = [it.family for it in outcome.coverage if it.played < it.planned]
        left_out = (
            f"Left out: some of the scripts for {'; '.join(short)}."
            if short
            else "Later checks were left out."
        )
        never = f" Not tried at all: {', '.join(untried)}." if untried else ""
        findings.notes.append(f"{out_of_time(settings)} {left_out}{never}")
