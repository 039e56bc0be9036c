"""Searches for cures: small changes to the student's code that make a fault go away."""

import array
import ast
import contextlib
import operator
import signal
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from . import calling, curing, editing, guard, inspection, loading, protocol, tracing

TIMEOUT = 0.05
"""The CPU seconds after which changed code is taken to loop for ever on a sample of checks."""
_SAMPLE_STEP = 15
"""Every change is first tried on one in so many of the core checks. Most bad changes fail there."""
REQUEST_SIZE = 6


def run_script(caller: calling.Caller, script: bytes) -> list[int]:
    """The answer to each call."""
    answers = memoryview(bytearray(8 * (len(script) // REQUEST_SIZE))).cast("Q")
    caller.run(array.array("b", script), answers)
    return answers.tolist()


class _Baseline(NamedTuple):
    """Some core checks joined into one script, and what the unchanged code answers."""

    script: bytes
    right: list[int]
    actual: list[int]
    meaningful: list[int]
    """The indices of the calls that are made before their check has gone off course."""
    rules: dict[int, str]
    """By index, the rule of each call that should be refused for one reason."""

    @classmethod
    def run(cls, caller: calling.Caller, checks: list[dict[str, Any]]) -> "_Baseline":
        script = b"".join(bytes.fromhex(check["script"]) for check in checks)
        right = [answer for check in checks for answer in check["answers"]]
        actual, meaningful, rules, start = run_script(caller, script), [], {}, 0
        for check in checks:
            if check["refusal"]:
                rules[start + check["refusal"][0]] = check["refusal"][1]
            for index in range(start, start + len(check["answers"])):
                meaningful.append(index)
                # After a wrong `None` the game may still be right, but after any other mistake not.
                if actual[index] not in (right[index], protocol.NOTHING):
                    break
            start += len(check["answers"])
        return cls(script, right, actual, meaningful, rules)

    def is_kept_by(self, answers: list[int]) -> bool:
        """Whether each answer of changed code is either right, or as it was."""
        right, actual = self.right, self.actual
        return all(answers[n] == right[n] or answers[n] == actual[n] for n in self.meaningful)

    def find_alike(self, script: bytes, right: int | None, actual: int, rule: str) -> list[int]:
        """The indices of the mistakes that are like the one at the end of a fault's script."""
        mistakes = [
            index
            for index in self.meaningful
            if (self.right[index], self.actual[index]) == (right, actual)
            if self.script[index * REQUEST_SIZE] == script[-REQUEST_SIZE]
        ]
        return [index for index in mistakes if self.rules.get(index) == rule] or mistakes


def search(
    caller: calling.Caller, units: list[editing.Unit], job: dict[str, Any]
) -> dict[str, object]:
    """Tries changes to each of the job's lines, until one makes every check pass or time is up.

    A change cures a fault if the fault's script comes right, the mistakes like it in the core
    checks do too, and no other answer in those gets worse. The reply is `Cures` in `replies.py`.
    """
    deadline, root = time.process_time() + job["seconds"], caller.importer.root
    guard.forbid_side_effects()
    faults = [(bytes.fromhex(f["script"]), f["right"], f["rule"]) for f in job["faults"]]
    cures: list[dict[str, object]] = []
    with _interrupt_loops(root) as set_timer:
        set_timer(job["seconds"])
        sample = _Baseline.run(caller, job["checks"][::_SAMPLE_STEP])
        full = _Baseline.run(caller, job["checks"])
        alike = [
            full.find_alike(script, right, run_script(caller, script)[-1], rule)
            for script, right, rule in faults
        ]
        # Two faults may give mistakes that look alike. Curing one then leaves some of those.
        tolerated = [len(own) // 2 if alike.count(own) > 1 else 0 for own in alike]
        members = _inspect_new_object(caller, faults[0][0])
        wrong_before = sum(map(operator.ne, full.actual, full.right)) or 1

        def judge_change() -> tuple[list[int], int]:
            """The indices of the faults that the code's present change cures, and the mistakes
            left."""
            fixed = [n for n, f in enumerate(faults) if run_script(caller, f[0])[-1] == f[1]]
            if not fixed or not sample.is_kept_by(run_script(caller, sample.script)):
                return [], 0
            set_timer(max(TIMEOUT, deadline - time.process_time()))
            answers = run_script(caller, full.script)
            wrong = {n for n, answer in enumerate(answers) if answer != full.right[n]}
            cured = [n for n in fixed if len(wrong.intersection(alike[n])) <= tolerated[n]]
            is_better = full.is_kept_by(answers) and len(wrong) < wrong_before
            return cured if is_better else [], len(wrong)

        for file, line, passed, unit in _try_changes(units, job["lines"], job["answers"], root):
            if time.process_time() > deadline:
                break
            set_timer(TIMEOUT)
            with contextlib.suppress(Exception, tracing.Endless), unit.replaced(unit.node):
                cured, left = judge_change()
                if cured:
                    after = _inspect_new_object(caller, faults[0][0])
                    cure = {"place": [file, line], "faults": cured, "mistakes_left": left}
                    cures.append(cure | {"passed": passed, "members": after})
                    if not left and len(cured) == len(faults) and after == members:
                        break
    return {"cures": cures, "members": members}


def _inspect_new_object(caller: calling.Caller, script: bytes) -> object:
    """The data members of the object that a script's first call makes."""
    run_script(caller, script[:REQUEST_SIZE])
    return inspection.describe_members(caller.objects[0], set())


def _try_changes(
    units: list[editing.Unit], lines: list[Any], answers: list[str], root: str
) -> Iterator[tuple[str, int, int, editing.Unit]]:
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
                for changed in curing.try_changes(unit.node, line, vocabularies[number]):
                    yield file, *changed, unit


@contextlib.contextmanager
def _interrupt_loops(root: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that sets a timer. When the timer runs out, the student's code is ended.

    Windows has no such timer. There an endless loop kills the worker, and no cure is reported.
    """

    def interrupt(_number: int, frame: Any) -> None:
        if frame.f_code.co_filename.startswith(root):
            raise tracing.Endless

    def set_timer(seconds: float) -> None:
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, max(seconds, 0), 0.001)

    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, interrupt)
    try:
        yield set_timer
    finally:
        set_timer(0)
