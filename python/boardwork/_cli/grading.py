"""The commands `grade` and `gradescope`."""

import sys
import tempfile
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from boardwork._cli import terminal
from boardwork._cli.options import SETTINGS, chosen
from boardwork._grading.assignments import DEFAULT_EDITION, EDITIONS, chosen_edition, wanted
from boardwork._grading.classroom import grade_class
from boardwork._grading.find import roster
from boardwork._grading.grade import grade_one, require
from boardwork._grading.integrations import gradescope
from boardwork._grading.model.errors import UsageError
from boardwork._grading.model.results import Entry, Results
from boardwork._grading.model.rules import VISIBILITIES
from boardwork._grading.model.settings import Settings, cores
from boardwork._grading.render import FORMATS, feedback

_DEFAULT = f"default: {DEFAULT_EDITION.name}"


def _declare_grade(parser: ArgumentParser) -> None:
    parser.epilog = "Exits with 0 if all passed, 1 if not, and 2 if grading could not be done."
    parser.add_argument("path", type=Path, metavar="PATH", help="a file, a folder or a zip")
    for flag, details in SETTINGS.items():
        parser.add_argument(flag, **details)
    parser.add_argument(
        "--format",
        choices=list(FORMATS),
        default="text",
        help="what to print (default: text)",
    )
    parser.add_argument("--verbose", action="store_true", help="show every rule and every detail")
    group = parser.add_argument_group("a whole class")
    group.add_argument(
        "--class",
        dest="is_class",
        action="store_true",
        help="PATH has a folder, file or zip for each student, or is a Canvas download",
    )
    group.add_argument(
        "--jobs",
        type=int,
        default=cores(),
        metavar="N",
        help="how many processes to run at once (default: one for each core)",
    )
    group.add_argument(
        "--feedback",
        type=Path,
        metavar="DIR",
        help="write each student's report to DIR, as text or html",
    )


def _grade(options: Namespace) -> int:
    if not 1 <= options.jobs <= 1024:
        raise UsageError(f"--jobs must be from 1 to 1024, not {options.jobs}")
    output = FORMATS[options.format]
    if options.is_class and output.one_student:
        raise UsageError(f"--format {options.format} is for one submission, not for --class")
    settings = Settings(**chosen(options), workers=options.jobs)
    require(options.path)
    if options.feedback:
        options.feedback.mkdir(parents=True, exist_ok=True)
    results = (_grade_class if options.is_class else _grade_single)(options, settings)
    entries, rendered = results.entries, output.render(replace(results, is_verbose=options.verbose))
    if isinstance(rendered, bytes):
        sys.stdout.buffer.write(rendered)
    else:
        terminal.show(rendered)
    if options.feedback:
        feedback.write(entries, options.feedback, output.feedback_form)

    if settings.cancelled.is_set():
        sys.stdout.flush()
        raise KeyboardInterrupt
    if missed := [entry for entry in entries if not entry.report]:
        raise UsageError(f"{len(missed)} of {len(entries)} could not be graded: {missed[0].reason}")
    return 0 if all(entry.report and entry.report.passed for entry in entries) else 1


def _grade_single(options: Namespace, settings: Settings) -> Results:
    with terminal.progress_bar("Playing every move", wanted=settings.exhaustive) as progress:
        settings = replace(settings, progress=progress)
        report = grade_one(options.path, settings, one_student=FORMATS[options.format].one_student)
    edition = chosen_edition(settings, EDITIONS.get(report.edition))
    return Results(edition, [Entry(options.path.resolve().name, report)], is_class=False)


def _grade_class(options: Namespace, settings: Settings) -> Results:
    with tempfile.TemporaryDirectory(prefix="boardwork-") as scratch:
        students = roster.students(
            options.path, Path(scratch), wanted(settings), ignore=options.feedback
        )
        with terminal.progress_bar(f"Grading {len(students)} submissions") as progress:
            return grade_class(students, settings, progress)


def _declare_gradescope(parser: ArgumentParser) -> None:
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
    for flag, details in SETTINGS.items():
        parser.add_argument(flag, **details).help = helps.get(flag, details["help"])


def _gradescope(options: Namespace) -> int:
    settings = gradescope.write_zip(
        options.wheel, options.output, chosen(options), options.visibility
    )
    edition = chosen_edition(settings)
    print(
        f"Wrote {options.output} for the {edition.name} rules. "
        f"Upload it, and set the autograder's points to {edition.total:g}."
    )
    return 0


COMMANDS = [
    ("grade", "grade a submission, or a whole class", _declare_grade, _grade),
    ("gradescope", "write an autograder zip for Gradescope", _declare_gradescope, _gradescope),
]
