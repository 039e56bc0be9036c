"""The Python worker's entry point: loads a submission, and runs the parent's commands, which
`run/worker.py` lists."""

import array
import gc
import json
import mmap
import os
import queue
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, BinaryIO

from . import PRELOADED, calling, clocks, inspection, loading, observing, surroundings

if TYPE_CHECKING:
    from .pytest_runner import PytestRunner

Message = dict[str, Any]


def listen(commands: BinaryIO, inbox: "queue.SimpleQueue[Message]") -> None:
    """Passes commands to the main thread. If the parent ends, this ends the worker too, even while
    the student's code is in an endless loop."""
    for line in commands:
        inbox.put(json.loads(line))
    if sys.platform != "win32":
        os.killpg(0, 9)
    os._exit(0)


def run_batch(caller: calling.Caller, exchange: BinaryIO, count: int) -> Message:
    memory = memoryview(mmap.mmap(exchange.fileno(), 0))
    requests = bytes(memory[8 * count : 14 * count])
    # Iterating over bytes is faster than over an array, but bytes cannot be negative.
    numbers = requests if requests.isascii() else array.array("b", requests)
    return caller.run(numbers, memory[: 8 * count].cast("Q"))


def write_result(result: object, exchange: BinaryIO) -> Message:
    """Puts a result that is too long for one message in the exchange file."""
    exchange.seek(0)
    size = exchange.write(json.dumps(result).encode())
    exchange.flush()
    return {"size": size}


def make_runner(
    tests: Message, send: Callable[[Message], None], receive: Callable[[], Message]
) -> "PytestRunner":
    """Creates the pytest runner. pytest is imported only here, because that takes longer than the
    rest of a worker's start-up."""
    sys.path += tests["path"]
    from .pytest_runner import PytestRunner

    return PytestRunner(tests["units"], tests["instructors"], send, receive)


def serve() -> None:
    job = json.loads(sys.argv.pop())
    exchange = open(sys.argv.pop(), "r+b")  # noqa: SIM115
    sys.argv[:] = [job["entries"][0][1]]
    commands, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w", encoding="ascii")
    inbox: queue.SimpleQueue[Message] = queue.SimpleQueue()
    threading.Thread(target=listen, args=(commands, inbox), daemon=True).start()

    lock = threading.RLock()

    def send(message: Message) -> None:
        with lock:
            replies.write(json.dumps(message) + "\n")
            replies.flush()

    runner = make_runner(job["tests"], send, inbox.get) if job["tests"] else None
    if job["hints"]:  # Imported now, before a student's `copy.py` can shadow a module that it uses.
        from .probing import Prober
    surroundings.disconnect_standard_streams()
    clocks.skip_sleeps()
    surroundings.set_home(os.path.join(job["root"], ".home"))
    surroundings.set_limits(job["memory"], job["file_size"])
    surroundings.set_import_path(job["path"], job["later_path"], set(sys.modules) - PRELOADED)
    gc.freeze()  # Otherwise every collection would scan the objects of the worker and of pytest.
    gc.enable()
    send({"ready": True})
    skip = {(file, line) for file, line in job["skip"]}
    importer = loading.Importer(job["root"], skip, lambda place: send({"at": place}))
    caller = calling.Caller(importer, job["entries"])
    send(caller.outline())
    while True:
        message = inbox.get()
        match message.pop("command"):
            case "bind":
                caller.bind(calling.WorkerAliases(**message["aliases"]))
            case "run":
                send(run_batch(caller, exchange, message["count"]))
            case "inspect":
                send(inspection.describe_members(caller.objects[0], caller.shared.find_changes()))
            case "watch":
                scripts = ((bytes.fromhex(script), known) for script, known in message["scripts"])
                send(write_result([observing.watch(caller, *it) for it in scripts], exchange))
            case "list_lines":
                requests = map(bytes.fromhex, message["scripts"])
                send(write_result([observing.trace(caller, it) for it in requests], exchange))
            case "describe":
                script = bytes.fromhex(message["script"])
                send({"slots": observing.describe_slots(caller, script, message["slots"])})
            case "trace":
                send(Prober(caller).trace(message))
            case "cure":
                send(Prober(caller).cure(message))
            case "test" if runner:
                runner.run(caller, **message)


def main() -> None:
    try:
        serve()
    except BaseException:
        sys.excepthook(*sys.exc_info())
    os._exit(1)
