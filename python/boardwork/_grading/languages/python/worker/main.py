"""Loads a Python submission, and obeys the parent. `run/worker.py` describes the exchange.

This runs as a script, beside its modules.
"""

import sys

AT_START = set(sys.modules)

import array
import json
import mmap
import os
import queue
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, BinaryIO

if TYPE_CHECKING:
    from boardwork._grading.languages.python.worker import (
        calling,
        clocks,
        inspection,
        loading,
        probing,
        surroundings,
        testing,
    )
else:
    import calling
    import clocks
    import inspection
    import loading
    import probing
    import surroundings


def listen(commands: BinaryIO, inbox: "queue.SimpleQueue[str]") -> None:
    """Passes commands on. If the parent goes, so does this process, even from an endless loop."""
    for line in commands:
        inbox.put(line.decode())
    if sys.platform != "win32":
        os.killpg(0, 9)
    os._exit(0)


def run(caller: calling.Caller, exchange: BinaryIO, count: int) -> dict[str, object]:
    memory = memoryview(mmap.mmap(exchange.fileno(), 0))
    requests = bytes(memory[8 * count : 14 * count])
    # Bytes are quicker to go through than an array, but cannot be negative.
    numbers = requests if requests.isascii() else array.array("b", requests)
    return caller.run(numbers, memory[: 8 * count].cast("Q"))


def start_tester(
    job: dict[str, Any], reply: Callable[[dict[str, object]], None], receive: Callable[[], str]
) -> "testing.Tester":
    """Only this imports pytest, which takes longer than all the rest."""
    sys.path.append(job["tests"]["site"])
    if not TYPE_CHECKING:
        import testing
    return testing.Tester(job["tests"]["units"], job["tests"]["is_own"], reply, receive)


def main() -> None:
    job = json.loads(sys.argv.pop())
    exchange = open(sys.argv.pop(), "r+b")  # noqa: SIM115
    commands, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", encoding="ascii")
    inbox: queue.SimpleQueue[str] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(commands, inbox), daemon=True).start()

    def reply(message: dict[str, object]) -> None:
        replies.write(json.dumps(message) + "\n")
        replies.flush()

    tester = start_tester(job, reply, inbox.get) if job["tests"] else None
    for standard in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    surroundings.silence()
    clocks.skip_sleeps()
    surroundings.set_limits(job["memory"], job["file_size"])
    surroundings.make_way(job["path"], job["later_path"], set(sys.modules) - AT_START)
    reply({"ready": True})
    skip = {(file, line) for file, line in job["skip"]}
    importer = loading.Importer(job["root"], skip, lambda place: reply({"at": place}))
    caller = calling.Caller(importer, job["entries"])
    reply(caller.outline())
    while True:
        command, _, rest = inbox.get().strip().partition(" ")
        if command == "bind":
            caller.bind(dict(word.split("=") for word in rest.split()))
        elif command == "look":
            reply(inspection.members(caller.objects[0], caller.shared.changes()))
        elif command == "test" and tester:
            tester.run(caller, *rest.split())
        elif command == "run":
            reply(run(caller, exchange, int(rest)))
        else:
            prober = probing.Prober(caller)
            reply((prober.trace if command == "trace" else prober.cure)(json.loads(rest)))


if __name__ == "__main__":
    try:
        main()
    except BaseException:
        sys.excepthook(*sys.exc_info())
    os._exit(1)
