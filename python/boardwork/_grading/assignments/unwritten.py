"""Reports the methods that are still as a starter file has them, in one fault."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from boardwork._grading.hints.case import Case
from boardwork._grading.languages.language import CONSTRUCTOR, Function, Solution
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault, get_other_rules
from boardwork._text import join_names, printable


class Unwritten:
    """Those of the assignment's methods that have no code in a solution."""

    def __init__(self, solution: Solution, wanted: Iterable[tuple[str, str]]) -> None:
        """`wanted` has the student's names for each class and each of its methods."""
        self._solution = solution
        found = dict.fromkeys(self._find(cls, method) for cls, method in wanted)
        self._stubs = [it for it in found if it and it.is_unwritten]

    def _find(self, cls: str, method: str) -> Function | None:
        name = CONSTRUCTOR if method in (cls, "constructor") else method
        return self._solution.find_method(cls, name)

    def includes(self, cls: str, method: str) -> bool:
        return self._find(cls, method) in self._stubs

    def fold(self, findings: Findings, cases: Sequence[Case | None]) -> Findings:
        """Replaces the faults of those methods by one. The rules fail as they would have.

        `cases` go with the first of the faults. The rest are about the object's data.
        """
        if not self._stubs or not findings.faults:
            return findings
        # Such a rule may keep some points, which it would not if it only shared a fault.
        uncertain = {fault.rule for fault in findings.faults if get_other_rules(fault)}
        folded, kept = list[tuple[int, Fault]](), list[Fault]()
        for number, fault in enumerate(findings.faults):
            case = cases[number] if number < len(cases) else None
            if fault.rule in uncertain:
                kept.append(fault)
            elif case and (stub := self._find(case.cls, case.method)) in self._stubs:
                folded.append((self._stubs.index(stub), fault))
            elif number >= len(cases) and self._stubs[0].name == CONSTRUCTOR:
                folded.append((len(self._stubs), fault))
            elif case and self.includes(case.cls, case.last_method):
                # Its script would fail only because that method is not written.
                kept.append(replace(fault, reproduce=None, expected=None, actual=None))
            else:
                kept.append(fault)
        if not folded:
            return replace(findings, faults=kept, notes=[*findings.notes, self._describe()])
        hidden = self._solution.edition.hidden_rules
        _, first = min(folded, key=lambda pair: (pair[1].rule in hidden, pair[0]))
        one = Fault(first.rule, self._describe(), first.reproduce, first.expected, first.actual)
        rules = {fault.rule for _, fault in folded}
        shared = {
            rule: first.rule if it in rules else it for rule, it in findings.shared_faults.items()
        }
        shared |= dict.fromkeys(rules, first.rule)
        del shared[first.rule]
        return replace(findings, faults=[one, *kept], shared_faults=shared)

    def _describe(self) -> str:
        parts = self._list_groups()
        advice = "Write one at a time, and grade again after each."
        if not self._stubs[1:]:
            advice = "Write it, and grade again."
        return printable(f"Not written yet: {'; '.join(parts)}. {advice}")

    def _list_groups(self) -> Iterator[str]:
        """Such as "canMove and canKill in Rook and Pawn", for classes that lack the same."""
        names: dict[str, list[str]] = {}
        for stub in self._stubs:
            name = "the constructor" if stub.name == CONSTRUCTOR else stub.name
            names.setdefault(stub.owner, []).append(name)
        groups: dict[str, list[str]] = {}
        for owner, own in names.items():
            groups.setdefault(join_names(own), []).append(owner)
        return (f"{methods} in {join_names(owners)}" for methods, owners in groups.items())
