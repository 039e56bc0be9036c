"""Traces scripts, so that the parent can follow a wrong answer back to a line."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import Any

from . import calling, cure_search, editing, grids, loading, observing, tracing

KEPT = 600
"""The most events from each end of one call that go to the parent."""
_ROUNDS_KEPT = 4


class Prober:
    def __init__(self, caller: calling.Caller) -> None:
        self._caller = caller
        if caller.shared.find_changes():
            caller.reload()
        self._units = editing.units(caller.modules)

    def _file(self, path: str) -> str:
        return loading.make_relative(path, self._caller.importer.root)

    def trace(self, job: dict[str, Any]) -> dict[str, object]:
        """For each script: its last answer, and the events of the calls that it names."""
        self._tracer = tracing.Tracer(self._units)
        with self._tracer.installed():
            traces = [self._trace(bytes.fromhex(it["calls"]), it["watch"]) for it in job["scripts"]]
        return {"traces": traces, "shared": list(self._shared())}

    def cure(self, job: dict[str, Any]) -> dict[str, object]:
        return cure_search.search(self._caller, self._units, job)

    def _trace(self, script: bytes, watched: list[int]) -> dict[str, object]:
        ran: dict[tuple[str, int], None] = {}
        events: dict[int, list[object]] = {}
        size = observing.REQUEST_SIZE
        for index, start in enumerate(range(0, len(script), size)):
            self._tracer.events, self._tracer.shows_values = [], index in watched
            (answer,) = observing.run_script(self._caller, script[start : start + size])
            seen = [*self._tracer.events, *self._one_list()]
            ran |= {(self._file(site.path), site.line): None for site, _, _ in seen}
            if index in watched:
                events[index] = [
                    [site.kind, self._file(site.path), site.line, site.function, site.text, shown]
                    for site, _, shown in _shorten(seen)
                ]
        return {"answer": answer, "calls": [events.get(it, []) for it in watched], "ran": list(ran)}

    def _one_list(self) -> Iterator[tuple[tracing.Site, object, str]]:
        """The line of this call that made a grid whose rows are all one list, if any did."""
        for grid in grids.walk_data(grids.list_members(self._caller.objects[0])):
            if type(grid) is not list or len(grid) < 3 or type(grid[0]) is not list:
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


def _shorten(
    events: list[tuple[tracing.Site, object, str]],
) -> list[tuple[tracing.Site, object, str]]:
    """Drops the earlier rounds of loops from a long trace, and then its middle. The checks are at
    its start, and the answer is at its end."""
    if len(events) <= KEPT:
        return events
    counts, kept = Counter[tracing.Site](), []
    for event in reversed(events[1:]):
        counts[event[0]] += 1
        if counts[event[0]] <= _ROUNDS_KEPT:
            kept.append(event)
    return [events[0], *reversed(kept[:KEPT] + kept[KEPT:][-KEPT:])]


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
