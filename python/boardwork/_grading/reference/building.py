"""Has the suite of a reference solution built, checks it, and keeps it in a file."""

import contextlib
import json
import logging
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import msgspec
from msgspec import structs

from boardwork._errors import UsageError
from boardwork._files import require_writable, write_atomically
from boardwork._grading.assignments.reference import make_assignment, rubric, scripts
from boardwork._grading.find import gathering
from boardwork._grading.find.decoding import read_source
from boardwork._grading.find.files import scratch_folder
from boardwork._grading.find.own_output import is_ours
from boardwork._grading.find.wanted import Wanted
from boardwork._grading.languages.language import Solution
from boardwork._grading.languages.python import PYTHON
from boardwork._grading.model import suite as suites
from boardwork._grading.model.edition import CSV_COLUMNS, TESTS, Edition
from boardwork._grading.model.settings import MB, Settings
from boardwork._grading.model.suite import Suite
from boardwork._grading.run.exam import Outcome
from boardwork._grading.run.process import Process, killing_strays

_TAKEN = {*rubric.FREE_RULES, TESTS, *CSV_COLUMNS}
_LOG = logging.getLogger("boardwork")
_SECONDS_PER_LINE = 8
_START = (
    "import json, runpy, sys; sys.path[:] = json.loads(sys.argv.pop(1)); "
    "runpy.run_module('boardwork._grading.reference')"
)
"""A child process does not inherit PYTHONPATH, so the builder is given this process's path."""


class _Result(msgspec.Struct):
    """What the builder writes: a suite, or why the reference cannot serve."""

    suite: Suite | None = None
    lines: dict[str, int] = {}
    """The line of each rule, and of each method with `()` after its name."""
    line: int = 0
    cause: str = ""


def name_suite_file(edition_file: Path) -> Path:
    return edition_file.with_suffix(".suite.json")


def fetch(reference: Path, kept: Path, settings: Settings) -> bytes:
    """The contents of the file `kept`, once that holds the suite of the reference as it is now."""
    source = read_source(reference, PYTHON.sources)
    source_hash = suites.hash_bytes(f"{reference.stem}\n{source}".encode())
    with contextlib.suppress(FileNotFoundError, UsageError):
        if suites.decode(data := kept.read_bytes()).source_hash == source_hash:
            return data
    if kept.exists() and kept.stat().st_size and not is_ours(kept):
        raise UsageError(f"its suite would overwrite {kept}; move that file away")
    require_writable(kept)
    _LOG.warning("Building the suite for %s, which is then kept in %s.", reference.name, kept.name)
    suite = _build(reference.stem, source, settings.start_clock())
    write_atomically(kept, data := suites.encode(structs.replace(suite, source_hash=source_hash)))
    return data


def _run_builder(file: Path, settings: Settings) -> _Result:
    output, logged = file.with_suffix(".json"), settings.clock()
    path = json.dumps([str(Path(folder).absolute()) for folder in sys.path])
    arguments = [path, str(file), str(output), str(int(settings.memory_limit * MB))]
    command = [sys.executable, "-B", "-X", "utf8", "-c", _START, *arguments]
    process = Process(command, file.parent, settings, memory_mb=settings.memory_limit)
    with contextlib.closing(process):
        while isinstance(line := process.receive(lambda: (None, 5 * settings.call_limit)), bytes):
            if settings.clock() >= logged + _SECONDS_PER_LINE:
                logged = settings.clock()
                _LOG.warning("  at least %s%% done", line.decode(errors="replace").strip())
    if not output.exists():
        raise UsageError("a call never ends, ends the program or uses up the memory")
    return msgspec.json.decode(output.read_bytes(), type=_Result)


@contextlib.contextmanager
def _load(name: str, source: str, settings: Settings) -> Iterator[tuple[Solution, Path]]:
    """Loads the reference as a student's file is loaded. Also gives its scratch copy."""
    with scratch_folder() as scratch, killing_strays(scratch):
        file = scratch / "reference" / f"{name}.py"
        file.parent.mkdir()
        file.write_text(source, encoding="utf-8")
        submission = gathering.read(file, scratch, Wanted((name,), (), (), (PYTHON.sources,)))
        with PYTHON.load(submission, [Path(file.name)], scratch, settings) as program:
            if program.faults:
                raise UsageError(program.faults[0].message)
            if name not in program.classes:
                raise UsageError(f"it must define a class {name}, as the file is named so")
            edition = Edition.build_in(name, ())
            yield Solution(submission, edition, PYTHON, [Path(file.name)], program), file


def _refuse(line: int, cause: str) -> UsageError:
    return UsageError(f"line {line}: {cause}")


def _build(name: str, source: str, settings: Settings) -> Suite:
    with _load(name, source, settings) as (solution, file):
        solution.subject.close_workers()
        result = _run_builder(file, settings)
    if result.suite is None:
        raise _refuse(result.line, result.cause)
    for number, rule in enumerate(result.suite.rules):
        if rule.casefold() in _TAKEN:
            raise _refuse(result.lines[rule], f"the name {rule} is taken; give the rule another")
        if number == rubric.MOST_LABELS:
            raise _refuse(result.lines[rule], f"there are more than {number} rules")
    return _verify(result.suite, result.lines, source, settings)


def _verify(suite: Suite, lines: dict[str, int], source: str, settings: Settings) -> Suite:
    """Examines the reference itself, in a new process whose sets have another order. It must have
    no fault, and pass every labelled rule. The result says which other rules it cannot pass."""
    settings = replace(settings, hash_seed=1, time_limit=settings.clock_seconds)
    assignment = make_assignment(suite)
    with _load(suite.name, source, settings) as (solution, _):
        form = assignment.check_form(solution)
        if form.aliases:
            solution.subject.bind(form.aliases)
        outcome = msgspec.convert(assignment.examine(solution, form, settings), Outcome)
    if outcome.caveats.out_of_time:
        raise UsageError("the clock limit ran out; raise clock_limit under [grading]")
    for fault in outcome.faults:
        *_, last = calls = list(scripts.read_script(suite, fault.script))
        raise _refuse(
            lines[f"{suite.methods[last.profile.method].name}()"],
            f"its answers vary: {'; '.join(call.code for call in calls[-4:])} gave {last.answer}, "
            f"and then {fault.result.text}. They may depend on nothing but the object's own calls",
        )
    if outcome.flaky or outcome.caveats.needed_restart:
        cause = (
            "its answers vary from run to run. They may not depend on chance, time or other games"
        )
        raise _refuse(lines["__init__()"], cause)
    untested = tuple(rule for rule in assignment.exam_rules if rule not in outcome.tested)
    for rule in (rule for rule in untested if rule in suite.rules):
        raise _refuse(
            lines[rule],
            f"no answer shows whether the rule {rule} is kept. Add a method that shows its effect, "
            "or a function whose name starts with example and which makes calls that do",
        )
    return structs.replace(suite, left_out=untested)
