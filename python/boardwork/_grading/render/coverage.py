"""Tells an instructor how well the suite of a reference solution tries each rule."""

from collections import defaultdict
from collections.abc import Iterator

from boardwork._grading.model.suite import Suite
from boardwork._text import printable

_OLDER = (
    "This suite is from an earlier boardwork. A new one would find more faults, and name their "
    "rules better. To build it again, delete its .suite.json file; students then need a new "
    "handout."
)
_FEW = 5
"""A rule is marked if it shows in fewer positions than this."""


def render(suite: Suite) -> Iterator[tuple[str, str]]:
    """Lines for the terminal, each with its style."""
    calls: dict[int, set[tuple[int, int]]] = defaultdict(set)
    nearest: dict[int, int] = {}
    for moves, position, step in suite.list_steps():
        profile = suite.profiles[step.profile]
        for rule in (*profile.reasons[:1], *profile.effects):
            calls[rule].add((position, step.call))
            nearest[rule] = min(moves, nearest.get(rule, moves))
    total = sum(map(len, suite.games))
    yield "bold", f"The suite has {total:,} calls in {len(suite.games):,} games."
    width = max(map(len, ["rule", *suite.rules]))
    yield "dim", f"{'rule':{width}} {'calls':>7} {'positions':>10}  moves before the first"
    for number, name in enumerate(suite.rules):
        positions = len({position for position, _ in calls[number]})
        row = f"{name:{width}} {len(calls[number]):7,} {positions:10,}  {nearest.get(number, 0):5}"
        yield ("yellow", f"{row}  (few: add an example)") if positions < _FEW else ("", row)
    if suite.open_points:
        yield "", f"Never judged: {', '.join(suite.open_points)}."
    if not suite.data:
        yield "yellow", _OLDER
    if changes := suite.changes:
        yield "", ""
        yield (
            "bold",
            (
                f"Of {changes.total:,} small changes to the reference, "
                f"{changes.tried:,} were tried, "
                f"and for {len(changes.unnoticed):,} no call was found that answers differently."
            ),
        )
        if changes.unnoticed:
            yield "", "Most such changes alter no answer. For one that does, add an example."
        for line, code in changes.unnoticed:
            yield "", printable(f"  line {line}: {code}")
