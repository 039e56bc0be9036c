"""Draws the position of a fault in a game that has a reference, and what the student has wrong."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from boardwork._grading.assignments.reference import scripts
from boardwork._grading.assignments.reference.layout import (
    Layout,
    find_layout,
    list_points,
    read_literal,
)
from boardwork._grading.model.drawing import UNREAD, Board, Drawing, Square
from boardwork._grading.model.suite import Data, Move, Step, Suite
from boardwork._grading.run.exam import DataComparison, Difference, ExamFault
from boardwork._grading.run.protocol import REQUEST
from boardwork._grading.run.replies import SlotText
from boardwork._grading.run.subject import Subject
from boardwork._text import printable

_SYMBOLS = {UNREAD: "a square that the grader could not read", "?": "a value that is no piece"}
_LONGEST_MARK = 6
_MOST_VALUES = 4
_LEAST_READ = 0.75
"""The share of the squares that must be found in the student's data, for that to be drawn."""

Values = dict[int, str]
"""The literal in each slot."""
Contents = dict[Square, list[str]]
"""The words for what is on each square, such as `["WHITE", "knight"]`."""


def draw(
    suite: Suite, subject: Subject, found: ExamFault, lines: list[scripts.Line]
) -> Drawing | None:
    if not suite.data or not suite.data.slots or found.symptom == "unwritten":
        return None
    data, layout, compared = suite.data, find_layout(suite), found.data
    calls = scripts.list_steps(suite, found.script)
    made = calls[: compared.calls if compared else -1]
    steps = [step for game, step in made if game == calls[-1][0]]
    when = f"Just {'after' if len(made) == len(calls) else 'before'} the script's last line"
    culprit = printable(lines[found.blamed].code.rpartition(" = ")[2])
    right, notes = _replay(suite, steps), list[str]()
    contents = {"the right board": _list_contents(suite, right)} if layout else {}
    if compared:
        undrawn = compared.differences
        if layout and (yours := _read_own_board(suite, right, compared)):
            contents = {"your board": yours, "should be": contents["the right board"]}
            undrawn = [it for it in undrawn if it.slot not in layout.cells]
        script = found.script[: compared.calls * REQUEST.size]
        notes = _describe_differences(data, subject, script, undrawn)[:_MOST_VALUES]
    if (notes or len(contents) > 1) and len(made) < len(calls):
        notes.append(f"That first went wrong in {culprit}.")
    if not layout or not any(contents.values()):
        return Drawing((), f"{when}:", data=tuple(notes)) if notes else None

    short = _abbreviate(_list_vocabulary(suite)) | {it: it for it in _SYMBOLS}
    boards = (
        Board.from_marks(
            title,
            ((at, "".join(short[it] for it in words)[:_LONGEST_MARK]) for at, words in own.items()),
        )
        for title, own in contents.items()
    )
    used = sorted({word for own in contents.values() for words in own.values() for word in words})
    legend = [
        f"{short[it]} is {_SYMBOLS.get(it, it)}" for it in used if short[it] != _SYMBOLS.get(it, it)
    ]
    # A getter names no move, so the one before it is marked.
    is_about_the_last = len(contents) == 1 and lines[-1].profile.kind != "query"
    index = len(calls) - 1 if is_about_the_last else min(found.blamed, len(made) - 1)
    game, marked = calls[index]
    is_current = game == calls[-1][0] and (index >= len(made) - 1 or len(contents) > 1)
    moved = _list_named_squares(suite, layout, marked.call) if is_current else ()
    caption = "; ".join(filter(None, [when, ", ".join(legend)]))
    return Drawing(tuple(boards), caption, moved, layout.axes, tuple(notes))


@cache
def _index_moves(suite: Suite) -> dict[tuple[int, int], Move]:
    return {(it.position, it.call): it for it in (suite.data.moves if suite.data else ())}


def _replay(suite: Suite, steps: list[Step]) -> Values:
    """The reference's data after some calls."""
    assert suite.data
    facts: set[int] = set()
    for position, step in zip([0, *(step.position for step in steps)], steps, strict=False):
        if move := _index_moves(suite).get((position, step.call)):
            facts = facts.difference(move.made_false).union(move.made_true)
    held = (suite.data.facts[number] for number in sorted(facts))
    return {slot: suite.data.values[value] for _, slot, value in held}


def _list_named_squares(suite: Suite, layout: Layout, call: int) -> tuple[Square, ...]:
    rows, columns = map(dict, layout.axes)
    points = list_points(suite.calls[call][1]) if suite.calls[call][0] else []
    squares = map(layout.notation.locate, points) if layout.notation else ()
    return tuple(it for it in squares if it[0] in rows and it[1] in columns)


def _flatten(value: object) -> Iterator[str]:
    if isinstance(value, tuple):
        yield from (word for part in value for word in _flatten(part))
    elif str(value).strip(" .-_").lower() not in ("", "none", "empty"):
        yield printable(str(int(value) if isinstance(value, bool) else value))


@cache
def _read_pieces(suite: Suite) -> dict[str, list[str]]:
    """The words for each literal that is ever on a square. One for an empty square has none."""
    layout, data = find_layout(suite), suite.data
    assert layout
    assert data
    held = (value for _, slot, value in data.facts if slot in layout.cells)
    words = {data.values[it]: list(_flatten(read_literal(data.values[it]))) for it in set(held)}
    # Beside None, 0 is a player. Otherwise it is the empty square.
    return (
        words
        if [] in words.values()
        else {it: [] if words[it] == ["0"] else words[it] for it in words}
    )


def _list_contents(suite: Suite, values: Values) -> Contents:
    layout, vocabulary = find_layout(suite), _list_vocabulary(suite)
    assert layout
    cells = [(layout.cells[slot], slot) for slot in sorted(values.keys() & layout.cells.keys())]
    least: dict[tuple[int, Square], int] = {}
    contents = defaultdict[Square, list[str]](list)
    for cell, slot in sorted(cells, key=lambda pair: pair[0].depth):
        if least.setdefault((cell.member, cell.square), cell.depth) == cell.depth:
            contents[cell.square] += (
                [cell.owner] if cell.owner else _read_pieces(suite).get(values[slot], [])
            )
    kept = (
        (square, [it for it in words if it in vocabulary]) for square, words in contents.items()
    )
    return {square: words for square, words in kept if words}


def _read_own_board(suite: Suite, right: Values, compared: DataComparison) -> Contents | None:
    """The student's board, in the reference's words. None unless it is known, and differs."""
    layout, data = find_layout(suite), suite.data
    if not layout or not data:
        return None
    wrong = [it for it in compared.differences if it.slot in layout.cells]
    members = {layout.cells[it.slot].member for it in wrong}
    squares = {cell.square for cell in layout.cells.values() if cell.member in members}
    read = {cell.square for slot, cell in layout.cells.items() if slot in compared.compared}
    if not wrong or len(read) < _LEAST_READ * len(squares):
        return None
    dropped = {it.slot for it in wrong}
    values = {slot: value for slot, value in right.items() if slot not in dropped}
    values |= {it.slot: data.values[it.meaning] for it in wrong if it.meaning is not None}
    known = {layout.cells[it.slot].square for it in wrong if it.has_meaning}
    unknown = {layout.cells[it.slot].square for it in wrong} - known
    contents = _list_contents(suite, values) | {square: ["?"] for square in unknown}
    if contents == _list_contents(suite, right):
        return None
    held = (layout.cells[slot] for slot in right.keys() & layout.cells.keys())
    unread = squares - read - {cell.square for cell in held if cell.member not in members}
    return contents | {square: [UNREAD] for square in unread}


@cache
def _list_vocabulary(suite: Suite) -> frozenset[str]:
    """Every word that is ever on the board, so that a mark means the same in every drawing."""
    layout, data = find_layout(suite), suite.data
    assert layout
    assert data
    held = {
        (layout.cells[slot].owner, value) for _, slot, value in data.facts if slot in layout.cells
    }
    pieces = {
        frozenset([owner] if owner else _read_pieces(suite)[data.values[it]]) for owner, it in held
    }
    pieces.discard(frozenset())
    # A word that every kind of piece has, such as the name of their class, tells none apart.
    common = frozenset.intersection(*pieces) if len(pieces) > 1 else frozenset()
    return frozenset[str]().union(*pieces) - (frozenset() if common in pieces else common)


def _abbreviate(words: Iterable[str]) -> dict[str, str]:
    """The shortest start of each word that no other has: `B`, `ki` and `kn` for `BLACK`, `king` and
    `knight`. A number stays whole."""

    def shorten(word: str) -> str:
        starts = (word[:size] for size in range(1, len(word)) if not word[0].isdigit())
        is_unique = (it for it in starts if sum(other.startswith(it) for other in words) == 1)
        return next(is_unique, word)

    return {word: shorten(word) for word in words}


def _describe_differences(
    data: Data, subject: Subject, script: bytes, differences: list[Difference]
) -> list[str]:
    """A sentence for each wrong value. A list is left out if one of its items is named."""
    own = subject.describe_slots(script, [it.own_slot for it in differences]) if differences else {}
    named = [(own[key], it) for it in differences if (key := str(it.own_slot)) in own]
    named = [(text, it) for text, it in named if {"is", "at"}.isdisjoint(text.path)]
    named.sort(key=lambda pair: [(len(key), key) for key in pair[0].path])
    parents = {tuple(text.path[:size]) for text, _ in named for size in range(len(text.path))}
    sentences = (_describe(data, *it) for it in named if tuple(it[0].path) not in parents)
    return list(dict.fromkeys(sentences))


def _describe(data: Data, own: SlotText, difference: Difference) -> str:
    if own.path[-2:-1] == ["has"]:
        verb = "has" if own.value else "lacks"
        return f"{''.join(own.path[:-2])} wrongly {verb} {own.path[-1][1:-1]}."
    sentence = f"{''.join(own.path)} is {own.value or 'missing'}"
    # The right value means something to the student only if both write their values alike.
    right, meaning = difference.right, difference.meaning
    if right is not None and meaning is not None and data.values[meaning] == own.value:
        return printable(f"{sentence}, and should be {data.values[right]}.")
    return f"{sentence}, which is wrong here."
