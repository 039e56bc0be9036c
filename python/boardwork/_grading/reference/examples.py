"""Runs the reference's `setup`, and its functions whose names start with `example`."""

import ast
import functools
import inspect
import math
from collections.abc import Callable
from typing import Any

from boardwork._grading.reference.interface import Call
from boardwork._grading.reference.labels import Unfit
from boardwork._grading.reference.machine import CallOutcome, Machine, Position
from boardwork._grading.reference.search import Search

Example = tuple[Position, tuple[Call, ...]]
"""A position, and the calls that were made there and changed nothing."""


class _StandIn:
    """Stands in for a game, and passes each call to `play`."""

    def __init__(self, machine: Machine, play: Callable[[Call], CallOutcome]) -> None:
        self._methods, self._play = {method.name: method for method in machine.methods}, play

    def __getattr__(self, name: str) -> Any:
        return functools.partial(self.make_call, name)

    def make_call(self, name: str, /, *arguments: object, **keywords: object) -> object:
        method = self._methods[name]
        bound = inspect.Signature(method.parameters).bind(*arguments, **keywords)
        bound.apply_defaults()
        answer = (self._play(method.adopt(bound.args)).answer or "None").partition("\n")[0]
        return None if answer.startswith("raise") else ast.literal_eval(answer)


def _run(function: Any, *arguments: object) -> None:
    try:
        function(*arguments)
    except Unfit:
        raise
    except Exception as error:
        cause = f"{function.__name__} raises {type(error).__name__}: {error}"
        raise Unfit(function.__code__.co_firstlineno, cause) from None


def read_setup(machine: Machine) -> list[Call]:
    """The calls that begin every game, after the constructor."""
    function, calls = vars(machine.module).get("setup"), list[Call]()
    if not inspect.isfunction(function):
        return calls
    void = Position(setup_left=math.inf)
    starts = (machine.play(void, call)[1] for call in machine.methods[0].list_calls())
    position = next((it for it in starts if it is not void), void)

    def play(call: Call) -> CallOutcome:
        nonlocal position
        outcome, position = machine.play(position, call)
        if outcome.is_open:
            raise ValueError(f"{call} is on an open point")
        calls.append(call)
        return outcome

    _run(function, _StandIn(machine, play))
    return calls


def play_examples(machine: Machine, search: Search) -> list[Example]:
    """Returns each position in which an example made calls that changed nothing, and the last
    position of each. An example need not repeat the set-up, but may."""
    found: dict[Position, tuple[Call, ...]] = {}

    def construct(*arguments: object, **keywords: object) -> _StandIn:
        position, repeats = search.void, list[CallOutcome]()

        def play(call: Call) -> CallOutcome:
            nonlocal position
            if repeats and repeats[0].call is call:
                return repeats.pop(0)
            repeats.clear()
            outcome, after = machine.play(position, call)
            if after is position:
                found[after] = (*found.get(after, ()), call)
                return outcome
            if outcome.is_open:
                raise ValueError(f"{call} is on an open point")
            if not call.method.number:
                after = search.replay(after, search.setup)
                repeats.extend(it.move for it in after.list_route()[1:] if it.move)
            if found.get(position) == ():
                del found[position]
            found[after], position = (), after
            search.note(after)
            return outcome

        game = _StandIn(machine, play)
        game.make_call("__init__", *arguments, **keywords)
        return game

    names = vars(machine.module)
    examples = [it for name, it in names.items() if name.startswith("example")]
    names[machine.name] = construct
    for function in filter(inspect.isfunction, examples):
        _run(function)
    names[machine.name] = machine.cls
    return list(found.items())
