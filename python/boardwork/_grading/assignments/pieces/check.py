"""The chess-piece assignment: finds the classes, checks their form, and has them examined."""

import re
from dataclasses import replace
from pathlib import Path

from boardwork import _core
from boardwork._grading.assignments.pieces import messages, rules, script
from boardwork._grading.assignments.wording import nearest, other_edition, out_of_time
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages import LANGUAGES
from boardwork._grading.languages.language import Language, Program, Signature
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.rubric import IMPORT, Edition
from boardwork._grading.model.settings import Settings
from boardwork._grading.model.text import listed
from boardwork._grading.run.replies import Class
from boardwork._grading.run.subject import Subject

_WORDS = re.compile(rf"\b(ChessPiece|{'|'.join(rules.NAMES)})\b")


def resembles(submission: Submission, path: Path) -> bool:
    """Only this assignment is set in any language but the first."""
    is_usual = submission.wanted.kind_of(path) == LANGUAGES[0].sources
    return not is_usual or bool(_WORDS.search(submission.sources[path]))


def check(submission: Submission, edition: Edition, scratch: Path, settings: Settings) -> Findings:
    language = _language(submission)
    sources = language.select(submission, rules.CLASSES)
    if not sources:
        raise submission.missing("chess pieces in the submission")
    if len(sources) == 1:  # Of several, one that is too large costs only its own piece.
        submission.require_readable(sources[0])
    findings = Findings(edition, notes=[*submission.encoding_notes(sources), _on_tests(submission)])
    with language.load(submission, sources, scratch, settings) as program:
        findings.faults += program.faults
        _Exam(submission, program, language, findings).run(program.subject)
    return findings


def _language(submission: Submission) -> Language:
    """That of the named file, or else of most of the classes, or else of most of the code."""
    named = submission.named
    paths = [named] if named else submission.homes(rules.CLASSES) or submission.code()
    kinds = [submission.wanted.kind_of(path) for path in paths]
    return max(LANGUAGES, key=lambda language: kinds.count(language.sources))


def _on_tests(submission: Submission) -> str:
    tests = sum(map(submission.is_test, submission.sources))
    count = {0: "No tests were", 1: "1 test file was"}.get(tests, f"{tests} test files were")
    return f"{count} handed in. The assignment asks for tests; they are not graded."


class _Exam:
    def __init__(
        self, submission: Submission, program: Program, language: Language, findings: Findings
    ) -> None:
        self.submission, self.classes = submission, program.classes
        self.form, self.writer = language.form, language.writer
        self.edition, self.findings = findings.edition, findings
        self.present = [name for name in rules.NAMES if name in self.classes]

    def run(self, subject: Subject) -> None:
        self._check_presence()
        if not self.present:
            absent = Fault(IMPORT, "The submission defines none of the pieces.")
            faults = self.findings.faults
            self.findings.faults = [fault for fault in faults if fault.rule == IMPORT] or [absent]
            self.findings.stop(self.findings.faults.pop(0))
            return
        self._check_interface()
        usable = self._check_constructors()
        misnamed = self._check_methods()
        outcome = _core._examine_pieces(subject, self.edition.name, usable)
        findings = self.findings
        findings.calls, findings.complete = subject.calls, not outcome.out_of_time
        asked = (
            f"{', '.join(usable) or 'no piece'}: each colour and square, asked about every square"
        )
        findings.coverage.append(f"{asked}, until time ran out" if outcome.out_of_time else asked)
        for found in outcome.faults:
            if all((name, found.method) in misnamed for name in found.pieces):
                continue
            result = subject.confirm(found.requests)
            getter = subject.color_getters.get(found.pieces[0], "getColor")
            if fault := messages.word(found, result, getter, self.submission, self.writer):
                findings.faults.append(fault)
        order = self.edition.rule_names
        findings.faults.sort(key=lambda fault: order.index(fault.rule))
        if outcome.other_edition:
            self._tell_other_edition(outcome.other_edition)
        self._block_untried(outcome.tried, subject.settings)
        for method in outcome.own_square:
            findings.notes.append(
                f"{method} does not answer false for the piece's own square. "
                "The assignment leaves that open, so it costs nothing."
            )
        if names := sorted(set(subject.color_getters.values()) - {"getColor"}):
            findings.notes.append(
                f"The colour's getter is {listed(names)}. Any name will do; ours is getColor."
            )

    def _block(self, pieces: list[str], parts: tuple[rules.Part, ...], rule: str) -> None:
        for name in pieces:
            for part in parts:
                self.findings.blocked.setdefault(rules.of(name, part), rule)

    def _fault_in(self, pieces: list[str], method: Signature | None, message: str) -> None:
        """One fault in a method, or else in the class itself, however many pieces share it."""
        part: rules.Part = rules.METHODS[method] if method else "class"
        rule = rules.INTERFACE if len(pieces) > 1 else rules.of(pieces[0], part)
        use = script.first_use(pieces[0], method, self.writer)
        self.findings.faults.append(Fault(rule, message, use))
        self._block(pieces, (part,) if method else rules.PARTS, rule)

    def _is_unloaded(self, name: str) -> bool:
        """Whether a class is in the sources, but a fault kept it from loading."""
        sources = self.submission.sources
        return any(fault.rule == IMPORT for fault in self.findings.faults) and any(
            self.submission.defines(path, name) for path in sources
        )

    def _hint(self, name: str) -> str:
        code = "\n".join(self.submission.sources.values())
        defined = re.findall(r"\b(?:class|interface|enum) +(\w{1,60})", code)[:500]
        return nearest(name, {*defined} - {*rules.CLASSES})

    def _check_presence(self) -> None:
        for name in rules.NAMES:
            if name in self.present:
                continue
            if self._is_unloaded(name):
                self._block([name], rules.PARTS, IMPORT)
            elif name in rules.OPTIONAL[self.edition.name]:
                self.findings.notes.append(
                    f"There is no {name}. This edition needs none, so its rules pass."
                )
            else:
                self._fault_in([name], None, f"There is no class {name}.{self._hint(name)}")

    def _check_interface(self) -> None:
        common, color = self.classes.get("ChessPiece"), self.classes.get("Color")
        problems = []
        if common is None:
            problems.append(f"There is no ChessPiece.{self._hint('ChessPiece')}")
        elif not self.form.is_interface(common):
            problems.append("ChessPiece is a class. The assignment asks for an interface.")
        elif outsiders := [name for name in self.present if not self.classes[name].implements]:
            problems.append(f"ChessPiece is not implemented by {listed(outsiders)}.")
        else:
            offered = self.classes[self.present[0]].methods
            names = [it.name for it in rules.METHODS if it.name in offered]
            if absent := self.form.undeclared(common, names):
                problems.append(f"The interface ChessPiece does not declare {listed(absent)}.")
        if color is None:
            problems.append(f"There is no enum Color.{self._hint('Color')}")
        elif color.kind != "enum":
            problems.append("Color is not an enum.")
        elif sorted(color.constants) != ["BLACK", "WHITE"]:
            found = listed(color.constants or ["nothing"])
            problems.append(f"Color must have exactly BLACK and WHITE, but has {found}.")
        self.findings.faults += [Fault(rules.INTERFACE, problem) for problem in problems]

    def _check_constructors(self) -> list[str]:
        """The pieces that can be made from a row, a column and a colour."""
        colors = self.form.color_classes(self.classes)
        misfits: dict[str, list[str]] = {}
        for name in self.present:
            if takes := self.form.wrong_constructor(self.classes[name], colors):
                misfits.setdefault(takes, []).append(name)
        for takes, pieces in misfits.items():
            message = f"In {listed(pieces)}, the constructor takes {takes}, not (int, int, Color)."
            self._fault_in(pieces, None, message)
        if not colors:
            self._block(self.present, rules.PARTS, rules.INTERFACE)
            return []
        return [name for name in self.present if not any(name in it for it in misfits.values())]

    def _check_methods(self) -> set[tuple[str, str]]:
        """The pieces and methods that have a wrong name or type."""
        misnamed = set()
        for method in rules.METHODS:
            complaints: dict[str, list[str]] = {}
            for name in self.present:
                if complaint := self._complaint(self.classes[name], method):
                    complaints.setdefault(complaint, []).append(name)
                    misnamed.add((name, method.name))
            for complaint, pieces in complaints.items():
                self._fault_in(pieces, method, f"In {listed(pieces)}, {complaint}")
        return misnamed

    def _complaint(self, cls: Class, method: Signature) -> str | None:
        if method.name not in cls.methods:
            others = set(cls.methods) - {"getColor", *(it.name for it in rules.METHODS)}
            return self.form.no_method(method.name) + nearest(method.name, others)
        # Without a ChessPiece, which is a fault already, canKill has to take something else.
        if "ChessPiece" in method.parameters and "ChessPiece" not in self.classes:
            return None
        return self.form.wrong_signature(cls, method)

    def _tell_other_edition(self, other: str) -> None:
        faults = self.findings.faults
        for fault in [fault for fault in faults if fault.rule == rules.of("Pawn", "moves")][:1]:
            faults.remove(fault)
            faults.insert(0, replace(fault, message=other_edition(other)))

    def _block_untried(self, tried: list[str], settings: Settings) -> None:
        findings = self.findings
        failed = [fault.rule for fault in findings.faults]
        excused = (
            IMPORT,
            rules.INTERFACE,
            *(rules.of("King", part) for part in rules.PARTS if "King" not in self.present),
        )
        untried = [
            it.name
            for it in self.edition.rules
            if it.name not in (*tried, *excused, *failed, *findings.blocked)
        ]
        if not findings.complete:
            never = f" Not tried at all: {', '.join(untried)}." if untried else ""
            findings.notes.append(f"{out_of_time(settings)} Some calls were left out.{never}")
            return
        for rule in untried:
            owners = [
                it for it in rules.NAMES if rule in (rules.of(it, part) for part in rules.PARTS)
            ]
            own = [rules.of(it, part) for it in owners for part in rules.PARTS[:2]]
            findings.block(rule, (*own, rules.NO_SIDE_EFFECTS, rules.INTERFACE, *failed))
