"""Tells the parent what the instructor's tests are doing: which files they use, and that no call of
the student's code is stuck."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from . import loading

Send = Callable[[dict[str, object]], None]

_FILE_EVENTS = ("open", "os.listdir", "os.scandir", "sqlite3.connect")
_MACHINERY = ("<frozen importlib", f"{os.sep}_pytest{os.sep}", os.path.dirname(__file__))
"""Parts of the paths of the code that looks through folders for its own purposes."""
_HEARTBEAT_SECONDS = 0.02


def _walk_outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


class Watcher:
    def __init__(self, root: str, folder: str, send: Send) -> None:
        """`root` holds all of the worker's files, and `folder` in it has the instructor's."""
        self._root, self._folder, self._send = root, os.path.join(root, folder, ""), send
        self._seen: set[str] = set()

    def start(self) -> None:
        sys.addaudithook(self._report_use)
        threading.Thread(target=self._report_progress, daemon=True).start()

    def _is_the_students(self, file: str) -> bool:
        return file.startswith(self._root) and not file.startswith(self._folder)

    def _report_use(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _FILE_EVENTS or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0] or "."))
        is_writing = event == "open" and arguments[2] & os.O_WRONLY
        if path in self._seen or is_writing or "__pycache__" in path:
            return
        if (event == "open" and path.startswith(self._folder)) or self._is_in_a_test():
            self._seen.add(path)
            self._send({"used": loading.make_relative(path, self._root)})

    def _is_in_a_test(self) -> bool:
        for frame in _walk_outwards(sys._getframe(2)):
            file = frame.f_code.co_filename
            if file.startswith(self._root) or any(part in file for part in _MACHINERY):
                return file.startswith(self._root)
        return False

    def _report_progress(self) -> None:
        """Sends a sign of life, except while one call of the student's code is still running."""
        main, call, never = threading.main_thread().ident or 0, None, threading.Event()
        while not never.wait(_HEARTBEAT_SECONDS):
            frames = _walk_outwards(sys._current_frames().get(main))
            own = [frame for frame in frames if self._is_the_students(frame.f_code.co_filename)]
            if not own or own[-1] is not call:
                self._send({"at": None})
            call = own[-1] if own else None
