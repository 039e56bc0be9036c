"""The commands `grade` and `gradescope`."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from boardwork._cli import terminal
from boardwork._cli.options import FLAGS, read_choices
from boardwork._errors import UsageError
from boardwork._grading.assignments import DEFAULT_EDITION, EDITIONS, choose_edition, make_wanted
from boardwork._grading.classroom import grade_class
from boardwork._grading.find import platforms, roster
from boardwork._grading.find.files import scratch_folder
from boardwork._grading.grade import grade_one, require_path
from boardwork._grading.integrations import gradescope
from boardwork._grading.model.edition import VISIBILITIES
from boardwork._grading.model.results import Entry, Person, Results
from boardwork._grading.model.settings import Settings, count_cpus
from boardwork._grading.render import FORMATS, canvas, class_text, feedback, text
from boardwork._text import printable

_DEFAULT = f"default: {DEFAULT_EDITION.name}"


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
        "--column", metavar="TITLE", help="for --format canvas: the assignment's exact title"
    )


def _grade(options: Namespace) -> int:
    _validate_options(options)
    settings = Settings(**read_choices(options), workers=options.jobs)
    is_a_table = options.is_class and options.format == "text"
    if (is_a_table or not FORMATS[options.format].has_lines) and not options.feedback:
        settings = replace(settings, line_hints=False)
    folder = options.feedback and feedback.Folder(
        options.feedback, FORMATS[options.format].feedback_form
    )
    results = (_grade_class if options.is_class else _grade_single)(options, settings, folder)
    _show(replace(results, is_verbose=options.verbose, column=options.column or ""), options)

    if settings.cancelled.is_set():
        sys.stdout.flush()
        raise KeyboardInterrupt
    if folder and folder.errors:
        raise folder.errors[0]
    entries = results.entries
    if missed := [entry for entry in entries if not entry.report]:
        raise UsageError(f"{len(missed)} of {len(entries)} could not be graded: {missed[0].reason}")
    return 0 if all(entry.report and entry.report.passed for entry in entries) else 1


def _validate_options(options: Namespace) -> None:
    """Rejects bad options and an unwritable output file before grading starts, so that the user
    does not wait for results that cannot be written."""
    if not 1 <= options.jobs <= 1024:
        raise UsageError(f"--jobs must be from 1 to 1024, not {options.jobs}")
    if options.is_class and FORMATS[options.format].one_student:
        raise UsageError(f"--format {options.format} is for one submission, not for --class")
    if options.format == "canvas" and not (options.is_class and options.column):
        raise UsageError("--format canvas needs --class, and the assignment's title as --column")
    if options.format != "canvas" and options.column:
        raise UsageError("--column is only for --format canvas")
    require_path(options.path)
    if file := options.output:
        if (
            file.suffix.lower() in (".py", ".java", ".zip", ".toml")
            or file.resolve() == options.path.resolve()
        ):
            raise UsageError(f"--output {file} could overwrite somebody's work; give another name")
        was_there = file.exists()
        file.open("ab").close()
        if not was_there:
            file.unlink()


def _grade_class(options: Namespace, settings: Settings, folder: feedback.Folder | None) -> Results:
    output_paths = [path for path in (options.feedback, options.output) if path]
    with scratch_folder() as scratch:
        found = roster.read(options.path, scratch, make_wanted(settings), output_paths)
        if options.format == "canvas" and found.platform != platforms.CANVAS:
            raise UsageError(
                "--format canvas needs the students' ids, and only a Canvas download that is not "
                "anonymous has them. Use --format csv."
            )
        if folder:
            folder.expect(student.person for student in found.students)
        with terminal.progress_bar(f"Grading {len(found.students)} submissions") as progress:
            return grade_class(
                found, settings, progress, folder.write if folder else lambda _: None
            )


def _grade_single(
    options: Namespace, settings: Settings, folder: feedback.Folder | None
) -> Results:
    with terminal.progress_bar("Playing every move", wanted=settings.exhaustive) as progress:
        settings = replace(settings, progress=progress)
        report = grade_one(options.path, settings, one_student=FORMATS[options.format].one_student)
    entry = Entry(Person(options.path.resolve().name), report)
    if folder:
        folder.expect([entry.person])
        folder.write(entry)
    return Results(choose_edition(settings, EDITIONS.get(report.edition)), [entry], is_class=False)


def _show(results: Results, options: Namespace) -> None:
    """Writes the results in the chosen format. Remarks that a file such as a CSV cannot hold, like
    a summary or the students left out, are printed to stderr."""
    rendered = FORMATS[options.format].render(results)
    if options.output:
        contents = rendered if isinstance(rendered, bytes) else text.plain(rendered).encode()
        options.output.write_bytes(contents)
    elif isinstance(rendered, bytes):
        sys.stdout.buffer.write(rendered)
    else:
        terminal.show(rendered)
    remarks = []
    if results.is_class and (
        options.output or (results.platform and options.format in ("csv", "canvas"))
    ):
        remarks = [line for _, line in class_text.render_conclusions(results)]
    elif options.output and results.single:
        remarks = [text.summary(results.single)]
    if options.format == "canvas" and (names := canvas.list_left_out(results)):
        remarks.append(
            f"Left out, for want of an id, a file or a finished grade: {', '.join(names)}."
        )
    for remark in remarks:
        print(printable(remark), file=sys.stderr)


def declare_gradescope(parser: ArgumentParser) -> None:
    parser.set_defaults(run=_run_gradescope)
    parser.add_argument(
        "--wheel", type=Path, required=True, help="a boardwork wheel for x86-64 Linux"
    )
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        default=Path("autograder.zip"),
        metavar="ZIP",
        help="where to write it (default: autograder.zip)",
    )
    parser.add_argument(
        "--visibility",
        choices=VISIBILITIES,
        default="visible",
        help="when students see their results (default: visible)",
    )
    helps = {
        "--rules": f"a built-in edition, or a .toml file of your own ({_DEFAULT})",
        "--time-limit": f"as for grade, and at most {gradescope.TIME_LIMIT}",
        "--memory-limit": f"as for grade (default and most: {gradescope.MEMORY_LIMIT})",
        "--clock-limit": f"as for grade (default and most: {gradescope.CLOCK_LIMIT})",
    }
    for flag, details in FLAGS.items():
        parser.add_argument(flag, **details).help = helps.get(flag, details["help"])


def _run_gradescope(options: Namespace) -> int:
    settings = gradescope.write_zip(
        options.wheel, options.output, read_choices(options), options.visibility
    )
    edition = choose_edition(settings)
    print(
        f"Wrote {options.output} for the {edition.name} rules. "
        f"Upload it, and set the autograder's points to {edition.total:g}."
    )
    if any(framework.number == 5 for framework in gradescope.list_junit_to_install(settings)):
        print(
            "Gradescope's own JUnit 5 is too old for @Order and @Timeout, and tests that use them "
            "will be untried. To put a newer one in the zip, name its jars with --junit."
        )
    return 0
