"""Builds a suite, in stages that each have a fixed number of steps."""

import itertools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from boardwork._grading.reference import games, recording
from boardwork._grading.reference.describing import describe
from boardwork._grading.reference.detours import Detours
from boardwork._grading.reference.examples import play_examples, read_setup
from boardwork._grading.reference.exporting import Exporter
from boardwork._grading.reference.guesses import Guesser
from boardwork._grading.reference.labels import Unfit
from boardwork._grading.reference.machine import Machine
from boardwork._grading.reference.mutants import Hunter
from boardwork._grading.reference.search import Search
from boardwork._grading.reference.set_order import list_unordered_methods

# The most steps for each part of the work. Ten million take about a second.
_ROUND = 10_000_000
_REASONS = 15_000_000
_WIDER = 135_000_000
_MUTANTS = 55_000_000
_ALL = 560_000_000
"""After a long search, the wider games and the mutants share what is left of this."""
_LEAST = 20_000_000
"""But each gets at least this."""
_SLOW_CALL = 5000
"""A reference is called slow if its calls take more steps than this, on average."""


class _Stage(NamedTuple):
    """The search goes on until it has seen every rule so often, for at most so many rounds."""

    count_hits: Callable[[Search], int]
    min_hits_per_rule: float
    max_rounds: int


_STAGES = (
    _Stage(Search.count_rarest, math.inf, 4),
    _Stage(Search.count_rarest, 60, 7),
    _Stage(Search.count_rarest, 1, 20),
    _Stage(Search.count_rarest_side, 4, 8),
)
_MOST_ROUNDS = 31


def build(file: Path, report: Callable[[int], None]) -> dict[str, Any]:
    """The suite for the class that a file is named after, or else the line and the cause that make
    it unfit. It calls `report` now and then, with the percentage of its steps spent."""
    try:
        source = file.read_text("utf-8")
        return _build(source, str(file), file.stem, lambda it: report(min(99, 100 * it // _ALL)))
    except Unfit as error:
        return {"line": error.args[0], "cause": error.args[1]}


def _build(source: str, file: str, name: str, report: Callable[[int], None]) -> dict[str, Any]:
    machine = Machine(source, file, name, report)
    guesser = Guesser(machine.methods)
    if all(label.is_open for label in machine.labels):
        raise Unfit(1, "it has no rule. Mark the statements that carry one out with # rule: NAME")
    setup = read_setup(machine)
    search = Search(machine, guesser, setup)
    recorder = recording.Recorder(machine, guesser)
    if not search.starts:
        raise Unfit(machine.methods[0].line, "none of the constructor's arguments makes a game")
    examples = play_examples(machine, search)
    rounds = (
        stage
        for stage in _STAGES
        for _ in range(stage.max_rounds)
        if stage.count_hits(search) < stage.min_hits_per_rule
    )
    for _ in itertools.islice(rounds, _MOST_ROUNDS):
        with machine.budget(_ROUND + _ROUND // 10):
            search.explore(_ROUND)
    refusals = games.list_refusals(machine)
    with machine.budget(_REASONS):
        for position, call in refusals:
            recorder.refusals.judge(position, call)

    games.record_core(machine, guesser, search, recorder, examples, refusals)
    _require_every_rule(machine, recorder)
    recorder.games.sort(key=len)  # A slow solution plays as many as it can.
    core = len(recorder.games)
    with machine.budget(min(_WIDER, max(_LEAST, (_ALL - machine.steps) // 2))):
        games.record_wider(machine, guesser, search, recorder, refusals)
    recorder.drop_unfair_refusals()
    recorded = list(recorder.games)
    hunter = Hunter(source, machine, search, recorder, guesser)
    changes = hunter.hunt(recorded[:core], min(_MUTANTS, max(_LEAST, _ALL - machine.steps)))
    Detours(machine, search, recorder, guesser).record()
    added = recorder.games[len(recorded) :]
    recorder.games = [*recorded[:core], *added, *recorded[core:]]
    recorder.drop_unfair_refusals()

    unordered = list_unordered_methods(machine, search, recorded[:core])
    suite = Exporter(machine, recorder, source).export() | describe(machine)
    suite |= {"core": core + len(added), "changes": changes}
    suite |= {"unordered": unordered, "setup_moves": len(setup)}
    lines = {label.name: label.line for label in reversed(machine.labels)}
    lines |= {f"{method.name}()": method.line for method in machine.methods}
    return {"suite": suite, "lines": lines}


def _require_every_rule(machine: Machine, recorder: recording.Recorder) -> None:
    shown = set()
    for step in (step for game in recorder.games for step in game):
        effects = (
            number for number in step.outcome.events if number not in recorder.refusals.refusers
        )
        shown |= set(step.reasons[:1] if step.reasons else effects)
        shown |= {number for number in step.outcome.events if machine.events[number].is_print}
    reached = {label.name for number in shown if (label := machine.events[number].label)}
    for label in machine.labels:
        if label.is_open or label.name in reached:
            continue
        if point := machine.hidden_by.get(label.name):
            raise Unfit(
                label.line,
                f"every call that was found for the rule {label.name} is also on the open point "
                f"{point}, and so is not judged. Narrow the condition of {point}, so that it "
                f"leaves out the cases of {label.name}",
            )
        is_slow = machine.steps > _SLOW_CALL * machine.calls
        raise Unfit(
            label.line,
            f"the search found no call that shows the rule {label.name}. "
            + f"The reference is slow, so there was time for only {machine.calls:,} calls. "
            * is_slow
            + "If a game can reach it, add a function whose name starts with example, which plays "
            "such a game",
        )
