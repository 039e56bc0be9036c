"""What instrumented code calls, apart from recording its path. `labels.py` lists the names."""

import contextlib
import copy
import enum
import io
import itertools
from typing import Any

from boardwork._grading.languages.python.worker import values
from boardwork._grading.reference import labels

_TICK_COST, _SORT_COST, _COPY_COST = 2, 15, 60
"""In steps: for a function's call or a loop's round, an item of a set, and an object's copy."""
_ITEMS_PER_STEP = 4
"""For a built-in function, such as `sum`."""
_MOST_ITEMS = 10_000_000


class Hooks:
    def __init__(self) -> None:
        self._tick, self._ticks, self._work = itertools.count(1).__next__, 0, 0
        self.printed: list[str] = []
        self.is_reversed = False
        """Whether sets are gone through backwards."""
        self.set_line = 0
        """The line that last went through a set."""
        self.is_playing = False
        self.sources: dict[int, str] = {}
        """By id, the source code of each object that was made outside a game."""
        self.originals: dict[str, str] = {}
        """By its source code, the description of each such object when it is new."""
        self._objects: list[object] = []

    def list_names(self) -> dict[str, object]:
        return {
            labels.TICK: self._tick,
            labels.ORDER: self._order,
            labels.CONSUME: self._consume,
            labels.COPY: self._copy,
            labels.NEW: self._construct,
            labels.PRINT: self._print,
        }

    def take_work(self) -> int:
        """The steps that the reference has taken since the last time, apart from its events."""
        ticks, self._ticks = self._ticks + 1, self._tick()
        work, self._work = self._work, 0
        return work + _TICK_COST * (self._ticks - ticks)

    def _order(self, items: Any, line: int) -> Any:
        if type(items) not in (set, frozenset):
            return items
        self.set_line, self._work = line, self._work + _SORT_COST * len(items)
        return values.sort_set(items)[:: -1 if self.is_reversed else 1]

    def _consume(self, items: Any, line: int) -> Any:
        if type(items) in (range, list, tuple):
            self._work += (
                len(items[:_MOST_ITEMS] if type(items) is range else items) // _ITEMS_PER_STEP
            )
        return self._order(items, line)

    def _copy(self, value: object) -> object:
        copies: dict[int, object] = {}
        result = copy.deepcopy(value, copies)
        self._work += _COPY_COST * len(copies)
        return result

    def _construct(self, cls: Any, /, *arguments: object, **keywords: object) -> object:
        if self.is_playing:
            return cls(*arguments, **keywords)
        source = None
        with contextlib.suppress(values.NoLiteral):
            parts = [values.write_literal(it, sources=self.sources) for it in arguments]
            parts += [
                f"{name}={values.write_literal(it, sources=self.sources)}"
                for name, it in keywords.items()
            ]
            source = f"{cls.__name__}({', '.join(parts)})"
        made = cls(*arguments, **keywords)
        if source and not isinstance(made, (enum.Enum, tuple)):
            self.sources[id(made)] = source
            self.originals[source] = values.describe_state(made)
            self._objects.append(made)  # Its id must not be used again.
        return made

    def _print(
        self, *parts: object, sep: str | None = " ", end: str | None = "\n", **_: object
    ) -> None:
        print(*parts, sep=sep, end=end, file=(output := io.StringIO()))
        self.printed.append(output.getvalue())
