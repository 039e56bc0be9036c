"""Finds the hints for faults in Python code.

A worker traces the calls to blame, and then tries small changes to the lines that could matter. The
evidence for a line is, from strongest to weakest: a cure; a slip that `lint.py` can see in a
function that ran; an exception; and what `observations.py` finds by following the wrong answer
back.
"""

import itertools
from collections.abc import Iterator

from boardwork._grading.hints.case import Case, Hints, ListChecks
from boardwork._grading.hints.lint import EVERYWHERE, Finding, Linter
from boardwork._grading.hints.observations import Observations, Remark
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import build, syntax
from boardwork._grading.model.report import SourceLine
from boardwork._grading.model.settings import Settings
from boardwork._grading.run import replies
from boardwork._grading.run.exam import Check
from boardwork._grading.run.protocol import REQUEST
from boardwork._grading.run.replies import Cure, Cures, Place, Reply, Trace, Traces
from boardwork._grading.run.subject import Subject

_CURED = "A small change to this line puts the answer right."
_RESERVE = 0.1
"""The share of the time that the search for cures leaves unused, so that its reply is not late."""
_PEERS = 12
"""How many rightly refused calls are traced, to see which line refuses calls like a fault's."""


class _Experiments:
    """Sends commands to a worker, and keeps count of the time that is left for hints."""

    def __init__(self, subject: Subject, seconds: float) -> None:
        self._subject, self.seconds = subject, seconds

    def run(self, command: str, job: Reply) -> Reply:
        reply, taken = self._subject.experiment(command, job, self.seconds)
        self.seconds -= taken
        return reply


def find(
    solution: Solution, cases: list[Case], list_checks: ListChecks, settings: Settings
) -> list[Hints]:
    submission, checks = solution.submission, list_checks()
    experiments = _Experiments(solution.subject, settings.hint_seconds)
    # A call that never returns may use up the time, so such cases come last.
    order = sorted(range(len(cases)), key=lambda number: cases[number].kind == "stuck")
    traced = {number: _trace(experiments, cases[number], checks) for number in order}
    observed = [traced[number] for number in range(len(cases))]

    top, code = build.name_top_folder(submission), submission.code(solution.language.sources)
    ran = {file for each in observed for file, _ in each.ran} | {
        str(top / it) for it in solution.files
    }
    texts = {str(top / path): submission.sources[path] for path in code if str(top / path) in ran}
    linter = Linter({file: tree for file in texts if (tree := syntax.parse_tree(texts[file]))})
    findings = list(linter.find_all())
    reasons = [list(each.follow_back(linter)) for each in observed]

    functions = {name for each in observed for name in each.functions}
    lines = [finding.place for finding in findings if finding.function in {*functions, "__init__"}]
    lines += _interleave([[place for place, _ in remarks] for remarks in reasons])
    lines += _interleave([each.list_sources() for each in observed])
    lines += _interleave([each.ran for each in observed]) + linter.list_statements(functions)
    cures = _search_cures(experiments, cases, lines, checks)
    solution.subject.close_workers()  # One has run changed code, and can no longer write files.

    hints = []
    for number, (case, observations) in enumerate(zip(cases, observed, strict=True)):
        own = [cure for cure in cures if number in cure.faults]
        best = min(own, key=lambda cure: (-len(cure.faults), cure.mistakes_left), default=None)
        # A slip whose cure removes only other faults is not the cause of this one.
        unrelated = {cure.place for cure in cures} - {cure.place for cure in own}
        slips = [
            finding
            for finding in findings
            if finding.place not in unrelated
            if finding.place in observations.ran or not finding.must_run
        ]
        remarks, is_cured = _choose(case, observations, reasons[number], slips, best)
        located = [(submission.locate(*place), why) for place, why in remarks.items()]
        found = [SourceLine(at.file, at.line, why) for at, why in located if at and at.code]
        hints.append(Hints(found, is_cured))
    return hints


def _interleave(lists: list[list[Place]]) -> list[Place]:
    """The first of each list, then the second of each, and so on."""
    return [place for places in itertools.zip_longest(*lists) for place in places if place]


def _choose(
    case: Case,
    observations: Observations,
    reasons: list[Remark],
    findings: list[Finding],
    cure: Cure | None,
) -> tuple[dict[Place, str], bool]:
    """The lines with the strongest kind of evidence, and whether that is the cure. Weaker evidence
    would only distract."""
    if shared := dict(observations.find_shared_data()):
        return shared, False
    failure = dict(observations.find_failure())
    functions = {*observations.functions, case.method, *_list_constructor(case), EVERYWHERE}
    slips = {f.place: f.why for f in findings if f.is_strong and f.function in functions}
    slips |= observations.find_resized_row()
    # A cure that leaves mistakes, and is not where a slip is, may only avoid that slip.
    if cure and not (cure.mistakes_left and slips and cure.place not in slips):
        if cure.passed:
            return _describe_move(cure, slips.get(cure.place, "")), True
        known = dict(reversed(reasons)) | {finding.place: finding.why for finding in findings}
        seen = (known | failure).get(cure.place) or observations.describe_line(cure.place)
        return {cure.place: ""} | failure | {cure.place: f"{seen} {_CURED}".strip()}, True
    if slips:
        return slips | failure, False
    return dict(itertools.islice(_drop_repeats(reasons), 2)), False


def _describe_move(cure: Cure, slip: str) -> dict[Place, str]:
    """The two lines of a cure that changes the order of statements."""
    (file, line), other = cure.place, cure.passed
    order = f"Changing the order of this line and line {other} puts the answer right."
    return {
        cure.place: f"{slip} {order}".strip(),
        (file, other): f"Line {line} is on the wrong side of this line.",
    }


def _list_constructor(case: Case) -> list[str]:
    """A member that is missing may be the constructor's fault."""
    error = case.fault.result.error
    return ["__init__"] if error and error.type == "AttributeError" else []


def _drop_repeats(remarks: list[Remark]) -> Iterator[Remark]:
    seen = set()
    for place, why in remarks:
        if place not in seen:
            seen.add(place)
            yield place, why


def _trace(experiments: _Experiments, case: Case, checks: list[Check]) -> Observations:
    if case.kind == "crashed":
        return Observations(case, Trace(), [], [])
    # The first call makes the object, so values may come from there.
    scripts = [{"calls": case.fault.script.hex(), "watch": [*case.blamed, 0]}]
    for peer in _find_peers(case, checks):
        scripts.append({"calls": peer.hex(), "watch": [len(peer) // REQUEST.size - 1]})
    reply = replies.read(experiments.run("trace", {"scripts": scripts}), Traces)
    own, *peers = reply.traces or [Trace()]
    refused = [call for peer in peers if peer.answer == case.fault.expected for call in peer.calls]
    return Observations(case, own, refused, reply.shared)


def _find_peers(case: Case, checks: list[Check]) -> list[bytes]:
    """Some scripts that end in a call of the same method, which the same rule should refuse."""
    if case.kind not in ("accepted", "raised"):
        return []
    peers = [
        check.script[: (check.refusal[0] + 1) * REQUEST.size]
        for check in checks
        if check.refusal and check.refusal[1] == case.fault.rules[0]
    ]
    alike = [peer for peer in peers if peer[-REQUEST.size] == case.fault.script[-REQUEST.size]]
    return alike[:: max(1, len(alike) // _PEERS)]


def _search_cures(
    experiments: _Experiments, cases: list[Case], lines: list[Place], checks: list[Check]
) -> list[Cure]:
    """The cures that break no rule of form which the unchanged code keeps."""
    if any(case.kind in ("stuck", "crashed", "shared") for case in cases):
        return []  # Each try would meet that fault again.
    job = {
        "faults": [
            {"script": fault.script.hex(), "right": fault.expected, "rule": fault.rules[0]}
            for fault in (case.fault for case in cases)
        ],
        "checks": [
            {"script": check.script.hex(), "answers": check.answers, "refusal": check.refusal}
            for check in checks
        ],
        "answers": [text for text in cases[0].answers.values() if isinstance(text, str)][:8],
        "lines": list(dict.fromkeys(lines)),
        "seconds": (1 - _RESERVE) * experiments.seconds,
    }
    reply = replies.read(experiments.run("cure", job), Cures)
    judge_form = cases[0].judge_form
    return [cure for cure in reply.cures if judge_form(cure.members) <= judge_form(reply.members)]
