"""A class's results as text for people."""

from collections import Counter
from collections.abc import Iterator

from boardwork._grading.model.edition import Rule
from boardwork._grading.model.report import Report
from boardwork._grading.model.results import Results
from boardwork._grading.render.text import Line, untried
from boardwork._text import printable


def _broken(report: Report) -> list[str]:
    return [it.rule for it in report.rules if it.status == "failed" and it.max_score]


def remark(report: Report) -> str:
    if tests := report.tests:
        return f"{_verdict(report)} (the tests catch {tests.caught} of {tests.seeded})"
    return _verdict(report)


def _verdict(report: Report) -> str:
    if report.passed:
        return "passed" if report.complete else "passed, with some checks left out"
    if owed := untried(report):
        return f"incomplete: {owed[0].notes[0]}"
    if report.other_edition:
        return f"implements the {report.other_edition} edition: {', '.join(_broken(report))}"
    # When nothing could be tried, the reason says more than the rule's name.
    if report.faults and not report.calls:
        return report.faults[0].message
    return ", ".join(_broken(report)) or "blocked by a rule that is worth no points"


def lines(results: Results) -> Iterator[Line]:
    from rich.cells import cell_len  # One submission's report does without rich.

    entries = results.entries
    names = [printable(entry.student) for entry in entries]
    width = max(map(cell_len, ["Student", *names]))
    yield "bold", f"{'Student':{width}}  {'Score':>9}  Rules broken"
    for name, entry in zip(names, entries, strict=True):
        name += " " * (width - cell_len(name))
        if report := entry.report:
            score = f"{report.score:g}/{report.max_score:g}"
            yield "green" if report.passed else "", f"{name}  {score:>9}  {remark(report)}"
        else:
            yield "yellow", f"{name}  {'-':>9}  not graded: {printable(entry.reason)}"

    if broken := most_broken(results):
        yield "", ""
        yield "bold", "Broken most often"
        for rule, count in broken:
            yield "", f"{count:>4}  {rule.name:19}{rule.description}"
    yield "", ""
    yield from conclusions(results)


def most_broken(results: Results) -> list[tuple[Rule, int]]:
    rules = {rule.name: rule for rule in results.edition.rules}
    counts = Counter(rule for it in results.entries if it.report for rule in _broken(it.report))
    return [(rules[name], count) for name, count in counts.most_common(8)]


def conclusions(results: Results) -> Iterator[Line]:
    entries, edition = results.entries, results.edition
    reports = [entry.report for entry in entries if entry.report]
    yield "dim", results.layout
    if late := [printable(it.student) for it in entries if it.person.is_late]:
        yield "", f"Late, at no cost here: {', '.join(late)}."
    if reports:
        passed = f"{sum(it.passed for it in reports)} of {len(reports)}"
        mean = sum(it.score for it in reports) / len(reports)
        yield "bold", f"{passed} passed the {edition.name} rules; the mean score is {mean:.1f}."
    for other, count in Counter(it.other_edition for it in reports if it.other_edition).items():
        yield (
            "yellow",
            f"{count} of {len(reports)} implement the {other} edition; see --rules {other}.",
        )
    if unfinished := sum(bool(untried(it)) for it in reports):
        yield "bold yellow", f"INCOMPLETE: {unfinished} of {len(entries)} with rules not tried."
    if len(reports) < len(entries):
        yield (
            "bold yellow",
            f"INCOMPLETE: {len(entries) - len(reports)} of {len(entries)} not graded.",
        )
