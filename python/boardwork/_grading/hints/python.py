"""Finds the lines behind a fault by experiment.

A worker traces the calls to blame, and some like them that went right. It then tries small changes
to each line that ran. A line where one cures the fault, and breaks nothing, is the likeliest.
"""

import contextlib

from boardwork._grading.hints.case import Case, ListChecks
from boardwork._grading.hints.observations import Observations
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.report import SourceLine
from boardwork._grading.model.settings import Settings
from boardwork._grading.run import replies
from boardwork._grading.run.exam import Check
from boardwork._grading.run.protocol import REQUEST
from boardwork._grading.run.replies import Cures, Place, Reply, Trace, Traces
from boardwork._grading.run.subject import Subject

_RESERVE = 0.15
"""The share of that which the search for cures leaves unused, so that its reply is not too late."""
_PEERS = 12


class _Experiments:
    def __init__(self, subject: Subject, seconds: float) -> None:
        self._subject, self.seconds, self.reserve = subject, seconds, _RESERVE * seconds

    def run(self, command: str, job: Reply) -> Reply:
        reply, taken = self._subject.experiment(command, job, self.seconds)
        self.seconds -= taken
        return reply


def find(
    solution: Solution, cases: list[Case], list_checks: ListChecks, settings: Settings
) -> list[list[SourceLine]]:
    experiments, scripts = _Experiments(solution.subject, settings.hint_seconds), list_checks()
    # A call that never returns may use up the time, so those come last.
    order = sorted(range(len(cases)), key=lambda number: cases[number].kind == "stuck")
    seen = {number: _observe(experiments, cases[number], scripts) for number in order}
    observed = [seen[number] for number in range(len(cases))]
    cures = replies.read(_cure(experiments, cases, observed, scripts), Cures).cures
    found = []
    for number, observations in enumerate(observed):
        places = observations.ranked(
            {(file, line): left for file, line, n, left in cures if n == number}
        )
        located = ((solution.submission.locate(*place), why) for place, why in places)
        found.append([SourceLine(at.file, at.line, why) for at, why in located if at and at.code])
    return found


def _observe(experiments: _Experiments, case: Case, checks: list[Check]) -> Observations:
    if case.kind == "crashed":
        return Observations(case, Trace(), [], [])
    peers = _peers(case, checks)
    # The first call makes the object, and a cure may lie there.
    scripts = [{"calls": case.fault.script.hex(), "watch": [*case.blamed, 0]}]
    scripts += [{"calls": it.hex(), "watch": [len(it) // REQUEST.size - 1]} for it in peers]
    reply = replies.read(experiments.run("trace", {"scripts": scripts}), Traces)
    own, *others = reply.traces or [Trace()]
    right = [call for it in others if it.answer == case.fault.expected for call in it.calls]
    return Observations(case, own, right, reply.shared)


def _peers(case: Case, checks: list[Check]) -> list[bytes]:
    """The calls that should be refused under the same rule, those most like the case's first."""
    if case.kind not in ("accepted", "raised"):
        return []
    last = case.fault.script[-REQUEST.size :]
    peers = [
        check.script[: (check.refusal[0] + 1) * REQUEST.size]
        for check in checks
        if check.refusal and check.refusal[1] == case.fault.rules[0]
    ]
    alike = [it for it in peers if it[-REQUEST.size] == last[0]]
    return alike[:: max(1, len(alike) // _PEERS)]


def _cure(
    experiments: _Experiments,
    cases: list[Case],
    observed: list[Observations],
    checks: list[Check],
) -> Reply:
    if any(case.kind in ("stuck", "crashed", "shared") for case in cases):
        return {}  # Each try would meet that fault again.
    lines: dict[Place, None] = {}
    for rank in range(max(len(it.suspects) for it in observed)):
        for observations in observed:
            with contextlib.suppress(IndexError):
                lines[observations.suspects[rank]] = None
    job = {
        "scripts": [
            {"calls": case.fault.script.hex(), "right": case.fault.expected} for case in cases
        ],
        "checks": [(check.script.hex(), check.answers) for check in checks],
        "lines": list(lines),
        "seconds": experiments.seconds - experiments.reserve,
    }
    return experiments.run("cure", job)
