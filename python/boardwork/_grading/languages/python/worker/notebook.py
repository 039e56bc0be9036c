"""Stand-ins for the names that IPython gives to a notebook's code."""

import sys
from types import ModuleType


class Shell:
    """What `get_ipython()` returns. It runs no shell command."""

    def __init__(self, notebook: ModuleType) -> None:
        self._notebook = notebook

    def system(self, command: str) -> None:
        """`!ls`"""

    def getoutput(self, command: str) -> list[str]:
        """`files = !ls`"""
        return []

    def run_line_magic(self, name: str, line: str) -> None:
        if name == "time":
            exec(line, vars(self._notebook))

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name not in ("writefile", "file"):
            return
        path = line.split()[-1].strip("'\"")
        if path.endswith(".py"):  # The parent has made this cell's code a part of the notebook.
            sys.modules[path.removesuffix(".py")] = self._notebook
        else:
            with open(path, "a" if line.startswith("-a") else "w", encoding="utf-8") as file:
                file.write(cell)


def add_names(notebook: ModuleType) -> None:
    shell = Shell(notebook)
    vars(notebook).update(get_ipython=lambda: shell, display=lambda *_, **__: None)
