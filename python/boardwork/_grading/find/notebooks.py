"""Reads the code in a Jupyter notebook as one Python file."""

import ast
import json
import re
from pathlib import Path

from boardwork._grading.find.files import SOURCE_LIMIT, SUBMISSION
from boardwork._grading.model.errors import Unusable
from boardwork._grading.model.settings import MB

SUFFIX = ".ipynb"


def read(path: Path) -> str:
    """Its code cells in order. Pictures may make the file itself much larger than those."""
    if path.stat().st_size > SUBMISSION.packed:
        raise Unusable(f"{path.name} is larger than the limit of {SUBMISSION.packed // MB} MB.")
    try:
        cells = json.loads(path.read_bytes())["cells"]
        texts = ["".join(it["source"]) for it in cells if it["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Unusable(f"{path.name} cannot be read as a notebook.") from None
    if sum(len(it.encode(errors="replace")) for it in texts) > SOURCE_LIMIT:
        raise Unusable(f"The code in {path.name} exceeds the limit of {SOURCE_LIMIT // MB} MB.")
    return "\n\n".join(map(_python, texts)) + "\n"


def _python(cell: str) -> str:
    """Commands for the notebook become comments. So does a scrap that is no Python, unless it has
    a class, whose syntax error is then the student's to hear of."""
    cell = re.sub(r"(?m)^(?=[%!?]|[\w.]+\?+$)", "# ", cell.replace("\r\n", "\n"))
    try:
        ast.parse(cell)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return cell if re.search(r"(?m)^class ", cell) else re.sub(r"(?m)^", "# ", cell)
    return cell
