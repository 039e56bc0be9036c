"""A report in the Test Anything Protocol, as Bottlenose reads it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from boardwork._errors import UsageError
from boardwork._grading.model.report import Report, count_lost_points
from boardwork._grading.model.results import Results
from boardwork._grading.model.review import scale_rules
from boardwork._grading.render import text


class _Test(NamedTuple):
    is_ok: bool
    name: str
    weight: float
    message: str


def _make_tests(report: Report) -> Iterator[_Test]:
    """The TAP tests for a report's rules. A TAP test is all or nothing, so a rule with partial
    credit becomes one passing and one failing test."""
    for result in report.rules:
        name, message = f"{result.rule}: {result.description}", text.rule_text(report, result)
        if 0 < result.score < result.max_score:
            yield _Test(True, f"{name} (the part earned)", result.score, "")
            yield _Test(False, f"{name} (the rest)", count_lost_points([result]), message)
        else:
            yield _Test(result.score == result.max_score, name, result.max_score, message)


def render(results: Results) -> bytes:
    import yaml  # Imported late: `grade` always loads this module, and only TAP needs YAML.

    if results.single is None:
        raise UsageError("TAP is for one submission")
    report = scale_rules(results.single)
    tests = list(_make_tests(report))
    lines = ["TAP version 13", f"1..{len(tests)}"]
    lines += [f"# {line}" for line in [text.summary(report), *text.headline(report)]]
    for number, test in enumerate(tests, 1):
        # Double quotes keep YAML text on one line. A blank line in it would be a TAP error.
        header, message = (
            yaml.safe_dump(it, default_style='"', width=math.inf).strip()
            for it in (test.name, test.message)
        )
        lines.append(f"{'ok' if test.is_ok else 'not ok'} {number} {test.name.replace('#', '_')}")
        lines += ["  ---", f"  weight: {test.weight}", f"  message: {message}"]
        lines += [f"  header: {header}", "  stack: []", "  ..."]
    return "".join(f"{line}\n" for line in lines).encode()
