"""Reads the code cells of a Jupyter notebook as one Python file."""

import json
from collections.abc import Collection
from pathlib import Path

from boardwork._errors import TooMuch, Unreadable
from boardwork._grading.find.files import SOURCE_LIMIT, SUBMISSION
from boardwork._grading.languages.python import magics, syntax
from boardwork._grading.model.settings import MB


def read(path: Path, wanted: Collection[str]) -> str:
    """The code cells of a notebook, joined in order. The file has a higher size limit than its
    code, since it may embed images. `wanted` names the assignment's classes."""
    if path.stat().st_size > SUBMISSION.packed:
        raise TooMuch(f"{path.name} is larger than the limit of {SUBMISSION.packed // MB} MB.")
    try:
        cells = json.loads(path.read_bytes())["cells"]
        texts = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Unreadable(
            f"{path.name} cannot be read as a notebook.", "save its code in a .py file"
        ) from None
    if sum(len(text.encode(errors="replace")) for text in texts) > SOURCE_LIMIT:
        raise TooMuch(f"The code in {path.name} exceeds the limit of {SOURCE_LIMIT // MB} MB.")
    texts = _join_appended([text.replace("\r\n", "\n") for text in texts])
    codes = [magics.translate(text).rstrip("\n") for text in texts]
    rejected = _list_rejected(codes, wanted)
    kept = ("# " + code.replace("\n", "\n# ") if code in rejected else code for code in codes)
    return "\n\n".join(kept) + "\n"


def _list_rejected(codes: list[str], wanted: Collection[str]) -> set[str]:
    """The cells to leave out, because Jupyter runs nothing of a cell that does not compile. If no
    other cell has the solution, its cell stays, so that the student is shown the error."""
    broken = {code for code in codes if not syntax.compiles_as_a_cell(code)}
    working = {name for code in codes if code not in broken for name in syntax.parse(code).classes}
    if working.intersection(wanted):
        return broken
    solutions = {code for code in broken if syntax.parse(code).classes.intersection(wanted)}
    return broken - solutions


def _join_appended(cells: list[str]) -> list[str]:
    """Moves the text of each `%%writefile -a` cell to the cell that began the file."""
    joined: list[str] = []
    writers: dict[str, int] = {}
    for cell in cells:
        first_line, _, body = cell.lstrip().partition("\n")
        magic, *arguments = first_line.split() or [""]
        if magic in magics.WRITE_THEIR_CELL and arguments:
            if arguments[0] in ("-a", "--append") and arguments[-1] in writers:
                joined[writers[arguments[-1]]] += f"\n{body}"
                continue
            writers[arguments[-1]] = len(joined)
        joined.append(cell)
    return joined
