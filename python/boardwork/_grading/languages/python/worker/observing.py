"""Looks inside the student's object, for the exam's experiments. `Subject::watch` and
`Subject::trace` in `src/grading/subject.rs` describe the results."""

import array
import functools
import sys
import zlib
from types import FrameType
from typing import Any

from . import calling, facts, values

REQUEST_SIZE = 6


def run_script(caller: calling.Caller, requests: bytes) -> list[int]:
    """The answer to each call."""
    answers = memoryview(bytearray(8 * (len(requests) // REQUEST_SIZE))).cast("Q")
    caller.run(array.array("b", requests), answers)
    return answers.tolist()


@functools.lru_cache(maxsize=1 << 16)
def _hash(thing: object) -> int:
    return zlib.crc32(ascii(thing).encode())


def _number(items: list[facts.Fact]) -> list[tuple[int, int, int]]:
    return sorted((_hash(slot[0]), _hash(slot), _hash((value,))) for slot, value in items)


def _read_facts(caller: calling.Caller) -> facts.Snapshot:
    try:
        return facts.take_snapshot(caller.objects[0], caller.arguments[0].objects)
    except Exception:  # A class of the student's may define `__len__` or `__iter__` wrongly.
        return {}


def watch(caller: calling.Caller, script: bytes, known: int) -> list[object]:
    """For each request after the first `known`, the facts that it made true and false."""
    run_script(caller, script[: known * REQUEST_SIZE])
    before = _read_facts(caller) if known > 1 else {}  # The first request only loads the code.
    changes: list[object] = []
    for start in range(known * REQUEST_SIZE, len(script), REQUEST_SIZE):
        run_script(caller, script[start : start + REQUEST_SIZE])
        after = _read_facts(caller)
        made_true, made_false = (
            facts.list_new_facts(before, after),
            facts.list_new_facts(after, before),
        )
        changes.append((_number(made_true), _number(made_false)))
        before = after
    return changes


def describe_slots(caller: calling.Caller, script: bytes, wanted: list[int]) -> dict[int, object]:
    """Some slots after a script, by their hashes. Each is `SlotText` in `run/replies.py`."""
    slots: dict[int, facts.Slot] = {}
    held: dict[facts.Slot, object] = {}
    for start in range(0, len(script), REQUEST_SIZE):
        run_script(caller, script[start : start + REQUEST_SIZE])
        held = dict(facts.list_new_facts({}, _read_facts(caller)))
        slots |= {_hash(slot): slot for slot in held if _hash(slot) in wanted}
    return {
        number: [_write_path(caller, slot), repr(held[slot]) if slot in held else None]
        for number, slot in slots.items()
    }


def _write_path(caller: calling.Caller, slot: facts.Slot) -> list[str]:
    """The code for each part of a slot, such as `self`, `._board` and `[3]`. The words that
    `facts.py` adds before a square stay as they are."""
    holder, parts = caller.objects[0], ["self"]
    match slot:
        case (name, facts.ArgumentCode() as source, *rest):
            holder, parts, slot = caller.arguments[0].objects[source], [source], (name, *rest)
    for key in slot:
        holder = values.unpack_array(holder)
        if isinstance(key, str) and key in ("has", "is", "at") and key != slot[-1]:
            parts.append(key)
        elif parts[1:] and (holder is None or isinstance(holder, (dict, *values.CONTAINERS))):
            parts.append(f"[{key!r}]")
            items = holder if isinstance(holder, dict) else dict(enumerate(holder or ()))
            holder = dict.get(items, key)
        else:
            parts.append(f".{key}")
            holder = values.read_members(holder).get(str(key))
    return parts


def trace(caller: calling.Caller, script: bytes) -> list[int]:
    """The student's lines that the last request ran, in the order in which each last ran."""
    root, lines = caller.importer.root, dict[tuple[str, int], None]()

    def on_line(frame: FrameType, event: str, _: object) -> Any:
        if event == "line":
            place = frame.f_code.co_filename, frame.f_lineno
            lines.pop(place, None)
            lines[place] = None
        return on_line

    run_script(caller, script[:-REQUEST_SIZE])
    sys.settrace(lambda frame, *_: on_line if frame.f_code.co_filename.startswith(root) else None)
    try:
        run_script(caller, script[-REQUEST_SIZE:])
    finally:
        sys.settrace(None)
    return [_hash((file.removeprefix(root), line)) for file, line in lines]
