"""A class's results as text for people."""

import json
from collections import Counter
from collections.abc import Iterator

from boardwork._grading.model.edition import Edition
from boardwork._grading.model.report import Report, get_review, get_variations
from boardwork._grading.model.results import Results
from boardwork._grading.render import overview
from boardwork._grading.render.text import Line, untried
from boardwork._text import printable

_RULES_SHOWN = 8


def summarize(report: Report, edition: Edition) -> str:
    manual = {rule.name for rule in edition.with_manual_rules().rules if rule.is_manual}
    summary, review = _describe_result(report, manual), get_review(report)
    if unmarked := [it.rule for it in untried(report) if it.rule in manual]:
        summary += f" (to be marked: {', '.join(unmarked)})"
    if tests := report.tests:
        summary += f" (the tests catch {tests.caught} of {tests.seeded})"
    charged = {None, *(fault.rule for fault in report.faults)}
    if review and any(row.files or row.rule in charged for row in review.adjustments):
        summary += " (adjusted)"
    return summary


def _describe_result(report: Report, manual: set[str]) -> str:
    results = [it for it in report.rules if it.rule not in manual or it.status == "marked"]
    is_full = not report.faults and all(it.score == it.max_score for it in results)
    if report.passed or is_full:
        verdict = "passed" if report.passed else "no faults"
        return verdict if report.complete else f"{verdict}, with some checks left out"
    broken = ", ".join(overview.list_broken_rules(report))
    if owed := [it for it in untried(report) if it.rule not in manual]:
        return f"incomplete: {owed[0].notes[0]}" + (f" Broken: {broken}" if broken else "")
    if report.other_edition:
        return f"implements the {report.other_edition} edition: {broken}"
    # If no call could be made, the fault's message says more than the rule's name.
    if report.faults and not report.calls:
        return report.faults[0].message
    return broken or "some rules are blocked, or were marked down"


def render_lines(results: Results) -> Iterator[Line]:
    # Imported late, so that one submission's report need not load rich.
    from rich.cells import cell_len

    entries = results.entries
    encoded = (printable(it.student).encode(results.encoding, "backslashreplace") for it in entries)
    names = [name.decode(results.encoding) for name in encoded]
    width = max(map(cell_len, ["Student", *names]))
    yield "bold", f"{'Student':{width}}  {'Score':>10}  Rules broken"
    for name, entry in zip(names, entries, strict=True):
        name += " " * (width - cell_len(name))
        if report := entry.report:
            score = f"{report.score}/{report.max_score}"
            summary = summarize(report, results.edition) + " (needs a person: see below)" * bool(
                entry.doubts
            )
            style = "green" if report.passed and not entry.doubts else ""
            yield style, f"{name}  {score:>10}  {summary}"
        else:
            yield "yellow", f"{name}  {'-':>10}  not graded: {printable(entry.reason)}"

    if broken := overview.group_by_broken_rule(results)[:_RULES_SHOWN]:
        yield "", ""
        yield "bold", "Broken most often"
        for rule, rows in broken:
            yield "", f"{len(rows):>4}  {rule.name:18} {rule.description}"
    yield "", ""
    yield from render_conclusions(results)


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


def list_doubts(results: Results) -> list[str]:
    return [
        f"{printable(entry.student)} needs a person. {doubt}"
        for entry in results.entries
        for doubt in entry.doubts
    ]


def render_conclusions(results: Results) -> Iterator[Line]:
    entries, edition = results.entries, results.edition
    reports = [entry.report for entry in entries if entry.report]
    yield "dim", results.layout
    yield from (("yellow", remark) for remark in results.remarks)
    if late := [printable(entry.student) for entry in entries if entry.person.is_late]:
        yield "", f"Late, which costs nothing by itself: {', '.join(late)}."
    if reports:
        passed = f"{sum(report.passed for report in reports)} of {len(reports)}"
        yield "bold", f"{passed} passed the {edition.name} rules."
        yield "bold", overview.describe_spread(reports)
    for other, count in Counter(
        report.other_edition for report in reports if report.other_edition
    ).items():
        yield (
            "yellow",
            f"{count} of {len(reports)} implement the {other} edition; see --rules {other}.",
        )
    yield from _suggest_edition(results.edition, reports)
    if unfinished := sum(bool(untried(report)) for report in reports):
        yield (
            "bold yellow",
            f"INCOMPLETE: {unfinished} of {len(entries)} with rules not tried or not marked.",
        )
    yield from (("bold yellow", line) for line in list_doubts(results))
    if len(reports) < len(entries):
        yield (
            "bold yellow",
            f"INCOMPLETE: {len(entries) - len(reports)} of {len(entries)} not graded.",
        )
