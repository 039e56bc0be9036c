"""Searches for cures: small changes to the student's code that make a fault go away."""

import ast
import contextlib
from collections.abc import Generator
from typing import Any, Literal, NamedTuple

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

_Example = tuple[bytes, int]
"""A script, with the right answer to its last call."""


class _Check(NamedTuple):
    script: bytes
    right: list[int]
    getters: list[int]

    def judge(self, caller: calling.Caller) -> list[bool]:
        """Whether each answer is right, until the game is out of step."""
        verdicts = []
        for index, actual in enumerate(run_script(caller, self.script)):
            verdicts.append(actual == self.right[index])
            if not (verdicts[-1] or index in self.getters or actual & 255 in _HARMLESS):
                break
        return verdicts


class _Fault(NamedTuple):
    cases: list[_Example]
    """The report shows the first."""
    steps: float
    """What the first costs."""
    fewest_cases: float
    """How many of them a change must pass."""
    needs_complete_cure: bool
    """Whether a change that leaves any wrong answer in the checks could too easily be chance."""


class _Gain(NamedTuple):
    """What a change does to the checks, if it spoils none of their answers."""

    answers_put_right: int
    is_complete: bool
    """Whether every answer is then right."""


class _Search:
    def __init__(self, caller: calling.Caller, counter: StepCounter, job: dict[str, Any]) -> None:
        self._caller, self._counter = caller, counter
        checks = [_Check(bytes.fromhex(script), *rest) for script, *rest in job["checks"]]
        # Any first part of this order has checks of every kind.
        checks = [it for start in range(_SAMPLE_STEP) for it in checks[start::_SAMPLE_STEP]]
        first_script = bytes.fromhex(job["faults"][0]["cases"][0][0])
        script = b"".join([first_script, *(check.script for check in checks[:5])])
        starts = range(0, len(script), REQUEST_SIZE)
        counter.calibrate(run_script(caller, script[it : it + REQUEST_SIZE]) for it in starts)
        self._baselines: list[tuple[_Check, list[bool]]] = []
        """Each check, with the verdicts on the unchanged code."""
        with counter.limited(_STEPS_FOR_CHECKS):
            for check in checks:
                verdicts = check.judge(caller)
                if counter.has_run_out:
                    break
                self._baselines.append((check, verdicts))
        self.faults = [
            self._read_fault(it, has_others=bool(job["faults"][1:])) for it in job["faults"]
        ]
        self.has_enough_checks = len(self._baselines) >= min(_FEWEST_CHECKS, len(checks))

    def _read_fault(self, job: dict[str, Any], *, has_others: bool) -> _Fault:
        cases = list(dict.fromkeys((bytes.fromhex(it), right) for it, right in job["cases"]))
        (script, _), before = cases[0], self._counter.steps
        with self._counter.limited(_STEPS_PER_FAULT):
            actual = run_script(self._caller, script)[-1]
        steps = self._counter.steps - before
        # A bug may have been copied for each player or direction, so a change that passes only some
        # cases can still be at the right line. But many a wrong change refuses some illegal calls.
        fewest = len(cases) if job["is_illegal"] else len(cases) / 3
        may_be_partial = has_others or len(cases) > 1
        can_see_harm = self._can_see_harm(script[-REQUEST_SIZE], actual)
        return _Fault(cases, steps, fewest, not (may_be_partial and can_see_harm))

    def _can_see_harm(self, operation: int, actual: int) -> bool:
        """After a wrong start, few games get far, and True may never be given where it is right.
        Then `return False` would cure a move that is accepted, and spoil nothing."""
        are_right = [
            index < len(verdicts) and verdicts[index]
            for check, verdicts in self._baselines
            for index, right in enumerate(check.right)
            if (check.script[index * REQUEST_SIZE], right) == (operation, actual)
        ]
        return 4 * sum(are_right) >= len(are_right)

    def _passes_script(self, fault: _Fault) -> bool:
        """Whether the code as it is now passes the script that the report shows."""
        return self._count_passed(fault.cases[:1], _SLOWDOWN * fault.steps) == 1

    def _count_passed(self, cases: list[_Example], steps: float) -> int:
        with self._counter.limited(steps):
            return sum(run_script(self._caller, script)[-1] == right for script, right in cases)

    def measure_gain(self, fault: _Fault) -> _Gain | None:
        """None if the code as it is now does not help with a fault, or spoils a right answer."""
        if not self._passes_script(fault):
            return None
        answers_put_right, is_complete = 0, True
        with self._counter.limited(_STEPS_FOR_CHECKS * _SLOWDOWN):
            for check, old in self._baselines:
                new = check.judge(self._caller)
                pairs = list(zip(old, new, strict=False))
                answers_put_right += pairs.count((False, True))
                is_complete &= all(new)
                if (True, False) in pairs or (fault.needs_complete_cure and not is_complete):
                    return None
        return _Gain(answers_put_right, is_complete)

    def rate(self, fault: _Fault, gain: _Gain) -> Literal["cured", "helped"] | None:
        """What the code as it is now does for a fault."""
        if (fault.needs_complete_cure and not gain.is_complete) or not self._passes_script(fault):
            return None
        passed = 1 + self._count_passed(fault.cases[1:], _STEPS_FOR_CHECKS * _SLOWDOWN)
        if passed == len(fault.cases) and (passed > 1 or gain.is_complete):
            return "cured"
        return "helped" if passed >= fault.fewest_cases and gain.answers_put_right else None


def search(
    caller: calling.Caller, units: list[editing.Unit], job: dict[str, Any]
) -> dict[str, object]:
    """Tries changes to each fault's lines, until one cures it or the fault's steps are spent.

    A change counts if it passes the fault's script, puts other answers right too, and spoils none.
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

        members, cured = inspect_members(), set[int]()
        for number, fault in enumerate(search.faults if search.has_enough_checks else ()):
            limit, lines = counter.steps + _STEPS_PER_FAULT, job["faults"][number]["lines"]
            changes = _try_changes(units, lines, job["answers"], caller.importer.root)
            with contextlib.closing(changes):
                for file, line, passed, unit in changes:
                    if number in cured or counter.steps > limit:
                        break
                    with contextlib.suppress(Exception), counter.recompiled(unit):
                        if not (gain := search.measure_gain(fault)):
                            continue
                        ratings = dict(enumerate(search.rate(it, gain) for it in search.faults))
                        if not (helped := [it for it in ratings if ratings[it]]):
                            continue
                        cure = {"place": [file, line], "passed": passed, "faults": helped}
                        cures.append(cure | gain._asdict() | {"members": inspect_members()})
                        if cures[-1]["members"] == members:
                            cured.update(it for it in ratings if ratings[it] == "cured")
    return {"cures": cures, "members": members}


def _try_changes(
    units: list[editing.Unit], lines: list[Any], answers: list[str], root: str
) -> Generator[tuple[str, int, int, editing.Unit], None, None]:
    """At each yield, one unit's tree has one change. After the given lines come the constants."""
    trees: list[ast.AST] = [unit.node for unit in units]
    constants = [
        (loading.make_relative(unit.path, root), unit.node.lineno)
        for unit in units
        if isinstance(unit.node, ast.Assign)
        if not any(isinstance(node, ast.Call) for node in ast.walk(unit.node))
    ]
    vocabularies: dict[int, curing.Vocabulary] = {}
    for file, line in [*lines, *constants]:
        for number, unit in enumerate(units):
            is_inside = unit.node.lineno <= line <= (unit.node.end_lineno or 0)
            if is_inside and loading.make_relative(unit.path, root) == file:
                if number not in vocabularies:
                    vocabularies[number] = curing.Vocabulary.collect(unit.node, trees, answers)
                with contextlib.closing(
                    curing.try_changes(unit.node, line, vocabularies[number])
                ) as changes:
                    yield from ((file, *changed, unit) for changed in changes)
