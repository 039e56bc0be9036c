"""Solutions of our own to grade: correct ones in several styles, and edits that break them."""

import io
import zipfile
from pathlib import Path

HERE = Path(__file__).parent


def edit(text, *changes):
    """Applies (old, new) replacements to a text. A replacement that changes nothing is an error."""
    for old, new in changes:
        assert old in text, old
        text = text.replace(old, new)
    return text


def write(folder, files):
    """Writes files, given by relative path as text or bytes, and returns the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def packed(files):
    """The bytes of a zip."""
    with zipfile.ZipFile(contents := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return contents.getvalue()
