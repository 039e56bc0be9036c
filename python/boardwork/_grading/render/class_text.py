"""A class's results as text for people."""

import unicodedata
from collections import Counter
from collections.abc import Iterator

from boardwork._grading.classroom import Entry
from boardwork._grading.model.report import Report, printable
from boardwork._grading.model.rubric import EDITIONS
from boardwork._grading.render.text import Line


def _width(text: str) -> int:
    visible = (c for c in text if not unicodedata.combining(c))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in visible)


def _broken(report: Report) -> list[str]:
    return list(dict.fromkeys(fault.rule for fault in report.faults))


def _remark(report: Report) -> str:
    if report.passed:
        return "passed" if report.complete else "passed, with some checks left out"
    # When nothing could be tried, the reason says more than the rule's name.
    if report.faults and not report.calls:
        return report.faults[0].message
    return ", ".join(_broken(report)) or "blocked by a rule that is worth no points"


def lines(entries: list[Entry], edition: str) -> Iterator[Line]:
    names = [printable(entry.student) for entry in entries]
    width = max(map(_width, ["Student", *names]))
    yield "bold", f"{'Student':{width}}  {'Score':>9}  Rules broken"
    for name, entry in zip(names, entries, strict=True):
        name += " " * (width - _width(name))
        if report := entry.report:
            score = f"{report.score:g}/{report.max_score:g}"
            yield "green" if report.passed else "", f"{name}  {score:>9}  {_remark(report)}"
        else:
            yield "yellow", f"{name}  {'-':>9}  not graded: {printable(entry.reason)}"

    reports = [entry.report for entry in entries if entry.report]
    descriptions = {rule.name: rule.description for rule in EDITIONS[edition]}
    if broken := Counter(rule for report in reports for rule in _broken(report)):
        yield "", ""
        yield "bold", "Broken most often"
        for rule, count in broken.most_common(8):
            yield "", f"{count:>4}  {rule:19}{descriptions[rule]}"
    yield "", ""
    if reports:
        passed, mean = (
            sum(it.passed for it in reports),
            sum(it.score for it in reports) / len(reports),
        )
        yield (
            "bold",
            f"{passed} of {len(reports)} passed the {edition} rules; the mean score is {mean:.1f}.",
        )
    if len(reports) < len(entries):
        yield (
            "bold yellow",
            f"INCOMPLETE: {len(entries) - len(reports)} of {len(entries)} not graded.",
        )
