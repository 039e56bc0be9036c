"""Substitutes for `get_ipython` and `display`, which IPython provides to a notebook's code."""

import importlib
import sys
from types import ModuleType


class Shell:
    """A fake IPython shell, which `get_ipython()` returns. It skips shell commands, and all but a
    few magics."""

    def __init__(self, notebook: ModuleType) -> None:
        self._notebook = notebook
        self.has_skipped = False
        """Whether a command was skipped. Later code may then fail through no fault of its own."""

    def system(self, command: str) -> list[str]:
        """Skips a shell command, such as `!ls` or `files = !ls`. Its output is empty."""
        self.has_skipped = True
        return []

    def run_line_magic(self, name: str, line: str) -> None:
        files = [word.strip("'\"") for word in line.split() if word.strip("'\"").endswith(".py")]
        if name == "time":
            exec(line, vars(self._notebook))
        elif name == "run" and files:
            module = importlib.import_module(
                files[0].removesuffix(".py").replace("/", ".").lstrip(".")
            )
            names = {key: value for key, value in vars(module).items() if not key.startswith("__")}
            vars(self._notebook).update(names)
        else:
            self.has_skipped = True

    def run_cell_magic(self, name: str, line: str, cell: str) -> None:
        if name not in ("writefile", "file"):
            self.has_skipped = True
            return
        path = line.split()[-1].strip("'\"")
        # The parent has already inlined this cell's code, so make an import of the file return the
        # notebook itself.
        if path.endswith(".py"):
            sys.modules[path.removesuffix(".py")] = self._notebook
        else:
            with open(path, "a" if line.startswith("-a") else "w", encoding="utf-8") as file:
                file.write(cell)


def add_names(notebook: ModuleType) -> Shell:
    shell = Shell(notebook)
    vars(notebook).update(get_ipython=lambda: shell, display=lambda *_, **__: None)
    return shell
