"""Keeps changed code from writing files or starting processes. It guards against accidents, such as
a change that turns on `if self._debug:`, and is no sandbox."""

import builtins
import io
import os
import sys
from typing import Any

_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
_MODULES = ("os", "shutil", "subprocess", "socket", "tempfile", "sqlite3", "ctypes", "webbrowser")
_HARMLESS = ("os.listdir", "os.scandir", "os.walk")


def forbid_side_effects() -> None:
    """Lasts for the rest of this process's life. A plain `open` for writing gets the null device,
    so that code which keeps a log still runs. Anything else raises."""
    real_open = builtins.open

    def open_without_writing(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        is_writing = not {*mode}.isdisjoint("wax+")
        file, mode = (os.devnull, mode.replace("x", "w")) if is_writing else (file, mode)
        return real_open(file, mode, *arguments, **keywords)

    vars(builtins)["open"] = vars(io)["open"] = open_without_writing
    sys.addaudithook(_refuse)
    if sys.platform != "win32":  # A file that is open already may not be written to either.
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


def _refuse(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open":
        is_forbidden = arguments[0] != os.devnull and arguments[2] & _WRITE_FLAGS
    else:
        is_forbidden = event.partition(".")[0] in (*_MODULES, "_winapi") and event not in _HARMLESS
    if is_forbidden:
        raise PermissionError(f"changed code may not do {event}")
