"""The `boardwork` command."""

import argparse
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from boardwork import __version__, _core
from boardwork._errors import UsageError, is_a_closed_pipe
from boardwork._text import printable

INTERRUPTED = 130
# The module and the summary of each command. The module's `declare_NAME` adds its options, and sets
# `run` to a function that returns the exit status.
_COMMANDS = {
    "grade": ("grading", "grade a submission, or a whole class"),
    "gradescope": ("gradescope", "write an autograder zip for Gradescope"),
    "rules": ("editions", "list the rules that are graded, and their points"),
    "handout": ("editions", "write the assignment for students"),
    "play": ("play", "play FBoard in the terminal"),
    "analyze": ("analyze", "show who wins an FBoard position, and how"),
}


def _build_parser(arguments: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="boardwork",
        description="Grade FBoard, the chess pieces or a board game of your own, or play FBoard.",
    )
    parser.add_argument("--version", action="version", version=f"boardwork {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, (module, summary) in _COMMANDS.items():
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(name, help=summary, description=description)
        if name in arguments[:1]:  # Importing only this command keeps the grader out of `play`.
            getattr(import_module(f"boardwork._cli.{module}"), f"declare_{name}")(command)
    return parser


def run() -> int:
    """The entry point of the process."""
    # The imports make many objects and little garbage, so collecting less often saves time.
    gc.set_threshold(50_000)
    status = main()
    gc.freeze()  # Python would collect once more at exit.
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Make SIGTERM and SIGHUP raise KeyboardInterrupt, so that they clean up as Ctrl-C does.
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        # Leave a signal alone if it is ignored, as under nohup.
        if signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    arguments = sys.argv[1:] if arguments is None else arguments
    if "grade" in arguments[:1] and "--class" not in arguments:
        # Most work is for the default edition. Another processor plans its exam during the imports.
        _core._plan_ahead()
    try:
        options = _build_parser(arguments).parse_args(arguments)
        status: int = options.run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\nboardwork: interrupted", file=sys.stderr)
        return INTERRUPTED
    except (UsageError, OSError) as error:
        if is_a_closed_pipe(error):
            # Send stdout to the null device, or Python's flush at exit would raise again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            return 1
        lines = str(error).split("\n")
        print("boardwork: error:", "\n".join(map(printable, lines)), file=sys.stderr)
        return 2
    return status
