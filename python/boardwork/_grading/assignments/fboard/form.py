"""Checks the names in an FBoard, and its data members."""

from boardwork._grading.assignments import names
from boardwork._grading.assignments.assignment import Form, describe_clock_limit
from boardwork._grading.assignments.fboard import messages, rubric
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.edition import IMPORT
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.aliases import Aliases
from boardwork._grading.run.replies import Members
from boardwork._text import printable


def check_names(solution: Solution) -> Form:
    """Finds the board's class and methods, and charges each wrong name as a slip of form. If an
    edition has names of its own, the usual names are slips for them."""
    rename, classes = solution.edition.rename, solution.program.classes
    wanted = rename(rubric.CLASS)
    arities = {rename(usual): arity for usual, arity in rubric.METHODS.items()}
    boards = [
        own for own in classes if names.has_any_method(classes[own], arities | rubric.METHODS)
    ]
    exact = [own for own in (wanted, rubric.CLASS) if own in classes]
    name = exact[0] if exact else names.find_alias(wanted, boards)
    if name is None:
        return Form(Findings([*_report_missing_class(solution, wanted), *solution.program.faults]))

    cls, new = classes[name], f"{wanted}()"
    faults = list(solution.program.faults)

    def charge(slip: str, assumption: str, use: str, definition: str) -> None:
        lines = solution.point_at(definition, "The name is given here.")
        faults.append(Fault(IMPORT, names.describe_slip(slip, assumption), use, lines=lines))

    if name != wanted:
        charge(f"There is no class {wanted}.", f"with {name} in its place", new, name)
    elif cls.is_rebound:
        slip = f"Below the class, the name {name} is given to a board, so {new} no longer works."
        charge(slip, "with the class", new, f"{name} =")
    found = {rename(m): m for m in rubric.METHODS if cls.find_methods(m) and m not in arities}
    found |= names.find_method_aliases(cls, arities)
    methods = {m: m if cls.find_methods(m) else found.get(m, m) for m in arities}
    for method, own in methods.items():
        if own != method:
            use = f"{new}.{method}({', '.join('0' * arities[method])})"
            charge(f"{name} has no method {method}.", f"with {own} in its place", use, own)
    constructors = names.find_constructor_aliases(solution, [cls])
    faults += names.charge_constructors(solution, constructors, IMPORT)
    aliases = Aliases(
        classes={rubric.CLASS: name},
        methods={rubric.CLASS: {usual: methods[rename(usual)] for usual in rubric.METHODS}},
        constructors=constructors,
        edition_classes={wanted: name},
        edition_methods={wanted: methods},
        module=rename(rubric.FILE).removesuffix(".py"),
    )
    return Form(Findings(faults), aliases, (rubric.CLASS,))


def _report_missing_class(solution: Solution, wanted: str) -> list[Fault]:
    """The fault for a missing class. Empty if the file does define the class, and an error kept it
    from loading."""
    (file,) = solution.files
    if solution.program.faults and solution.submission.defines(file, wanted):
        return []
    suggestion = names.suggest(wanted, solution.program.classes)
    return [Fault(IMPORT, f"{printable(file.name)} defines no class {wanted}.{suggestion}")]


def judge_members(members: Members) -> set[str]:
    """The rules of form that a new board with these data members breaks."""
    is_kept = {
        rubric.PRIVATE_DATA: all(name.startswith("_") for name in members.names),
        rubric.LIST_OF_LISTS: [8] * 8 in members.grids,
    }
    return {rule for rule in is_kept if not is_kept[rule]}


def check_members(solution: Solution, samples: list[bytes], settings: Settings) -> Findings:
    """Checks that a board's data members are private and include an 8x8 list of lists. They are
    inspected after each sample script; the first script only constructs the board."""
    inspected = [(sample, solution.subject.inspect_members(sample)) for sample in samples]
    seen = [(sample, members) for sample, members in inspected if members]
    public: dict[str, bytes] = {}
    for sample, members in seen:
        for name in members.names:
            if not name.startswith("_"):
                public.setdefault(str(name), sample)
    faults = []
    if public:
        first, sample = next(iter(public.items()))
        lines = [
            *messages.write_calls(sample, solution.edition),
            f"assert not hasattr(fb, {first!r})",
        ]
        message = (
            f"These data members are public: {', '.join(list(public)[:20])}. "
            "Start each name with an underscore."
        )
        why = "This line makes the public member {}."
        hints = [
            line
            for name in list(public)[:3]
            for line in solution.point_at(name, why.format(name))
            or solution.point_at(f"{name} =", why.format(name))
        ]
        faults.append(Fault(rubric.PRIVATE_DATA, message, "\n".join(lines), lines=tuple(hints)))
    if seen and rubric.LIST_OF_LISTS in judge_members(seen[0][1]):
        message = "No data member of a new board is a list of 8 lists of 8."
        constructor = solution.point_at("__init__", "A new board gets its data members here.")
        faults.append(Fault(rubric.LIST_OF_LISTS, message, lines=constructor))
    untried = rubric.MEMBER_RULES if settings.is_past_deadline else ()
    return Findings(
        faults,
        tested=set(rubric.MEMBER_RULES if seen else ()),
        untried=dict.fromkeys(untried, describe_clock_limit(settings)),
    )
