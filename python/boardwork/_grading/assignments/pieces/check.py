"""The chess-piece assignment: finds the classes, checks their form, and has them examined."""

import re
from dataclasses import replace
from pathlib import Path

from boardwork import _core
from boardwork._grading.assignments.pieces import messages as piece_faults
from boardwork._grading.assignments.wording import listed, nearest, other_edition, out_of_time
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.java import build as java_code
from boardwork._grading.languages.python import build as python_code
from boardwork._grading.model.report import Fault
from boardwork._grading.model.rubric import EDITIONS, PIECES, Findings
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.replies import Class, Outline
from boardwork._grading.run.subject import Subject

# Each method, the part of a piece's rules that needs it, and its signature in Java.
METHODS = {
    "getRow": ("class", "int getRow()"),
    "getColumn": ("class", "int getColumn()"),
    "canMove": ("moves", "boolean canMove(int, int)"),
    "canKill": ("kills", "boolean canKill(ChessPiece)"),
}
_PARTS = ("class", "moves", "kills")


def check(submission: Submission, edition: str, scratch: Path, settings: Settings) -> Findings:
    sources = _find(submission)
    if len(sources) == 1:  # Of several, one that is too large costs only its own piece.
        submission.require_readable(sources[0])
    is_java = sources[0].suffix == ".java"
    tests = sum(map(submission.is_test, submission.sources))
    handed_in = (
        f"{tests} test file{'s were' if tests > 1 else ' was'}" if tests else "No tests were"
    )
    findings = Findings(notes=submission.encoding_notes(sources))
    findings.notes.append(
        f"{handed_in} handed in. The assignment asks for tests; they are not graded."
    )
    if is_java:
        subject, findings.faults = java_code.prepare(submission, sources, scratch, settings)
    else:
        subject = python_code.prepare(submission, sources, scratch, settings)
    with subject:
        outline = subject.load()
        if outline and outline.used_reference:
            findings.stop(python_code.USES_REFERENCE, edition)
            return findings
        if not is_java:
            findings.faults = python_code.import_faults(submission, subject, outline)
        exam = _Exam(submission, outline or Outline({}, (), False), edition, is_java, findings)
        exam.run(subject)
    return findings


def _find(submission: Submission) -> list[Path]:
    """The Java files to compile, or the Python files to import."""
    code = submission.code()
    if submission.named and submission.named.suffix != ".java":
        return [submission.named]
    homes: list[Path] = []
    copies: set[Path] = set()
    for name in (*PIECES, "ChessPiece", "Color"):
        candidates = [path for path in code if submission.defines(path, name)]
        if candidates:
            homes.append(submission.best(f"a class {name}", candidates))
            copies.update(candidates)
    java = [it for it in code if it.suffix == ".java" and it.name != "module-info.java"]
    if java and (not homes or homes[0].suffix == ".java"):
        # A folder of old copies holds old copies of the helpers too.
        stale = {it.parent for it in copies} - {it.parent for it in homes}
        return [it for it in java if it in homes or not (it in copies or it.parent in stale)]
    python = [path for path in homes or code[:1] * (len(code) == 1) if path.suffix != ".java"]
    if not python:
        raise submission.missing("chess pieces in the submission")
    return list(dict.fromkeys(python))


class _Exam:
    def __init__(
        self,
        submission: Submission,
        outline: Outline,
        edition: str,
        is_java: bool,
        findings: Findings,
    ) -> None:
        self.submission, self.classes = submission, outline.classes
        self.edition, self.is_java, self.findings = edition, is_java, findings
        self.present = [name for name in PIECES if name in self.classes]

    def run(self, subject: Subject) -> None:
        self._check_presence()
        if not self.present:
            absent = Fault("import", "The submission defines none of the pieces.")
            faults = self.findings.faults
            self.findings.faults = [fault for fault in faults if fault.rule == "import"] or [absent]
            self.findings.stop(self.findings.faults.pop(0), self.edition)
            return
        self._check_interface()
        usable = self._check_constructors()
        misnamed = self._check_methods()
        outcome = _core._examine_pieces(subject, self.edition == "double-step", usable)
        findings = self.findings
        findings.calls, findings.complete = subject.calls, not outcome["out_of_time"]
        findings.coverage.append(
            f"{', '.join(usable) or 'no piece'}: each colour and square, asked about every square"
            + ", until time ran out" * outcome["out_of_time"]
        )
        for found in outcome["faults"]:
            pieces = [name for name in found["pieces"] if (name, found["method"]) not in misnamed]
            if pieces and (
                fault := piece_faults.word(found, subject, self.submission, self.is_java)
            ):
                findings.faults.append(fault)
        order = [rule.name for rule in EDITIONS[self.edition]]
        findings.faults.sort(key=lambda fault: order.index(fault.rule))
        if outcome["other_edition"]:
            self._tell_other_edition()
        self._block_untried(outcome["tried"], subject.settings)
        for method in outcome["own_square"]:
            findings.notes.append(
                f"{method} does not answer false for the piece's own square. "
                "The assignment leaves that open, so it costs nothing."
            )
        if names := sorted(set(subject.color_getters.values()) - {"getColor"}):
            findings.notes.append(
                f"The colour's getter is {listed(names)}. Any name will do; ours is getColor."
            )

    def _block(self, pieces: list[str], parts: tuple[str, ...], rule: str) -> None:
        for name in pieces:
            for part in parts:
                self.findings.blocked.setdefault(f"{name.lower()}-{part}", rule)

    def _fault_in(self, pieces: list[str], method: str | None, message: str) -> None:
        """One fault in a method, or else in the class itself, however many pieces share it."""
        part = METHODS[method][0] if method else "class"
        rule = "interface" if len(pieces) > 1 else f"{pieces[0].lower()}-{part}"
        script = piece_faults.first_use(pieces[0], method, self.is_java)
        self.findings.faults.append(Fault(rule, message, script))
        self._block(pieces, (part,) if method else _PARTS, rule)

    def _is_unloaded(self, name: str) -> bool:
        """Whether a class is in the sources, but a fault kept it from loading."""
        sources = self.submission.sources
        return any(fault.rule == "import" for fault in self.findings.faults) and any(
            self.submission.defines(path, name) for path in sources
        )

    def _hint(self, name: str) -> str:
        code = "\n".join(self.submission.sources.values())
        defined = re.findall(r"\b(?:class|interface|enum) +(\w{1,60})", code)[:500]
        return nearest(name, {*defined} - {*PIECES, "ChessPiece", "Color"})

    def _check_presence(self) -> None:
        for name in PIECES:
            if name in self.present:
                continue
            if self._is_unloaded(name):
                self._block([name], _PARTS, "import")
            elif name == "King" and self.edition == "single-step":
                self.findings.notes.append(
                    "There is no King. This edition needs none, so its rules pass."
                )
            else:
                self._fault_in([name], None, f"There is no class {name}.{self._hint(name)}")

    def _check_interface(self) -> None:
        common, color = self.classes.get("ChessPiece"), self.classes.get("Color")
        problems = []
        if common is None:
            problems.append(f"There is no ChessPiece.{self._hint('ChessPiece')}")
        elif self.is_java and common.kind != "interface":
            problems.append("ChessPiece is a class. The assignment asks for an interface.")
        elif outsiders := [name for name in self.present if not self.classes[name].implements]:
            problems.append(f"ChessPiece is not implemented by {listed(outsiders)}.")
        elif self.is_java:
            offered = self.classes[self.present[0]].methods
            if absent := [
                name for name in METHODS if name in offered and name not in common.methods
            ]:
                problems.append(f"The interface ChessPiece does not declare {listed(absent)}.")
        if color is None:
            problems.append(f"There is no enum Color.{self._hint('Color')}")
        elif color.kind != "enum":
            problems.append("Color is not an enum.")
        elif sorted(color.constants) != ["BLACK", "WHITE"]:
            found = listed(color.constants or ["nothing"])
            problems.append(f"Color must have exactly BLACK and WHITE, but has {found}.")
        self.findings.faults += [Fault("interface", problem) for problem in problems]

    def _check_constructors(self) -> list[str]:
        """The pieces that can be made from a row, a column and a colour."""
        colors = [
            name for name, cls in self.classes.items() if {"BLACK", "WHITE"} <= set(cls.constants)
        ]
        fits = re.compile(
            rf"\((int|Integer), (int|Integer), ({'|'.join(map(re.escape, colors))})\)"
        )
        misfits: dict[str, list[str]] = {}
        for name in self.present if self.is_java else ():
            constructors = self.classes[name].constructors
            if (
                not any(map(fits.fullmatch, constructors))
                and "(int, int, Color)" not in constructors
            ):
                misfits.setdefault(" or ".join(constructors), []).append(name)
        for takes, pieces in misfits.items():
            message = f"In {listed(pieces)}, the constructor takes {takes}, not (int, int, Color)."
            self._fault_in(pieces, None, message)
        if not colors or not (self.is_java or "Color" in colors):
            self._block(self.present, _PARTS, "interface")
            return []
        return [name for name in self.present if not any(name in it for it in misfits.values())]

    def _check_methods(self) -> set[tuple[str, str]]:
        """The pieces and methods that have a wrong name or type."""
        misnamed = set()
        for method in METHODS:
            complaints: dict[str, list[str]] = {}
            for name in self.present:
                if complaint := self._complaint(self.classes[name], method):
                    complaints.setdefault(complaint, []).append(name)
                    misnamed.add((name, method))
            for complaint, pieces in complaints.items():
                self._fault_in(pieces, method, f"In {listed(pieces)}, {complaint}")
        return misnamed

    def _complaint(self, cls: Class, method: str) -> str | None:
        if method not in cls.methods:
            others = set(cls.methods) - {*METHODS, "getColor"}
            return (
                f"there is no {'public ' * self.is_java}method {method}.{nearest(method, others)}"
            )
        wanted = METHODS[method][1]
        declared = [it for it in cls.signatures if f" {method}(" in it]
        unboxed = [it.replace("Integer", "int").replace("Boolean", "boolean") for it in declared]
        # Without a ChessPiece, which is a fault already, canKill has to take something else.
        excused = method == "canKill" and "ChessPiece" not in self.classes
        if self.is_java and wanted not in unboxed and not excused:
            return f"{method} is declared as `{declared[0]}`. It must be `{wanted}`."
        return None

    def _tell_other_edition(self) -> None:
        other = "double-step" if self.edition == "single-step" else "single-step"
        faults = self.findings.faults
        for fault in [fault for fault in faults if fault.rule == "pawn-moves"][:1]:
            faults.remove(fault)
            faults.insert(0, replace(fault, message=other_edition(other)))

    def _block_untried(self, tried: list[str], settings: Settings) -> None:
        findings = self.findings
        failed = [fault.rule for fault in findings.faults]
        excused = (
            "import",
            "interface",
            *(f"king-{part}" for part in _PARTS if "King" not in self.present),
        )
        untried = [
            it.name
            for it in EDITIONS[self.edition]
            if it.name not in (*tried, *excused, *failed, *findings.blocked)
        ]
        if not findings.complete:
            never = f" Not tried at all: {', '.join(untried)}." if untried else ""
            findings.notes.append(f"{out_of_time(settings)} Some calls were left out.{never}")
            return
        for rule in untried:
            piece = rule.partition("-")[0]
            findings.block(
                rule, (f"{piece}-class", f"{piece}-moves", "no-side-effects", "interface", *failed)
            )
