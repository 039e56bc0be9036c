"""The `boardwork` command."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence

from boardwork import __version__
from boardwork._cli import analyze, editions, grading, play
from boardwork._errors import UsageError
from boardwork._text import printable

INTERRUPTED = 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="boardwork",
        description="Grade the FBoard and chess-piece assignments, or play FBoard.",
    )
    parser.add_argument("--version", action="version", version=f"boardwork {__version__}")
    commands = parser.add_subparsers(title="commands", required=True, metavar="COMMAND")
    for name, summary, declare, run in (
        *grading.COMMANDS,
        *editions.COMMANDS,
        play.COMMAND,
        analyze.COMMAND,
    ):
        command = commands.add_parser(
            name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."
        )
        command.set_defaults(run=run)
        declare(command)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # Being told to end cleans up just as Ctrl-C does.
    for name in {"SIGTERM", "SIGHUP"} & set(dir(signal)):
        if signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:  # And not under nohup.
            signal.signal(getattr(signal, name), signal.default_int_handler)
    options = _parser().parse_args(arguments)
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("\nboardwork: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # As after `| head`. Python would complain again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (UsageError, OSError) as error:
        lines = str(error).split("\n")
        print("boardwork: error:", "\n".join(map(printable, lines)), file=sys.stderr)
        return 2
    return status
