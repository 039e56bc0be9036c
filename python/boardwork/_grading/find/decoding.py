"""Reads a text file in any common encoding, with any line ends."""

import contextlib
import io
import math
from collections.abc import Callable
from pathlib import Path

from boardwork._errors import TooMuch
from boardwork._grading.find.files import SOURCE_LIMIT
from boardwork._grading.find.wanted import SourceKind
from boardwork._grading.model.settings import MB

NO_BREAK_SPACE = "\xa0"
"""Code that was copied from a web page is often indented with no-break spaces."""
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]


def read_bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(SOURCE_LIMIT + 1)
    if len(data) > SOURCE_LIMIT:
        raise TooMuch(f"{path.name} is larger than the limit of {SOURCE_LIMIT // MB} MB.")
    return data


def read_text(path: Path) -> str:
    return _make_text(read_bytes(path), bytes.decode)


def read_source(path: Path, kind: SourceKind) -> str:
    return decode_source(read_bytes(path), kind)


def decode_source(data: bytes, kind: SourceKind) -> str:
    """A source file's text. No-break spaces become spaces if it does not parse with them."""
    text = _make_text(data, kind.decode)
    if NO_BREAK_SPACE in text and kind.parse(text).error:
        return text.replace(NO_BREAK_SPACE, " ")
    return text


def _make_text(data: bytes, decode: Callable[[bytes], str]) -> str:
    """A file's text, with Unix line ends. `decode` is the decoder of the file's programming
    language, and is tried first."""
    text = _decode(data, decode).lstrip("\ufeff").replace("\r\r\n", "\n")
    return io.StringIO(text, newline=None).read()


def _decode(data: bytes, decode: Callable[[bytes], str]) -> str:
    """Decodes a source file. The encoding is guessed only if `decode` fails or the data has NUL
    bytes, as UTF-16 does. A guess can be wrong: valid UTF-8 with `'€'` may be taken for
    Windows-1252."""
    if b"\0" not in data:
        with contextlib.suppress(SyntaxError, ValueError, LookupError):
            return decode(data)
    from charset_normalizer import from_bytes

    guesses = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    return str(guesses.best())
