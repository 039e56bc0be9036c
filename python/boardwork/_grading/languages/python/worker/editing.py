"""Runs the student's code with changes to its syntax tree, in this process only."""

import ast
import contextlib
import copy
import gc
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

Definition = ast.FunctionDef | ast.Assign


class Unit(NamedTuple):
    """A function or a constant, at the top of a module or of a class. Each compiles on its own."""

    path: str
    module: ModuleType
    owner: ast.ClassDef | None
    node: Definition
    functions: list[FunctionType]

    @contextlib.contextmanager
    def replaced(self, node: Definition) -> Iterator[None]:
        """While this is entered, `node` stands in for the unit's own."""
        # Within a class of the same name, private names are mangled as they were.
        outer: ast.stmt = node
        if self.owner:
            outer = shell = copy.copy(self.owner)
            shell.body, shell.bases, shell.keywords, shell.decorator_list = [node], [], [], []
        code = compile(ast.Module([outer], []), self.path, "exec")
        changes = (
            self._new_code(code) if isinstance(node, ast.FunctionDef) else self._new_values(code)
        )
        saved = [(holder, name, getattr(holder, name)) for holder, name, _ in changes]
        try:
            for change in changes:
                setattr(*change)
            yield
        finally:
            for change in saved:
                setattr(*change)

    def _new_code(self, code: CodeType) -> list[tuple[object, str, object]]:
        assert isinstance(self.node, ast.FunctionDef)
        for name in [self.owner.name, self.node.name] if self.owner else [self.node.name]:
            code = next(
                it for it in code.co_consts if isinstance(it, CodeType) and it.co_name == name
            )
        return [(function, "__code__", code) for function in self.functions]

    def _new_values(self, code: CodeType) -> list[tuple[object, str, object]]:
        holder = getattr(self.module, self.owner.name) if self.owner else self.module
        made: dict[str, Any] = {}
        exec(code, {**vars(self.module), **vars(holder)}, made)
        values = vars(made[self.owner.name]) if self.owner else made
        return [(holder, name, it) for name, it in values.items() if not name.startswith("__")]


def units(modules: list[ModuleType]) -> list[Unit]:
    """All that can be changed in these modules."""
    functions: dict[tuple[str, int], list[FunctionType]] = {}
    for it in gc.get_objects():
        if type(it) is FunctionType:
            functions.setdefault((it.__code__.co_filename, it.__code__.co_firstlineno), []).append(
                it
            )
    found = []
    for module in modules:
        path = str(module.__file__)
        with open(path, encoding="utf-8") as file:
            tree = ast.parse(file.read())
        for top in tree.body:
            owner = top if isinstance(top, ast.ClassDef) else None
            for node in owner.body if owner else [top]:
                if isinstance(node, ast.FunctionDef):
                    first = min([node.lineno, *(it.lineno for it in node.decorator_list)])
                    own = [
                        it
                        for it in functions.get((path, first), [])
                        if it.__code__.co_name == node.name
                    ]
                    found.append(Unit(path, module, owner, node, own))
                elif isinstance(node, ast.Assign):
                    found.append(Unit(path, module, owner, node, []))
    return found
