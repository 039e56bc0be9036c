"""Checks the names and declarations of the chess pieces, and finds aliases for slips of form."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from msgspec.structs import replace

from boardwork import _core
from boardwork._grading.assignments import names
from boardwork._grading.assignments.assignment import Form
from boardwork._grading.assignments.pieces import colors, rubric
from boardwork._grading.assignments.pieces.messages import write_first_use
from boardwork._grading.assignments.pieces.rubric import Signature
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.edition import IMPORT, INTERFACE
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.run.aliases import USUAL_ORDER, Aliases
from boardwork._grading.run.replies import Class, LoadedMethod
from boardwork._text import join_names

Order = tuple[int, ...]
"""A number for each parameter of a constructor: 0 for the row, 1 the column and 2 the colour."""

_ARITIES = {method.name: len(method.parameters) for method in rubric.METHODS}
ABOUT_COLOR = r"(?i)colou?r|side|team|player"
_COLOR_EARLIER = ((2, 0, 1), (0, 2, 1))
_DEFINED_HERE = "It is defined here."
_UNBOXED = {"Integer": "int", "Boolean": "boolean"}


def check(solution: Solution) -> Form:
    checker, loading = _Checker(solution), solution.program.faults
    if not checker.pieces:
        return Form(
            Findings(loading or [Fault(IMPORT, "The submission defines none of the pieces.")])
        )
    faults = [*loading, *checker.check_classes()]
    unusable: dict[tuple[str, str], str] = {}
    for method in rubric.METHODS:
        slips = checker.ask_each(partial(checker.describe_misspelling, method))
        problems = checker.ask_each(partial(checker.describe_wrong_method, method))
        faults += [*checker.charge(slips, method, is_slip=True), *checker.charge(problems, method)]
        unusable |= {
            (piece, method.name): rubric.name_rule(piece, rubric.METHODS[method])
            for piece in problems
        }
    interface = solution.point_at(checker.aliases.classes.get("ChessPiece", ""), _DEFINED_HERE)
    faults += [Fault(INTERFACE, message, lines=interface) for message in checker.check_interface()]
    faults += names.charge_constructors(solution, checker.aliases.constructors, INTERFACE)
    found = checker.find_colors()
    if found.problem and (found.type or not checker.is_unloaded("Color")):
        faults.append(
            Fault(INTERFACE, found.problem, lines=solution.point_at(found.type, _DEFINED_HERE))
        )

    aliases, orders = checker.aliases, {}
    if found.type:
        aliases = replace(aliases, colors=found.aliases)
        orders = {piece: checker.find_order(piece, found.type, aliases) for piece in checker.pieces}
        unusual = {
            piece: order for piece, order in orders.items() if order and order != USUAL_ORDER
        }
        aliases = replace(aliases, orders=unusual)
        slips = {piece: _describe_order(order) for piece, order in unusual.items()}
        misfits = {
            piece: checker.describe_constructors(piece) for piece in orders if not orders[piece]
        }
        getters = checker.ask_each(partial(checker.describe_color_getter, found.type))
        faults += [
            Fault(INTERFACE, f"In {join_names(map(solution.edition.rename, getters))}, {problem}")
            for problem in set(getters.values())
        ]
        faults += [*checker.charge(slips, None, is_slip=True), *checker.charge(misfits, None)]
    return Form(
        Findings(faults, tested={IMPORT, INTERFACE}),
        aliases,
        tuple(piece for piece in orders if orders[piece]),
        unusable,
        tuple(piece for piece in checker.optional if checker.is_absent(piece)),
    )


class _Checker:
    """Answers questions about the classes of one solution."""

    def __init__(self, solution: Solution) -> None:
        self._solution, self._classes = solution, solution.program.classes
        self._rename = rename = solution.edition.rename
        self._arities = {rename(usual): arity for usual, arity in _ARITIES.items()}
        self.optional = rubric.list_optional(solution.edition.pieces)
        # If an edition has names of its own, the usual names are slips for them.
        found = {name: name for name in rubric.CLASSES if name in self._classes}
        found |= {name: rename(name) for name in rubric.CLASSES if rename(name) in self._classes}
        self._found, spare = found, [name for name in self._classes if name not in found.values()]
        missing = [
            name for name in rubric.CLASSES if name not in found and not self.is_unloaded(name)
        ]
        close = names.find_aliases(
            {
                rename(name): [own for own in spare if self._has_shape_of(name, own)]
                for name in missing
            }
        )
        found |= {name: close[rename(name)] for name in missing if rename(name) in close}
        self._spare = [name for name in spare if name not in found.values()]
        self.pieces = {
            piece: self._classes[found[piece]] for piece in rubric.NAMES if piece in found
        }
        methods = {piece: self._find_methods(cls) for piece, cls in self.pieces.items()}
        self.aliases = Aliases(
            classes=found,
            methods=methods,
            constructors=names.find_constructor_aliases(solution, self.pieces.values()),
            edition_classes={rename(name): own for name, own in found.items()},
            edition_methods={
                rename(piece): {rename(usual): own.get(usual, usual) for usual in _ARITIES}
                for piece, own in methods.items()
            },
        )

    def _find_methods(self, cls: Class) -> dict[str, str]:
        """A piece's name for each method that it does not have under the usual name."""
        close = names.find_method_aliases(cls, self._arities, exclude=ABOUT_COLOR)
        found = {}
        for usual in (*_ARITIES, "getColor"):
            wanted = self._rename(usual)
            exact = [name for name in (wanted, usual) if cls.find_methods(name)]
            found[usual] = exact[0] if exact else close.get(wanted, usual)
        return {usual: own for usual, own in found.items() if own != usual}

    def _has_shape_of(self, wanted: str, name: str) -> bool:
        """Whether the class `name` could be a misspelling of the class `wanted`, judging by its
        members. For example, an enum `Kind` is not a misspelt `King`."""
        classes, cls = self._classes, self._classes[name]
        pieces = [classes[own] for usual, own in self._found.items() if usual in rubric.NAMES]
        is_a_base = any(name in piece.bases for piece in pieces)
        if wanted == "Color":
            return bool(colors.find_constants(cls))
        if wanted == "ChessPiece":
            return is_a_base or names.has_any_method(cls, self._arities)
        if is_a_base and wanted in self.optional:
            return False
        questions = {self._rename("canMove"): 2, self._rename("canKill"): 1}
        return cls.kind == "class" and names.has_any_method(cls, questions)

    def is_unloaded(self, name: str) -> bool:
        """Whether a class is in the sources, but an error kept it from loading."""
        files = self._solution.submission.find_defining_files
        return bool(self._solution.program.faults and files(name, self._rename(name)))

    def is_absent(self, name: str) -> bool:
        return name not in self.aliases.classes and not self.is_unloaded(name)

    def ask_each(self, describe: Callable[[str], str | None]) -> dict[str, str]:
        """Calls `describe` for each piece, and returns the non-empty results by piece."""
        return {piece: problem for piece in self.pieces if (problem := describe(piece))}

    def charge(
        self, problems: Mapping[str, str], method: Signature | None, *, is_slip: bool = False
    ) -> Iterator[Fault]:
        """Yields one fault for each distinct problem with a method, or with the constructor. A
        problem that only one piece has is charged to that piece's rule. A shared problem, or a slip
        of form, is charged to `interface`."""
        for problem in dict.fromkeys(problems.values()):
            pieces = [piece for piece in problems if problems[piece] == problem]
            own = rubric.name_rule(pieces[0], rubric.METHODS[method] if method else "class")
            rule = INTERFACE if is_slip or len(pieces) > 1 else own
            use = write_first_use(self._solution, pieces[0], method)
            cls = self.aliases.classes[pieces[0]]
            name = self.aliases.get_method(pieces[0], method.name) if method else "__init__"
            lines = self._solution.point_at(name, _DEFINED_HERE, within=cls)
            lines = lines or self._solution.point_at(cls, f"{cls} begins here.")
            yield Fault(
                rule, f"In {join_names(map(self._rename, pieces))}, {problem}", use, lines=lines
            )

    def check_classes(self) -> Iterator[Fault]:
        for name in rubric.CLASSES:
            is_a_piece, wanted = name in rubric.NAMES, self._rename(name)
            use = write_first_use(self._solution, name, None) if is_a_piece else None
            if (own := self.aliases.classes.get(name, wanted)) != wanted:
                message = names.describe_slip(f"There is no {wanted}.", f"with {own} in its place")
                yield Fault(
                    INTERFACE, message, use, lines=self._solution.point_at(own, _DEFINED_HERE)
                )
            elif is_a_piece and self.is_absent(name) and name not in self.optional:
                message = f"There is no class {wanted}.{names.suggest(wanted, self._spare)}"
                yield Fault(rubric.name_rule(name, "class"), message, use)

    def _describe_missing(self, method: Signature) -> str:
        public = "public " * self._solution.language.is_typed
        return f"there is no {public}method {self._rename(method.name)}."

    def describe_misspelling(self, method: Signature, piece: str) -> str | None:
        own = self.aliases.get_method(piece, method.name)
        if own == self._rename(method.name) or not self.pieces[piece].find_methods(own):
            return None
        return names.describe_slip(self._describe_missing(method), f"with {own} in its place")

    def describe_wrong_method(self, method: Signature, piece: str) -> str | None:
        cls, classes = self.pieces[piece], self.aliases.classes
        declared = cls.find_methods(self.aliases.get_method(piece, method.name))
        name = self._rename(method.name)
        if not declared:
            spare = {own.name for own in cls.methods if not re.search(ABOUT_COLOR, own.name)}
            return self._describe_missing(method) + names.suggest(name, spare - {*self._arities})
        # Skip the type check if ChessPiece is missing. That is charged already, and it forces
        # canKill to take another type.
        lacks_type = "ChessPiece" in method.parameters and "ChessPiece" not in classes
        if lacks_type or not self._solution.language.is_typed:
            return None
        wanted = Signature(
            method.returns, name, tuple(classes.get(t, t) for t in method.parameters)
        )
        # An abstract ChessPiece may implement an interface, and canKill may take that.
        bases = (
            self._classes[classes["ChessPiece"]].bases if "ChessPiece" in method.parameters else ()
        )
        accepted = {wanted, *(wanted._replace(parameters=(base,)) for base in bases)}
        signatures = [Signature(own.returns, name, own.types or ()) for own in declared]
        if accepted.intersection(map(_unbox, signatures)):
            return None
        return f"{name} is declared as `{signatures[0]}`. It must be `{wanted}`."

    def describe_color_getter(self, color_type: str, piece: str) -> str | None:
        name = self.aliases.get_method(piece, "getColor")
        getters = self.pieces[piece].find_methods(name)
        returns_text = any(own.returns == "String" and not own.types for own in getters)
        if color_type == "String" or not returns_text:
            return None
        slip = f"{name} returns a String, not a {color_type}."
        return names.describe_slip(slip, "with that string as the name of the colour")

    def check_interface(self) -> Iterator[str]:
        name, is_typed = self.aliases.classes.get("ChessPiece"), self._solution.language.is_typed
        wanted, kind = self._rename("ChessPiece"), self._solution.edition.pieces["chess_piece"]
        if name is None:
            if not self.is_unloaded("ChessPiece"):
                yield f"There is no {wanted}.{names.suggest(wanted, self._spare)}"
            return
        interface, (piece, cls) = self._classes[name], next(iter(self.pieces.items()))
        outsiders = [other for other in self.pieces if name not in self.pieces[other].bases]
        methods = [self.aliases.get_method(piece, usual) for usual in _ARITIES]
        undeclared = [m for m in methods if cls.find_methods(m) and not interface.find_methods(m)]
        own_kind = rubric.name_base_kind(interface)
        if is_typed and not (interface.is_abstract and kind in (own_kind, "either")):
            has, asked = rubric.BASE_KINDS.get(own_kind, "a class"), rubric.BASE_KINDS[str(kind)]
            yield f"{wanted} is {has}. The assignment asks for {asked}."
        elif outsiders and interface.kind != "protocol":
            yield f"{wanted} is not implemented by {join_names(map(self._rename, outsiders))}."
        elif is_typed and undeclared:
            yield f"The {own_kind} {wanted} does not declare {join_names(undeclared)}."

    def find_colors(self) -> colors.Colors:
        constructors = [own for cls in self.pieces.values() for own in cls.constructors]
        types: set[str] = {name for own in constructors for name in own.types or ()}
        strings = [text for file in self._solution.submission.parse_code() for text in file.strings]
        return colors.find(
            self._classes, self._rename("Color"), self.aliases.classes.get("Color"), types, strings
        )

    def find_order(self, piece: str, color_type: str, aliases: Aliases) -> Order | None:
        """The order of a constructor's parameters, or None if no constructor fits. Their names may
        mislead, so another order is assumed only if the piece does not work with the usual one."""
        constructors, subject = self.pieces[piece].constructors, self._solution.subject
        order = min(
            filter(None, (_read_order(own, color_type) for own in constructors)), default=None
        )
        if order is None:
            return None
        others = _COLOR_EARLIER if all(map(_hides_its_order, constructors)) else ()
        candidates = list(dict.fromkeys([USUAL_ORDER, order, *others]))
        for candidate in candidates if len(candidates) > 1 else ():
            subject.bind(replace(aliases, orders={piece: candidate}))
            if _core._keeps_its_square(subject, piece):
                return candidate
        return order

    def describe_constructors(self, piece: str) -> str:
        constructors = self.pieces[piece].constructors
        takes = " or ".join(f"({', '.join(own.types or ())})" for own in constructors)
        return f"the constructor takes {takes}, not (int, int, {self._rename('Color')})."


def _unbox(signature: Signature) -> Signature:
    returns, *parameters = (_UNBOXED.get(t, t) for t in (signature.returns, *signature.parameters))
    return Signature(returns, signature.name, tuple(parameters))


def _hides_its_order(constructor: LoadedMethod) -> bool:
    """Whether neither types nor names tell where the colour goes, as in `(a, b, c)`."""
    is_named = any(re.search(ABOUT_COLOR, name) for name in constructor.names)
    return len(constructor.names) == 3 and constructor.types is None and not is_named


def _read_order(constructor: LoadedMethod, color_type: str) -> Order | None:
    """The order that the types or the names of a constructor's parameters suggest."""
    parameters = list(constructor.names)
    if constructor.types is not None:
        types = [_UNBOXED.get(name, name) for name in constructor.types]
        if sorted(types) != sorted(["int", "int", color_type]) or len(parameters) != 3:
            return None
        place = types.index(color_type)
    elif len(parameters) == 3:
        place = next((n for n, name in enumerate(parameters) if re.search(ABOUT_COLOR, name)), 2)
    else:
        return USUAL_ORDER
    first, second = parameters[:place] + parameters[place + 1 :]
    is_swapped = re.search(r"(?i)col|file|^c$", first) and re.search(r"(?i)row|rank|^r$", second)
    square = (1, 0) if is_swapped else (0, 1)
    return (*square[:place], 2, *square[place:])


def _describe_order(order: Order) -> str:
    takes = ", ".join(("row", "column", "colour")[number] for number in order)
    slip = f"the constructor takes ({takes}), not (row, column, colour)."
    return names.describe_slip(slip, "in that order")
