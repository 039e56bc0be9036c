"""Reads the spreadsheet in which people overrule the grader, and give marks of their own."""

import contextlib
import csv
import difflib
import io
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from boardwork._errors import Unusable, UsageError
from boardwork._grading.find.decoding import read_text
from boardwork._grading.find.roster import find_person
from boardwork._grading.model.edition import Edition
from boardwork._grading.model.points import MOST_POINTS, describe_points, round_points
from boardwork._grading.model.report import Adjustment
from boardwork._grading.model.results import Person
from boardwork._text import join_names, printable, suggest_word

COLUMNS = ("student", "rule", "points", "comment", "files", "work")
_SEPARATORS = ",;\t|"
_MOST_ERRORS = 10


class Row(NamedTuple):
    number: int
    adjustment: Adjustment
    work: str
    """The code of the work that the row is for, if the row gives one."""


@dataclass(frozen=True)
class Sheet:
    """An adjustments file, before its names are looked up."""

    path: Path
    rows: dict[int, dict[str, str]] = field(default_factory=dict)
    """Each row that is not empty, by its number in the spreadsheet. A row maps columns to text."""
    remarks: tuple[str, ...] = ()
    has_rule_column: bool = True

    def locate(self, files: str) -> Path:
        """The path that a cell of the column `files` names."""
        return self.path.parent / files.replace("\\", "/")

    def list_files(self) -> list[Path]:
        return [self.locate(row["files"]) for row in self.rows.values() if row["files"]]

    def resolve(self, people: Sequence[Person], edition: Edition) -> dict[Person, list[Row]]:
        """Each student's adjustments, in the order of their rows. Raises for the wrong rows."""
        names = {_fold_rule(name) for name in edition.with_manual_rules().rule_names}
        for column in {column for row in self.rows.values() for column in row} - set(COLUMNS):
            if _fold_rule(column) in names:
                raise UsageError(
                    printable(
                        f"{self.path}: {column} is a heading; give each mark a row of its own"
                    )
                )
        found: dict[Person, list[Row]] = {}
        errors = []
        for number, row in self.rows.items():
            try:
                with _blame_errors_on(self.path, number):
                    if not row["student"]:
                        raise UsageError("it names no student")
                    earlier = found.setdefault(find_person(row["student"], people), [])
                    adjustment = self._read_row(row, edition.with_manual_rules())
                    _require_no_conflict(adjustment, earlier)
                    if adjustment != Adjustment() or row["work"]:
                        earlier.append(Row(number, adjustment, row["work"].lower()))
            except UsageError as error:
                errors.append(str(error))
                if len(errors) == _MOST_ERRORS:
                    break
        if errors:
            raise UsageError("\n".join(errors))
        return found

    def _read_row(self, row: dict[str, str], edition: Edition) -> Adjustment:
        points = _read_points(row["points"]) if row["points"] else None
        if row["files"] and not self.locate(row["files"]).exists():
            raise UsageError(f"there is no file or folder {self.locate(row['files'])}")
        rules = {rule.name.casefold(): rule for rule in edition.rules}
        rule = rules.get(row["rule"].casefold())
        if points is not None and not rule:
            self._require_no_rule_elsewhere(row, edition)
        if row["rule"] and not rule:
            nearest = suggest_word(row["rule"], edition.rule_names, closeness=0)
            raise UsageError(f"{edition.name} has no rule {row['rule'][:100]!r}; {nearest}")
        if rule and points is not None and not 0 <= points <= round_points(rule.points):
            raise UsageError(
                f"{rule.name} can have from 0 to {describe_points(rule.points)}, not {points}. To "
                "add to the total or take from it, leave the rule empty"
            )
        comment = "\n".join(
            printable(" ".join(line.split())) for line in row["comment"].strip().splitlines()
        )
        if points is None and not comment and not row["files"]:
            return Adjustment()  # A row that is still to be filled in.
        return Adjustment(rule.name if rule else None, points, comment, row["files"] or None)

    def _require_no_rule_elsewhere(self, row: dict[str, str], edition: Edition) -> None:
        """Refuses to add points to the total if a column of the user's own may name a rule for
        them. A sign, as in `+2`, or a column `rule`, says that the total is meant."""
        is_declared = self.has_rule_column or not row["points"][0].isalnum()
        names = {_fold_rule(name) for name in edition.rule_names}
        for column, cell in row.items():
            if column in COLUMNS or not any(map(str.isalpha, cell)):
                continue
            if not is_declared or _fold_rule(cell) in names:
                raise UsageError(
                    f"{cell[:100]!r} is in the column {column[:100]!r}. If it names a rule, call "
                    "that column rule. If the points are for the total, write + before them"
                )


def _fold_rule(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


@contextlib.contextmanager
def _blame_errors_on(path: Path, row: int | None = None) -> Iterator[None]:
    try:
        yield
    except (UsageError, Unusable, OSError, csv.Error) as error:
        place = f"{path}, row {row}" if row else path
        raise UsageError(printable(f"{place}: {error}")) from None


def read(path: Path) -> Sheet:
    with _blame_errors_on(path):
        if not path.is_file():
            raise UsageError("there is no such file")
        header_number, header, rows, separator = _split_table(read_text(path))
    unknown = [name for name in header if name and name not in COLUMNS]
    with _blame_errors_on(path, header_number):
        _require_clear_header(header, unknown)
    cells = {}
    for number, row in enumerate(rows, header_number + 1):
        with _blame_errors_on(path, number):
            if any(cell for index, cell in enumerate(row) if not any(header[index : index + 1])):
                raise UsageError(
                    "it has a cell under no heading. If a number or comment holds the separator, "
                    "put it in quotes"
                )
            if separator == ",":
                _require_no_split_number(header, row, rows)
        named = dict.fromkeys(COLUMNS, "") | dict(zip(header, row, strict=False))
        if any(named[name] for name in COLUMNS):
            cells[number] = named
    remarks = [f"These columns of {path.name} were not read: {', '.join(unknown)}."]
    return Sheet(path, cells, tuple(map(printable, remarks if unknown else ())), "rule" in header)


def _split_table(text: str) -> tuple[int, list[str], list[list[str]], str]:
    """The number of the header's row, its names in lower case, the rows below it, and the
    separator. The header is the first row with the cell `student`, and the separator is the one
    that gives such a row."""
    tables = []
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows = [[cell.strip() for cell in row] for row in reader]
        for number, row in enumerate(rows, 1):
            if "student" in (header := [cell.lower() for cell in row]):
                tables.append((number, header, rows[number:], separator))
                break
    if not tables:
        raise UsageError(
            f"no row has the heading student. Save it as CSV, with {join_names(COLUMNS)} on top"
        )
    number, header, rows, separator = min(tables, key=lambda table: (table[0], -len(table[1])))
    _require_closed_quotes(text, separator)
    return number, header, rows, separator


def _require_no_split_number(header: list[str], row: list[str], rows: list[list[str]]) -> None:
    """Refuses a typed `3,5`, which is read as 3 points, and a 5 in the next column. A column of the
    user's own with a number in each row, such as a maximum, is no sign of that."""
    at = header.index("points") if "points" in header else len(row)
    if (
        not re.fullmatch(r"[^.,]*\d,\d{1,2}", text := ",".join(row[at : at + 2]))
        or not row[at + 1 :]
    ):
        return
    has_numbers = all(
        len(it) == len(header) and it[at + 1].isdigit() for it in rows if any(it[at : at + 1])
    )
    if header[at + 1] in COLUMNS or not has_numbers:
        whole, _, rest = text.partition(",")
        raise UsageError(
            f"{text} could be one number or two cells; write {whole}.{rest} or {whole}.0"
        )


def _require_closed_quotes(text: str, separator: str) -> None:
    """A quote that is left open takes the rows below it into its cell."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    for number in itertools.count(1):
        line = reader.line_num + 1
        try:
            if next(reader, None) is None:
                return
        except csv.Error:
            if reader.line_num > line:
                raise UsageError(f"row {number} opens a quote, and does not close it") from None


def _require_clear_header(header: list[str], unknown: list[str]) -> None:
    """Other columns are allowed, unless they could be meant as one of ours."""
    if repeated := [name for name in COLUMNS if header.count(name) > 1]:
        raise UsageError(f"the column {repeated[0]} is there twice")
    missing = [name for name in COLUMNS if name not in header]
    for name in unknown:
        if "points" in missing or difflib.get_close_matches(name, missing):
            raise UsageError(f"{name[:100]!r} is not a known column; {suggest_word(name, missing)}")


def _read_points(text: str) -> float:
    """Reads a number such as `-10`, `+2.5` or `2,5`."""
    plain = "".join(text.replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-").split())
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", plain):
        raise UsageError(f"the comma in {text} could mean thousands; write at most two decimals")
    if not re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)", plain):
        raise UsageError(f"the points must be a number, such as 4, -10 or 2.5, not {text[:60]!r}")
    points = float(plain.replace(",", "."))
    if abs(points) > MOST_POINTS:
        raise UsageError(f"the points can be at most {MOST_POINTS:,}, not {text[:60]}")
    return round_points(points)


def _require_no_conflict(new: Adjustment, earlier: list[Row]) -> None:
    for old in earlier:
        if conflict := _describe_conflict(new, old.adjustment):
            raise UsageError(f"it conflicts with row {old.number}: {conflict}")


def _describe_conflict(new: Adjustment, old: Adjustment) -> str | None:
    """Why two rows for one student cannot both hold. Additions to the total add up."""
    if new.files and old.files and new.files != old.files:
        return "each names other files to grade"
    if new.rule != old.rule or new.points is None or old.points is None:
        return None
    if new.rule and new.points != old.points:
        return f"one gives {new.rule} {new.points}, and the other {old.points}"
    is_same = (new.points, new.comment.casefold()) == (old.points, old.comment.casefold())
    return (
        "it gives the same points again. If that is meant, change its comment" if is_same else None
    )
