"""Unpacks a zip or a tar archive within size limits, and gives the files names that are valid on
every operating system."""

import contextlib
import functools
import os
import re
import shutil
import stat
import struct
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from boardwork._errors import TooMuch, Unreadable, Unusable, is_the_machines_fault
from boardwork._grading.find.files import (
    CLASS,
    ENVIRONMENT_MARKS,
    ENVIRONMENT_PARTS,
    SUBMISSION,
    Limits,
    is_clutter,
)
from boardwork._grading.model.settings import MB
from boardwork._text import FileNames

Parts = tuple[str, ...]

_UNICODE_PATH = 0x7075
_DEPTH = 20
_REPACK = "unpack it and hand in its files, or a plain zip of them"
_FILE_NAME = 30
"""The room that shortened folders leave for the names of their files."""
_LONGEST_PATH = 205 if sys.platform == "win32" else 4000
"""Windows allows 260 characters, and a worker's copy of a file has a longer path than this one."""
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_SUFFIXES = (
    *(".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz", ".tbz2", ".xz", ".txz"),
    *(".7z", ".rar", ".zipx", ".zst", ".tzst", ".lz", ".lzma", ".z"),
)


class _Entry(NamedTuple):
    """A file, folder or link in a zip or a tar archive."""

    name: str
    """The name of a folder ends with a slash."""
    size: int
    packed_size: float
    open: Callable[[], IO[bytes] | None]
    read_link: Callable[[], str] | None
    """Returns a link's target, relative to the link's folder. None if the entry is not a link."""


def is_archive(path: Path) -> bool:
    """Whether a file's name is that of an archive, even of a kind that we cannot open."""
    return path.suffix.lower() in _SUFFIXES


def strip_suffixes(archive: Path) -> str:
    """An archive's name without its suffixes: `hw` for both `hw.zip` and `hw.tar.gz`."""
    return re.sub(r"(?i)\.tar$", "", archive.stem)


def unpack(archive: Path, into: Path, limits: Limits = SUBMISSION) -> dict[Path, str]:
    """Unpacks an archive. Raises if it is too large, or has a path that leaves its folder. Returns
    a map from each unpacked path to its original name in the archive."""
    is_tar = _is_tar(archive)
    # Ignored files, such as a virtual environment, do not count towards the limits. So an archive
    # that we can list only has to meet the larger limit of a whole class here.
    if archive.stat().st_size > (CLASS if is_tar or zipfile.is_zipfile(archive) else limits).packed:
        raise _make_size_error(limits)
    try:
        with _list_tar(archive, limits) if is_tar else _list_zip(archive) as listing:
            entries = _select(listing, limits)
            _require_within(limits, list(entries.values()))
            into.mkdir(parents=True)
            places = _assign_paths(sorted(entries), into)
            for parts, entry in entries.items():
                places[parts].parent.mkdir(parents=True, exist_ok=True)
                if parts[-1].endswith("/"):
                    places[parts].mkdir(exist_ok=True)
                elif source := entry.open():
                    with source, places[parts].open("wb") as target:
                        shutil.copyfileobj(source, target)
    except Unusable:
        raise
    except Exception as error:  # Each compression method has exceptions of its own.
        if is_the_machines_fault(error):
            raise
        shutil.rmtree(into, ignore_errors=True)  # A partly unpacked solution must not be graded.
        reason = error.strerror if isinstance(error, OSError) and error.strerror else error
        if "encrypted" in str(error):
            reason = "it needs a password"
        elif "not a zip" in str(error):
            reason = "it is not a zip or a tar archive"
        raise Unreadable(f"{archive.name} cannot be unpacked: {reason}.", _REPACK) from None
    return {place: parts[-1].removesuffix("/") for parts, place in places.items() if parts}


@contextlib.contextmanager
def _list_zip(archive: Path) -> Iterator[list[_Entry]]:
    def read_link(info: zipfile.ZipInfo) -> str:
        with zipped.open(info) as link:
            return link.read(4096).decode(errors="replace")

    with zipfile.ZipFile(archive) as zipped:
        yield [
            _Entry(
                _read_zip_name(info),
                info.file_size,
                info.compress_size,
                functools.partial(zipped.open, info),
                functools.partial(read_link, info)
                if stat.S_ISLNK(info.external_attr >> 16)
                else None,
            )
            for info in zipped.infolist()
        ]


class _TarHeader(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        """Rejects a header that claims a file name of over 1 MB. tarfile would read all of such a
        name into memory. This is its hook for subclasses: newer releases do not call `frombuf`."""
        if self.size > MB and not self.isreg():
            raise TooMuch("The archive has a name that is longer than the limit of 1 MB.")
        return super()._proc_member(archive)  # type: ignore[misc]


def _is_tar(archive: Path) -> bool:
    """Whether a file is a tar archive with at least one entry. An empty one does not count, because
    tarfile reads any file that starts with zero bytes as an empty archive."""
    try:
        with tarfile.open(archive, tarinfo=_TarHeader) as tar:
            return tar.next() is not None
    except (tarfile.TarError, EOFError, zlib.error):
        return False


@contextlib.contextmanager
def _list_tar(archive: Path, limits: Limits) -> Iterator[list[_Entry]]:
    def read_link(info: tarfile.TarInfo) -> str:
        """A link's target, relative to the link's folder. Tar stores the target of a hard link
        relative to the archive's root."""
        is_from_top = info.islnk() and not _ABSOLUTE.match(info.linkname)
        depth = os.path.normpath(info.name).count(os.sep) if is_from_top else 0
        return "../" * depth + info.linkname

    with tarfile.open(archive, tarinfo=_TarHeader, encoding="utf-8", errors="replace") as tar:
        # Listing a tar archive decompresses all of it, even the files that we ignore. So stop at
        # the limits for a whole class, which are the largest.
        total = 0
        for count, info in enumerate(tar, 1):
            total += info.size
            if count > CLASS.entries:
                raise _make_count_error(limits)
            if total > CLASS.unpacked:
                raise _make_unpacked_size_error(limits)
        ratio = min(archive.stat().st_size / max(total, 1), 1)
        yield [
            _Entry(
                info.name.replace("\\", "/") + ("/" if info.isdir() else ""),
                info.size,
                info.size * ratio,
                functools.partial(tar.extractfile, info),
                functools.partial(read_link, info) if info.issym() or info.islnk() else None,
            )
            for info in tar
        ]


def _make_size_error(limits: Limits) -> TooMuch:
    return TooMuch(f"The archive is larger than the limit of {limits.packed // MB} MB.")


def _make_count_error(limits: Limits) -> TooMuch:
    return TooMuch(f"The archive has more than the limit of {limits.entries:,} entries.")


def _make_unpacked_size_error(limits: Limits) -> TooMuch:
    return TooMuch(f"The archive unpacks to more than the limit of {limits.unpacked // MB} MB.")


def _require_within(limits: Limits, entries: list[_Entry]) -> None:
    if len(entries) > limits.entries:
        raise _make_count_error(limits)
    if sum(entry.packed_size for entry in entries) > limits.packed:
        raise _make_size_error(limits)
    # The declared sizes can be trusted: zipfile and tarfile never read more than an entry declares.
    if sum(entry.size for entry in entries) > limits.unpacked:
        raise _make_unpacked_size_error(limits)


def _select(entries: list[_Entry], limits: Limits) -> dict[Parts, _Entry]:
    """The archive entries to unpack, keyed by the components of their paths. Links and tool-made
    files such as `__pycache__` are left out."""
    environments = _find_environments([entry.name for entry in entries])
    wanted = {}
    for entry in entries:
        name = entry.name
        parts = [part for part in re.findall(r"[^/]+/?", name) if part != "./"]
        if not parts:  # The top folder itself, as `./` or Dropbox's `/`.
            continue
        if _ABSOLUTE.match(name) or ".." in name.split("/"):
            raise Unreadable(
                f"The archive has a path that leaves its folder: {name[:200]}.", _REPACK
            )
        if f"{name}/".lower().startswith(environments) or any(
            is_clutter(part.rstrip("/")) for part in parts
        ):
            continue
        if entry.read_link:
            if not limits.any_link and _leads_out(name, entry.read_link()):
                raise Unreadable(
                    f"The archive has a link that leaves its folder: {name[:200]}.", _REPACK
                )
        else:
            # Flatten deep folders, since every system limits the length of a path.
            if len(parts) > _DEPTH:
                parts[_DEPTH - 2 : -1] = ["".join(parts[_DEPTH - 2 : -1])]
            wanted[tuple(parts)] = entry
    return wanted


def _find_environments(names: list[str]) -> tuple[str, ...]:
    """The lower-case paths of the folders in an archive that belong to a Python virtual or conda
    environment, such as `venv/lib/`."""
    marks = "|".join(map(re.escape, ENVIRONMENT_MARKS))
    roots = {
        match[1] for name in names if (match := re.match(rf"(|.*/)({marks})(/|$)", name.lower()))
    }
    return tuple(f"{root}{part}/" for root in roots for part in ENVIRONMENT_PARTS)


def _read_zip_name(entry: zipfile.ZipInfo) -> str:
    """Decodes a zip entry's name. This reads the Unicode Path extra field itself, because only some
    versions of Python do."""
    name = entry.orig_filename
    if not entry.flag_bits & 0x800:
        raw, extra = name.encode("cp437"), entry.extra
        while len(extra) >= 4:
            kind, size = struct.unpack_from("<HH", extra)
            field, extra = extra[4 : 4 + size], extra[4 + size :]
            if kind == _UNICODE_PATH and field[:5] == struct.pack("<BL", 1, zlib.crc32(raw)):
                raw = field[5:] or raw
        # macOS writes UTF-8 without setting the UTF-8 flag.
        with contextlib.suppress(UnicodeDecodeError):
            name = raw.decode()
    return name.replace("\\", "/")  # Some Windows tools separate folders with backslashes.


def _leads_out(name: str, target: str) -> bool:
    target = target.replace("\\", "/")
    reached = os.path.normpath(f"{name}/../{target}").replace("\\", "/")
    return bool(_ABSOLUTE.match(target)) or reached.split("/")[0] == ".."


def _assign_paths(entries: list[Parts], into: Path) -> dict[Parts, Path]:
    """Chooses a safe, unique path on disk for each archive entry and each of its parent folders.
    Where a path would be too long, its folders' names are cut to an equal share of the room."""
    below: dict[Parts, list[Parts]] = {}
    for entry in entries:
        for depth in range(1, len(entry) + 1):
            below.setdefault(entry[:depth], []).append(entry[depth - 1 :])
    places: dict[Parts, Path] = {(): into}
    taken: dict[Parts, FileNames] = {}
    for parts, rests in below.items():
        parent, name = places[parts[:-1]], parts[-1].removesuffix("/")
        room = _LONGEST_PATH - len(str(parent))
        if levels := [len(rest) for rest in rests if sum(map(len, rest)) > room]:
            stem, suffix = os.path.splitext(name)  # noqa: PTH122
            share = (room - _FILE_NAME) // (max(levels) - 1) if max(levels) > 1 else room
            name = stem[: max(1, share - 1 - len(suffix[:8]))] + suffix[:8]
        places[parts] = parent / taken.setdefault(parts[:-1], FileNames()).add(name)
    return places
