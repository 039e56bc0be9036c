"""Checks the names in an FBoard, and its data members."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from boardwork._grading.assignments import names
from boardwork._grading.assignments.fboard import rubric as rules
from boardwork._grading.assignments.fboard import script
from boardwork._grading.assignments.wording import assumed, no_constructor
from boardwork._grading.find.wanted import Declarations
from boardwork._grading.languages.language import Program
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.edition import IMPORT
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.run.subject import Subject

if TYPE_CHECKING:
    from boardwork._core import _BoardScript


def bind(program: Program, code: list[Declarations], findings: Findings) -> str | None:
    """The class that was meant. Each slip in a name is charged, and the workers see past it. Where
    an edition has names of its own, the usual ones are slips for them."""
    named, classes = findings.edition.named, program.classes
    wanted = named(rules.CLASS)
    arities = {named(usual): arity for usual, arity in rules.METHODS.items()}
    boards = [it for it, cls in classes.items() if names.has_any(cls, arities | rules.METHODS)]
    name = next((it for it in (wanted, rules.CLASS) if it in classes), names.meant(wanted, boards))
    if name is None:
        return None
    cls, new = classes[name], f"{wanted}()"
    slips = []
    if name != wanted:
        slips.append((f"There is no class {wanted}.", f"with {name} in its place", new))
    elif cls.is_rebound:
        slip = f"Below the class, the name {name} is given to a board, so {new} no longer works."
        slips.append((slip, "with the class", new))
    meant = {named(it): it for it in rules.METHODS if cls.named(it) and it not in arities}
    meant |= names.methods_meant(cls, arities)
    bound = {rules.CLASS: name, wanted: name, "module:": named(rules.FILE).removesuffix(".py")}
    for usual in rules.METHODS:
        method = named(usual)
        own = method if cls.named(method) else meant.get(method, method)
        bound |= {f"{rules.CLASS}.{usual}": own, f"{wanted}:{method}": own}
        if own != method:
            use = f"{new}.{method}({', '.join('0' * arities[method])})"
            slips.append((f"{name} has no method {method}.", f"with {own} in its place", use))
    findings.faults += [Fault(IMPORT, assumed(slip, how), use) for slip, how, use in slips]
    for owner, method in names.constructors_meant(program, PYTHON.form, code).items():
        if owner in cls.bases:
            bound[f"{owner}.{names.CONSTRUCTOR}"] = method
            findings.faults.append(Fault(IMPORT, no_constructor(owner, method)))
    program.subject.bind(bound)
    return name


def check_members(
    subject: Subject, samples: "Sequence[_BoardScript]", findings: Findings
) -> list[Fault]:
    """Looks at a board's data members after each of the samples. The first only makes the board."""
    seen = [(sample, subject.members_after(sample.requests)) for sample in samples]
    looks = [(sample, members) for sample, members in seen if members]
    if not looks:
        return []
    faults = []
    findings.shown |= {rules.PRIVATE_DATA, rules.LIST_OF_LISTS}
    public: dict[str, _BoardScript] = {}
    for sample, members in looks:
        for name in members.names:
            if not name.startswith("_"):
                public.setdefault(name, sample)
    if public:
        name, sample = next(iter(public.items()))
        lines = [
            *script.statements(sample.calls, findings.edition),
            f"assert not hasattr(fb, {name!r})",
        ]
        message = (
            f"These data members are public: {', '.join(list(public)[:20])}. "
            "Start each name with an underscore."
        )
        faults.append(Fault(rules.PRIVATE_DATA, message, "\n".join(lines)))
    if [8] * 8 not in looks[0][1].shapes:
        message = "No data member of a new board is a list of 8 lists of 8."
        faults.append(Fault(rules.LIST_OF_LISTS, message))
    return faults
