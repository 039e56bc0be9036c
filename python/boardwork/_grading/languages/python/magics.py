"""Translates IPython's own syntax in a notebook's cell to plain Python.

As in IPython, each command becomes a call: `!ls` becomes `get_ipython().system('ls')`. The worker
has a stand-in for `get_ipython`.
"""

import contextlib
import re
import textwrap
import tokenize

from boardwork._grading.languages.python import syntax

WRITE_THEIR_CELL = ("%%writefile", "%%file")
_RUN_THEIR_CELL = ("%%time", "%%capture", "%%prun")
_FIRST_PROMPT = re.compile(r">>>|In \[\d+\]:")
_PROMPT = re.compile(r"^(?:>>>|\.\.\.(?!:)|In \[\d+\]:| *\.{3,}:) ?", re.MULTILINE)
_ASSIGNED_COMMAND = re.compile(r"= *(?=[!%])")
_HELP_OR_AUTOCALL = re.compile(r"[?/,;].*|[^#'\"]*\?", re.DOTALL)


def translate(cell: str) -> str:
    """The cell as plain Python. The body of a cell magic such as `%%time` is kept as code."""
    cell = textwrap.dedent(cell).lstrip("\n")
    if any(map(_FIRST_PROMPT.match, cell.split("\n", 2)[:2])):  # Pasted from a console.
        cell = _PROMPT.sub("", cell)
    if not cell.startswith("%%"):
        return _translate_lines(cell)
    first_line, _, body = cell.partition("\n")
    magic, _, arguments = first_line.rstrip().partition(" ")
    writes_a_module = magic in WRITE_THEIR_CELL and arguments.rstrip("'\"").endswith(".py")
    is_code = magic in _RUN_THEIR_CELL or writes_a_module
    call = (
        f"get_ipython().run_cell_magic({magic[2:]!r}, {arguments!r}, {'' if is_code else body!r})"
    )
    return f"{call}\n{_translate_lines(textwrap.dedent(body))}" if is_code else call


def _translate_lines(cell: str) -> str:
    """Translates the commands. Python's tokenizer tells where a statement starts, so that a line
    such as `% 2` in brackets or in a string is left alone."""
    lines = iter(cell.split("\n"))
    translated: list[str] = []
    is_in_statement = False

    def read_line() -> str:
        nonlocal is_in_statement
        line = next(lines, None)
        if line is None:
            return ""
        if not is_in_statement and line.strip()[:1] not in ("", "#"):
            is_in_statement = True
            start = _find_command(line)
            while start is not None and line.endswith("\\"):
                line = f"{line[:-1]} {next(lines, '')}"
            if start is not None:
                line = line[:start] + _write_call(line[start:].strip())
        translated.append(line)
        return f"{line}\n"

    # A cell that cannot be tokenized has a syntax error, which is reported when it is parsed.
    with contextlib.suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(read_line):
            is_in_statement &= token.type != tokenize.NEWLINE
    return "\n".join([*translated, *lines])


def _find_command(line: str) -> int | None:
    """The column at which a statement's command starts, as in `%time f()` or `files = !ls`."""
    code = line.strip()
    if code.startswith(("!", "%")) or _HELP_OR_AUTOCALL.fullmatch(code):
        return line.index(code)
    assigned = _ASSIGNED_COMMAND.search(line)
    if assigned and syntax.parse_tree(f"{line[: assigned.end()].lstrip()}None"):
        return assigned.end()
    return None


def _write_call(command: str) -> str:
    if command.startswith("!"):
        return f"get_ipython().system({command[1:]!r})"
    is_magic = command.startswith("%") and not command.endswith("?")
    name, _, arguments = command[1:].partition(" ") if is_magic else ("pinfo", "", command)
    return f"get_ipython().run_line_magic({name!r}, {arguments!r})"
