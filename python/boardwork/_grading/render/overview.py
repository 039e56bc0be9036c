"""What a reviewer needs to know about a class: the spread of scores, and whom to look at."""

from collections.abc import Iterator
from typing import NamedTuple

from boardwork._grading.model.edition import Rule
from boardwork._grading.model.points import round_points
from boardwork._grading.model.report import Report, count_lost_points, get_other_rules, get_review
from boardwork._grading.model.results import Entry, Results
from boardwork._grading.render import text
from boardwork._text import join_names

_BANDS = 10


class OverviewRow(NamedTuple):
    number: int
    """The student's place in the class's list, from 1."""
    entry: Entry


def list_rows(results: Results) -> list[OverviewRow]:
    return [OverviewRow(*pair) for pair in enumerate(results.entries, 1)]


def list_broken_rules(report: Report) -> list[str]:
    """The rules that lose points to a fault of their own, or to one that they share."""
    faulty = {fault.rule for fault in report.faults}
    return [
        result.rule
        for result in report.rules
        if result.status == "failed" or result.rule in faulty
        if result.score < result.max_score
    ]


def group_by_broken_rule(results: Results) -> list[tuple[Rule, list[OverviewRow]]]:
    """Each rule that somebody broke, with those students. The commonest is first."""
    groups: dict[str, list[OverviewRow]] = {}
    for row in list_rows(results):
        for name in list_broken_rules(row.entry.report) if row.entry.report else ():
            groups.setdefault(name, []).append(row)
    rules = {rule.name: rule for rule in results.edition.rules}
    return sorted(((rules[name], groups[name]) for name in groups), key=lambda pair: -len(pair[1]))


def group_by_need(results: Results) -> dict[str, list[OverviewRow]]:
    """The students who need a person, by the reason. The rarest reason is first."""
    groups: dict[str, list[OverviewRow]] = {}
    for row in list_rows(results):
        for reason in dict.fromkeys(_list_needs(row.entry)):
            groups.setdefault(reason, []).append(row)
    return dict(sorted(groups.items(), key=lambda pair: len(pair[1])))


def count_in_need(results: Results) -> int:
    return sum(any(_list_needs(entry)) for entry in results.entries)


def _list_needs(entry: Entry) -> Iterator[str]:
    report = entry.report
    if report is None:
        yield f"Not graded: {entry.reason}"
        return
    yield from (f"Incomplete: {result.notes[0]}" for result in text.untried(report))
    yield from entry.doubts
    review = get_review(report)
    total = review.grader_max_score if review else report.max_score
    marked = {result.rule for result in report.rules if result.status == "marked"}
    faults = [fault for fault in report.faults if fault.rule not in marked]
    for rule in dict.fromkeys(fault.rule for fault in faults):
        if (
            count_lost_points(result for result in report.rules if result.blocked_by == rule)
            > total / 2
        ):
            yield f"A fault under {rule} blocks most of the points."
    broken = list_broken_rules(report)
    for fault in faults:
        if fault.rule in broken and (others := get_other_rules(fault)):
            yield f"A fault is charged to {fault.rule}, but also fits {join_names(others, 'or')}."


def is_final(entry: Entry) -> bool:
    """Whether every rule has been tried or marked, and nothing is left for a person to settle."""
    return bool(entry.report and not text.untried(entry.report) and not entry.doubts)


def sort_by_score(results: Results) -> list[OverviewRow]:
    """Every student, the lowest score first. Those who were not graded come before that."""
    return sorted(
        list_rows(results), key=lambda it: it.entry.report.score if it.entry.report else -1
    )


class Link(NamedTuple):
    """A student's place in one of the page's lists."""

    key: str
    """The id of the list's section."""
    title: str
    previous: OverviewRow | None
    next: OverviewRow | None


def link_students(results: Results) -> dict[int, list[Link]]:
    """For each student's number, the neighbours in every list that has the student."""
    needs = list(
        {row.number: row for group in group_by_need(results).values() for row in group}.values()
    )
    lists = [("by-score", "By score", sort_by_score(results)), ("needs", "Needs a person", needs)]
    for number, (rule, rows) in enumerate(group_by_broken_rule(results), 1):
        lists.append((f"rule{number}", f"Broke {rule.name}", rows))
    links: dict[int, list[Link]] = {}
    for key, title, rows in [*lists, ("scores", "By name", list_rows(results))]:
        graded = [row for row in rows if row.entry.report]
        for previous, row, following in zip(
            [None, *graded], graded, [*graded[1:], None], strict=False
        ):
            links.setdefault(row.number, []).append(Link(key, title, previous, following))
    return links


def describe_spread(reports: list[Report]) -> str:
    import statistics  # Imported late, so that grading one submission starts sooner.

    scores = sorted(report.score for report in reports)
    quartiles = statistics.quantiles(scores * 2 if len(scores) == 1 else scores, method="inclusive")
    low, median, high = map(round_points, quartiles)
    return (
        f"Out of {reports[0].max_score}: lowest {scores[0]}, median {median}, highest "
        f"{scores[-1]}, mean {round_points(statistics.fmean(scores))}; the middle half is from "
        f"{low} to {high}."
    )


def count_bands(results: Results) -> dict[str, int]:
    """How many scores lie in each tenth of the total. The top band includes full marks."""
    labels = [f"{100 * band // _BANDS}%" for band in range(_BANDS)]
    counts = dict.fromkeys(labels, 0)
    for report in (entry.report for entry in results.entries if entry.report):
        band = int(round(_BANDS * report.score / (report.max_score or 1), 6))
        counts[labels[min(band, _BANDS - 1)]] += 1
    return counts
