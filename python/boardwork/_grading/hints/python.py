"""Finds the hints for faults in Python code.

A worker traces the calls to blame, and then tries small changes to the lines that could matter. The
evidence for a line is, from strongest to weakest: a cure; a slip that `lint.py` can see in a
function that ran; an exception; and what `observations.py` finds by following the wrong answer
back.
"""

import itertools
import math
from collections.abc import Iterator

from boardwork._grading.hints.case import Case, Hints, ListChecks
from boardwork._grading.hints.history import Remark
from boardwork._grading.hints.lint import EVERYWHERE, Finding, Linter
from boardwork._grading.hints.observations import Observations, Runs
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import build, syntax
from boardwork._grading.model.report import SourceLine
from boardwork._grading.model.settings import Settings
from boardwork._grading.run import replies
from boardwork._grading.run.exam import Check, ExamFault
from boardwork._grading.run.protocol import REQUEST
from boardwork._grading.run.replies import Cure, Cures, Place, Reply, Trace, Traces
from boardwork._grading.run.subject import Subject

_CURED = "puts the answer right."
_HELPED = "makes this script pass, though it may not be the whole fix."
"""Other faults are left, and they may keep the checks from showing what the change spoils."""
_STUCK_SECONDS = 3
"""Tracing ends most endless loops, but not one that catches every exception."""
_PEERS = 12
"""How many rightly refused calls are traced, to see which line refuses calls like a fault's."""
_OTHER_RULES = 8
"""For how many other rules the lines that check them are looked for."""


class _Experiments:
    """Sends commands to a worker, and keeps count of the time that is left for hints."""

    def __init__(self, subject: Subject, seconds: float) -> None:
        self._subject, self.seconds = subject, seconds

    def run(self, command: str, job: Reply, most_seconds: float = math.inf) -> Reply:
        reply, taken = self._subject.experiment(command, job, min(self.seconds, most_seconds))
        self.seconds -= taken
        return reply


def find(
    solution: Solution, cases: list[Case], list_checks: ListChecks, settings: Settings
) -> list[Hints]:
    submission, checks = solution.submission, list_checks()
    experiments = _Experiments(solution.subject, settings.hint_seconds)
    top, code = build.name_top_folder(submission), submission.code(solution.language.sources)
    traces = [_trace(experiments, case, checks) for case in cases]
    ran = {file for each in traces for file, _ in each.own.ran} | {
        str(top / it) for it in solution.files
    }
    texts = {str(top / path): submission.sources[path] for path in code if str(top / path) in ran}
    linter = Linter({file: tree for file in texts if (tree := syntax.parse_tree(texts[file]))})
    observed = [Observations(*pair, linter) for pair in zip(cases, traces, strict=True)]
    findings = list(linter.find_all())
    reasons = [list(each.follow_back()) for each in observed]

    lines = []
    for number, each in enumerate(observed):
        functions = {*each.functions, "__init__"}
        places = [finding.place for finding in findings if finding.function in functions]
        places += [*(place for place, _ in reasons[number]), *each.list_sources()]
        others = [*each.ran, *linter.list_statements(each.functions)]
        hiding = each.list_hiding_lines()
        lines.append([it for it in dict.fromkeys([*places, *others]) if it not in hiding])
    cures = _search_cures(experiments, cases, lines, checks)
    solution.subject.close_workers()  # One has run changed code, and can no longer write files.

    hints = []
    for number, (case, observations) in enumerate(zip(cases, observed, strict=True)):
        own = [cure for cure in cures if number in cure.faults]
        best = max(own, key=lambda it: (it.is_complete, it.answers_put_right), default=None)
        # A slip whose cure removes only other faults is not the cause of this one.
        unrelated = {cure.place for cure in cures} - {cure.place for cure in own}
        slips = [
            finding
            for finding in findings
            if finding.place not in unrelated
            if finding.place in observations.ran or not finding.must_run
        ]
        if cases[1:]:  # Which of several faults a slip causes is not known.
            evidence = {*dict(reasons[number]), *(cure.place for cure in own)}
            slips = [it for it in slips if it.place in evidence or it.function == EVERYWHERE]
        is_whole = bool(best and best.is_complete and len(best.faults) == len(cases))
        remarks, is_cured = _choose(case, observations, reasons[number], slips, best, is_whole)
        located = [(submission.locate(*place), why) for place, why in remarks.items()]
        found = [SourceLine(at.file, at.line, why) for at, why in located if at and at.code]
        hints.append(Hints(found, is_cured))
    return hints


def _choose(
    case: Case,
    observations: Observations,
    reasons: list[Remark],
    findings: list[Finding],
    cure: Cure | None,
    is_the_whole_fix: bool,
) -> tuple[dict[Place, str], bool]:
    """The lines with the strongest kind of evidence, and whether that is the cure. Weaker evidence
    would only distract."""
    if plain := dict([*observations.find_shared_data(), *observations.find_caught_refusal()]):
        return plain, False
    failure = dict(observations.find_failure())
    functions = {*observations.functions, case.method, *_list_constructor(case), EVERYWHERE}
    slips = {f.place: f.why for f in findings if f.is_strong and f.function in functions}
    slips.update([*observations.find_resized_row(), *observations.find_source_of_none()])
    # A cure that leaves mistakes, and is not where a slip is, may only avoid that slip.
    if cure and (cure.is_complete or not slips or cure.place in slips):
        effect = _CURED if is_the_whole_fix else _HELPED
        if cure.passed:
            return _describe_move(cure, slips.get(cure.place, ""), effect), True
        known = {place: why for place, why in reversed(reasons) if "is missing" not in why}
        known |= {finding.place: finding.why for finding in findings}
        seen = (known | failure).get(cure.place) or observations.describe_line(cure.place)
        why = f"{seen} A small change to this line {effect}".strip()
        return {cure.place: ""} | failure | {cure.place: why}, True
    if slips:
        return slips | failure, False
    return dict(itertools.islice(_drop_repeats(reasons), 2)), False


def _describe_move(cure: Cure, slip: str, effect: str) -> dict[Place, str]:
    """The two lines of a cure that changes the order of statements."""
    (file, line), other = cure.place, cure.passed
    order = f"Changing the order of this line and line {other} {effect}"
    return {
        cure.place: f"{slip} {order}".strip(),
        (file, other): f"This is the line that line {line} has to be moved past.",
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


def _trace(experiments: _Experiments, case: Case, checks: list[Check]) -> Runs:
    if case.kind == "crashed":
        return Runs(Trace(), [], [], [])
    peers, neighbours = _find_refusals(case, checks)
    # The first call makes the object, so values may come from there.
    scripts = [{"calls": case.fault.script.hex(), "watch": [*case.blamed, 0]}]
    for script in [*peers, *neighbours]:
        scripts.append({"calls": script.hex(), "watch": [len(script) // REQUEST.size - 1]})
    seconds = _STUCK_SECONDS if case.kind == "stuck" else math.inf
    reply = replies.read(experiments.run("trace", {"scripts": scripts}, seconds), Traces)
    own, *others = reply.traces or [Trace()]
    refused = [it.calls[0] if it.calls and it.answer != own.answer else [] for it in others]
    return Runs(
        own,
        [*filter(None, refused[: len(peers)])],
        [*filter(None, refused[len(peers) :])],
        reply.shared,
    )


def _find_refusals(case: Case, checks: list[Check]) -> tuple[list[bytes], list[bytes]]:
    """Scripts that end in an illegal call of the fault's method: some that the same rule forbids,
    and a few for each other rule. Those of the rules that come next are first."""
    if case.blamed[1:] or not (
        case.kind == "accepted" or (case.kind == "raised" and case.is_illegal)
    ):
        return [], []
    by_rule: dict[str, list[bytes]] = {}
    for check in checks:
        if check.refusal:
            script = check.script[: (check.refusal[0] + 1) * REQUEST.size]
            if case.name_method(script) == case.name_method(case.fault.script):
                by_rule.setdefault(check.refusal[1], []).append(script)
    rules, rule = list(by_rule), case.fault.rules[0]
    place = rules.index(rule) if rule in rules else 0
    others = [*rules[place + 1 :], *reversed(rules[:place])]
    alike = by_rule.get(rule, [])
    examples = case.fault.examples
    peers = examples.right if examples.wrong else alike[:: max(1, len(alike) // _PEERS)]
    return peers, [script for other in others[:_OTHER_RULES] for script in by_rule[other][:2]]


def _list_scripts(fault: ExamFault) -> list[tuple[str, int | None]]:
    """The fault's script and its other cases, each with the right answer to its last call."""
    others = ((script.hex(), right) for script, right in fault.examples.wrong)
    return [(fault.script.hex(), fault.expected), *others]


def _search_cures(
    experiments: _Experiments, cases: list[Case], lines: list[list[Place]], checks: list[Check]
) -> list[Cure]:
    """The cures that break no rule of form which the unchanged code keeps."""
    if any(case.kind in ("stuck", "crashed", "shared") for case in cases):
        return []  # Each try would meet that fault again.
    job = {
        "faults": [
            {"cases": _list_scripts(case.fault), "is_illegal": case.is_illegal, "lines": own}
            for case, own in zip(cases, lines, strict=True)
        ],
        "checks": [(check.script.hex(), check.answers, check.getters) for check in checks],
        "answers": [text for text in cases[0].answers.values() if isinstance(text, str)][:8],
    }
    reply = replies.read(experiments.run("cure", job), Cures)
    judge_form = cases[0].judge_form
    return [cure for cure in reply.cures if judge_form(cure.members) <= judge_form(reply.members)]
