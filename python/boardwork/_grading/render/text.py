"""A report as text for people. Each line has a style, which only a terminal uses."""

import textwrap
from collections.abc import Iterable, Iterator

from boardwork._grading.model.report import Fault, Report, RuleResult
from boardwork._grading.model.text import printable

Line = tuple[str, str]

_WIDTH = 88
_SCRIPT_LINES = 80
_STYLES = {"passed": "green", "failed": "red", "blocked": "yellow", "untried": "yellow"}


def plain(lines: Iterable[Line]) -> str:
    return "".join(f"{text}\n" for _, text in lines)


def _wrapped(style: str, text: str, first: str = "", rest: str = "") -> Iterator[Line]:
    wrapper = textwrap.TextWrapper(
        _WIDTH, first, rest, break_long_words=False, break_on_hyphens=False
    )
    return ((style, line) for line in wrapper.wrap(text))


def _block(style: str, lines: list[str]) -> Iterator[Line]:
    yield "", ""
    yield from ((style, f"    {line}") for line in lines)


def fault_lines(fault: Fault, label: str = "") -> Iterator[Line]:
    yield from _wrapped("bold", f"{label}{fault.message}", rest="   " if label else "")
    if fault.reproduce:
        script = fault.reproduce.splitlines()
        if len(script) > _SCRIPT_LINES:
            cut = f"# ... {len(script) - _SCRIPT_LINES} more lines, which --format json shows"
            script[_SCRIPT_LINES // 2 : -_SCRIPT_LINES // 2] = [cut]
        yield from _block("cyan", script)
    count = fault.affected_calls
    facts = {
        "expected": fault.expected,
        "actual": fault.actual if fault.expected else None,
        "at": fault.location,
        "affects": f"{count:,} of the calls tried" if count else None,
    }
    if known := [f"{name + ':':10}{value}" for name, value in facts.items() if value]:
        yield from _block("", known)
    if fault.diagram:
        title = [] if count else ["The board before the last line:"]
        yield from _block("", [*title, *fault.diagram.splitlines()])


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
    faults = [plain(fault_lines(fault)) for fault in report.faults if fault.rule == result.rule]
    notes = [f"{note}\n" for note in result.notes]
    causes = [f"{fault.message}\n" for fault in report.faults if fault.rule == result.blocked_by]
    return "\n".join(faults or notes or [f"{verdict(result)}.\n", *causes[:1]])


def summary(report: Report) -> str:
    count = len(report.faults)
    faults = {0: "", 1: ", 1 fault"}.get(count, f", {count} faults")
    points = f"{report.score:g} of {report.max_score:g} points{faults}"
    if owed := len(untried(report)):
        return f"INCOMPLETE: {points}, {owed} {'rule' if owed == 1 else 'rules'} not tried"
    partial = "" if report.complete else ", with some checks left out"
    return f"{'PASSED' if report.passed else 'FAILED'}: {points}{partial}"


def report_lines(report: Report, name: str | None = None) -> Iterator[Line]:
    yield "bold", f"{printable(name or report.path)} ({report.edition} rules)"
    for number, fault in enumerate(report.faults, 1):
        yield "", ""
        yield from fault_lines(fault, f"{number}. [{fault.rule}] ")
    yield "", ""
    for result in report.rules:
        noted = result.max_score == 0 and result.status != "passed"
        status, points = (
            "note" if noted else result.status,
            f"{result.score:g}/{result.max_score:g}",
        )
        line = f"{status:8}{result.rule:19}{points:>5}  {verdict(result)}"
        yield "dim" if noted else _STYLES[result.status], line
    if report.notes:
        yield "", ""
    for note in report.notes:
        yield from _wrapped("", note, "Note: ", "      ")
    if report.coverage:
        yield "", ""
        yield "dim", f"Made {report.calls:,} calls:"
        yield from (("dim", f"  {line}") for line in report.coverage)
    yield "", ""
    yield f"bold {'green' if report.passed else 'red'}", summary(report)


def headline(report: Report) -> list[str]:
    """What a view with one entry for each rule would otherwise leave out, or leave until late."""
    first = [f"First fault: {fault.message}" for fault in report.faults[:1]]
    return [*first, *(f"Note: {note}" for note in report.notes)]
