"""The commands `grade`, `rules` and `gradescope`."""

import sys
import tempfile
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from boardwork._cli import terminal
from boardwork._grading import classroom
from boardwork._grading.classroom import Entry
from boardwork._grading.find import roster
from boardwork._grading.grade import grade_one, require
from boardwork._grading.integrations import gradescope
from boardwork._grading.model.rubric import EDITIONS, UsageError, rubric
from boardwork._grading.model.settings import OPTIONS, Settings, chosen, cores
from boardwork._grading.render import class_text, formats, text


def _declare_grade(parser: ArgumentParser) -> None:
    parser.epilog = "Exits with 0 if all passed, 1 if not, and 2 if grading could not be done."
    parser.add_argument("path", type=Path, metavar="PATH", help="a file, a folder or a zip")
    for flag, details in OPTIONS.items():
        parser.add_argument(flag, **details)
    parser.add_argument(
        "--format",
        choices=["text", "json", "csv", "gradescope"],
        default="text",
        help="what to print (default: text)",
    )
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
        "--feedback", type=Path, metavar="DIR", help="write each student's report to a file in DIR"
    )


def _grade(options: Namespace) -> int:
    if not 1 <= options.jobs <= 1024:
        raise UsageError(f"--jobs must be from 1 to 1024, not {options.jobs}")
    if options.is_class and options.format == "gradescope":
        raise UsageError("--format gradescope is for one submission, not for --class")
    settings = Settings(**chosen(options), workers=options.jobs)
    require(options.path)
    if options.feedback:
        options.feedback.mkdir(parents=True, exist_ok=True)
    entries, edition = (_grade_class if options.is_class else _grade_single)(options, settings)
    report = entries[0].report
    if options.format == "json":
        print(formats.as_json(entries, is_class=options.is_class), end="")
    elif options.format == "csv":
        sys.stdout.buffer.write(formats.as_csv(entries, edition).encode())
    elif options.is_class or not report:
        terminal.show(class_text.lines(entries, edition))
    elif options.format == "gradescope":
        print(formats.as_gradescope(report), end="")
    else:
        terminal.show(text.report_lines(report))
    if options.feedback:
        formats.write_feedback(entries, options.feedback)

    if settings.cancelled.is_set():
        sys.stdout.flush()
        raise KeyboardInterrupt
    if missed := [entry for entry in entries if not entry.report]:
        raise UsageError(f"{len(missed)} of {len(entries)} could not be graded: {missed[0].reason}")
    return 0 if all(entry.report and entry.report.passed for entry in entries) else 1


def _grade_single(options: Namespace, settings: Settings) -> tuple[list[Entry], str]:
    with terminal.progress_bar("Playing every move", wanted=settings.exhaustive) as progress:
        settings = replace(settings, progress=progress)
        report = grade_one(options.path, settings, one_student=options.format == "gradescope")
    return [Entry(options.path.resolve().name, report)], report.edition


def _grade_class(options: Namespace, settings: Settings) -> tuple[list[Entry], str]:
    with tempfile.TemporaryDirectory(prefix="boardwork-") as scratch:
        students = roster.students(options.path, Path(scratch), ignore=options.feedback)
        edition = settings.rules or classroom.common_edition(students)
        with terminal.progress_bar(f"Grading {len(students)} submissions") as progress:
            settings = replace(settings, rules=edition)
            return classroom.grade_class(students, settings, options.jobs, progress), edition


def _declare_rules(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rules", choices=list(EDITIONS), default="row7", help="the edition (default: row7)"
    )
    parser.add_argument("--points", **OPTIONS["--points"])


def _rules(options: Namespace) -> int:
    settings = Settings(**chosen(options))
    rules = rubric(str(settings.rules), settings.points)
    lines = [("", f"{name:19}{points:>4g}  {description}") for name, points, description in rules]
    total = (
        f"{'total':19}{sum(rule.points for rule in rules):>4g}  for the {settings.rules} edition"
    )
    terminal.show([*lines, ("bold", total)])
    return 0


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
        choices=formats.VISIBILITIES,
        default="visible",
        help="when students see their results (default: visible)",
    )
    helps = {
        "--rules": "the assignment and its edition (default: row7)",
        "--time-limit": f"as for grade, and at most {gradescope.TIME_LIMIT}",
        "--memory-limit": f"as for grade (default and most: {gradescope.MEMORY_LIMIT})",
    }
    for flag, details in OPTIONS.items():
        parser.add_argument(flag, **details).help = helps.get(flag, details["help"])


def _gradescope(options: Namespace) -> int:
    settings = gradescope.write_zip(
        options.wheel, options.output, chosen(options), options.visibility
    )
    total = sum(rule.points for rule in rubric(str(settings.rules), settings.points))
    print(
        f"Wrote {options.output} for the {settings.rules} rules. "
        f"Upload it, and set the autograder's points to {total:g}."
    )
    return 0


COMMANDS = [
    ("grade", "grade a submission, or a whole class", _declare_grade, _grade),
    ("rules", "list the rules that are graded, and their points", _declare_rules, _rules),
    ("gradescope", "write an autograder zip for Gradescope", _declare_gradescope, _gradescope),
]
