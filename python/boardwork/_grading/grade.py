"""The pipeline that grades one submission, for every assignment and language."""

import contextlib
import os
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from boardwork._errors import (
    NotGraded,
    TooMuch,
    Unreadable,
    Unusable,
    UsageError,
    WrongType,
    is_the_machines_fault,
)
from boardwork._grading import hints, suites
from boardwork._grading.assignments import (
    choose_edition,
    get_assignment,
    guess_edition,
    make_wanted,
)
from boardwork._grading.assignments.assignment import Assignment, Form, describe_clock_limit
from boardwork._grading.assignments.unwritten import Unwritten
from boardwork._grading.cache import Cache
from boardwork._grading.edition_file.reading import resolve_rules
from boardwork._grading.find import gathering, problems
from boardwork._grading.find.files import scratch_folder
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.language import CONSTRUCTOR, Solution
from boardwork._grading.model.edition import IMPORT, Edition, Rules
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.report import remove_hints
from boardwork._grading.model.review import scale_total
from boardwork._grading.model.settings import OPTIONS, Settings, merge_edition_settings
from boardwork._grading.report import Fault, Report
from boardwork._grading.run.exam import Check, Outcome
from boardwork._grading.run.process import killing_strays
from boardwork._grading.suites import own
from boardwork._text import join_names, printable

_FLAKY = (
    "Some rules are untried: the same calls went wrong once, and right in a new process. To finish "
    "the grade, make the answers independent of chance and time, and grade again."
)
_RESTARTED = (
    "One call gave a wrong answer after many games, but the right one when the code was started "
    "anew. That costs no points. A global or class variable may be keeping old data."
)
_TYPES: dict[type, tuple[tuple[type, ...], str]] = {
    bool: ((int,), "True or False"),
    int: ((int, float), "a number"),
    float: ((int, float), "a number"),
    str: ((str, os.PathLike), "a string or a path"),
    dict: ((Mapping,), "a dictionary of names and numbers"),
}
"""For each kind of setting, the types that `grade` takes for it, and those in words."""


def grade(
    path: str | os.PathLike[str],
    *,
    rules: str | os.PathLike[str] | Rules | None = None,
    points: Mapping[str, float] | None = None,
    exhaustive: bool | None = None,
    time_limit: float | None = None,
    call_limit: float | None = None,
    memory_limit: int | None = None,
    clock_limit: float | None = None,
    tests: bool | None = None,
    junit: str | None = None,
    extra_tests: Mapping[str, float] | Mapping[Path, float] | None = None,
) -> Report:
    """Grade one submission of either assignment: a file, a folder or an archive.

    The settings are those of `boardwork grade`; `points` maps rule names to numbers, and
    `extra_tests` maps files to numbers. Whatever is wrong with the submission is in the report. A
    ValueError means that grading could not be done: a wrong setting, no such path, a whole class,
    Java with no JDK, or a full disk. An argument of the wrong type is a TypeError.
    """
    # The signature is spelt out only for editors and type checkers. A test checks that it matches
    # `OPTIONS`.
    choices = {name: value for name, value in locals().items() if name in OPTIONS}
    if not isinstance(path, (str, os.PathLike)):
        raise TypeError(
            "grade takes the path of a file, a folder or a zip, since it runs the code in a "
            "process of its own. Save the class in a file, and pass its name, as in "
            "grade('FBoard.py'). In a notebook, start the class's cell with %%writefile FBoard.py"
        )
    for name, value in choices.items():
        _require_type(name, value)
    return grade_one(Path(path), Settings(**resolve_choices(choices)))


def _require_type(name: str, value: object) -> None:
    kinds, words = _TYPES[OPTIONS[name].kind]
    if value is None or (name == "rules" and isinstance(value, Rules)):
        return
    if not isinstance(value, kinds):
        raise WrongType(f"{name} must be {words}, not {type(value).__name__}")
    for key, points in value.items() if isinstance(value, Mapping) else ():
        if not isinstance(key, (str, os.PathLike)) or not isinstance(points, (int, float)):
            raise WrongType(f"{name} must be {words}, but has {key!r:.60}: {points!r:.60}")


def resolve_choices(choices: Mapping[str, object]) -> dict[str, Any]:
    """Keyword arguments for `Settings`, from a user's choices and the edition file that they
    name."""
    given: dict[str, Any] = dict(choices)
    if given.get("rules"):
        given["rules"] = resolve_rules(given["rules"])
    if given.get("junit"):
        given["junit"] = os.fspath(given["junit"])
    if tests := given.get("extra_tests"):
        given["extra_tests"] = {os.fspath(file): points for file, points in tests.items()}
    return merge_edition_settings(given)


def require_path(path: Path) -> None:
    if not path.exists():
        raise UsageError(f"there is no file or folder {path}")


def grade_one(
    path: Path, settings: Settings, *, one_student: bool = False, cache: Cache | None = None
) -> Report:
    """Grades one submission. Unless `one_student` is set, a path that seems to hold the work of
    many students is refused."""
    student = path.name if one_student else None
    edition, findings = collect_findings(path, settings, student, cache)
    return scale_total(findings.build_report(edition, str(path)), settings.out_of)


def collect_findings(
    path: Path, settings: Settings, student: str | None = None, cache: Cache | None = None
) -> tuple[Edition, Findings]:
    """The edition that a submission was graded under, and all that was found. `student` is given
    if the path is known to hold one student's work."""
    if student is None:
        require_path(path)
    try:
        suites.require_extra_tests(settings)
        edition, findings = _find_and_grade(path, settings.start_clock(), student, cache)
    except OSError as error:
        raise NotGraded(str(error)) from error
    # Faults in loading get their hints without a search, and a cached fault may have hints too.
    if not settings.line_hints:
        findings = replace(findings, faults=list(map(remove_hints, findings.faults)))
    return edition, findings + own.score(findings, settings)


def _find_and_grade(
    path: Path, settings: Settings, student: str | None, cache: Cache | None
) -> tuple[Edition, Findings]:
    edition = choose_edition(settings)
    with scratch_folder() as scratch:
        if settings.user:
            scratch.chmod(0o755)
        try:
            submission = gathering.read(path, scratch, make_wanted(settings))
            if student is None and gathering.looks_like_a_class(submission):
                raise UsageError(
                    f"{path} holds several submissions. To grade a whole class, add --class; "
                    "to grade one, name its file or folder."
                )
            edition = choose_edition(settings, guess_edition(submission))
            run = partial(_grade_what_was_read, submission, edition, scratch, settings)
            name = student or path.name
            return edition, cache.fetch(name, submission, edition, run) if cache else run()
        except Unusable as error:
            is_a_class = isinstance(error, TooMuch) and student is None
            advice = " If it is a whole class, add --class." if is_a_class else ""
            return edition, report_unusable(error, advice)
        except OSError as error:
            is_the_students = error.filename and Path(error.filename).is_relative_to(path)
            if not is_the_students or is_the_machines_fault(error):
                raise
            reason = f"Cannot read {error.filename}: {error.strerror}."
            return edition, report_unusable(Unreadable(reason, "make it readable"))


def preview(path: Path, settings: Settings) -> tuple[Edition, Findings]:
    """The edition and the files that a grade would use. This runs none of the student's code."""
    require_path(path)
    edition, findings = choose_edition(settings), Findings()
    with scratch_folder() as scratch, contextlib.suppress(Unusable):
        submission = gathering.read(path, scratch, make_wanted(settings))
        edition = choose_edition(settings, guess_edition(submission))
        findings = get_assignment(edition).select(submission, edition, settings).findings
    return edition, Findings(sources=findings.sources)


def report_unusable(error: Unusable, advice: str = "") -> Findings:
    """A fault under `import`. If the work may be correct, every rule is untried instead."""
    if not isinstance(error, Unreadable):
        return Findings([Fault(IMPORT, printable(f"{error}{advice}"))])
    note = printable(f"{error} To finish the grade, {error.remedy}, or judge it by hand.{advice}")
    return Findings(why_all_untried=note, is_cut_short=True)


def _grade_what_was_read(
    submission: Submission, edition: Edition, scratch: Path, settings: Settings
) -> Findings:
    """Finding no solution costs points only if every file that could hold one has been read."""
    unread = None if submission.has_a_solution() else problems.find_unread(submission)
    try:
        with killing_strays(scratch):
            findings = _run_steps(submission, edition, scratch, settings)
    except Unusable as error:
        findings = report_unusable(error if isinstance(error, Unreadable) else unread or error)
    else:
        findings = report_unusable(unread) if unread and not findings.calls else findings
    return replace(findings, is_disturbed=settings.disturbed.is_set() or settings.is_past_deadline)


def _run_steps(
    submission: Submission, edition: Edition, scratch: Path, settings: Settings
) -> Findings:
    """Selects the files, loads them, checks their form, examines them, and runs the suites."""
    assignment = get_assignment(edition)
    language, files, findings = assignment.select(submission, edition, settings)
    with language.load(submission, files, scratch, settings) as program:
        solution = Solution(submission, edition, language, files, program)
        form = assignment.check_form(solution)
        findings += form.findings
        if form.aliases:
            program.subject.bind(form.aliases)
            outcome = msgspec.convert(assignment.examine(solution, form, settings), Outcome)
            findings += _record_outcome(assignment, solution, form, outcome, settings)
            conclusions = assignment.conclude(solution, form, outcome, settings)
            findings += _describe_faults(assignment, solution, form, outcome, settings, conclusions)
            seeds = assignment.make_seeds(edition, solution) if settings.runs_tests else None
            findings += suites.run(solution, seeds, bool(outcome.faults), scratch, settings)
    findings = _excuse_missing_packages(findings, solution)
    return replace(findings, faults=assignment.arrange(findings, edition))


def _excuse_missing_packages(findings: Findings, solution: Solution) -> Findings:
    """Takes back the faults that only show that this machine lacks a package. If any other fault is
    left, the package may be its cause too, and so every rule is untried."""
    submission = solution.submission
    own = [*submission.wanted.classes, *(part for path in submission.files for part in path.parts)]
    own_modules = {Path(name).stem.casefold() for name in own}
    missing = {
        fault: package
        for fault in findings.faults
        if (package := solution.language.name_missing_package(fault))
        if package.casefold() not in own_modules
    }
    if not missing:
        return findings
    names = join_names(sorted(set(missing.values())))
    error = Unreadable(
        f"The code imports {names}, which is neither handed in nor installed here.",
        "install it or hand it in",
    )
    unread = replace(report_unusable(error), sources=findings.sources)
    if len(missing) < len(findings.faults) or any(fault.rule != IMPORT for fault in missing):
        return unread
    return replace(findings, faults=[], untried={IMPORT: unread.why_all_untried}) + unread


def _record_outcome(
    assignment: Assignment, solution: Solution, form: Form, outcome: Outcome, settings: Settings
) -> Findings:
    """Which rules the exam has tested, and what it had to leave out."""
    rules = [rule for rule in solution.edition.rule_names if rule in assignment.exam_rules]
    caveats, notes = outcome.caveats, []
    untried = {rule: _FLAKY for rule in rules if rule in outcome.flaky}
    if caveats.hit_clock_limit:
        untried |= dict.fromkeys(rules, describe_clock_limit(settings))
    elif caveats.out_of_time:
        limits = f"the time limit of {settings.search_seconds:g} s"
        if caveats.needed_restart:
            limits += ", or the one on new processes,"
        notes.append(
            f"Every rule was tried, but {limits} left out some extra checks. That costs "
            "no points. Use --time-limit to give it more time."
        )
    if caveats.needed_restart:
        notes.append(_RESTARTED)
    return Findings(
        tested=set(rules).intersection(outcome.tested) - set(form.unusable.values()),
        blockers=outcome.blockers,
        untried=untried,
        notes=notes,
        calls=solution.subject.calls,
        is_cut_short=caveats.out_of_time,
        other_edition=outcome.other_edition,
    )


def _describe_faults(
    assignment: Assignment,
    solution: Solution,
    form: Form,
    outcome: Outcome,
    settings: Settings,
    conclusions: Findings,
) -> Findings:
    """The exam's faults in words, with hints, and then the assignment's `conclusions`. A method
    that is misdeclared is not charged again."""
    found = [
        fault
        for fault in outcome.faults
        if any((cls, fault.method) not in form.unusable for cls in fault.classes)
    ]
    cases = [assignment.make_case(solution, outcome, fault) for fault in found]
    aliases = solution.subject.aliases
    required = [
        (aliases.classes[cls], aliases.get_method(cls, method))
        for cls in form.classes
        for method in (CONSTRUCTOR, *assignment.methods)
    ]
    unwritten = Unwritten(solution, [*required, *((it.cls, it.method) for it in cases if it)])
    wanted = [None if it and unwritten.includes(it.cls, it.method) else it for it in cases]

    def list_checks() -> list[Check]:
        return msgspec.convert(assignment.list_checks(solution.edition, outcome), list[Check])

    faults = []
    for fault, (lines, is_cured) in zip(
        found, hints.find(solution, wanted, list_checks, settings), strict=True
    ):
        described = assignment.describe(solution, outcome, fault)
        cause = f"{lines[0].file}:{lines[0].line}" if is_cured and lines else described.location
        faults.append(replace(described, lines=tuple(lines), _cause=cause))
    findings = Findings(
        faults,
        shared_faults={rule: fault.rules[0] for fault in found for rule in fault.rules[1:]},
        lacks_hints=any(cases) and not settings.line_hints,
    )
    return unwritten.fold(findings + conclusions, cases)
