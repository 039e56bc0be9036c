"""Writes an edition as a complete TOML file, with a comment on each table."""

import json
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from boardwork import _core
from boardwork._grading.assignments import EDITIONS, get_assignment
from boardwork._grading.assignments.fboard import FBOARD, rubric
from boardwork._grading.assignments.pieces.rubric import CHOICES, RENAMEABLE
from boardwork._grading.model.edition import (
    TESTS,
    TESTS_RULE,
    Edition,
    Rules,
    get_file,
    name_extra_rule,
)
from boardwork._grading.model.settings import OPTIONS, Settings
from boardwork._text import join_names

_NOT_FOR_SUITES = ("exhaustive", "tests", "tests_for_full_marks", "junit")
_GAME = {
    "x_start": "",
    "o_start": "row + column is odd for all if it is for x, else even",
    "o_steps": "one to four diagonal steps",
    "goal": "x wins on any of these",
}


def _format_line(key: str, value: object, comment: str = "") -> str:
    """Formats a `key = value` line of TOML. For the types used here, JSON's syntax is valid
    TOML."""
    line = f"{key} = {json.dumps(value, ensure_ascii=False)}"
    return f"{line:27}  # {comment}" if comment else line


def _quote_key(key: str) -> str:
    return (
        key
        if key.isascii() and key.replace("-", "_").isidentifier()
        else json.dumps(key, ensure_ascii=False)
    )


def write_lines(edition: Edition, settings: Settings) -> Iterator[str]:
    """The whole file, for an instructor to edit."""
    tests = {Path(file).absolute().as_posix(): file for file in settings.extra_tests}
    origin, listed = {"based_on": edition.based_on}, {}
    if isinstance(edition.choice, Rules):
        file = get_file(edition.choice)
        for rule, paths in file.test_files.items():
            listed[rule] = [Path(file.folder, path).as_posix() for path in paths]
        if edition.suite:
            origin = {key: Path(file.folder, path).as_posix() for key, path in file.origin.items()}
    yield from write_shared_tables(edition, settings, origin, tests, listed)
    yield "\n[hidden]  # Rules to leave out of --feedback, and when Gradescope shows them:"
    yield "# after_due_date, after_published or hidden."
    yield from (
        _format_line(_quote_key(rule), visibility) for rule, visibility in edition.hidden.items()
    )
    if not edition.hidden:
        yield "# " + _format_line("no-side-effects", "after_due_date")


def write_shared_tables(
    edition: Edition,
    settings: Settings,
    origin: Mapping[str, str],
    tests: Mapping[str, str],
    listed: Mapping[str, list[str]],
) -> Iterator[str]:
    """The tables that students get too. `origin` has the first key and its value. `tests` has the
    files of extra tests to list, by the path to write for each, and `listed` has their `files`."""
    for key, value in origin.items():
        yield f"# An edition for boardwork. Give its name to --rules. Only {key} is required."
        yield _format_line(key, value, "" if edition.suite else ", ".join(EDITIONS))
    if get_assignment(edition) is FBOARD:
        yield "\n[game]  # Squares and steps are [row, column]. Both run from 0 to 7."
        game = _core._game(edition.choice)
        yield from (_format_line(key, value, _GAME[key]) for key, value in game.items())
        yield "\n[names]  # What students must call the file, the class and its methods."
        yield from (_format_line(key, edition.rename(usual)) for key, usual in rubric.KEYS.items())
    elif edition.pieces:
        yield "\n[pieces]  # The points on which editions of the chess pieces differ."
        for key, choices in CHOICES.items():
            comment = join_names(map(json.dumps, choices or (True, False)), "or")
            yield _format_line(key, edition.pieces[key], comment)
        yield "\n[names]  # What students must call the classes and their methods."
        yield from (_format_line(usual, edition.rename(usual)) for usual in RENAMEABLE)
    yield "\n[points]  # A rule that is worth 0 only adds a note."
    extra = {name_extra_rule(file): file for file in settings.extra_tests}
    for rule in edition.rules:
        if rule.name not in extra:
            yield _format_line(_quote_key(rule.name), rule.points, rule.description)
    yield from (f"# {remark}" for remark in edition.with_manual_rules().notes)
    if TESTS not in edition.rule_names and not edition.suite:
        yield "# " + _format_line(TESTS, 20, TESTS_RULE.description)
    yield "\n[manual]  # Rules that a person marks, with --adjustments."
    for rule in edition.manual:
        entries = _format_line("points", rule.points), _format_line("description", rule.description)
        yield f"{_quote_key(rule.name)} = {{ {', '.join(entries)} }}"
    if not edition.manual:
        yield "# " + _format_line("style", 10)
    yield "\n[grading]  # A flag wins over each of these. Remove a # to change one."
    yield from _write_grading_table(settings, _NOT_FOR_SUITES if edition.suite else ())
    yield "\n[extra_tests]  # Your own test files, from this file's folder, with their points."
    points = {rule.name: rule.points for rule in edition.rules}
    for path, file in tests.items():
        name = name_extra_rule(file)
        if listed.get(name):
            entries = _format_line("points", points[name]), _format_line("files", listed[name])
            yield f"{_quote_key(path)} = {{ {', '.join(entries)} }}"
        else:
            yield _format_line(_quote_key(path), points[name])
    if not tests:
        yield "# " + _format_line('"test_more.py"', 10)
        yield '# "test_games.py" = { points = 5, files = ["games.json"] }  # Handed out with it'


def _write_grading_table(settings: Settings, left_out: Collection[str]) -> Iterator[str]:
    """The lines of the `[grading]` table. A setting at its default is commented out, so that it
    does not override the different defaults used on Gradescope."""
    defaults = Settings()
    for name, option in OPTIONS.items():
        if option.is_a_key and name not in left_out:
            value = getattr(settings, name)
            line = _format_line(name, option.example if value is None else value, option.help)
            yield f"# {line}" if value == getattr(defaults, name) else line
