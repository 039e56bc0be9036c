"""The command `grade`."""

import contextlib
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from boardwork._cli import outputs, terminal
from boardwork._cli.options import FLAGS, read_choices
from boardwork._errors import Unusable, UsageError
from boardwork._files import require_writable, write_atomically
from boardwork._grading.assignments import EDITIONS, choose_edition, make_wanted
from boardwork._grading.cache import Cache
from boardwork._grading.find import archives, gathering
from boardwork._grading.find.files import scratch_folder
from boardwork._grading.grade import grade_one, require_path
from boardwork._grading.model.points import MOST_POINTS
from boardwork._grading.model.results import Entry, Person, Results
from boardwork._grading.model.settings import Settings, count_cpus
from boardwork._grading.render import FORMATS, class_text, feedback, gradebooks, text
from boardwork._text import printable

_WORK_SUFFIXES = (".py", ".java", ".ipynb", ".zip", ".toml")


def declare_grade(parser: ArgumentParser) -> None:
    parser.set_defaults(run=_grade)
    parser.epilog = "Exits with 0 if all passed, 1 if not, and 2 if grading could not be done."
    parser.add_argument("path", type=Path, metavar="PATH", help="a file, a folder or a zip")
    for flag, details in FLAGS.items():
        parser.add_argument(flag, **details)
    parser.add_argument(
        "--format",
        choices=list(FORMATS),
        default="text",
        help="what to print (default: text)",
    )
    parser.add_argument(
        "-o", "--output", type=Path, metavar="FILE", help="write that to FILE instead, in UTF-8"
    )
    parser.add_argument("--verbose", action="store_true", help="show every rule and every detail")
    parser.add_argument(
        "--out-of", type=float, metavar="N", help="scale the total to N, after any adjustments"
    )
    parser.add_argument(
        "--cache",
        type=Path,
        metavar="DIR",
        help="keep what was found in DIR, and grade only what has changed since",
    )
    group = parser.add_argument_group("a whole class")
    group.add_argument(
        "--class",
        dest="is_class",
        action="store_true",
        help="PATH has a folder, file or zip for each student, "
        "or is a download from Canvas, Moodle, Blackboard, Brightspace or Gradescope",
    )
    group.add_argument(
        "--jobs",
        type=int,
        default=count_cpus(),
        metavar="N",
        help="how many processes to run at once (default: one for each core)",
    )
    group.add_argument(
        "--feedback",
        type=Path,
        metavar="DIR",
        help="write each student's report to DIR, as text or html",
    )
    group.add_argument(
        "--reveal", action="store_true", help="show the edition's hidden rules in the feedback"
    )
    group.add_argument(
        "--adjustments",
        type=Path,
        metavar="FILE",
        help="a CSV file of marks by hand, with the columns student, rule, points, comment, files, "
        "work",
    )
    group.add_argument(
        "--student",
        action="append",
        metavar="NAME",
        help="grade only the student with this name or id (repeatable)",
    )
    group.add_argument(
        "--column", metavar="TITLE", help="for --format canvas: the assignment's exact title"
    )


@dataclass(frozen=True)
class _Run:
    """The results of a run, and what it has written on the way."""

    results: Results
    cache: Cache | None
    folder: feedback.Folder | None


def _grade(options: Namespace) -> int:
    _validate_options(options)
    settings = Settings(**read_choices(options), workers=options.jobs, out_of=options.out_of)
    is_a_table = options.is_class and options.format == "text"
    if (is_a_table or not FORMATS[options.format].has_lines) and not options.feedback:
        settings = replace(settings, line_hints=False)
    run = (_grade_class if options.is_class else _grade_single)(options, settings)
    results = replace(run.results, is_verbose=options.verbose, column=options.column or "")
    if not options.output and sys.stdout.encoding:
        results = replace(results, encoding=sys.stdout.encoding)
    is_interrupted = settings.cancelled.is_set()
    _show(results, options, is_interrupted=is_interrupted)
    _print_remarks(sorted(run.folder.remarks) if run.folder else [])
    if run.folder and run.folder.removed:
        _print_remarks([f"Removed outdated feedback: {', '.join(sorted(run.folder.removed))}."])

    if is_interrupted:
        sys.stdout.flush()
        raise KeyboardInterrupt
    for writer in (run.folder, run.cache):
        if writer and writer.errors:
            raise writer.errors[0]
    entries = results.entries
    if missed := [entry for entry in entries if not entry.report]:
        raise UsageError(f"{len(missed)} of {len(entries)} could not be graded: {missed[0].reason}")
    return (
        0
        if all(entry.report and entry.report.passed and not entry.doubts for entry in entries)
        else 1
    )


def _validate_options(options: Namespace) -> None:
    if not 1 <= options.jobs <= 1024:
        raise UsageError(f"--jobs must be from 1 to 1024, not {options.jobs}")
    if options.out_of is not None and not 0.01 <= options.out_of <= MOST_POINTS:
        raise UsageError(f"--out-of must be from 0.01 to {MOST_POINTS:,}, not {options.out_of:g}")
    if options.is_class and FORMATS[options.format].one_student:
        raise UsageError(f"--format {options.format} is for one submission, not for --class")
    if options.format == "canvas" and not (options.is_class and options.column):
        raise UsageError("--format canvas needs --class, and the assignment's title as --column")
    if options.format == "moodle" and not options.is_class:
        raise UsageError("--format moodle needs --class")
    if options.format == "canvas":
        gradebooks.require_canvas_title(options.column)
    elif options.column:
        raise UsageError("--column is only for --format canvas")
    if (options.adjustments or options.student) and not options.is_class:
        raise UsageError("--adjustments and --student need --class, and the whole class as PATH")
    if options.reveal and not options.feedback:
        raise UsageError("--reveal is only for --feedback")
    require_path(options.path)


def _require_safe_outputs(options: Namespace, inputs: Iterable[Path]) -> None:
    """Rejects an output that cannot or must not be written, before the user has waited for it."""
    if file := options.output:
        if file.suffix.lower() in _WORK_SUFFIXES:
            raise UsageError(f"--output {file} could overwrite somebody's work; give another name")
        outputs.require_no_input(file, [options.path, *inputs])
        require_writable(file)
    for folder in filter(None, (options.feedback, options.cache)):
        outputs.require_writable_folder(folder)


def _open_feedback(
    options: Namespace, settings: Settings, people: Collection[Person]
) -> feedback.Folder | None:
    if not options.feedback:
        return None
    hidden = set() if options.reveal else choose_edition(settings).hidden_rules
    return feedback.Folder(options.feedback, FORMATS[options.format].feedback_form, people, hidden)


def _grade_class(options: Namespace, settings: Settings) -> _Run:
    # Imported late, so that grading one submission starts sooner.
    from boardwork._grading import adjustments, classroom, ledger
    from boardwork._grading.find import roster

    sheet = adjustments.read(options.adjustments) if options.adjustments else None
    inputs = [
        *outputs.list_inputs(settings),
        *([sheet.path, ledger.name_file(sheet.path)] if sheet else []),
    ]
    _require_safe_outputs(options, [*inputs, *(sheet.list_files() if sheet else [])])
    written = [path for path in (options.feedback, options.cache, options.output) if path]
    with scratch_folder() as scratch:
        others = [*inputs, *filter(outputs.is_empty, written)]
        found = roster.read(options.path, scratch, make_wanted(settings), others)
        if (platform := FORMATS[options.format].platform) and found.platform != platform:
            raise UsageError(
                f"--format {options.format} needs the students' ids, and only a {platform} "
                "download that is not anonymous has them. Use --format csv."
            )
        settings = classroom.fix_edition(found, settings)
        edition = choose_edition(settings)
        found = classroom.apply_adjustments(found, sheet, edition) if sheet else found
        students = found.students
        for path in written:
            outputs.require_outside(path, (own for student in students for own in student.paths))
        people = [student.person for student in students]
        if chosen := {roster.find_person(name, people) for name in options.student or ()}:
            students = [student for student in students if student.person in chosen]
        cache = options.cache and Cache(options.cache, settings)
        folder = _open_feedback(options, settings, people)
        with terminal.class_progress(len(students)) as progress:
            deliver = folder.write if folder else lambda _: None
            entries = classroom.grade_class(students, settings, cache, progress, deliver)
    if folder and not options.student and not settings.cancelled.is_set():
        folder.remove_the_rest()
    results = Results(
        edition.with_manual_rules(),
        entries,
        is_class=True,
        platform=found.platform,
        is_reviewed=bool(sheet or edition.manual or options.out_of),
        remarks=sheet.remarks if sheet else (),
    )
    known = {path.resolve() for path in written}
    if others := [path for path in found.passed_over if path.resolve() not in known]:
        names = ", ".join(path.name for path in others)
        _print_remarks([f"Not taken for students: {names}."])
    return _Run(results, cache, folder)


def _grade_single(options: Namespace, settings: Settings) -> _Run:
    inputs = outputs.list_inputs(settings)
    # A named file's submission includes the files beside it that it opens.
    if options.output and not archives.is_archive(options.path):
        with contextlib.suppress(Unusable, OSError):
            inputs += gathering.read_named_file(options.path, make_wanted(settings)).files.values()
    _require_safe_outputs(options, inputs)
    cache = options.cache and Cache(options.cache, settings)
    with terminal.progress_bar("Playing every move", wanted=settings.exhaustive) as progress:
        settings, is_alone = (
            replace(settings, progress=progress),
            FORMATS[options.format].one_student,
        )
        report = grade_one(options.path, settings, one_student=is_alone, cache=cache)
    entry = Entry(Person(options.path.resolve().name), report)
    if folder := _open_feedback(options, settings, [entry.person]):
        folder.write(entry)
    edition = choose_edition(settings, EDITIONS.get(report.edition))
    return _Run(Results(edition, [entry], False, is_reviewed=bool(options.out_of)), cache, folder)


def _show(results: Results, options: Namespace, *, is_interrupted: bool) -> None:
    """Writes the results in the chosen format. Remarks that a file such as a CSV cannot hold, like
    a summary or the students left out, are printed to stderr."""
    rendered, file = FORMATS[options.format].render(results), options.output
    if file:
        file = outputs.name_partial(file) if is_interrupted else file
        write_atomically(
            file, rendered if isinstance(rendered, bytes) else text.plain(rendered).encode()
        )
    elif isinstance(rendered, bytes):
        sys.stdout.buffer.write(rendered)
    else:
        terminal.show(rendered)
    form = FORMATS[options.format]
    remarks = (
        [*results.remarks, *class_text.list_doubts(results)] if options.format != "text" else []
    )
    if results.is_class and (file or (results.platform and not form.has_lines)):
        remarks = [line for _, line in class_text.render_conclusions(results)]
    elif file and results.single:
        remarks = [text.summary(results.single)]
    if form.platform and (names := gradebooks.list_left_out(results)):
        remarks.append(f"Left out, for want of an id or a finished grade: {', '.join(names)}.")
    if file and options.student:
        remarks.append(f"{file} now has only the students that --student names.")
    if file != options.output:
        remarks.append(f"{options.output} is unchanged. The results so far are in {file}.")
    _print_remarks(remarks)


def _print_remarks(remarks: Iterable[str]) -> None:
    for remark in remarks:
        print(printable(remark), file=sys.stderr)
