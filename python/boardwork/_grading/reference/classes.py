"""The reference's other classes. One is judged only if its objects are arguments or answers."""

import ast
import enum
import inspect
from types import ModuleType

from boardwork._grading.languages.python.worker.comparing import CLASS
from boardwork._grading.reference import interface, labels
from boardwork._grading.reference.interface import ReferenceMethod, Sources


def _list_nodes(cls: type, nodes: dict[str, list[ast.FunctionDef]]) -> list[ast.FunctionDef]:
    return [node for base in reversed(cls.__mro__) for node in nodes.get(base.__name__, [])]


def _name_methods(cls: type, nodes: dict[str, list[ast.FunctionDef]]) -> list[str]:
    names = dict.fromkeys(node.name for node in _list_nodes(cls, nodes))
    return [name for name in names if inspect.isfunction(getattr(cls, name))]


class OtherClasses:
    def __init__(self, nodes: list[ast.ClassDef], found: dict[ast.stmt, labels.Label]) -> None:
        """It reads the classes before they are instrumented. Call `load` after that."""
        self._nodes, self._all_nodes = (
            {it.name: labels.list_labelled_methods(it, found, must_answer=flag) for it in nodes}
            for flag in (True, False)
        )
        self.classes: dict[str, type] = {}
        self.required: dict[str, list[str]] = {}
        """The labelled methods of each class, with those that it inherits."""
        self.judged: dict[str, list[str]] = {}
        """Those of them whose answers are judged."""
        self.getters: dict[str, list[str]] = {}
        """Those of them that have no parameters."""
        self.used: dict[str, None] = {}
        """The classes that have been seen in an argument or an answer."""

    def load(self, module: ModuleType) -> None:
        for name in self._nodes:
            cls = getattr(module, name)
            if isinstance(cls, type) and not issubclass(cls, (enum.Enum, BaseException, tuple)):
                self.classes[name] = cls
                self.required[name] = _name_methods(cls, self._all_nodes)
                self.judged[name] = judged = _name_methods(cls, self._nodes)
                self.getters[name] = [
                    it for it in judged if len(inspect.signature(getattr(cls, it)).parameters) == 1
                ]

    def note_answer(self, answer: str) -> bool:
        """Notes the classes of the objects in an answer. Returns whether any is new."""
        new = [it for it in self.classes if it not in self.used and f"{CLASS!r}: {it!r}" in answer]
        self.used |= dict.fromkeys(new)
        return bool(new)

    def list_judged_lines(self) -> set[int]:
        nodes = (
            node for name in self.used for node in _list_nodes(self.classes[name], self._nodes)
        )
        return {line for it in nodes for line in range(it.lineno, (it.end_lineno or 0) + 1)}

    def list_methods(self, main: list[ReferenceMethod], sources: Sources) -> list[ReferenceMethod]:
        """The labelled methods of the objects among the arguments of the `main` class's methods."""
        objects, methods = interface.list_objects(main, sources), list[ReferenceMethod]()
        for made in objects:
            names = (
                it.id for it in ast.walk(ast.parse(sources[id(made)])) if isinstance(it, ast.Name)
            )
            self.used |= {name: None for name in names if name in self.classes}
        for name, cls in self.classes.items():
            own = [made for made in objects if type(made) is cls]
            for method in self.judged[name] if own else ():
                number, function = len(main) + len(methods), getattr(cls, method)
                methods.append(
                    ReferenceMethod(number, f"{name}.{method}", function, 0, sources, own)
                )
        return methods
