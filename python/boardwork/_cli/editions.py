"""The commands `rules` and `handout`."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from boardwork._cli import options as shared
from boardwork._cli import terminal
from boardwork._errors import Unusable, UsageError
from boardwork._files import write_atomically
from boardwork._grading import trial
from boardwork._grading.assignments import DEFAULT_EDITION, choose_edition
from boardwork._grading.edition_file import handout, writing
from boardwork._grading.find.decoding import read_text
from boardwork._grading.find.own_output import HANDOUT_CHECKSUM, hash_handout
from boardwork._grading.model.points import round_points
from boardwork._grading.render import coverage
from boardwork._text import printable


def _declare_edition(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--rules",
        default=DEFAULT_EDITION.name,
        metavar="EDITION",
        help="a built-in edition, or a .toml file of your own (default: %(default)s)",
    )
    for flag in ("--points", "--extra-tests"):
        parser.add_argument(flag, **shared.FLAGS[flag])


def declare_rules(parser: ArgumentParser) -> None:
    parser.set_defaults(run=_run_rules)
    _declare_edition(parser)
    parser.add_argument(
        "--format",
        choices=["text", "toml"],
        default="text",
        help="toml is a complete file to start an edition of your own from (default: text)",
    )


def _run_rules(options: Namespace) -> int:
    settings = shared.read_settings(options)
    edition = choose_edition(settings)
    if options.format == "toml":
        sys.stdout.buffer.write(
            "".join(f"{line}\n" for line in writing.write_lines(edition, settings)).encode()
        )
        return 0
    edition = edition.with_manual_rules()
    width = max(map(len, edition.rule_names))
    lines = [
        ("", f"{rule.name:{width}} {round_points(rule.points):>4}  {rule.description}")
        for rule in edition.rules
    ]
    total = f"{'total':{width}} {edition.total:>4}  for the {edition.name} edition"
    terminal.show([*lines, ("bold", total), *(("yellow", note) for note in edition.notes)])
    if edition.suite:
        terminal.show([("", ""), *coverage.render(edition.suite)])
    return 0


def declare_handout(parser: ArgumentParser) -> None:
    parser.set_defaults(run=_run_handout)
    _declare_edition(parser)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="DIR", help="where to write the files"
    )
    parser.add_argument(
        "--text",
        type=Path,
        metavar="FILE",
        help="your own text for the assignment, in Markdown, such as its due date",
    )


def _run_handout(options: Namespace) -> int:
    settings = shared.read_settings(options)
    edition = choose_edition(settings)
    try:
        own_text = read_text(options.text) if options.text else ""
    except Unusable as error:
        raise UsageError(str(error)) from None
    trial.require_listed(settings)
    contents = handout.render_files(edition, settings, own_text)
    files = {options.output / name: data for name, data in contents.items()}
    if taken := [str(path) for path in files if path.exists() or path.is_symlink()]:
        raise UsageError(f"nothing was written, because it would overwrite {', '.join(taken)}")
    for path, data in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, data)
    write_atomically(options.output / HANDOUT_CHECKSUM, hash_handout(options.output, files))
    names = (f"  {printable(name)}" for name in [*contents, HANDOUT_CHECKSUM])
    wrote = [printable(f"Wrote in {options.output}:"), *names]
    notes = edition.with_manual_rules().notes
    terminal.show(
        ("", line) for line in [*wrote, *notes, *handout.advise_instructor(edition, settings)]
    )
    return 0
