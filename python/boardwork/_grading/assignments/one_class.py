"""The steps that are the same for every assignment which asks for one Python class in one file:
choosing the file, checking its names, and checking its data members."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from boardwork._grading.assignments import names
from boardwork._grading.assignments.assignment import Form, Selection, describe_clock_limit
from boardwork._grading.find import problems
from boardwork._grading.find.submission import Submission, refuse_language
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model.edition import IMPORT, Edition
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import Fault
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.aliases import Aliases
from boardwork._grading.run.replies import Members
from boardwork._text import join_names, printable

START = "start"
NO_SIDE_EFFECTS = "no-side-effects"
RETURN_VALUES = "return-values"
INDEPENDENT_BOARDS = "independent-boards"
PRIVATE_DATA = "private-data"
FILE_NAME = "file-name"


class Interface(NamedTuple):
    """The names that an assignment prescribes, before an edition file changes any."""

    cls: str
    methods: Mapping[str, int]
    """The number of parameters of each method."""
    key: str
    """The name by which a worker knows the class."""
    arguments: str = ""
    """The source code of some arguments for the constructor."""

    @property
    def file(self) -> str:
        return f"{self.cls}.py"

    def resembles(self, _submission: Submission, path: Path) -> bool:
        return self.cls.lower() in path.name.lower()


def select(
    interface: Interface, submission: Submission, edition: Edition, _settings: Settings
) -> Selection:
    file_name, cls = edition.rename(interface.file), edition.rename(interface.cls)
    file = _find_file(interface, submission, file_name, cls)
    submission.require_readable(file)
    notes = problems.describe_files(submission, submission.code())
    copies = sorted({*submission.find_defining_files(cls), *submission.find_namesakes(cls)})
    if others := [path.as_posix() for path in copies if path != file]:
        notes.append(f"{file.as_posix()} was graded, and not {join_names(others[:5], 'or')}.")
    misnamed = f"The file is named {printable(file.name)}. It must be named {file_name}."
    findings = Findings(
        faults=[] if file.name == file_name else [Fault(FILE_NAME, misnamed)],
        tested={IMPORT, FILE_NAME},
        notes=notes,
        sources=submission.collect_texts(dict.fromkeys([file, *submission.code(PYTHON.sources)])),
    )
    return Selection(PYTHON, [file], findings)


def _find_file(interface: Interface, submission: Submission, file_name: str, cls: str) -> Path:
    code = submission.code(PYTHON.sources)
    for candidates in (
        [path for path in code if path == submission.named],
        [path for path in code if path.name == file_name],
        [path for path in submission.find_defining_files(cls) if path in code],
        [path for path in submission.find_defining_files(interface.cls) if path in code],
        [path for path in code if cls.lower() in path.name.lower()],
        [path for path in code if interface.resembles(submission, path)],
        code if len(code) == 1 else [],
    ):
        if candidates:
            return submission.choose_file(f"a class {cls}", candidates)
    if foreign := submission.find_defining_files(cls):
        raise refuse_language(foreign)
    raise problems.make_missing_error(submission, f"{file_name} in the submission")


def check_names(interface: Interface, solution: Solution) -> Form:
    """Finds the class and its methods, and charges each wrong name as a slip of form. If an edition
    has names of its own, the usual names are slips for them."""
    rename, classes, usual = solution.edition.rename, solution.program.classes, interface.methods
    wanted = rename(interface.cls)
    arities = {rename(method): arity for method, arity in usual.items()}
    games = [own for own in classes if names.has_any_method(classes[own], {**arities, **usual})]
    exact = [own for own in (wanted, interface.cls) if own in classes]
    name = exact[0] if exact else names.find_alias(wanted, games)
    if name is None:
        return Form(Findings([*_report_missing_class(solution, wanted), *solution.program.faults]))

    cls, new = classes[name], f"{wanted}({interface.arguments})"
    faults = list(solution.program.faults)

    def charge(slip: str, assumption: str, use: str, definition: str) -> None:
        lines = solution.point_at(definition, "This is the name to change.")
        faults.append(Fault(IMPORT, names.describe_slip(slip, assumption), use, lines=lines))

    if name != wanted:
        charge(f"There is no class {wanted}.", f"with {name} in its place", new, name)
    elif cls.is_rebound:
        slip = f"Below the class, the name {name} is given to a board, so {new} no longer works."
        charge(slip, "with the class", new, f"{name} =")
    found = {rename(m): m for m in usual if cls.find_methods(m) and m not in arities}
    found |= names.find_method_aliases(cls, arities)
    methods = {m: m if cls.find_methods(m) else found.get(m, m) for m in arities}
    for method, own in methods.items():
        if own != method:
            use = f"assert hasattr({new}, {method!r})"
            charge(f"{name} has no method {method}.", f"with {own} in its place", use, own)
    constructors = names.find_constructor_aliases(solution, [cls])
    faults += names.charge_constructors(solution, constructors, IMPORT)
    aliases = Aliases(
        classes={interface.key: name},
        methods={interface.key: {method: methods[rename(method)] for method in usual}},
        constructors=constructors,
        edition_classes={wanted: name},
        edition_methods={wanted: methods},
        module=rename(interface.file).removesuffix(".py"),
    )
    return Form(Findings(faults), aliases, (interface.key,))


def _report_missing_class(solution: Solution, wanted: str) -> list[Fault]:
    """The fault for a missing class. Empty if the file does define the class, and an error kept it
    from loading."""
    (file,) = solution.files
    if solution.program.faults and solution.submission.defines(file, wanted):
        return []
    suggestion = names.suggest(wanted, solution.program.classes)
    return [Fault(IMPORT, f"{printable(file.name)} defines no class {wanted}.{suggestion}")]


def judge_privacy(members: Members) -> set[str]:
    """The rule `private-data`, if an object with these data members breaks it."""
    return {PRIVATE_DATA for name in members.names if not name.startswith("_")}


def inspect_samples(solution: Solution, samples: list[bytes]) -> list[tuple[bytes, Members]]:
    """The object's data members after each script that runs. The first only constructs it."""
    inspected = [(sample, solution.subject.inspect_members(sample)) for sample in samples]
    return [(sample, members) for sample, members in inspected if members]


def check_privacy(
    solution: Solution,
    seen: list[tuple[bytes, Members]],
    write_calls: Callable[[bytes], list[str]],
    variable: str,
    settings: Settings,
) -> Findings:
    """Checks that all data members are private. `variable` names the object in a script."""
    public: dict[str, bytes] = {}
    for sample, members in seen:
        for name in members.names:
            if not name.startswith("_"):
                public.setdefault(str(name), sample)
    findings = Findings(
        tested={PRIVATE_DATA} if seen else set(),
        untried={PRIVATE_DATA: describe_clock_limit(settings)} if settings.is_past_deadline else {},
    )
    if not public:
        return findings
    first, sample = next(iter(public.items()))
    script = "\n".join([*write_calls(sample), f"assert not hasattr({variable}, {first!r})"])
    message = (
        f"These data members are public: {', '.join(list(public)[:20])}. "
        "Start each name with an underscore."
    )
    why = "The name {} does not start with an underscore."
    hints = [
        line
        for name in list(public)[:3]
        for line in solution.point_at(name, why.format(name))
        or solution.point_at(f"{name} =", why.format(name))
    ]
    return replace(findings, faults=[Fault(PRIVATE_DATA, message, script, lines=tuple(hints))])
