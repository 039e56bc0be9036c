"""Reads what students hand in, within limits: folders, zips, and source files in any encoding."""

import codecs
import io
import os
import re
import shutil
import stat
import tokenize
import zipfile
from collections import deque
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

MB = 1 << 20
SOURCE_LIMIT = 1 * MB
_CLUTTER = {"__MACOSX", "__pycache__", "node_modules", "site-packages"}


class Unusable(Exception):
    """What was handed in cannot be graded, for the reason in the message."""


class Crowded(Unusable):
    """There is too much for one submission, or several things that could be it."""


@dataclass(frozen=True)
class Limits:
    """How much a folder or a zip may hold."""

    entries: int = 5_000
    packed: int = 20 * MB
    unpacked: int = 100 * MB
    any_link: bool = False
    """Whether to pass over a link that leaves the zip. No link is ever unpacked."""


SUBMISSION = Limits()
CLASS = Limits(entries=100_000, packed=1024 * MB, unpacked=2048 * MB, any_link=True)


def is_clutter(name: str) -> bool:
    """Whether tools, and not the student, made a file or folder of this name."""
    return name.startswith(".") or name in _CLUTTER or name.lower() in ("thumbs.db", "desktop.ini")


def walk(folder: Path) -> list[Path]:
    """The ordinary files under `folder`, shallowest first. No link is followed out of it."""
    files, waiting, seen = [], deque([folder]), 0
    while waiting:
        for path in sorted(waiting.popleft().iterdir()):
            seen += 1
            if seen > SUBMISSION.entries:
                raise Crowded(f"The folder holds more than {SUBMISSION.entries:,} files.")
            if is_clutter(path.name):
                continue
            if path.is_dir():
                if not path.is_symlink() and not (path / "pyvenv.cfg").exists():
                    waiting.append(path)
            elif path.is_file() and (
                not path.is_symlink() or path.resolve().is_relative_to(folder.resolve())
            ):
                files.append(path)
    return files


def unpack(archive: Path, into: Path, limits: Limits = SUBMISSION) -> Path:
    """Unpacks a zip, unless it is too large or reaches outside its folder."""
    if archive.stat().st_size > limits.packed:
        raise Crowded(f"The zip is larger than the limit of {limits.packed // MB} MB.")
    try:
        with zipfile.ZipFile(archive) as zipped:
            entries = zipped.infolist()
            if len(entries) > limits.entries:
                raise Crowded(f"The zip has more than the limit of {limits.entries:,} entries.")
            # zipfile never reads more of an entry than it declares.
            if sum(entry.file_size for entry in entries) > limits.unpacked:
                raise Crowded(
                    f"The zip unpacks to more than the limit of {limits.unpacked // MB} MB."
                )
            paths = [_inner_path(zipped, entry, limits) for entry in entries]
            into.mkdir(parents=True)
            for entry, path in zip(entries, paths, strict=True):
                if path and not any(map(is_clutter, path.parts)):
                    (into / path).parent.mkdir(parents=True, exist_ok=True)
                    with zipped.open(entry) as source, (into / path).open("wb") as target:
                        shutil.copyfileobj(source, target)
    except Unusable:
        raise
    except Exception as error:  # Each compression method has exceptions of its own.
        reason = error.strerror if isinstance(error, OSError) and error.strerror else error
        if "encrypted" in str(error):
            reason = "it needs a password"
        raise Unusable(f"The zip cannot be unpacked: {reason}.") from None
    return into


def _inner_path(
    zipped: zipfile.ZipFile, entry: zipfile.ZipInfo, limits: Limits
) -> PurePosixPath | None:
    """Where to unpack an entry, if it is a file."""
    name = entry.filename.replace("\\", "/")  # As some Windows tools write it.
    if not entry.flag_bits & 0x800:  # macOS writes UTF-8 and does not say so.
        name = name.encode("cp437").decode() if _is_utf8(name.encode("cp437")) else name
    reached = name
    is_link = stat.S_ISLNK(entry.external_attr >> 16)
    if is_link and not limits.any_link:
        with zipped.open(entry) as link:
            target = link.read(4096).decode(errors="replace").replace("\\", "/")
        reached = target if re.match(r"/|\w:", target) else f"{PurePosixPath(name).parent}/{target}"
    escapes = os.path.normpath(reached).replace("\\", "/").split("/")[0] == ".."
    if escapes or ".." in name.split("/") or any(re.match(r"/|\w:", it) for it in (name, reached)):
        what = "link" if is_link else "path"
        raise Unusable(f"The zip has a {what} that leaves its folder: {entry.filename[:200]}")
    return None if is_link or name.endswith("/") else PurePosixPath(name)


def _is_utf8(data: bytes) -> bool:
    return data.decode(errors="ignore").encode() == data


def read_source(path: Path) -> tuple[str, str | None]:
    """A source file's text, and its form if that is one that Python or javac would refuse."""
    with path.open("rb") as file:
        data = file.read(SOURCE_LIMIT + 1)
    if len(data) > SOURCE_LIMIT:
        raise Unusable(f"{path.name} is larger than the limit of {SOURCE_LIMIT // MB} MB.")
    text, odd = _decode(data)
    if path.suffix == ".java" and data.startswith(codecs.BOM_UTF8):
        odd = "UTF-8 with a byte-order mark"
    text = re.sub(r"\r\r?\n|\r", "\n", text.lstrip("\ufeff"))
    # Code that was copied from a web page has these, before any string or comment starts.
    if re.search(r"(?m)^[^#'\"/*\n]*\xa0", text):
        return text.replace("\xa0", " "), odd or "text with no-break spaces"
    return text, odd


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
        if _is_utf8(data):
            return data.decode(), "UTF-8 but declares another encoding"
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", "replace"), "Windows-1252"
