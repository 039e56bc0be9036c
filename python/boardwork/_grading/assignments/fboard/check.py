"""The FBoard assignment: finds the file, has the core examine the class, and checks its form."""

from pathlib import Path
from typing import TYPE_CHECKING

from boardwork import _core
from boardwork._grading.assignments.fboard import messages as board_faults
from boardwork._grading.assignments.wording import nearest, out_of_time
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.python import build as python_code
from boardwork._grading.model.report import Fault, printable
from boardwork._grading.model.rubric import Findings
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.replies import Class
from boardwork._grading.run.subject import Subject

if TYPE_CHECKING:
    from boardwork._core import _BoardOutcome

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
    submission.require_readable(file)
    findings = Findings(notes=submission.encoding_notes(submission.code()))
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
    code = [path for path in submission.code() if path.suffix != ".java"]
    for candidates in (
        [path for path in code if path == submission.named],
        [path for path in code if path.name == "FBoard.py"],
        [path for path in code if submission.defines(path, "FBoard")],
        [path for path in code if "fboard" in path.name.lower()],
        code if len(code) == 1 else [],
    ):
        if candidates:
            return submission.best("an FBoard", candidates)
    raise submission.missing("FBoard.py in the submission")


def _examine(
    subject: Subject, submission: Submission, cls: Class, edition: str, findings: Findings
) -> None:
    outcome = _core._examine_board(subject, edition, subject.settings.exhaustive)
    findings.calls, findings.complete = subject.calls, not outcome["out_of_time"]
    form, unseen = _check_form(subject, outcome["samples"])
    for found in outcome["faults"]:
        result = subject.confirm(found["calls"])
        if fault := board_faults.word(found, result, outcome, submission, cls):
            findings.faults.insert(0 if outcome["other_edition"] else len(findings.faults), fault)
        else:
            findings.notes.append(
                f"{found['method']} once gave no answer, but did when tried again."
            )
    failed = [fault.rule for fault in findings.faults if fault.rule != "import"]
    # What the time limit alone left untried costs nothing.
    causes = failed if findings.complete or outcome["crippled"] else []
    unreached = []
    for rule in outcome["untried"] + unseen:
        likely = (*_OBSTACLES.get(rule, ()), "start", "x-moves", "o-moves", "no-turns", *causes)
        if not findings.block(rule, [other for other in likely if other in causes]):
            unreached.append(rule)
    findings.faults += form
    _describe_coverage(outcome, unreached, subject.settings, findings)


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
            for name in members.names:
                if not name.startswith("_"):
                    public.setdefault(name, calls)
    if public:
        name, calls = next(iter(public.items()))
        moves = [line for line in board_faults.statements(calls) if "get_game_state" not in line]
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
