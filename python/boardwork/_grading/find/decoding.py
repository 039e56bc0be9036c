"""Reads a source file, however it was saved."""

import codecs
import io
import re
import tokenize
from pathlib import Path

from boardwork._grading.find.files import SOURCE_LIMIT
from boardwork._grading.find.wanted import SourceKind
from boardwork._grading.model.errors import Unusable
from boardwork._grading.model.settings import MB


def is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def _bytes(path: Path) -> bytes:
    with path.open("rb") as file:
        data = file.read(SOURCE_LIMIT + 1)
    if len(data) > SOURCE_LIMIT:
        raise Unusable(f"{path.name} is larger than the limit of {SOURCE_LIMIT // MB} MB.")
    return data


def read_text(path: Path) -> str:
    """A small file of an instructor's, such as a test or an edition."""
    return _tidied(_decode(_bytes(path))[0])[0]


def read_source(path: Path, kind: SourceKind) -> tuple[str, str | None]:
    """A source file's text, and its form if that is one that its language would refuse."""
    data = _bytes(path)
    text, odd = _decode(data)
    if not kind.accepts_bom and data.startswith(codecs.BOM_UTF8):
        odd = "UTF-8 with a byte-order mark"
    text, flaw = _tidied(text)
    return text, odd or flaw


def _tidied(text: str) -> tuple[str, str | None]:
    text = re.sub(r"\r\r?\n|\r", "\n", text.lstrip("\ufeff"))
    # Code that was copied from a web page has these, before any string or comment starts.
    if re.search(r"(?m)^[^#'\"/*\n]*\xa0", text):
        return text.replace("\xa0", " "), "text with no-break spaces"
    return text, None


def _decode(data: bytes) -> tuple[str, str | None]:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return data.decode("utf-32", "replace"), "UTF-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace"), "UTF-16"
    for encoding, high_bytes in (("utf-16-le", data[1::2]), ("utf-16-be", data[::2])):
        if high_bytes.count(0) > len(data) // 4:
            return data.decode(encoding, "replace"), "UTF-16"
    try:
        declared, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
        return data.decode(declared), None
    except (SyntaxError, ValueError, LookupError):
        if is_utf8(data):
            return data.decode(), "UTF-8 but declares another encoding"
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace"), "Windows-1252"
