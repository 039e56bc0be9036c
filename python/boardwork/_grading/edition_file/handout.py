"""Writes the handout for students, with one edition's names and rules."""

import builtins
import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from boardwork import _core
from boardwork._core import FBoard, analyze
from boardwork._grading.assignments.fboard import rubric
from boardwork._grading.assignments.pieces.rubric import (
    BASE_KINDS,
    NAMES,
    RENAMEABLE,
    list_optional,
)
from boardwork._grading.assignments.reference import messages
from boardwork._grading.edition_file import self_check
from boardwork._grading.model.edition import TESTS, Edition, name_extra_rule
from boardwork._grading.model.points import round_points
from boardwork._grading.model.settings import Settings
from boardwork._grading.model.suite import Suite
from boardwork._text import describe_goal, join_names

_TRIVIAL_PLIES = 10
"""A game counts as trivial if perfect play ends it within this many plies (moves by one side)."""
_Render = Callable[[str, dict[str, Any]], str]
"""Renders the template with this name, with these values."""


def render_files(edition: Edition, settings: Settings, own_text: str) -> dict[str, bytes]:
    """The contents of each file of the handout, by its path. `own_text` is the instructor's."""
    demands = self_check.list_demands(edition, settings)
    texts = render_texts(edition, own_text, demands, len(settings.extra_tests) - len(demands))
    files = self_check.collect_files(edition, settings)
    return {name: text.encode() for name, text in texts.items()} | files


def render_texts(
    edition: Edition,
    own_text: str = "",
    extra_tests: Sequence[self_check.Demands] = (),
    hidden_tests: int = 0,
) -> dict[str, str]:
    """The assignment's text, its picture and its starter files."""
    # Imported late: several commands load this module, and only `handout` needs Jinja.
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(points=round_points, cell=_escape_cell, docstring=_quote_docstring)
    common = {
        "edition": edition.with_manual_rules(),
        "has_tests": bool(edition.seeded),
        "do_tests_count": TESTS in edition.rule_names,
        "own_text": own_text.strip(),
        "edition_file": self_check.EDITION_FILE,
        "extra_tests": extra_tests,
        "hidden_tests": hidden_tests,
    }

    def render(template: str, facts: dict[str, Any]) -> str:
        return environment.get_template(template).render(common | facts)

    if edition.suite:
        return _render_reference(edition.suite, render)
    return (_render_pieces if edition.pieces else _render_board)(edition, render)


def _escape_cell(text: str) -> str:
    """Escapes text for a cell of a Markdown table."""
    return re.sub(r"([|_\[*`\\])", r"\\\1", text).replace("<", "&lt;")


def _render_reference(suite: Suite, render: _Render) -> dict[str, str]:
    exceptions = [name for name in suite.list_exceptions() if not hasattr(builtins, name)]
    facts = {"suite": suite, "example": messages.write_example(suite), "exceptions": exceptions}
    facts |= {"words": messages.choose_words(suite)}
    return {
        "assignment.md": render("reference/assignment.md", facts),
        f"{suite.name}.py": render("reference/starter.txt", facts),
    }


def _quote_docstring(text: str, depth: int) -> str:
    """A docstring for a starter file, to be indented by `depth` spaces."""
    escaped = text.replace("\\", "\\\\").replace('"""', r"\"\"\"")
    end = "\n" if "\n" in text or text.endswith('"') else ""
    return textwrap.indent(f'"""{escaped}{end}"""', " " * depth)


def _render_pieces(edition: Edition, render: _Render) -> dict[str, str]:
    names = {usual: edition.rename(usual) for usual in RENAMEABLE}
    pieces = [names[piece] for piece in NAMES if piece not in list_optional(edition.pieces)]
    facts = {
        **names,
        **edition.pieces,
        "pieces": pieces,
        "chess_piece": BASE_KINDS[str(edition.pieces["chess_piece"])],
        "is_interface": edition.pieces["chess_piece"] != "abstract class",
    }
    return {
        "assignment.md": render("pieces/assignment.md", facts),
        f"java/{names['Color']}.java": render("pieces/color.java.txt", facts),
        f"java/{names['ChessPiece']}.java": render("pieces/base.java.txt", facts),
        **{
            f"java/{piece}.java": render("pieces/piece.java.txt", facts | {"piece": piece})
            for piece in pieces
        },
        "python/pieces.py": render("pieces/pieces.py.txt", facts),
    }


def _render_board(edition: Edition, render: _Render) -> dict[str, str]:
    game = _core._game(edition.choice)
    facts = {key: edition.rename(usual) for key, usual in rubric.KEYS.items()} | {
        "x_start": game["x_start"],
        "o_start": join_names(game["o_start"]),
        "o_steps": [f"(row {rows:+}, column {columns:+})" for rows, columns in game["o_steps"]],
        "goal": describe_goal(game["goal"]),
        "example": list(_make_example(edition)),
    }
    return {
        "assignment.md": render("fboard/assignment.md", facts),
        "board.svg": FBoard(edition.choice).to_svg(),
        edition.rename(rubric.FILE): render("fboard/starter.txt", facts),
    }


def _make_example(edition: Edition) -> Iterator[tuple[str, object]]:
    """Example calls for the handout, each with the value that the reference solution returns."""
    board = FBoard(edition.choice)

    def call(method: str, *arguments: int) -> tuple[str, object]:
        text = f"game.{edition.rename(method)}({', '.join(map(str, arguments))})"
        return text, getattr(board, method)(*arguments)

    row, column = _core._game(edition.choice)["x_start"]
    yield call("move_x", row, column ^ 1)
    yield call("move_x", *board.legal_x_moves()[-1])
    for move in board.legal_o_moves()[:1]:
        yield call("move_o", *move)
    yield call("get_game_state")


def advise_instructor(edition: Edition, settings: Settings) -> Iterator[str]:
    """Remarks for the instructor, which the handout omits: what is not hidden from students, who
    wins with perfect play, and a warning if the game is trivial."""
    extra = set(map(name_extra_rule, settings.extra_tests))
    if hidden := sorted(edition.hidden_rules & extra):
        names = join_names(hidden)
        yield f"It has only the name and points of {names}. Use --text to say what that asks for."
    if built_in := sorted(edition.hidden_rules - extra):
        yield f"Students' own runs will show {join_names(built_in)}: only extra tests stay hidden."
    methods = edition.suite.own_methods[1:] if edition.suite else []
    if bare := [method.name for method in methods if not method.docstring]:
        yield f"Warning: it does not say what {join_names(bare)} should do. Add docstrings."
    if edition.pieces or edition.suite:
        return
    board = FBoard(edition.choice)
    for side in "xo":
        outcome = analyze(board, side)
        ending = (
            f"{outcome.winner} wins in {outcome.plies} {'ply' if outcome.plies == 1 else 'plies'}"
        )
        yield f"With perfect play and {side} first, {ending if outcome.winner else 'it is a draw'}."
    if cause := _explain_triviality(board, edition):
        yield f"Warning: the game is trivial, because {cause}."


def _explain_triviality(board: FBoard, edition: Edition) -> str | None:
    outcome = analyze(board)
    if outcome.plies is not None and outcome.plies <= _TRIVIAL_PLIES:
        return f"it is over within {_TRIVIAL_PLIES} plies"
    if rubric.O_WINS in edition.left_out:
        return "x can never be trapped"
    if outcome.winner == "x" and outcome.plies == 2 * _core._steps_to_goal(edition.choice) - 1:
        return "the o pieces cannot even delay x"
    return None
