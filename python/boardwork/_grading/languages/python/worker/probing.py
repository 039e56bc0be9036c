"""Runs the experiments by which the parent finds the lines behind a fault."""

import ast
import contextlib
import signal
import struct
import sys
import time
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from . import calling, curing, editing, grids, loading, tracing

KEPT = 400
"""How many of a call's events, from its end, go to the parent."""
PATIENCE = 0.05
"""The processor time after which changed code is taken to be in an endless loop."""

Calls = list[tuple[int, ...]]
Check = tuple[Calls, list[int]]
"""Calls, and their right answers."""


def decode(text: str) -> Calls:
    return list(struct.iter_unpack("6b", bytes.fromhex(text)))


def _joined(checks: list[Check]) -> Check:
    return [it for calls, _ in checks for it in calls], [it for _, right in checks for it in right]


class Prober:
    def __init__(self, caller: calling.Caller) -> None:
        self._caller = caller
        if caller.shared.find_changes():
            caller.reload()
        self._units = editing.units(caller.modules)
        self._tracer = tracing.Tracer(self._units)

    def _answers(self, calls: Calls) -> list[int]:
        words = memoryview(bytearray(8 * len(calls))).cast("Q")
        self._caller.run(chain.from_iterable(calls), words)
        return words.tolist()

    def _file(self, path: str) -> str:
        return loading.make_relative(path, self._caller.importer.root)

    def trace(self, job: dict[str, Any]) -> dict[str, object]:
        """For each script: its last answer, and the events of the calls that it names."""
        with self._tracer.installed():
            traces = [self._trace(decode(it["calls"]), it["watch"]) for it in job["scripts"]]
        return {"traces": traces, "shared": list(self._shared())}

    def _trace(self, calls: Calls, watched: list[int]) -> dict[str, object]:
        ran: dict[tuple[str, int], None] = {}
        events: dict[int, list[object]] = {}
        for index, call in enumerate(calls):
            self._tracer.events = []
            (answer,) = self._answers([call])
            seen = [*self._tracer.events, *self._one_list()]
            ran |= {(self._file(site.path), site.line): None for site, _, _ in seen}
            if index in watched:
                kept = seen if len(seen) <= KEPT else [seen[0], *seen[-KEPT:]]
                events[index] = [
                    [site.kind, self._file(site.path), site.line, site.function, site.text, shown]
                    for site, _, shown in kept
                ]
        return {"answer": answer, "calls": [events.get(it, []) for it in watched], "ran": list(ran)}

    def _one_list(self) -> Iterator[tuple[tracing.Site, object, str]]:
        """The line of this call that made a grid whose rows are all one list, if any did."""
        for grid in grids.walk_data(grids.list_members(self._caller.objects[0])):
            if type(grid) is not list or len(grid) != 8 or type(grid[0]) is not list:
                continue
            if all(row is grid[0] for row in grid):
                writes = [it for it in self._tracer.events if it[0].kind in ("write", "assign")]
                sites = [
                    site for made in (grid[0], grid) for site, value, _ in writes if value is made
                ]
                yield from ((site._replace(kind="one_list"), None, "") for site in sites[:1])

    def _shared(self) -> Iterator[list[object]]:
        """An event for each place that makes data which all objects share, and have changed."""
        changed = {name for _, name in self._caller.shared.find_changes()}
        # A private name is stored with that of its class in front.
        changed |= {name[name.find("__") :] for name in changed if "__" in name}
        for unit in self._units:
            statements = (it for it in ast.walk(unit.node) if isinstance(it, ast.stmt))
            for node in statements:
                for name in sorted(
                    changed.intersection(_shared_names(node, is_top=node is unit.node))
                ):
                    yield ["shared", self._file(unit.path), node.lineno, "", name, ""]

    def cure(self, job: dict[str, Any]) -> dict[str, object]:
        """Tries small changes to each line in turn, until the time is up.

        A change cures a script if its last answer comes right, and no check that passed fails. For
        each line and script that has a cure, the reply says how few of the checks still fail.
        """
        end = time.process_time() + job["seconds"]
        scripts = [(decode(it["calls"]), it["right"]) for it in job["scripts"]]
        passing: list[Check] = []
        failing: list[Check] = []
        cures: dict[tuple[str, int, int], int] = {}
        with _interrupting(self._caller.importer.root) as restart:
            for text, right in job["checks"]:
                restart()
                check = decode(text), right
                (passing if self._passes([check]) else failing).append(check)
            # Most changes that break anything break one of a few checks.
            guards = [*passing[::20], _joined(passing)]
            for file, line, unit in self._changes(job["lines"], end):
                restart()
                with contextlib.suppress(Exception, tracing.Endless), unit.replaced(unit.node):
                    is_cured = [self._answers(calls)[-1] == right for calls, right in scripts]
                    if any(is_cured) and self._passes(guards):
                        left = sum(not self._passes([check]) for check in failing)
                        for key in ((file, line, n) for n, it in enumerate(is_cured) if it):
                            cures[key] = min(left, cures.get(key, left))
        return {"cures": [[*key, left] for key, left in cures.items()]}

    def _passes(self, checks: list[Check]) -> bool:
        return all(self._answers(calls) == right for calls, right in checks)

    def _changes(self, lines: list[Any], end: float) -> Iterator[tuple[str, int, editing.Unit]]:
        """Each time, the unit's tree has one change in that line. The constants come last."""
        trees: list[ast.AST] = [unit.node for unit in self._units]
        constants = [
            (self._file(it.path), it.node.lineno)
            for it in self._units
            if isinstance(it.node, ast.Assign) and not _calls(it.node)
        ]
        vocabularies: dict[int, curing.Vocabulary] = {}
        for file, line in [*lines, *constants]:
            for number, unit in enumerate(self._units):
                last = unit.node.end_lineno or 0
                if self._file(unit.path) != file or not unit.node.lineno <= line <= last:
                    continue
                if number not in vocabularies:
                    vocabularies[number] = curing.Vocabulary.of(
                        unit.node, trees, list(calling.STATES)
                    )
                for _ in curing.changes(unit.node, line, vocabularies[number]):
                    if time.process_time() > end:
                        return
                    yield file, line, unit


def _calls(node: ast.AST) -> bool:
    return any(isinstance(it, ast.Call) for it in ast.walk(node))


def _shared_names(node: ast.AST, *, is_top: bool) -> list[str]:
    """What a node gives a value to, other than in a single object or a single call."""
    if isinstance(node, ast.FunctionDef):
        return [node.name] if node.args.defaults else []
    if isinstance(node, ast.Global):
        return node.names
    if not isinstance(node, ast.Assign):
        return []
    parts = [it for target in node.targets for it in getattr(target, "elts", [target])]
    names = [it.id for it in parts if isinstance(it, ast.Name) and is_top]
    return names + [
        it.attr for it in parts if isinstance(it, ast.Attribute) and ast.unparse(it.value) != "self"
    ]


@contextlib.contextmanager
def _interrupting(root: str) -> Iterator[Callable[[], None]]:
    """Gives a function that winds a timer up. When it runs down, the student's code is ended.

    Windows has no such timer. There a loop costs the worker, and so the cures.
    """

    def interrupt(_number: int, frame: Any) -> None:
        if frame.f_code.co_filename.startswith(root):
            raise tracing.Endless

    def wind(seconds: float = PATIENCE) -> None:
        if sys.platform != "win32":
            signal.signal(signal.SIGPROF, interrupt)
            signal.setitimer(signal.ITIMER_PROF, seconds, seconds)

    try:
        yield wind
    finally:
        wind(0)
