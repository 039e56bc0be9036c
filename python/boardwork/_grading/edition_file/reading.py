"""Reads and validates an instructor's TOML edition file."""

import functools
import glob
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, NoReturn

from boardwork import _core
from boardwork._errors import Unusable, UsageError
from boardwork._grading.assignments import EDITIONS, choose_edition, find_base, get_assignment
from boardwork._grading.assignments.fboard import FBOARD
from boardwork._grading.assignments.fboard.rubric import KEYS, METHODS
from boardwork._grading.assignments.pieces.rubric import CHOICES, RENAMEABLE
from boardwork._grading.edition_file.tables import Value
from boardwork._grading.find import files
from boardwork._grading.find.decoding import NO_BREAK_SPACE, read_text
from boardwork._grading.model.edition import (
    CSV_COLUMNS,
    TESTS,
    VISIBILITIES,
    EditionFile,
    Rule,
    Rules,
    get_file,
    name_extra_rule,
)
from boardwork._grading.model.points import MOST_POINTS
from boardwork._grading.model.settings import OPTIONS, Settings, merge_edition_settings
from boardwork._grading.model.suite import decode, hash_bytes
from boardwork._grading.reference import building
from boardwork._text import printable

_ORIGINS = ("based_on", "reference", "suite")
"""The keys that say what the assignment is. A file has one of them."""
_TOP = (
    *_ORIGINS,
    "game",
    "pieces",
    "names",
    "points",
    "manual",
    "grading",
    "extra_tests",
    "hidden",
)
_GRADING = {name: option for name, option in OPTIONS.items() if option.is_a_key}
_READERS = {bool: Value.flag, int: Value.number, float: Value.number, str: Value.text}


def load_rules(path: str | os.PathLike[str]) -> Rules:
    """Read an edition for any `rules` argument: a built-in one by name, or your own TOML file.

    A ValueError names the key that is wrong, and the cause. For a file to start from, run
    `boardwork rules --format toml`. If the file names a reference solution, this builds its suite
    when that has changed, and keeps it beside the file.
    """
    if isinstance(path, str) and path in EDITIONS:
        return parse(path, "", f'based_on = "{path}"', b"")
    return read_file(path, _fetch_suite)


def load_board_rules(path: str | os.PathLike[str]) -> Rules:
    """Like `load_rules`, but refuses any other assignment than FBoard, and builds no suite."""

    def refuse(*_: object) -> NoReturn:
        raise UsageError("this is not an edition of FBoard, and boardwork can only grade it")

    rules = read_file(path, refuse)
    if get_assignment(EDITIONS[get_file(rules).based_on]) is not FBOARD:
        raise UsageError(printable(f"{os.fspath(path)}: this is not an edition of FBoard"))
    return rules


def read_file(
    path: str | os.PathLike[str], fetch_suite: Callable[[Path, dict[str, Value]], bytes]
) -> Rules:
    """If the edition needs a suite, `fetch_suite` gets that from the file's path and its keys."""
    file = Path(path).absolute()
    try:
        if not file.is_file():
            raise UsageError("there is no such file")
        text = read_text(file).replace(NO_BREAK_SPACE, " ")
        top = _read_top(text)
        suite = b"" if "based_on" in top else fetch_suite(file, top)
        return parse(printable(file.name), str(file.parent), text, suite)
    except (UsageError, Unusable, OSError) as error:
        raise UsageError(printable(f"{os.fspath(path)}: {error}")) from None


def _fetch_suite(file: Path, top: dict[str, Value]) -> bytes:
    origin = top.get("reference") or top["suite"]
    path = file.parent / origin.text()
    if not path.is_file():
        raise origin.error(f"names {path}, and there is no such file")
    if "suite" in top:
        return path.read_bytes()
    Value("the file name in reference", path.name).identifier(".py")
    settings = _read_settings(top, file.parent)
    try:
        return building.fetch(path, building.name_suite_file(file), Settings(**settings))
    except UsageError as error:
        raise UsageError(f"the reference {origin.text()} cannot serve: {error}") from None


def _read_top(text: str) -> dict[str, Value]:
    top = dict(Value("", _parse_toml(text)).entries(_TOP))
    origins = [key for key in _ORIGINS if key in top]
    if not origins:
        raise UsageError(
            f"based_on is missing; the file must start with it, as one of {', '.join(EDITIONS)}, "
            "or else with reference, as the path of your own solution"
        )
    if len(origins) > 1:
        raise UsageError(f"it has both {origins[0]} and {origins[1]}; keep one")
    for key in ("game", "pieces", "names"):
        if key in top and "based_on" not in top:
            raise top[key].error("needs based_on; here the reference solution decides that")
    return top


def list_files(rules: Rules) -> list[Path]:
    """An edition file, with its reference solution and its suite if it has those."""
    file = get_file(rules)
    own = Path(file.folder, rules.name)
    others = [building.name_suite_file(own), *(own.parent / path for path in file.origin.values())]
    return [own, *others] if file.suite else [own]


def list_test_files(test: str, settings: Settings) -> set[Path]:
    """A file of extra tests, and the files that the edition file lists for it. A folder stands for
    all that it holds."""
    found = {files.make_absolute(test)}
    if not isinstance(settings.rules, Rules):
        return found
    file = get_file(settings.rules)
    for pattern in file.test_files.get(name_extra_rule(test), ()):
        whole = Path(glob.escape(file.folder), pattern)
        paths = [files.make_absolute(path) for path in glob.glob(str(whole))]  # noqa: PTH207
        if not paths:
            raise UsageError(
                printable(f"{settings.rules.name} lists {pattern}, which is not there")
            )
        found.update(it for path in paths for it in (files.walk(path) if path.is_dir() else [path]))
    return found


def resolve_rules(rules: str | os.PathLike[str] | Rules) -> str | Rules:
    """Loads a `rules` argument that is the path of an edition file. The result is a `Rules` for
    such a file, and a name for a built-in edition."""
    if isinstance(rules, Rules):
        return rules if get_file(rules).folder else rules.name
    return rules if isinstance(rules, str) and not Path(rules).suffix else load_rules(rules)


@functools.cache
def parse(name: str, folder: str, text: str, suite_file: bytes) -> Rules:
    """Parses an edition file's text. The result is cached, so equal arguments give the same object.
    No file is read, so a pickled `Rules` still loads after its file has been deleted."""
    top = _read_top(text)
    origin = next(top[key] for key in _ORIGINS if key in top)
    with _blame_errors_on(origin):
        suite = decode(suite_file) if origin.key != "based_on" else None
    base = find_base("" if suite else origin.one_of(EDITIONS), suite)
    is_a_game = get_assignment(base) is FBOARD
    if not is_a_game and "game" in top:
        raise top["game"].error(
            f"is for FBoard only, and {base.name} is an edition of the chess pieces"
        )
    if is_a_game and "pieces" in top:
        raise top["pieces"].error(
            f"is for the chess pieces only, and {base.name} is an edition of FBoard"
        )
    tables = {key: top.get(key, Value(key, {})) for key in _TOP}
    settings = _read_settings(top, Path(folder))
    known = [
        *base.rule_names,
        *base.left_out,
        TESTS,
        *map(name_extra_rule, settings["extra_tests"]),
    ]
    points = {rule: _read_points(value) for rule, value in tables["points"].entries(known)}
    manual = tuple(_read_manual_rules(tables["manual"], known))
    known += [rule.name for rule in manual]
    hidden = {rule: value.one_of(VISIBILITIES) for rule, value in tables["hidden"].entries(known)}
    names = (_read_board_names if is_a_game else _read_piece_names)(tables["names"])
    pieces = {
        key: value.one_of(CHOICES[key]) if CHOICES[key] else value.flag()
        for key, value in tables["pieces"].entries(CHOICES)
    }
    game = _read_game(base.name, tables["game"]) if is_a_game else None
    identity = hash_bytes(suite_file) if suite else repr([base.name, game, pieces, names])
    file = EditionFile(
        folder=folder,
        text=text,
        based_on=base.based_on,
        names=names,
        pieces=pieces,
        points=points,
        manual=manual,
        hidden=hidden,
        settings=settings,
        test_files={
            name_extra_rule(test): listed
            for test, _, listed in _read_extra_tests(tables["extra_tests"])
        },
        identity=identity,
        suite=suite,
        origin={origin.key: origin.text()},
    )
    rules = Rules(name, file)
    if is_a_game:
        _define_game(rules, game)
    with _blame_errors_on(tables["extra_tests"]) if "extra_tests" in top else nullcontext():
        choose_edition(Settings(**merge_edition_settings({"rules": rules})))
    return rules


def _parse_toml(text: str) -> dict[str, Any]:
    # Imported late: most commands load this module, but few runs read an edition file.
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        hint = "; it has curly quotes, which must be straight" if "\u201d" in text else ""
        raise UsageError(f"this is not valid TOML: {str(error)[:200]}{hint}") from None


@contextmanager
def _blame_errors_on(value: Value) -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise value.error(f"is wrong: {error}") from None


def _read_points(value: Value) -> float:
    if not 0 <= value.number() <= MOST_POINTS:
        raise value.error(f"must be from 0 to {MOST_POINTS:,} points")
    return value.number()


def _read_manual_rules(table: Value, others: list[str]) -> Iterator[Rule]:
    """Reads entries such as `style = 10`, or `style = { points = 10, description = "..." }`."""
    taken = {name.casefold() for name in (*others, *CSV_COLUMNS)}
    for name, value in table.entries():
        if not re.fullmatch(r"\w[\w -]{0,39}(?<! )", name):
            raise value.error("must be a name of up to 40 letters, digits, spaces, _ and -")
        if name.casefold() in taken:
            raise value.error("is the name of another rule, or of a column in the CSV file")
        taken.add(name.casefold())
        parts = dict(
            value.entries(("points", "description")) if isinstance(value.raw, dict) else ()
        )
        text = parts["description"].text() if "description" in parts else "Marked by a person"
        points = _read_points(parts.get("points", value))
        yield Rule(name, points, printable(" ".join(text.split())), is_manual=True)


def _read_settings(top: dict[str, Value], folder: Path) -> dict[str, Any]:
    """Reads the `[grading]` and `[extra_tests]` tables as keyword arguments for `Settings`. Paths
    are relative to the edition file's folder."""
    settings: dict[str, Any] = {}
    grading, extra_tests = (top.get(key, Value(key, {})) for key in ("grading", "extra_tests"))
    for key, value in grading.entries(_GRADING):
        settings[key] = _READERS[_GRADING[key].kind](value)
        with _blame_errors_on(value):
            Settings(**settings)
    if "junit" in settings:
        entries = settings["junit"].split(os.pathsep)
        settings["junit"] = os.pathsep.join(str(folder / entry) for entry in entries)
    tests = _read_extra_tests(extra_tests)
    settings["extra_tests"] = {str(folder / file): points for file, points, _ in tests}
    return settings


def _read_extra_tests(table: Value) -> Iterator[tuple[str, float, tuple[str, ...]]]:
    """Reads entries such as `"more.py" = 10`, or with `{ points = 10, files = ["a.json"] }`."""
    for file, value in table.entries():
        if isinstance(value.raw, dict) and "py" in value.raw:
            raise value.error(f'needs quotes round the name of the file, as in "{file}.py" = 10')
        parts = dict(value.entries(("points", "files")) if isinstance(value.raw, dict) else ())
        listed = parts["files"].texts() if "files" in parts else ()
        yield file, _read_points(parts.get("points", value)), listed


def _read_board_names(table: Value) -> dict[str, str]:
    values = dict(table.entries(KEYS))
    names = {usual: usual for usual in KEYS.values()} | {
        KEYS[key]: value.identifier(".py" if key == "file" else "") for key, value in values.items()
    }
    methods = [names[usual] for usual in METHODS]
    for key in [name for name in values if name in METHODS]:
        if methods.count(names[key]) > 1:
            raise values[key].error(f"is {names[key]}, which is the name of another method too")
    return names


def _read_piece_names(table: Value) -> dict[str, str]:
    names: dict[str, str] = {}
    for usual, value in table.entries(RENAMEABLE):
        name = value.java_identifier()
        if name != usual and name in (*RENAMEABLE, *names.values()):
            raise value.error(f"is {name}, which is the name of another class or method too")
        names[usual] = name
    return names


def _read_game(based_on: str, table: Value) -> Any:
    game: Any = _core._game(based_on)
    for key, value in table.entries(list(game)):
        game[key] = value.pair() if key == "x_start" else value.pairs()
    return game


def _define_game(rules: Rules, game: Any) -> None:
    try:
        _core._define_game(rules, rules.name, game if get_file(rules).folder else None)
    except ValueError as error:
        raise UsageError(f"game.{error}") from None
