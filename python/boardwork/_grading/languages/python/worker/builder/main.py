"""Builds a suite, in stages that each have a fixed number of steps."""

import ast
import functools
import inspect
import json
import math
from collections.abc import Callable
from typing import Any

from . import changes, recording
from .guesses import Guesser
from .interface import Call
from .labels import Unfit
from .machine import Machine, Position
from .search import Search

_ROUND, _SHORTENING, _CORE, _WIDER, _CHANGES = (n * 1_000_000 for n in (10, 10, 6, 50, 15))
"""The steps for each stage. Ten million take about a second."""
_EXPLORING = ((math.inf, 4), (8, 5), (1, 30), (4, 2))
"""Each pair says that the search goes on until it has seen every rule so often, for at most so many
rounds."""
_MOST_STEPS = 120_000
"""The most calls in a suite."""
_SHORT = 30
_EXAMPLES = 5
"""How many different ways to each rule the core checks have."""


def build(file: str, name: str, output: str, report: Callable[[], None]) -> None:
    """Writes the suite for the class `name` as JSON, or else the line and the cause that make the
    reference unfit. It calls `report` now and then, to show that it is not stuck."""
    with open(file, encoding="utf-8") as opened:
        source = opened.read()
    try:
        result = _build(source, file, name, report)
    except Unfit as error:
        result = {"line": error.args[0], "cause": error.args[1]}
    with open(output, "w", encoding="ascii") as opened:
        json.dump(result, opened)


def _build(source: str, file: str, name: str, report: Callable[[], None]) -> dict[str, Any]:
    machine = Machine(source, file, name, report)
    guesser = Guesser(machine.methods)
    recorder, core = _record_games(machine, guesser)
    suite = _describe(machine) | recording.export(machine, recorder) | {"core": core}
    unnoticed = changes.find_unnoticed(source, name, recorder.games, guesser, _CHANGES, report)
    lines = {label.name: label.line for label in reversed(machine.labels)}
    lines |= {f"{method.name}()": method.line for method in machine.methods}
    return {"suite": suite | {"changes": unnoticed}, "lines": lines}


def _record_games(machine: Machine, guesser: Guesser) -> tuple[recording.Recorder, int]:
    """Returns the recorder, and how many of its games are core checks."""
    if all(label.is_open for label in machine.labels):
        raise Unfit(1, "it has no rule. Mark the statements that carry one out with # rule: NAME")
    search, recorder = Search(machine, guesser), recording.Recorder(machine, guesser)
    if not search.starts:
        raise Unfit(machine.methods[0].line, "none of the constructor's arguments makes a game")
    examples = _play_examples(machine, search)
    for wanted, rounds in _EXPLORING:
        for _ in range(rounds):
            if search.count_rarest() < wanted:
                search.explore(_ROUND)
    refusals = [each for found in machine.refusals.values() for each in found]
    refusals.sort(key=lambda each: each[0].depth)
    for position, call in refusals:
        recorder.judge_refusal(position, call)

    for position in [*search.starts, *search.openings[:: max(1, len(search.openings) // 12)]]:
        recorder.record(position, effort=1)
    for position, refused in examples:
        recorder.record(position, 2, refused)
    for position in _list_plainest(search, recorder):
        _record_walk(search, recorder, position, 3)
    _record_refusals(machine, recorder, refusals)
    limit = machine.steps + _CORE
    while machine.steps < limit and recorder.size < _MOST_STEPS // 10 and recorder.repeats < 100:
        _record_walk(search, recorder, guesser.pick(search.starts), guesser.pick((2, 4, 8, 16)))
    core = len(recorder.games)

    limit = machine.steps + _WIDER
    ends = iter(search.list_ends())
    others = guesser.shuffle(refusals)
    while machine.steps < limit and recorder.size < _MOST_STEPS and recorder.repeats < 200:
        # A long game takes up much of the suite, so fewer of those are kept.
        if (end := next(ends, None)) and guesser.below(end.depth) < _SHORT:
            _record_walk(search, recorder, end, 2)
        if (
            (refusal := next(others, None))
            and refusal[0].depth
            and guesser.below(refusal[0].depth) < _SHORT
        ):
            recorder.record(refusal[0], 1, refusal[1:])
        _record_walk(
            search, recorder, guesser.pick(search.starts), guesser.pick((2, 2, 3, 4, 6, 10, 30))
        )
    recorder.drop_unfair_refusals()
    _require_every_rule(machine, recorder)
    return recorder, core


def _record_walk(
    search: Search, recorder: recording.Recorder, start: Position, length: int
) -> None:
    end = search.walk(start, length, 2)
    recorder.record(end, effort=end.depth - start.depth + 1)


def _list_plainest(search: Search, recorder: recording.Recorder) -> list[Position]:
    """For each labelled effect, a few positions just after it that take few moves to reach."""
    by_statement: dict[int, dict[Position, None]] = {}
    for (kind, number, *_), position in search.archive.items():
        if (
            kind in ("rule", "value")
            and number not in recorder.refusers
            and isinstance(number, int)
        ):
            by_statement.setdefault(number, {})[position] = None
    plainest, depths = [], {n: min(it.depth for it in by_statement[n]) for n in by_statement}
    for number, positions in by_statement.items():
        nearest = sorted(positions, key=lambda position: position.depth)[:_EXAMPLES]
        steps = _SHORTENING * depths[number] // sum(depths.values())
        plainest += [search.shorten(nearest[0], number, steps), *nearest[1:]]
    return sorted(plainest, key=lambda position: position.depth)


def _record_refusals(
    machine: Machine, recorder: recording.Recorder, refusals: list[tuple[Position, Call]]
) -> None:
    """Adds the nearest few refusals of each statement, those with the fewest reasons first."""
    by_statement: dict[object, list[tuple[int, Position, Call]]] = {}
    for position, call in refusals:
        if step := recorder.judge_refusal(position, call):
            labelled = [number for number in step.outcome.events if machine.events[number].label]
            key = (*(step.reasons or labelled), None)[0]
            by_statement.setdefault(key, []).append((len(step.reasons or ()), position, call))
    for found in by_statement.values():
        for _, position, call in sorted(found, key=lambda each: each[0])[:_EXAMPLES]:
            recorder.record(position, 1, (call, call))  # A side effect may change the second.


def _play_examples(machine: Machine, search: Search) -> list[tuple[Position, tuple[Call, ...]]]:
    """Runs the reference's functions whose names start with `example`. Returns each position in
    which they made calls that changed nothing, with those calls, and their last positions."""
    found: dict[Position, tuple[Call, ...]] = {}

    class Game:
        """Stands in for the class, and has the machine make each call."""

        def __init__(self, *arguments: object, **keywords: object) -> None:
            self.position = search.void
            self._call("__init__", *arguments, **keywords)

        def __getattr__(self, name: str) -> Any:
            return functools.partial(self._call, name)

        def _call(self, name: str, /, *arguments: object, **keywords: object) -> object:
            method = {method.name: method for method in machine.methods}[name]
            bound = inspect.Signature(method.parameters).bind(*arguments, **keywords)
            bound.apply_defaults()
            call = method.adopt(bound.args)
            outcome, after = machine.play(self.position, call)
            if after is self.position:
                found[after] = (*found.get(after, ()), call)
            elif outcome.is_open:
                raise ValueError(f"{call} is on an open point")
            else:
                if found.get(self.position) == ():
                    del found[self.position]
                found[after], self.position = (), after
                search.note(after)
            return (
                None
                if not outcome.answer or outcome.answer.startswith("raise")
                else ast.literal_eval(outcome.answer)
            )

    names = vars(machine.module)
    names[machine.cls.__name__], examples = (
        Game,
        [name for name in names if name.startswith("example")],
    )
    for function in (names[name] for name in examples if inspect.isfunction(names[name])):
        try:
            function()
        except Unfit:
            raise
        except Exception as error:
            cause = f"{function.__name__} raises {type(error).__name__}: {error}"
            raise Unfit(function.__code__.co_firstlineno, cause) from None
    names[machine.cls.__name__] = machine.cls
    return list(found.items())


def _require_every_rule(machine: Machine, recorder: recording.Recorder) -> None:
    shown = set()
    for step in (step for game in recorder.games for step in game):
        effects = (number for number in step.outcome.events if number not in recorder.refusers)
        shown |= set(step.reasons[:1] if step.reasons else effects)
    reached = {label.name for number in shown if (label := machine.events[number].label)}
    for label in machine.labels:
        if not label.is_open and label.name not in reached:
            raise Unfit(
                label.line,
                f"the search found no call that shows the rule {label.name}. If a game can reach "
                "it, add a function whose name starts with example, which plays such a game",
            )


def _describe(machine: Machine) -> dict[str, Any]:
    """What the handout and the rubric need."""

    def describe_labels(*, are_open: bool) -> dict[str, str]:
        found: dict[str, str] = {}
        for label in (label for label in machine.labels if label.is_open == are_open):
            found[label.name] = found.get(label.name) or label.description
        return found

    def read_docstring(thing: object) -> str:
        return inspect.cleandoc(thing.__doc__ or "") if thing else ""

    def write_parameter(parameter: inspect.Parameter) -> str:
        return str(parameter.replace(annotation=parameter.empty))

    methods = [
        (
            method.name,
            list(map(write_parameter, method.parameters)),
            read_docstring(method.function),
        )
        for method in machine.methods
    ]
    return {
        "name": machine.cls.__name__,
        "introduction": read_docstring(machine.module),
        "summary": read_docstring(machine.cls),
        "methods": methods,
        "rules": describe_labels(are_open=False),
        "open_points": describe_labels(are_open=True),
    }
