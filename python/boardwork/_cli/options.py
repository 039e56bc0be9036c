"""Turns the table of settings into command-line flags, which the `boardwork` commands and the
pytest plugin share."""

from argparse import Namespace
from typing import Any

from boardwork._errors import UsageError
from boardwork._grading.grade import resolve_choices
from boardwork._grading.model.settings import OPTIONS, Option, Settings


def _name_flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _declare(option: Option) -> dict[str, Any]:
    if option.kind is bool:
        return {"action": "store_true", "default": None, "help": option.help}
    how = {"action": "append"} if option.kind is dict else {"type": option.kind}
    return {**how, "metavar": option.metavar, "help": option.help}


FLAGS = {_name_flag(name): _declare(option) for name, option in OPTIONS.items() if option.is_a_flag}
"""The keyword arguments of `add_argument` for each flag."""


def read_settings(arguments: Namespace) -> Settings:
    return Settings(**read_choices(arguments))


def read_choices(arguments: Namespace) -> dict[str, Any]:
    """Keyword arguments for `Settings`, from a command line and the edition file that it names."""
    values = {name: getattr(arguments, name, None) for name in OPTIONS if OPTIONS[name].is_a_flag}
    for name, pairs in values.items():
        if OPTIONS[name].kind is dict and pairs:
            values[name] = dict(_read_pair(name, pair) for pair in pairs)
    return resolve_choices(values)


def _read_pair(name: str, pair: str) -> tuple[str, float]:
    """Reads a value such as `start=10`."""
    key, _, number = pair.rpartition("=")
    try:
        points = float(number)
    except ValueError:
        usage = f"{OPTIONS[name].metavar}, such as {OPTIONS[name].example}"
        raise UsageError(f"{_name_flag(name)} takes {usage}, not {pair!r}") from None
    return key.strip(), int(points) if points.is_integer() else points
