"""Imports a submission one top-level statement at a time, so that the rest still loads if one
statement fails."""

import __future__

import ast
import builtins
import importlib
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from types import CodeType, FrameType, ModuleType

from . import notebook

BINDINGS = (ast.ClassDef, ast.FunctionDef, ast.Import, ast.ImportFrom, ast.Assign, ast.AnnAssign)

Place = tuple[str, int]


class InputCalled(BaseException):
    """Raised when the student's code calls `input()`. It is not an `Exception`, so that a retry
    loop with `except Exception` does not catch it."""


class ReferenceImported(ImportError):
    """Raised when the student's code imports boardwork, which holds the reference solution."""


def make_relative(file: str, root: str) -> str:
    """A path relative to the worker's copy of the submission, so that all workers name a file
    alike."""
    return file.removeprefix(root + os.sep)


def _is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def _is_string(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def describe(error: BaseException, root: str) -> dict[str, object]:
    """An exception's type and message, and the innermost line of the student's code in its
    traceback."""
    file, line, trace = "", 0, error.__traceback__
    while trace:
        if trace.tb_frame.f_code.co_filename.startswith(root):
            file, line = trace.tb_frame.f_code.co_filename, trace.tb_lineno
        trace = trace.tb_next
    try:
        message = str(error)
    except BaseException:
        message = ""
    if isinstance(error, SyntaxError) and (error.filename or "").startswith(root):
        file, line, message = str(error.filename), error.lineno or 0, error.msg
    return {
        "type": type(error).__name__,
        "message": message.replace(root + os.sep, "")[:300],
        "file": make_relative(file, root),
        "line": line,
    }


class Importer:
    """An import hook that loads the student's modules under `root`, and blocks imports of
    boardwork's reference solution."""

    def __init__(self, root: str, skip: set[Place], announce: Callable[[Place], None]) -> None:
        self.root = root
        self.skip = skip
        self.announce: Callable[[Place], None] | None = announce
        self.on_import: Callable[[ModuleType], None] = lambda _: None
        self.errors: list[dict[str, object]] = []
        self.modules: dict[str, ModuleType] = {}
        self._programs: dict[str, list[tuple[ast.stmt, CodeType]]] = {}
        self._shell: notebook.Shell | None = None
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        builtins.input = self._input

    def load(self, entries: Sequence[tuple[str, str]]) -> list[ModuleType]:
        """Imports each (module name, path) afresh. Returns all the student's modules that were
        loaded."""
        for name in self.modules:
            sys.modules.pop(name, None)
        self.modules, self.errors = {}, []
        for name, path in entries:
            try:
                if "." in name:
                    importlib.import_module(name)
                elif name not in self.modules:
                    spec = self._make_spec(name, path)
                    sys.modules[name] = module = module_from_spec(spec)
                    self.execute(module)
            except BaseException as error:
                self._record_error(error)
        self.announce = None
        return list(self.modules.values())

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        origin = spec.origin if spec else None
        if origin and origin.startswith(self.root) and origin.endswith(".py"):
            return self._make_spec(name, origin)
        if name == "boardwork" and (spec is None or origin):
            raise ReferenceImported("boardwork is not available to a submission")
        if name == "FBoard" and origin:  # Hide the FBoard.py that boardwork installs.
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return None

    def execute(self, module: ModuleType) -> None:
        path, names = str(module.__file__), vars(module)
        try:
            program = self._compile(path)
        except BaseException:
            sys.modules.pop(module.__name__, None)
            raise
        self.modules[module.__name__] = module
        if _is_notebook(path):
            self._shell = notebook.add_names(module)
        classes = (node.lineno for node, _ in program if isinstance(node, ast.ClassDef))
        last_class, failed = max(classes, default=0), False
        for node, code in program:
            if (make_relative(path, self.root), node.lineno) in self.skip:
                failed = True
            # After a failure, skip the statements below the last class, except definitions, imports
            # and assignments. They are usually demo code that would fail in turn.
            elif not failed or isinstance(node, BINDINGS) or node.lineno < last_class:
                try:
                    failed |= not self._run(node, code, names)
                except BaseException:
                    del self.modules[module.__name__]
                    raise
        self.on_import(module)

    def has_an_assert(self, path: str) -> bool:
        statements = (node for node, _ in self._programs.get(path, []))
        return any(isinstance(inner, ast.Assert) for node in statements for inner in ast.walk(node))

    def run_as_main(self, path: str) -> None:
        """Runs the `if __name__ == "__main__":` blocks of a file that is already imported."""
        for module in [loaded for loaded in self.modules.values() if loaded.__file__ == path]:
            vars(module)["__name__"] = "__main__"
            for node, code in self._programs[path]:
                if isinstance(node, ast.If) and "__main__" in ast.unparse(node.test):
                    self._run(node, code, vars(module))

    def _run(self, node: ast.stmt, code: CodeType, names: dict[str, object]) -> bool:
        place = make_relative(code.co_filename, self.root), node.lineno
        if self.announce:
            self.announce(place)
        try:
            if coroutine := eval(code, names):  # A notebook may have a top-level `await`.
                importlib.import_module("asyncio").run(coroutine)
        except BaseException as error:
            if isinstance(error, Exception) and self._may_be_caught():
                raise
            if not self._may_need_a_skipped_command(node, error):
                self._record_error(error)
            if isinstance(error, MemoryError):
                self.skip.add(place)
            return False
        return True

    def _may_need_a_skipped_command(self, node: ast.stmt, error: BaseException) -> bool:
        """Whether an error in a notebook may be ours, as in `files[0]` after `files = !ls`."""
        is_ordinary = isinstance(error, Exception) and not isinstance(error, ReferenceImported)
        has_skipped = self._shell is not None and self._shell.has_skipped
        return has_skipped and is_ordinary and not isinstance(node, ast.ClassDef)

    def _may_be_caught(self) -> bool:
        """Whether the student's code started this import inside a `try` or a `with`. An error then
        has to reach that code, as it would in plain Python."""
        frame: FrameType | None = sys._getframe()
        while frame:
            for statement, _ in self._programs.get(frame.f_code.co_filename, []):
                for node in ast.walk(statement):
                    if isinstance(node, (ast.Try, ast.With)):
                        last = node.body[-1].end_lineno or 0
                        if node.lineno <= frame.f_lineno <= last:
                            return True
            frame = frame.f_back
        return False

    def _compile(self, path: str) -> list[tuple[ast.stmt, CodeType]]:
        if path not in self._programs:
            with open(path, encoding="utf-8") as file:
                source = file.read()
            flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if _is_notebook(path) else 0
            if not _is_notebook(path):  # Some errors show only in the file as a whole.
                compile(source, path, "exec")
            program = []
            for number, node in enumerate(ast.parse(source, path).body):
                # Compiled alone, a later string would replace `__doc__`.
                if number == 0 or not _is_string(node):
                    code = compile(ast.Module([node], []), path, "exec", flags)
                    flags |= code.co_flags & __future__.annotations.compiler_flag
                    program.append((node, code))
            self._programs[path] = program
        return self._programs[path]

    def _make_spec(self, name: str, path: str) -> ModuleSpec:
        inside = [os.path.dirname(path)] if os.path.basename(path) == "__init__.py" else None
        loader = _Loader(name, path, self)
        spec = spec_from_file_location(name, path, loader=loader, submodule_search_locations=inside)
        assert spec is not None  # The spec exists, because a loader was passed.
        return spec

    def _record_error(self, error: BaseException) -> None:
        if len(self.errors) < 20:
            self.errors.append(describe(error, self.root))

    def _input(self, prompt: object = "", /) -> str:
        raise InputCalled


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, importer: Importer) -> None:
        super().__init__(name, path)
        self.importer = importer

    def exec_module(self, module: ModuleType) -> None:
        self.importer.execute(module)
