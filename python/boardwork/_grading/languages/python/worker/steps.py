"""Counts the work that the student's code does, so that a search ends alike on every machine.

A **step** is about one line of Python. Tracing every line would be slow, so each function and each
loop gets a statement that counts a **tick**, and one traced run says how many steps a tick is.
"""

import ast
import builtins
import collections
import contextlib
import operator
import signal
import sys
from collections.abc import Iterator
from typing import Any

from . import editing

_HOOK = "_boardwork_tick"
_TICK = ast.parse(f"{_HOOK}()").body[0]
_STEPS_PER_NODE = 40
"""What it costs to compile one node of a syntax tree."""
_STEPS_PER_TRY = 2000
_STEPS_PER_HANG = 3_000_000
_LEAST_SECONDS, _SLOWEST_STEPS_PER_SECOND = 0.5, 1_000_000
_LINES_TRACED = 200_000
_LEAST_TICKS = 500
"""Code that fails at once says nothing about how long it runs once it is cured."""


class StepCounter:
    def __init__(self, units: list[editing.Unit]) -> None:
        self._units = units
        self._nodes = {unit.node: list(ast.walk(unit.node)) for unit in units}
        self._ticks = iter(range(0))
        self._steps_per_tick = 1.0
        self.steps = 0.0

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            for unit in self._units:
                if isinstance(unit.node, ast.FunctionDef):
                    stack.enter_context(self.recompiled(unit))
            yield

    @contextlib.contextmanager
    def recompiled(self, unit: editing.Unit) -> Iterator[None]:
        """While this is entered, a unit runs as its syntax tree is now."""
        nodes = self._nodes[unit.node]
        self.steps += _STEPS_PER_TRY + _STEPS_PER_NODE * len(nodes)
        blocks = [it.body for it in nodes if isinstance(it, (ast.FunctionDef, ast.For, ast.While))]
        with contextlib.ExitStack() as stack:
            for block in blocks:
                block.insert(0, _TICK)
            try:
                stack.enter_context(unit.replaced(unit.node))
            finally:
                for block in blocks:
                    del block[0]
            yield

    @contextlib.contextmanager
    def limited(self, steps: float) -> Iterator[None]:
        """After so many steps, each function and loop raises StopIteration. That ends an endless
        loop, since no `try` in a loop's body is round its tick."""
        count = _LEAST_TICKS + int(steps / self._steps_per_tick)
        self._ticks = iter(range(count))
        setattr(builtins, _HOOK, self._ticks.__next__)
        self._set_timer(_LEAST_SECONDS + steps / _SLOWEST_STEPS_PER_SECOND)
        try:
            yield
        finally:
            self._set_timer(0)
            self.steps += (count - operator.length_hint(self._ticks)) * self._steps_per_tick

    def _set_timer(self, seconds: float) -> None:
        """Ends a library call that never ticks, such as a copy of data that doubles at each move.
        Windows has no such timer. There the parent gives the whole search up."""

        def interrupt(*_: object) -> None:
            collections.deque(self._ticks, maxlen=0)
            self.steps += _STEPS_PER_HANG
            raise StopIteration

        if sys.platform != "win32":
            signal.signal(signal.SIGPROF, interrupt)
            signal.setitimer(signal.ITIMER_PROF, seconds)

    @property
    def has_run_out(self) -> bool:
        return not operator.length_hint(self._ticks)

    def calibrate(self, calls: Iterator[object]) -> None:
        """Learns how many steps a tick is. That includes the lines of libraries, such as `copy`.
        `calls` makes one call for each item that it yields."""
        lines, before = 0, self.steps

        def count_line(*_: object) -> Any:
            nonlocal lines
            lines += 1
            return count_line

        with self.limited(_LINES_TRACED):
            sys.settrace(count_line)
            try:
                any(lines > _LINES_TRACED for _ in calls)
            finally:
                sys.settrace(None)
        self._steps_per_tick = max(1, lines / max(1, self.steps - before))
