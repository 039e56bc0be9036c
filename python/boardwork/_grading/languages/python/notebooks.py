"""Reads the code cells of a Jupyter notebook as one Python file.

IPython turns its own syntax into calls, such as `get_ipython().system('ls')` for `!ls`. The worker
has a stand-in for `get_ipython`.
"""

import json
from pathlib import Path

from boardwork._errors import Unreadable, Unusable
from boardwork._grading.find.files import SOURCE_LIMIT, SUBMISSION
from boardwork._grading.languages.python import syntax
from boardwork._grading.model.settings import MB

_RUN_THEIR_CELL = ("%%time", "%%capture", "%%prun")
_WRITE_THEIR_CELL = ("%%writefile", "%%file")


def read(path: Path) -> str:
    """The code cells of a notebook, joined in order. The file has a higher size limit than its
    code, since it may embed images."""
    if path.stat().st_size > SUBMISSION.packed:
        raise Unusable(f"{path.name} is larger than the limit of {SUBMISSION.packed // MB} MB.")
    try:
        cells = json.loads(path.read_bytes())["cells"]
        texts = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Unreadable(
            f"{path.name} cannot be read as a notebook.", "save its code in a .py file"
        ) from None
    if sum(len(text.encode(errors="replace")) for text in texts) > SOURCE_LIMIT:
        raise Unusable(f"The code in {path.name} exceeds the limit of {SOURCE_LIMIT // MB} MB.")
    texts = _join_appended([text.replace("\r\n", "\n") for text in texts])
    codes = [_translate(text).rstrip("\n") for text in texts]
    parsed = [syntax.parse(code) for code in codes]
    working = {name for cell in parsed if not cell.error for name in cell.classes}
    # IPython skips a whole cell that has a syntax error, so comment such a cell out. But keep it if
    # it has a class that no other cell defines, so that the error is reported to the student.
    kept = (
        code if not cell.error or cell.classes - working else "# " + code.replace("\n", "\n# ")
        for code, cell in zip(codes, parsed, strict=True)
    )
    return "\n\n".join(kept) + "\n"


def _join_appended(cells: list[str]) -> list[str]:
    """Moves the text of each `%%writefile -a` cell to the cell that began the file."""
    joined: list[str] = []
    writers: dict[str, int] = {}
    for cell in cells:
        first_line, _, body = cell.lstrip().partition("\n")
        magic, *arguments = first_line.split() or [""]
        if magic in _WRITE_THEIR_CELL and arguments:
            if arguments[0] in ("-a", "--append") and arguments[-1] in writers:
                joined[writers[arguments[-1]]] += f"\n{body}"
                continue
            writers[arguments[-1]] = len(joined)
        joined.append(cell)
    return joined


def _translate(cell: str) -> str:
    """Translates a notebook cell to plain Python. The body of a cell magic such as `%%time` is kept
    as code."""
    from IPython.core.inputtransformer2 import TransformerManager

    first_line, _, body = cell.lstrip().partition("\n")
    magic = first_line.partition(" ")[0]
    writes_a_module = magic in _WRITE_THEIR_CELL and first_line.rstrip(" '\"").endswith(".py")
    if body and (magic in _RUN_THEIR_CELL or writes_a_module):
        return _translate(first_line) + _translate(body)
    try:
        return str(TransformerManager().transform_cell(cell))  # type: ignore[no-untyped-call]
    except Exception:  # As in IPython, any error here means that the cell is not valid.
        return cell
