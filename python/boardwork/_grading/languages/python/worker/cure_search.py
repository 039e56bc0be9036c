"""Searches for cures: small changes to the student's code that make a fault go away."""

import ast
import contextlib
from collections.abc import Generator
from typing import Any, NamedTuple

from . import calling, curing, editing, guard, inspection, loading, protocol
from .observing import REQUEST_SIZE, run_script
from .steps import StepCounter

# Twenty million steps take about a second.
_STEPS_PER_FAULT = 16_000_000
_STEPS_FOR_CHECKS = 2_500_000
"""A slow solution is tried on as many of the checks as fit in this."""
_FEWEST_CHECKS = 10
"""With fewer than this, a change that does harm would pass for a cure."""
_SLOWDOWN = 4
"""Changed code is taken to be endless if it needs so many times as many steps."""
_SAMPLE_STEP = 15
"""Every change is first tried on one in so many of the checks. Most bad changes fail there."""
_HARMLESS = (protocol.NOTHING, protocol.MISPRINT)
"""After such a wrong answer, a game may still be in step."""

Sort = tuple[int, int, int, str | None]
"""What makes two mistakes alike: the operation, both answers, and the rule that should refuse."""


class _Check(NamedTuple):
    script: bytes
    right: list[int]
    getters: list[int]
    rules: dict[int, str]
    """By index, the rule of a call that should be refused for one reason."""

    @classmethod
    def read(cls, job: dict[str, Any]) -> "_Check":
        rules = dict([job["refusal"]] if job["refusal"] else [])
        return cls(bytes.fromhex(job["script"]), job["answers"], job["getters"], rules)

    def list_mistakes(self, caller: calling.Caller) -> tuple[dict[int, Sort], int]:
        """The mistakes by index, and how many calls are made before the game is out of step."""
        answers, mistakes = run_script(caller, self.script), dict[int, Sort]()
        for index, (actual, right) in enumerate(zip(answers, self.right, strict=True)):
            if actual != right:
                operation = self.script[index * REQUEST_SIZE]
                mistakes[index] = operation, right, actual, self.rules.get(index)
                if index not in self.getters and actual & 255 not in _HARMLESS:
                    return mistakes, index + 1
        return mistakes, len(answers)


class _Baseline(NamedTuple):
    """How the unchanged code does on one check."""

    check: _Check
    mistakes: dict[int, Sort]
    calls_in_step: int


class _Fault(NamedTuple):
    cases: list[tuple[bytes, int]]
    """Scripts, each with the right answer to its last call. The report shows the first."""
    sorts: set[Sort]
    """Those of the checks' mistakes that are like it."""
    steps: float
    """What its first script costs."""
    has_many_cases: bool
    """Whether it shows in more than one script or check."""
    can_see_harm: bool
    """Whether the checks would notice a change that goes too far."""


class _Search:
    def __init__(self, caller: calling.Caller, counter: StepCounter, job: dict[str, Any]) -> None:
        self._caller, self._counter = caller, counter
        checks = list(map(_Check.read, job["checks"]))
        # Any first part of this order has checks of every kind.
        checks = [it for start in range(_SAMPLE_STEP) for it in checks[start::_SAMPLE_STEP]]
        first_script = bytes.fromhex(job["faults"][0]["cases"][0][0])
        script = b"".join([first_script, *(check.script for check in checks[:5])])
        starts = range(0, len(script), REQUEST_SIZE)
        counter.calibrate(run_script(caller, script[it : it + REQUEST_SIZE]) for it in starts)
        self._baselines = []
        with counter.limited(_STEPS_FOR_CHECKS):
            for check in checks:
                baseline = _Baseline(check, *check.list_mistakes(caller))
                if counter.has_run_out:
                    break
                self._baselines.append(baseline)
        self.faults = list(map(self._read_fault, job["faults"]))
        self.has_enough_checks = len(self._baselines) >= min(_FEWEST_CHECKS, len(checks))

    def _read_fault(self, job: dict[str, Any]) -> _Fault:
        cases = [(bytes.fromhex(script), right) for script, right in job["cases"]]
        (script, right), before = cases[0], self._counter.steps
        with self._counter.limited(_STEPS_PER_FAULT):
            own = script[-REQUEST_SIZE], right, run_script(self._caller, script)[-1]
        alike = {it for old in self._baselines for it in old.mistakes.values() if it[:3] == own}
        sorts = {it for it in alike if it[3] == job["rule"]} or {it for it in alike if not it[3]}
        steps = self._counter.steps - before
        has_many_cases, can_see_harm = bool(cases[1:] or sorts), self._can_see_harm(own[0], own[2])
        return _Fault(cases, sorts or {(*own, None)}, steps, has_many_cases, can_see_harm)

    def _can_see_harm(self, operation: int, actual: int) -> bool:
        """After a wrong start, few games get far, and True may never be given where it is right.
        Then `return False` would cure a move that is accepted, and spoil nothing."""
        verdicts = [
            index < old.calls_in_step and index not in old.mistakes
            for old in self._baselines
            for index, right in enumerate(old.check.right)
            if (old.check.script[index * REQUEST_SIZE], right) == (operation, actual)
        ]
        return 4 * sum(verdicts) >= len(verdicts)

    def is_fixed(self, fault: _Fault) -> bool:
        """Whether the code as it is now answers rightly in all of a fault's cases."""
        limits = (_SLOWDOWN * fault.steps, _STEPS_FOR_CHECKS * _SLOWDOWN)
        for limit, cases in zip(limits, (fault.cases[:1], fault.cases[1:]), strict=True):
            with self._counter.limited(limit):
                if any(run_script(self._caller, it)[-1] != right for it, right in cases):
                    return False
        return True

    def count_mistakes_left(self, cured: list[_Fault]) -> int | None:
        """How many mistakes the code as it is now makes in the checks. None unless the faults that
        it has not cured account for them all."""
        others = {sort for fault in self.faults if fault not in cured for sort in fault.sorts}
        banned = {sort for fault in cured for sort in fault.sorts} - others
        known = others.union(*(old.mistakes.values() for old in self._baselines)) - banned
        must_be_right, count = not others or not all(it.can_see_harm for it in cured), 0
        with self._counter.limited(_STEPS_FOR_CHECKS * _SLOWDOWN):
            for old in self._baselines:
                mistakes, _ = old.check.list_mistakes(self._caller)
                for index, sort in mistakes.items():
                    is_new = index < old.calls_in_step and old.mistakes.get(index) != sort
                    if is_new or sort not in known or must_be_right:
                        return None
                count += len(mistakes)
        return count


def search(
    caller: calling.Caller, units: list[editing.Unit], job: dict[str, Any]
) -> dict[str, object]:
    """Tries changes to each fault's lines, until one is a cure or the fault's steps are spent.

    A change cures a fault if all its cases come right, no mistake like it is left in the checks,
    and no other answer there gets worse. If no other fault is left, or few games get far, every
    answer must be right. While any is wrong, a change may pass by chance, so it counts only on a
    line that is suspect for another reason, and for a fault with more than one case.
    The reply is `Cures` in `replies.py`.
    """
    guard.forbid_side_effects()
    counter, cures = StepCounter(units), list[dict[str, Any]]()
    with counter.installed():
        search = _Search(caller, counter, job)
        new_object = search.faults[0].cases[0][0][:REQUEST_SIZE]

        def inspect_members() -> object:
            with counter.limited(_STEPS_FOR_CHECKS):
                run_script(caller, new_object)
            return inspection.describe_members(caller.objects[0], set())

        members = inspect_members()
        for number, fault in enumerate(search.faults if search.has_enough_checks else ()):
            limit, lines = counter.steps + _STEPS_PER_FAULT, job["faults"][number]["lines"]
            changes = _try_changes(units, lines, job["answers"], caller.importer.root)
            with contextlib.closing(changes):
                for file, line, passed, is_suspect, unit in changes:
                    is_done = any(
                        number in it["faults"] and it["members"] == members for it in cures
                    )
                    if is_done or counter.steps > limit:
                        break
                    with contextlib.suppress(Exception), counter.recompiled(unit):
                        if not search.is_fixed(fault):
                            continue
                        cured = [it for it in search.faults if it is fault or search.is_fixed(it)]
                        left = search.count_mistakes_left(cured)
                        if left == 0 or (left and is_suspect and fault.has_many_cases):
                            cure = {"place": [file, line], "passed": passed, "mistakes_left": left}
                            numbers = [n for n, it in enumerate(search.faults) if it in cured]
                            cures.append(cure | {"faults": numbers, "members": inspect_members()})
    return {"cures": cures, "members": members}


def _try_changes(
    units: list[editing.Unit], lines: list[Any], answers: list[str], root: str
) -> Generator[tuple[str, int, int, bool, editing.Unit], None, None]:
    """At each yield, one unit's tree has one change. After the given lines come the constants."""
    trees: list[ast.AST] = [unit.node for unit in units]
    constants = [
        (loading.make_relative(unit.path, root), unit.node.lineno, True)
        for unit in units
        if isinstance(unit.node, ast.Assign)
        if not any(isinstance(node, ast.Call) for node in ast.walk(unit.node))
    ]
    vocabularies: dict[int, curing.Vocabulary] = {}
    for file, line, is_suspect in [*lines, *constants]:
        for number, unit in enumerate(units):
            is_inside = unit.node.lineno <= line <= (unit.node.end_lineno or 0)
            if is_inside and loading.make_relative(unit.path, root) == file:
                if number not in vocabularies:
                    vocabularies[number] = curing.Vocabulary.collect(unit.node, trees, answers)
                with contextlib.closing(
                    curing.try_changes(unit.node, line, vocabularies[number])
                ) as changes:
                    yield from ((file, *changed, is_suspect, unit) for changed in changes)
