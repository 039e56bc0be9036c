"""A report in the Test Anything Protocol, as Bottlenose reads it."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from boardwork._errors import UsageError
from boardwork._grading.model.points import round_points
from boardwork._grading.model.report import Report
from boardwork._grading.model.results import Results
from boardwork._grading.model.review import scale_rules
from boardwork._grading.render import text
from boardwork._grading.render.hidden import make_student_view


class _Test(NamedTuple):
    is_ok: bool
    name: str
    weight: float
    message: str


def _make_tests(whole: Report, shown: Report) -> Iterator[_Test]:
    """The TAP tests for the rules that are shown, and then for the sum of the hidden ones."""
    for result in shown.rules:
        name, message = f"{result.rule}: {result.description}", text.rule_text(shown, result)
        yield from _split(name, result.score, result.max_score, message)
    names = {result.rule for result in shown.rules}
    if hidden := [result for result in whole.rules if result.rule not in names]:
        earned = round_points(sum(result.score for result in hidden))
        most = round_points(sum(result.max_score for result in hidden))
        yield from _split("Hidden rules", earned, most, "")


def _split(name: str, earned: float, most: float, message: str) -> Iterator[_Test]:
    """A TAP test is all or nothing, so partial credit takes one passing and one failing test."""
    if 0 < earned < most:
        yield _Test(True, f"{name} (the part earned)", earned, "")
        yield _Test(False, f"{name} (the rest)", round_points(most - earned), message)
    else:
        yield _Test(earned == most, name, most, message)


def render(results: Results) -> bytes:
    import yaml  # Imported late: `grade` always loads this module, and only TAP needs YAML.

    if results.single is None:
        raise UsageError("TAP is for one submission")
    whole = scale_rules(results.single)
    report = make_student_view(whole, results.edition.hidden_rules)
    tests = list(_make_tests(whole, report))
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
