"""A class's results as text for people."""

import json
from collections import Counter
from collections.abc import Iterator

from boardwork._grading.model.edition import Edition, Rule
from boardwork._grading.model.report import Report, get_variations
from boardwork._grading.model.results import Results
from boardwork._grading.render.text import Line, untried
from boardwork._text import printable


def _list_broken_rules(report: Report) -> list[str]:
    return [
        result.rule for result in report.rules if result.status == "failed" and result.max_score
    ]


def summarize(report: Report) -> str:
    if tests := report.tests:
        return f"{_describe_result(report)} (the tests catch {tests.caught} of {tests.seeded})"
    return _describe_result(report)


def _describe_result(report: Report) -> str:
    if report.passed:
        return "passed" if report.complete else "passed, with some checks left out"
    if owed := untried(report):
        return f"incomplete: {owed[0].notes[0]}"
    if report.other_edition:
        broken = ", ".join(_list_broken_rules(report))
        return f"implements the {report.other_edition} edition: {broken}"
    # If no call could be made, the fault's message says more than the rule's name.
    if report.faults and not report.calls:
        return report.faults[0].message
    return ", ".join(_list_broken_rules(report)) or "blocked by a rule that is worth no points"


def render_lines(results: Results) -> Iterator[Line]:
    # Imported late, so that one submission's report need not load rich.
    from rich.cells import cell_len

    entries = results.entries
    names = [printable(entry.student) for entry in entries]
    width = max(map(cell_len, ["Student", *names]))
    yield "bold", f"{'Student':{width}}  {'Score':>9}  Rules broken"
    for name, entry in zip(names, entries, strict=True):
        name += " " * (width - cell_len(name))
        if report := entry.report:
            score = f"{report.score:g}/{report.max_score:g}"
            yield "green" if report.passed else "", f"{name}  {score:>9}  {summarize(report)}"
        else:
            yield "yellow", f"{name}  {'-':>9}  not graded: {printable(entry.reason)}"

    if broken := count_broken_rules(results):
        yield "", ""
        yield "bold", "Broken most often"
        for rule, count in broken:
            yield "", f"{count:>4}  {rule.name:19}{rule.description}"
    yield "", ""
    yield from render_conclusions(results)


def count_broken_rules(results: Results) -> list[tuple[Rule, int]]:
    rules = {rule.name: rule for rule in results.edition.rules}
    counts = Counter(
        rule
        for entry in results.entries
        if entry.report
        for rule in _list_broken_rules(entry.report)
    )
    return [(rules[name], count) for name, count in counts.most_common(8)]


def _suggest_edition(edition: Edition, reports: list[Report]) -> Iterator[Line]:
    """The lines of an edition file that would allow what most of a class does."""
    graded = [report for report in reports if report.calls]
    counts = Counter(variation for report in graded for variation in get_variations(report))
    common = [variation for variation, count in counts.items() if count > len(graded) / 2]
    if not common:
        return
    is_built_in = edition.choice == edition.based_on
    where = "in an edition file for --rules" if is_built_in else f"in {edition.name}"
    yield (
        "yellow",
        f"Most of the class departs from these rules in the same way. To allow it, write {where}:",
    )
    if is_built_in:
        yield "cyan", f'    based_on = "{edition.based_on}"'
    for table in dict.fromkeys(table for table, _, _ in common):
        yield "cyan", f"    [{table}]"
        for _, key, value in (variation for variation in common if variation[0] == table):
            count = counts[table, key, value]
            yield "cyan", f"    {key} = {json.dumps(value)}  # {count} of {len(graded)}"


def render_conclusions(results: Results) -> Iterator[Line]:
    entries, edition = results.entries, results.edition
    reports = [entry.report for entry in entries if entry.report]
    yield "dim", results.layout
    if late := [printable(entry.student) for entry in entries if entry.person.is_late]:
        yield "", f"Late, at no cost here: {', '.join(late)}."
    if reports:
        passed = f"{sum(report.passed for report in reports)} of {len(reports)}"
        mean = sum(report.score for report in reports) / len(reports)
        yield "bold", f"{passed} passed the {edition.name} rules; the mean score is {mean:.1f}."
    for other, count in Counter(
        report.other_edition for report in reports if report.other_edition
    ).items():
        yield (
            "yellow",
            f"{count} of {len(reports)} implement the {other} edition; see --rules {other}.",
        )
    yield from _suggest_edition(results.edition, reports)
    if unfinished := sum(bool(untried(report)) for report in reports):
        yield "bold yellow", f"INCOMPLETE: {unfinished} of {len(entries)} with rules not tried."
    if len(reports) < len(entries):
        yield (
            "bold yellow",
            f"INCOMPLETE: {len(entries) - len(reports)} of {len(entries)} not graded.",
        )
