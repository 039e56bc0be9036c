"""The command `gradescope`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from boardwork._cli import outputs
from boardwork._cli.options import FLAGS, read_choices
from boardwork._files import write_atomically
from boardwork._grading.assignments import DEFAULT_EDITION, choose_edition
from boardwork._grading.integrations import gradescope
from boardwork._grading.model.edition import VISIBILITIES

_DEFAULT = f"default: {DEFAULT_EDITION.name}"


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
    contents, settings = gradescope.build_zip(
        options.wheel, read_choices(options), options.visibility
    )
    outputs.require_no_input(options.output, [options.wheel, *outputs.list_inputs(settings)])
    write_atomically(options.output, contents)
    edition = choose_edition(settings)
    print(
        f"Wrote {options.output} for the {edition.name} rules. "
        f"Upload it, and set the autograder's points to {edition.total}."
    )
    print("It grades with Python {}.{}, as this machine does.".format(*sys.version_info))
    for note in edition.notes:
        print(note)
    if any(framework.number == 5 for framework in gradescope.list_junit_to_install(settings)):
        print(
            "Gradescope's own JUnit 5 is too old for @Order and @Timeout, and tests that use them "
            "will be untried. To put a newer one in the zip, name its jars with --junit."
        )
    return 0
