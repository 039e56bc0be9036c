"""Finds the lines behind a fault by experiment.

A worker traces the calls to blame, and some like them that went right. It then tries small changes
to each line that ran. A line where one cures the fault, and breaks nothing, is the likeliest.
"""

import contextlib
from collections.abc import Sequence
from typing import TYPE_CHECKING

from boardwork._grading.find.submission import Submission
from boardwork._grading.hints.observations import Observations
from boardwork._grading.languages.language import Case, Checks, Program
from boardwork._grading.model.report import SourceLine
from boardwork._grading.run import replies
from boardwork._grading.run.protocol import REQUEST_SIZE
from boardwork._grading.run.replies import Reply, Trace
from boardwork._grading.run.subject import Subject
from boardwork._grading.run.worker import Place

if TYPE_CHECKING:
    from boardwork._core import _Check

SECONDS = 0.7
"""The submission's own time that all of this may take."""
_RESERVE = 0.15
"""The share of that which the search for cures leaves unused, so that its reply is not too late."""
_PEERS = 12


class _Experiments:
    def __init__(self, subject: Subject) -> None:
        self._subject, self.seconds = subject, SECONDS

    def run(self, command: str, job: object) -> Reply:
        reply, taken = self._subject.experiment(command, job, self.seconds)
        self.seconds -= taken
        return reply


def find(
    submission: Submission, program: Program, cases: list[Case], checks: Checks
) -> list[list[SourceLine]]:
    experiments, scripts = _Experiments(program.subject), checks()
    # A call that never returns may use up the time, so those come last.
    order = sorted(range(len(cases)), key=lambda number: cases[number].sort == "stuck")
    seen = {number: _observe(experiments, cases[number], scripts) for number in order}
    observed = [seen[number] for number in range(len(cases))]
    reply = _cure(experiments, cases, observed, scripts)
    found = []
    for number, observations in enumerate(observed):
        places = observations.ranked(replies.cures(reply, number))
        located = ((submission.locate(*place), why) for place, why in places)
        found.append([SourceLine(at.file, at.line, why) for at, why in located if at and at.code])
    return found


def _observe(experiments: _Experiments, case: Case, checks: "Sequence[_Check]") -> Observations:
    if case.sort == "lost":
        return Observations(case, Trace(0, [], []), [], [])
    peers = _peers(case, checks)
    # The first call makes the object, and a cure may lie there.
    scripts = [{"calls": case.requests.hex(), "watch": [*case.blamed, 0]}]
    scripts += [{"calls": it.hex(), "watch": [len(it) // REQUEST_SIZE - 1]} for it in peers]
    reply = experiments.run("trace", {"scripts": scripts})
    own, *others = Trace.read_all(reply) or [Trace(0, [], [])]
    right = [call for it in others if it.answer == case.right for call in it.calls]
    return Observations(case, own, right, replies.shared_data(reply))


def _peers(case: Case, checks: "Sequence[_Check]") -> list[bytes]:
    """The calls that should be refused under the same rule, those most like the case's first."""
    if case.sort not in ("accepted", "raised"):
        return []
    last = case.requests[-REQUEST_SIZE:]
    peers = [
        check.requests[: (check.refusal[0] + 1) * REQUEST_SIZE]
        for check in checks
        if check.refusal and check.refusal[1] == case.rule
    ]
    alike = [it for it in peers if it[-REQUEST_SIZE] == last[0]]
    return alike[:: max(1, len(alike) // _PEERS)]


def _cure(
    experiments: _Experiments,
    cases: list[Case],
    observed: list[Observations],
    checks: "Sequence[_Check]",
) -> Reply:
    if any(case.sort in ("stuck", "lost", "shared") for case in cases):
        return {}  # Each try would meet that fault again.
    lines: dict[Place, None] = {}
    for rank in range(max(len(it.suspects) for it in observed)):
        for observations in observed:
            with contextlib.suppress(IndexError):
                lines[observations.suspects[rank]] = None
    job = {
        "scripts": [{"calls": case.requests.hex(), "right": case.right} for case in cases],
        "checks": [(check.requests.hex(), check.answers) for check in checks],
        "lines": list(lines),
        "seconds": experiments.seconds - _RESERVE * SECONDS,
    }
    return experiments.run("cure", job)
