"""Substitutes for `get_ipython` and `display`, which IPython provides to a notebook's code."""

import sys
from types import ModuleType


class Shell:
    """A fake IPython shell, which `get_ipython()` returns. It ignores shell commands."""

    def __init__(self, notebook: ModuleType) -> None:
        self._notebook = notebook

    def system(self, command: str) -> None:
        """Ignores a notebook's shell command, such as `!ls`."""

    def getoutput(self, command: str) -> list[str]:
        """Ignores a shell command whose output is captured, such as `files = !ls`."""
        return []

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "time":
            exec(line, vars(self._notebook))

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name not in ("writefile", "file"):
            return
        path = line.split()[-1].strip("'\"")
        # The parent has already inlined this cell's code, so make an import of the file return the
        # notebook itself.
        if path.endswith(".py"):
            sys.modules[path.removesuffix(".py")] = self._notebook
        else:
            with open(path, "a" if line.startswith("-a") else "w", encoding="utf-8") as file:
                file.write(cell)


def add_names(notebook: ModuleType) -> None:
    shell = Shell(notebook)
    vars(notebook).update(get_ipython=lambda: shell, display=lambda *_, **__: None)
