"""Loads a Python submission, makes the calls that the parent asks for, and says what it saw.

`docs/architecture.md` describes the exchange. This runs as a script, beside its modules.
"""

import contextlib
import json
import mmap
import os
import queue
import struct
import sys
import threading
import time
import warnings
import zlib
from collections.abc import Iterable
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from boardwork._grading.languages.python.worker import inspection, loading, protocol
else:
    import inspection
    import loading
    import protocol

STATES = {"UNFINISHED": protocol.UNFINISHED, "X_WON": protocol.X_WON, "O_WON": protocol.O_WON}
SLOW = 0.02  # seconds

Call = tuple[int, ...]


def encode(value: object) -> int:
    if value is None:
        return protocol.NOTHING
    if isinstance(value, str) and (text := str.__str__(value)):
        return STATES.get(text) or protocol.TEXT + zlib.crc32(text.encode(errors="replace")) % 8
    if type(value) is int and 0 <= value < 8:
        return protocol.NUMBER + value
    return protocol.TRUTHY if value else protocol.FALSY


class Worker:
    def __init__(self, importer: loading.Importer, entries: list[tuple[str, str]]) -> None:
        self.importer, self.entries = importer, entries
        self.objects: list[Any] = [None] * 4
        self.getters: dict[str, str] = {}
        self.made: list[object] = [None] * 2
        self.is_fresh, self.slow_loads = False, 0
        self.pristine: dict[tuple[int, str], int] = {}
        self.load()

    def load(self) -> None:
        # Slow code is loaded anew only if that would make a difference. One slow load may be
        # the machine's doing, or that of a first import.
        if self.is_fresh or (self.slow_loads > 2 and not self.changes()):
            return
        start = time.perf_counter()
        if getattr(sys.stdout, "closed", False):
            silence()
        self.modules: list[ModuleType] = self.importer.load(self.entries)
        self.classes = inspection.classes(self.modules)
        self.pieces: list[Any] = [self.classes.get(name) for name in protocol.PIECES]
        color = self.classes.get("Color")
        self.colors = [getattr(color, name, name) for name in ("BLACK", "WHITE")]
        self.slow_loads = self.slow_loads + 1 if time.perf_counter() - start > SLOW else 0
        self.is_fresh = True
        self.pristine = inspection.shared_data(self.modules)

    def changes(self) -> set[tuple[int, str]]:
        """The shared data that is no longer as it was loaded."""
        now = inspection.shared_data(self.modules)
        return {key for key, digest in now.items() if self.pristine.get(key) != digest}

    def outline(self) -> dict[str, object]:
        own = {n: cls for n, cls in self.classes.items() if cls.__module__ in self.importer.modules}
        return {
            "classes": {
                name: inspection.outline(cls, own) for name, cls in list(own.items())[:200]
            },
            "errors": self.importer.errors,
            "reference": self.importer.used_reference,
        }

    def color_of(self, piece: Any, given: object) -> object:
        """The assignment does not name this getter, so take one that returns what was given."""
        name = self.getters.get(type(piece).__name__)
        if name is None:
            likely = [n for n in dir(piece) if "colo" in n.lower() or n.startswith("get")]
            for name in [] if hasattr(piece, "getColor") else likely:
                with contextlib.suppress(Exception):
                    if not name.startswith("_") and read(piece, name) == given:
                        break
            else:
                name = "getColor"
            self.getters[type(piece).__name__] = name
        return read(piece, name)

    def run(self, calls: Iterable[Call], answers: memoryview) -> dict[str, object]:
        """Writes each answer as soon as it is known, so the parent can tell which call is stuck."""
        objects = self.objects
        result: object = None
        error, failed, index = None, -2, -1
        for index, (op, k, a, b, c, d) in enumerate(calls):
            try:
                if op == protocol.GET_STATE:
                    result = objects[k].get_game_state()
                    if type(result) is str and result == "UNFINISHED":
                        answers[index] = protocol.UNFINISHED
                        continue
                elif op == protocol.MOVE_O:
                    result = objects[k].move_o(a, b, c, d)
                elif op == protocol.MOVE_X:
                    result = objects[k].move_x(a, b)
                elif op == protocol.CAN_MOVE:
                    result = objects[0].canMove(a, b)
                elif op == protocol.CAN_KILL:
                    result = objects[0].canKill(objects[1])
                elif op == protocol.NEW_PIECE:
                    objects[k], self.made[k], self.is_fresh = None, self.colors[d], False
                    objects[k] = self.pieces[a](b, c, self.colors[d])
                    answers[index], result = protocol.TRUTHY, objects[k]
                    continue
                else:
                    answers[index], result = self.run_rare(op, k)
                    continue
                answers[index] = (
                    protocol.FALSE
                    if result is False
                    else protocol.TRUE
                    if result is True
                    else encode(result)
                )
            except MemoryError:
                answers[index] = protocol.OUT_OF_MEMORY
                os._exit(1)
            except BaseException as raised:
                error, failed = raised, index
                answers[index] = protocol.RAISED + zlib.crc32(type(raised).__name__.encode()) % 224
        if error is not None and failed == index:
            return {"error": loading.describe(error, self.importer.root), "getters": self.getters}
        shown = inspection.show(result)
        if index >= 0 and answers[index] in (protocol.BLACK, protocol.WHITE):
            shown = "Color.BLACK" if answers[index] == protocol.BLACK else "Color.WHITE"
        return {"value": shown, "getters": self.getters}

    def run_rare(self, op: int, k: int) -> tuple[int, object]:
        if op == protocol.LOAD:
            self.load()
            return protocol.TRUTHY, None
        if op == protocol.NEW_BOARD:
            self.objects[k], self.is_fresh = None, False
            self.objects[k] = self.classes["FBoard"]()
            return protocol.TRUTHY, self.objects[k]
        piece = self.objects[k]
        result = (
            piece.getRow()
            if op == protocol.GET_ROW
            else piece.getColumn()
            if op == protocol.GET_COLUMN
            else self.color_of(piece, self.made[k])
        )
        if op == protocol.GET_COLOR and result in self.colors:
            return protocol.BLACK + self.colors.index(result), result
        return protocol.FALSE + result if isinstance(result, bool) else encode(result), result


def read(piece: object, name: str) -> object:
    """The value of a getter, or of a property."""
    member = getattr(piece, name)
    return member if isinstance(getattr(type(piece), name, None), property) else member()


def silence() -> None:
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115


def listen(requests: int, inbox: "queue.SimpleQueue[bytes]") -> None:
    """Passes requests on. If the parent goes, so does this process, even from an endless loop."""
    while request := os.read(requests, 100):
        inbox.put(request)
    if sys.platform != "win32":
        os.killpg(0, 9)
    os._exit(0)


def main() -> None:
    job = json.loads(sys.argv.pop())
    with open(sys.argv.pop(), "r+b") as file:
        exchange = memoryview(mmap.mmap(file.fileno(), 0))
    requests, replies = os.dup(0), os.fdopen(os.dup(1), "w", encoding="ascii")
    for standard in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    silence()
    warnings.simplefilter("ignore")
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(requests, inbox), daemon=True).start()
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError):  # We are under a lower limit already.
            resource.setrlimit(resource.RLIMIT_DATA, (job["memory"], job["memory"]))

    def reply(message: dict[str, object]) -> None:
        replies.write(json.dumps(message) + "\n")
        replies.flush()

    for name in ("loading", "inspection", "protocol"):
        del sys.modules[name]
    sys.path[:1] = job["path"]
    skip = {(file, line) for file, line in job["skip"]}
    importer = loading.Importer(job["root"], skip, lambda place: reply({"at": place}))
    worker = Worker(importer, job["entries"])
    reply(worker.outline())
    while True:
        command, count = inbox.get().split()
        if command == b"look":
            reply(inspection.members(worker.objects[0], worker.changes()))
        else:
            size = int(count)
            calls = struct.iter_unpack("6b", exchange[size : 7 * size])
            reply(worker.run(calls, exchange[:size]))


if __name__ == "__main__":
    try:
        main()
    finally:
        os._exit(1)
