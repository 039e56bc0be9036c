"""Checks the form of the pieces. Where it is plain what a slip meant, the workers see past it."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from boardwork import _core
from boardwork._grading.assignments import names
from boardwork._grading.assignments.pieces import colors, script
from boardwork._grading.assignments.pieces import rubric as rules
from boardwork._grading.assignments.wording import assumed, no_constructor
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.language import Form, Language, Program, Signature
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.run.replies import Method
from boardwork._text import listed

_ARITIES = {method.name: len(method.parameters) for method in rules.METHODS}
_ABOUT_COLOR = r"(?i)colou?r|side|team|player"
_USUAL_ORDER = "012"
_COLOR_EARLIER = ("201", "021")


class FormCheck:
    def __init__(
        self, submission: Submission, program: Program, language: Language, findings: Findings
    ) -> None:
        self._submission, self._program = submission, program
        self._language, self._findings = language, findings
        spare = [name for name in program.classes if name not in rules.CLASSES]
        missing = [
            it for it in rules.CLASSES if it not in program.classes and not self._is_unloaded(it)
        ]
        self._names = {name: name for name in rules.CLASSES if name in program.classes}
        """For each of the assignment's names, the submission's."""
        self._names |= names.all_meant(
            {name: [it for it in spare if self._has_shape_of(name, it)] for name in missing}
        )
        self._spare = [name for name in spare if name not in self._names.values()]
        self.pieces = {
            it: program.classes[self._names[it]] for it in rules.NAMES if it in self._names
        }
        self.left_out: list[str] = []
        """The pieces that are not there, and need not be."""
        self.unusable: set[tuple[str, str]] = set()
        """The pieces and methods that cannot be called as the assignment says."""

    def check(self) -> list[str]:
        """Charges each fault of form, and returns the pieces that can be made."""
        self._check_classes()
        self._check_methods()
        self._check_interface()
        self._check_constructors_names()
        usable = self._check_constructors()
        self._program.subject.bind(self._names)
        return usable

    def unusable_rules(self) -> set[str]:
        parts = {method.name: part for method, part in rules.METHODS.items()}
        return {rules.of(piece, parts[method]) for piece, method in self.unusable}

    def _has_shape_of(self, wanted: str, name: str) -> bool:
        """Whether a class could be the `wanted` one, misspelt. An enum `Kind` is no `King`."""
        classes = self._program.classes
        cls = classes[name]
        is_a_base = any(name in classes[piece].bases for piece in rules.NAMES if piece in classes)
        if wanted == "Color":
            return bool(colors.find_constants(cls))
        if wanted == "ChessPiece":
            return is_a_base or names.has_any(cls, _ARITIES)
        if is_a_base and wanted in rules.OPTIONAL[self._findings.edition.based_on]:
            return False
        return cls.kind == "class" and names.has_any(cls, {"canMove": 2, "canKill": 1})

    def _is_unloaded(self, name: str) -> bool:
        """Whether a class is in the sources, but a fault kept it from loading."""
        return bool(self._program.faults and self._submission.definers(name))

    def _charge(self, message: str, rule: str = rules.INTERFACE, use: str | None = None) -> None:
        self._findings.faults.append(Fault(rule, message, use))

    def _charge_each(
        self,
        complaint: Callable[[str], str | None],
        method: Signature | None,
        *,
        is_slip: bool = False,
    ) -> list[str]:
        """One fault for each complaint about a piece's method, or else its constructor, however
        many pieces share it. Returns the pieces that have one."""
        groups: dict[str, list[str]] = {}
        for piece in self.pieces:
            if text := complaint(piece):
                groups.setdefault(text, []).append(piece)
        for text, pieces in groups.items():
            own = rules.of(pieces[0], rules.METHODS[method] if method else "class")
            rule = rules.INTERFACE if is_slip or len(pieces) > 1 else own
            use = script.first_use(pieces[0], method, self._language.writer)
            self._charge(f"In {listed(pieces)}, {text}", rule, use)
        return [piece for pieces in groups.values() for piece in pieces]

    def _check_classes(self) -> None:
        for name in rules.CLASSES:
            use = (
                script.first_use(name, None, self._language.writer) if name in rules.NAMES else None
            )
            if name in self._names:
                if self._names[name] != name:
                    self._charge(
                        assumed(f"There is no {name}.", f"with {self._names[name]} in its place"),
                        use=use,
                    )
            elif name not in rules.NAMES or self._is_unloaded(name):
                continue
            elif name in rules.OPTIONAL[self._findings.edition.based_on]:
                self.left_out.append(name)
            else:
                message = f"There is no class {name}.{names.hint(name, self._spare)}"
                self._charge(message, rules.of(name, "class"), use)

    def class_of(self, piece: str) -> str:
        return self._names[piece]

    def method_of(self, piece: str, name: str) -> str:
        return self._names.get(f"{piece}.{name}", name)

    def _check_methods(self) -> None:
        for piece, cls in self.pieces.items():
            meant = names.methods_meant(cls, _ARITIES, taken=_ABOUT_COLOR)
            self._names |= {f"{piece}.{wanted}": name for wanted, name in meant.items()}
        for method in rules.METHODS:
            self._charge_each(partial(self._slip, method), method, is_slip=True)
            pieces = self._charge_each(partial(self._complaint, method), method)
            self.unusable.update((piece, method.name) for piece in pieces)

    def _slip(self, method: Signature, piece: str) -> str | None:
        name = self.method_of(piece, method.name)
        slip = self._language.form.no_method(method.name)
        return None if name == method.name else assumed(slip, f"with {name} in its place")

    def _complaint(self, method: Signature, piece: str) -> str | None:
        cls, form = self.pieces[piece], self._language.form
        declared = cls.named(self.method_of(piece, method.name))
        if not declared:
            others = {it.name for it in cls.methods if not re.search(_ABOUT_COLOR, it.name)}
            return form.no_method(method.name) + names.hint(method.name, others - set(_ARITIES))
        # Without a ChessPiece, which is a fault already, canKill has to take something else.
        if "ChessPiece" in method.parameters and "ChessPiece" not in self._names:
            return None
        parameters = tuple(self._names.get(it, it) for it in method.parameters)
        return form.wrong_signature(declared, replace(method, parameters=parameters))

    def _check_interface(self) -> None:
        name, form = self._names.get("ChessPiece"), self._language.form
        if name is None:
            if not self._is_unloaded("ChessPiece"):
                self._charge(f"There is no ChessPiece.{names.hint('ChessPiece', self._spare)}")
            return
        common, (piece, cls) = self._program.classes[name], next(iter(self.pieces.items()))
        outsiders = [it for it, other in self.pieces.items() if name not in other.bases]
        offered = [
            it for it in (self.method_of(piece, wanted) for wanted in _ARITIES) if cls.named(it)
        ]
        if not form.is_interface(common):
            self._charge("ChessPiece is a class. The assignment asks for an interface.")
        elif outsiders and common.kind != "protocol":
            self._charge(f"ChessPiece is not implemented by {listed(outsiders)}.")
        elif absent := form.undeclared(common, offered):
            self._charge(f"The interface ChessPiece does not declare {listed(absent)}.")

    def _check_constructors_names(self) -> None:
        code, form = self._submission.parse_code(), self._language.form
        for owner, method in names.constructors_meant(self._program, form, code).items():
            if any(owner in cls.bases for cls in self.pieces.values()):
                self._names[f"{owner}.{names.CONSTRUCTOR}"] = method
                self._charge(no_constructor(owner, method))

    def _check_constructors(self) -> list[str]:
        constructors = (it for cls in self.pieces.values() for it in cls.constructors)
        taken = {name for constructor in constructors for name in constructor.types}
        strings = [text for file in self._submission.parse_code() for text in file.strings]
        found = colors.find(self._program.classes, self._names.get("Color"), taken, strings)
        if found.problem and (found.type or not self._is_unloaded("Color")):
            self._charge(found.problem)
        if not found.type:
            return []
        self._names |= found.names
        self._program.subject.bind(self._names)
        orders = {piece: self._order(piece, found.type) for piece in self.pieces}
        self._names |= {
            f"{it}.order": order for it, order in orders.items() if order and order != _USUAL_ORDER
        }
        self._charge_each(lambda piece: _wrong_order(orders[piece]), None, is_slip=True)
        misfits = self._charge_each(
            lambda it: None if orders[it] else _misfit(self.pieces[it].constructors), None
        )
        return [piece for piece in self.pieces if piece not in misfits]

    def _order(self, piece: str, color: str) -> str | None:
        """The order of the constructor's parameters. Their names may mislead, so only a piece that
        does not work with the usual order is taken to have another."""
        constructors = self.pieces[piece].constructors
        orders = [_declared_order(it, color, self._language.form) for it in constructors]
        order = min(filter(None, orders), default=None)
        if order is None:
            return None
        others = _COLOR_EARLIER if all(map(_says_nothing, constructors)) else ()
        candidates = list(dict.fromkeys([_USUAL_ORDER, order, *others]))
        if len(candidates) == 1:
            return order
        return next((it for it in candidates if self._works_with(piece, it)), order)

    def _works_with(self, piece: str, order: str) -> bool:
        self._program.subject.bind(self._names | {f"{piece}.order": order})
        return _core._keeps_its_square(self._program.subject, piece)


def _says_nothing(constructor: Method) -> bool:
    """Whether neither types nor names tell where the colour goes, as in `(a, b, c)`."""
    is_named = any(re.search(_ABOUT_COLOR, it) for it in constructor.names)
    return len(constructor.names) == 3 and not (constructor.is_typed or is_named)


def _declared_order(constructor: Method, color: str, form: Form) -> str | None:
    """A digit for each parameter: 0 for the row, 1 the column and 2 the colour."""
    parameters = list(constructor.names)
    if constructor.is_typed:
        kinds = list(map(form.plain_type, constructor.types))
        if sorted(kinds) != sorted(["int", "int", color]):
            return None
        place = kinds.index(color)
    elif len(parameters) == 3:
        place = next((n for n, it in enumerate(parameters) if re.search(_ABOUT_COLOR, it)), 2)
    else:
        return _USUAL_ORDER
    del parameters[place]
    is_swapped = re.search(r"(?i)col|file|^c$", parameters[0]) and re.search(
        r"(?i)row|rank|^r$", parameters[1]
    )
    order = "10" if is_swapped else "01"
    return f"{order[:place]}2{order[place:]}"


def _wrong_order(order: str | None) -> str | None:
    if order is None or order == _USUAL_ORDER:
        return None
    takes = ", ".join(("row", "column", "colour")[int(it)] for it in order)
    return assumed(f"the constructor takes ({takes}), not (row, column, colour).", "in that order")


def _misfit(constructors: tuple[Method, ...]) -> str:
    takes = " or ".join(f"({', '.join(it.types)})" for it in constructors)
    return f"the constructor takes {takes}, not (int, int, Color)."
