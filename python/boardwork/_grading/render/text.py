"""A report as text for people. Each line has a style, which only a terminal uses."""

import itertools
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from boardwork._grading.model.edition import INTERFACE, TESTS
from boardwork._grading.model.points import describe_points, round_points
from boardwork._grading.model.report import (
    Adjustment,
    Fault,
    Location,
    Report,
    RuleResult,
    SuiteResult,
    count_lost_points,
    get_cause,
    get_drawing,
    get_review,
    get_sources,
    list_lost_rules,
    list_standing_faults,
)
from boardwork._text import join_names, printable

Line = tuple[str, str]

WIDTH = 80
_HEIGHT = 23
"""A terminal of 24 rows needs one for its prompt."""
_MISSED_SHOWN = 5
_FAULTS_SHOWN = 3
_STYLES = {
    "passed": "green",
    "failed": "red",
    "blocked": "yellow",
    "untried": "yellow",
    "marked": "",
}


class _Layout(NamedTuple):
    """How much of a fault to show."""

    is_spaced: bool = False
    """Otherwise it has no blank lines, and a script has several calls on a line."""
    lines: int = 3
    is_cropped: bool = False
    has_drawing: bool = True


_ROOMY = _Layout(is_spaced=True)
# A report with one fault gets the first of these that fits the screen, if any does.
_LAYOUTS = (
    _ROOMY,
    _Layout(),
    _Layout(is_cropped=True),
    _Layout(is_cropped=True, lines=2),
    _Layout(is_cropped=True, lines=1),
    _Layout(has_drawing=False, lines=2),
    _Layout(has_drawing=False, lines=1),
)


def plain(lines: Iterable[Line]) -> str:
    return "".join(f"{text}\n" for _, text in lines)


def _wrapped(style: str, text: str, first: str = "", rest: str = "") -> list[Line]:
    wrapper = textwrap.TextWrapper(
        WIDTH, first, rest, break_long_words=False, break_on_hyphens=False
    )
    return [(style, line) for line in wrapper.wrap(text)]


def _wrap_paragraphs(text: str) -> list[Line]:
    parts = enumerate(text.split("\n"))
    return [
        line for number, part in parts for line in _wrapped("", part, "  " * bool(number), "  ")
    ]


def _cut(text: str) -> str:
    return text if len(text) <= WIDTH else f"{text[: WIDTH - 3]}..."


def _joined(blocks: Iterable[list[Line]], *, is_spaced: bool) -> list[Line]:
    lines: list[Line] = []
    for block in filter(None, blocks):
        lines += [("", ""), *block] if lines and is_spaced else block
    return lines


def code_at(report: Report, file: str, line: int) -> str:
    return Location.within(file, get_sources(report).get(file, ""), line).code


def _packed(script: list[str]) -> list[str]:
    """A script in fewer lines: calls that follow each other are joined with semicolons. The last
    line stays alone."""
    packed: list[str] = []
    for line in script[:-1]:
        can_join = packed and all(it.endswith(")") and it[0] != " " for it in (packed[-1], line))
        if can_join and len(packed[-1]) + len(line) + 2 <= WIDTH:
            packed[-1] += f"; {line}"
        else:
            packed.append(line)
    return packed + script[-1:]


def _script(fault: Fault, layout: _Layout) -> list[Line]:
    """The script is neither indented nor cut, so that it runs as it is pasted."""
    script = (fault.reproduce or "").splitlines()
    if not layout.is_spaced:
        script = _packed(script)
    return [("cyan", line) for line in script]


def facts(fault: Fault) -> dict[str, str]:
    values = {
        "expected": fault.expected,
        "actual": fault.actual if fault.expected else None,
        "at": None if fault.lines else fault.location,
    }
    return {name: value for name, value in values.items() if value}


def _facts(fault: Fault, layout: _Layout) -> list[Line]:
    known = facts(fault)
    if not layout.is_spaced:
        return _wrapped("", "; ".join(map(": ".join, known.items())), "    ", "    ")
    rows = (_wrapped("", value, f"    {name + ':':10}", " " * 14) for name, value in known.items())
    return list(itertools.chain(*rows))


def _places(report: Report, fault: Fault, layout: _Layout) -> list[Line]:
    lines = []
    for it in fault.lines[: layout.lines]:
        code = code_at(report, it.file, it.line)
        lines.append(("magenta", _cut(f"    {Location(it.file, it.line, code or '...')}")))
        lines += _wrapped("", it.why, " " * 6, " " * 6)
    return lines


def describe_cost(report: Report, faults: Sequence[Fault]) -> str:
    """Such as "Costs 13 points. That includes 7 for x-wins, which cannot be tried until ..."."""
    rules = dict.fromkeys(fault.rule for fault in faults)
    lost = list(dict.fromkeys(r for rule in rules for r in list_lost_rules(report.rules, rule)))
    blocked = [result for result in lost if result.blocked_by]
    others = [
        number
        for number, other in enumerate(report.faults, 1)
        if other.rule in rules and not any(other is fault for fault in faults)
    ]
    if marks := [it for it in report.rules if it.rule in rules and it.status == "marked"]:
        mark = (
            f"A person has given {marks[0].rule} {marks[0].score} of {marks[0].max_score} points."
        )
        if not any(it.blocked_by or it.status != "marked" for it in lost):
            return mark
    review = get_review(report)
    scale = report.max_score / (review.unscaled_max_score or 1) if review else 1
    cost = f"Costs {describe_points(round_points(scale * count_lost_points(lost)))}"
    if len(others) > 3:
        cost += f", together with {len(others)} other faults"
    elif others:
        cost += f", together with {'faults' if others[1:] else 'fault'} {join_names(others)}"
    if not blocked:
        return f"{cost}."
    names = (
        join_names(result.rule for result in blocked)
        if len(blocked) <= 4
        else f"{len(blocked)} rules"
    )
    part = round_points(scale * count_lost_points(blocked))
    return f"{cost}. That includes {part} for {names}, which cannot be tried until it is fixed."


def describe_scripts(report: Report) -> str | None:
    """Where to paste the faults' scripts, if there are any."""
    if not any(fault.reproduce for fault in report.faults):
        return None
    if any(name.endswith(".java") for name in get_sources(report)):
        where = "into a main method"
    elif any(result.rule == INTERFACE for result in report.rules):  # It has several classes.
        where = "below an import of your classes"
    else:
        where = "just below your class"
    return f"To see a fault, paste its code {where}. Then delete it."


def _group_by_cause(faults: Sequence[Fault]) -> list[list[tuple[int, Fault]]]:
    """The faults with their numbers. Those that one change cures, or one line raises, are
    together."""
    groups: dict[object, list[tuple[int, Fault]]] = {}
    for number, fault in enumerate(faults, 1):
        groups.setdefault(get_cause(fault) or number, []).append((number, fault))
    return list(groups.values())


def _list_faults(report: Report, layout: _Layout, *, verbose: bool) -> Iterator[list[Line]]:
    """A block for each fault. Unless `verbose`, only the first few causes get one."""
    if verbose:
        groups = [[pair] for pair in enumerate(report.faults, 1)]
    else:
        groups = _group_by_cause(report.faults)
    shown = groups if verbose else groups[:_FAULTS_SHOWN]
    for (number, fault), *folded in shown:
        cost = describe_cost(report, [fault, *(other for _, other in folded)])
        block = _fault_lines(report, fault, f"{number}. [{fault.rule}] ", layout, cost)
        if folded:
            block += [("", ""), ("", "    The same line also causes:")]
        for other_number, other in folded:
            block += _wrapped("", other.message, f"    {other_number}. [{other.rule}] ", " " * 7)
        yield block
    if rest := [fault for group in groups[len(shown) :] for _, fault in group]:
        count = "1 more fault" if len(rest) == 1 else f"{len(rest)} more faults"
        yield [("bold", f"And {count}, which --verbose shows. Fix those above first.")]


def fault_text(report: Report, fault: Fault) -> str:
    return plain(_fault_lines(report, fault))


def _fault_lines(
    report: Report, fault: Fault, label: str = "", layout: _Layout = _ROOMY, cost: str = ""
) -> list[Line]:
    drawing = get_drawing(fault)
    diagram = drawing.text(crop=layout.is_cropped) if drawing and layout.has_drawing else ""
    blocks = [
        _wrapped("bold", f"{label}{fault.message} {cost}", rest="   " if label else ""),
        _script(fault, layout),
        _facts(fault, layout),
        _places(report, fault, layout),
        [("", f"    {line}") for line in diagram.splitlines()],
    ]
    return _joined(blocks, is_spaced=layout.is_spaced)


def verdict(result: RuleResult) -> str:
    if result.blocked_by:
        return f"Could not be tried, because of the fault under {result.blocked_by}"
    if result.status == "untried":
        return "Not tried, so it earns nothing; see the note"
    if result.notes and result.max_score:
        return result.notes[0]
    return result.description


def untried(report: Report) -> list[RuleResult]:
    """The rules that carry points, and that the grade still owes an answer on."""
    return [it for it in report.rules if it.status == "untried" and it.max_score]


def rule_text(report: Report, result: RuleResult) -> str:
    """All that the report says about one rule."""
    faults = [fault_text(report, it) for it in report.faults if it.rule == result.rule]
    notes = [f"{note}\n" for note in result.notes]
    causes = [f"{fault.message}\n" for fault in report.faults if fault.rule == result.blocked_by]
    tests = [plain(_tests(report.tests))] if result.rule == TESTS and report.tests else []
    return "\n".join([*([*notes, *faults] or [f"{verdict(result)}.\n", *causes[:1]]), *tests])


def tests_summary(tests: SuiteResult) -> str:
    caught = f"{tests.caught} of {tests.seeded} seeded faults caught"
    return f"Tests: {tests.ran} ran, {tests.passed} passed; {caught}."


def list_missed(tests: SuiteResult) -> tuple[str, ...]:
    """The missed faults that are worth listing. If no test could catch any, the notes say why."""
    return tests.missed if tests.passed or tests.caught else ()


def list_caught(tests: SuiteResult) -> list[str]:
    return [f"{test} notices when {fault}." for fault, test in tests.caught_by]


def _tests(
    tests: SuiteResult | None, most: int | None = None, *, verbose: bool = False
) -> list[Line]:
    if tests is None:
        return []
    lines, missed = [("bold", tests_summary(tests))], list_missed(tests)
    for sentence in missed[:most]:
        lines += _wrapped("", sentence, "  - ", "    ")
    if hidden := len(missed) - len(missed[:most]):
        lines.append(("dim", f"  And {hidden} more, which --verbose shows."))
    for sentence in list_caught(tests) if verbose else ():
        lines += _wrapped("dim", sentence, "  + ", "    ")
    return lines


def status(report: Report) -> str:
    return "incomplete" if untried(report) else "passed" if report.passed else "failed"


def summary(report: Report) -> str:
    count = len(list_standing_faults(report))
    faults = {0: "", 1: ", 1 fault"}.get(count, f", {count} faults")
    points = f"{report.score} of {report.max_score} points{faults}"
    if overruled := len(report.faults) - count:
        points += f", {overruled} overruled"
    if owed := len(untried(report)):
        points += f", {owed} {'rule' if owed == 1 else 'rules'} not tried"
    elif not report.complete:
        points += ", with some checks left out"
    return f"{status(report).upper()}: {points}"


def describe_adjustment(row: Adjustment) -> str:
    """Such as "o-wins is set to 4 points: Half right"."""
    parts = [f"The files in {printable(row.files)} were graded"] if row.files else []
    if row.rule:
        mark = "" if row.points is None else f" is set to {describe_points(row.points)}"
        parts.append(row.rule + mark)
    elif row.points is not None:
        verb = "Less" if row.points < 0 else "Plus"
        parts.append(f"{verb} {describe_points(abs(row.points))}")
    return ": ".join(filter(None, [". ".join(parts), row.comment]))


def describe_review(report: Report) -> list[str]:
    """The steps from the grader's own score to the final one. Empty if there are none."""
    review = get_review(report)
    if review is None:
        return []
    steps = [f"The grader's own score: {review.grader_score} of {review.grader_max_score}"]
    steps += map(describe_adjustment, review.adjustments)
    if review.unscaled_max_score != report.max_score:
        total = f"{review.unscaled_score} of {review.unscaled_max_score}"
        steps.append(f"{total} is scaled to {report.score} of {report.max_score}")
    return steps


def _measure_names(report: Report) -> int:
    return max(len(result.rule) for result in report.rules)


def _row(report: Report, status: str, name: str, results: list[RuleResult], text: str) -> Line:
    earned = round_points(sum(result.score for result in results))
    points = f"{earned}/{round_points(sum(result.max_score for result in results))}"
    row = f"{status:8}{name:{_measure_names(report)}} {points:>7}  {text}"
    return _STYLES.get(status, "dim"), row.rstrip()


def _every_rule(report: Report) -> Iterator[Line]:
    for result in report.rules:
        is_note = result.max_score == 0 and result.status != "passed"
        status = "note" if is_note else result.status
        yield _row(report, status, result.rule, [result], verdict(result))


def _folded_rules(report: Report) -> Iterator[Line]:
    """One row for the rules that fared alike. Only a rule with a fault of its own has its own."""
    faulty = {fault.rule for fault in report.faults}
    groups: dict[tuple[str, str], list[RuleResult]] = {}
    for result in sorted(report.rules, key=lambda it: it.status == "passed"):
        if result.blocked_by:
            text = f"by the fault under {result.blocked_by}"
        elif result.rule in faulty:
            numbers = [n for n, it in enumerate(report.faults, 1) if it.rule == result.rule]
            which = f"{'faults' if numbers[1:] else 'fault'} {join_names(numbers)}"
            text = "; ".join([*result.notes[:1], which])
        else:
            text = verdict(result) if result.notes else ""
        if result.max_score or result.rule in faulty:
            groups.setdefault((result.status, text), []).append(result)
    for (status, text), results in groups.items():
        name = results[0].rule if len(results) == 1 else f"{len(results)} rules"
        text = text.replace("It has ", "They have ") if results[1:] else text
        style, row = _row(report, status, name, results, text)
        yield from _wrapped(style, row, rest=" " * (18 + _measure_names(report)))


def _coverage(report: Report) -> list[Line]:
    rows = [("dim", f"  {line}") for line in report.coverage]
    return [("dim", f"Made {report.calls:,} calls:"), *rows] if rows else []


def _report_lines(report: Report, name: str, layout: _Layout, *, verbose: bool) -> list[Line]:
    blocks = [
        [("bold", f"{printable(name)} ({report.edition} rules)")],
        *_list_faults(report, layout, verbose=verbose),
        _wrapped("dim", describe_scripts(report) or ""),
        _tests(report.tests, None if verbose else _MISSED_SHOWN, verbose=verbose),
        list(_every_rule(report) if verbose else _folded_rules(report)),
        [line for note in report.notes for line in _wrapped("", note, "Note: ", "      ")],
        _coverage(report) if verbose else [],
        [line for step in describe_review(report) for line in _wrap_paragraphs(step)],
        [(f"bold {'green' if report.passed else 'red'}", summary(report))],
    ]
    return _joined(blocks, is_spaced=layout.is_spaced)


def report_lines(report: Report, name: str | None = None, *, verbose: bool = False) -> list[Line]:
    name, drawing = name or report.path, report.faults and get_drawing(report.faults[0])
    # A game from a reference has no other picture of its position, so that stays whole.
    is_needed = drawing and (drawing.axes or drawing.data)
    layouts = _LAYOUTS[:2] if is_needed else _LAYOUTS
    for layout in layouts if len(report.faults) == 1 and not verbose else ():
        lines = _report_lines(report, name, layout, verbose=verbose)
        if sum(1 + max(len(text) - 1, 0) // WIDTH for _, text in lines) <= _HEIGHT:
            return lines
    return _report_lines(report, name, _ROOMY, verbose=verbose)


def headline(report: Report) -> list[str]:
    """What a view with one entry for each rule would otherwise leave out, or leave until late."""
    first = [f"First fault: {fault.message}" for fault in report.faults[:1]]
    has_own_entry = any(it.rule == TESTS for it in report.rules)
    tests = [] if has_own_entry else [line for _, line in _tests(report.tests)]
    notes = [f"Note: {note}" for note in report.notes]
    return [*first, *tests, *notes, *describe_review(report)]
