"""Unpacks a zip, within limits, and under names that every system accepts."""

import os
import re
import shutil
import stat
import struct
import zipfile
import zlib
from pathlib import Path

from boardwork._grading.find.decoding import is_utf8
from boardwork._grading.find.files import (
    CLASS,
    ENVIRONMENT_MARKS,
    ENVIRONMENT_PARTS,
    SUBMISSION,
    Limits,
    is_clutter,
)
from boardwork._grading.model.errors import TooMuch, Unusable, is_the_machines_fault
from boardwork._grading.model.file_names import FileNames
from boardwork._grading.model.settings import MB

Parts = tuple[str, ...]

_UNICODE_PATH = 0x7075
_DEPTH = 20
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")


def unpack(archive: Path, into: Path, limits: Limits = SUBMISSION) -> dict[Path, str]:
    """Unpacks a zip, unless it is too large or reaches outside its folder. Returns the name that
    the zip has for each file and folder."""
    size = archive.stat().st_size
    if size > (CLASS if zipfile.is_zipfile(archive) else limits).packed:
        raise _too_large(limits)
    try:
        with zipfile.ZipFile(archive) as zipped:
            entries = _wanted(zipped, limits)
            _require_within(limits, list(entries.values()))
            into.mkdir(parents=True)
            places = _places(sorted(entries), into)
            for parts, entry in entries.items():
                places[parts].parent.mkdir(parents=True, exist_ok=True)
                if parts[-1].endswith("/"):
                    places[parts].mkdir(exist_ok=True)
                else:
                    with zipped.open(entry) as source, places[parts].open("wb") as target:
                        shutil.copyfileobj(source, target)
    except Unusable:
        raise
    except Exception as error:  # Each compression method has exceptions of its own.
        if is_the_machines_fault(error):
            raise
        reason = error.strerror if isinstance(error, OSError) and error.strerror else error
        if "encrypted" in str(error):
            reason = "it needs a password"
        raise Unusable(f"The zip cannot be unpacked: {reason}.") from None
    return {place: parts[-1].removesuffix("/") for parts, place in places.items() if parts}


def _too_large(limits: Limits) -> TooMuch:
    return TooMuch(f"The zip is larger than the limit of {limits.packed // MB} MB.")


def _require_within(limits: Limits, entries: list[zipfile.ZipInfo]) -> None:
    if len(entries) > limits.entries:
        raise TooMuch(f"The zip has more than the limit of {limits.entries:,} entries.")
    if sum(entry.compress_size for entry in entries) > limits.packed:
        raise _too_large(limits)
    # zipfile never reads more of an entry than it declares.
    if sum(entry.file_size for entry in entries) > limits.unpacked:
        raise TooMuch(f"The zip unpacks to more than the limit of {limits.unpacked // MB} MB.")


def _wanted(zipped: zipfile.ZipFile, limits: Limits) -> dict[Parts, zipfile.ZipInfo]:
    """The entries that are no links and no clutter. The name of a folder ends with a slash."""
    named = [(_name(entry), entry) for entry in zipped.infolist()]
    environments = _environments([name for name, _ in named])
    wanted = {}
    for name, entry in named:
        if _ABSOLUTE.match(name) or ".." in name.split("/"):
            raise Unusable(f"The zip has a path that leaves its folder: {name[:200]}")
        parts = [it for it in re.findall(r"[^/]+/?", name) if it != "./"]
        if f"{name}/".lower().startswith(environments) or any(
            is_clutter(it.rstrip("/")) for it in parts
        ):
            continue
        if stat.S_ISLNK(entry.external_attr >> 16):
            if not limits.any_link and _leads_out(zipped, entry, name):
                raise Unusable(f"The zip has a link that leaves its folder: {name[:200]}")
        elif parts:
            if len(parts) > _DEPTH:  # No system takes a path of any length.
                parts[_DEPTH - 2 : -1] = ["".join(parts[_DEPTH - 2 : -1])]
            wanted[tuple(parts)] = entry
    return wanted


def _environments(names: list[str]) -> tuple[str, ...]:
    """The folders that belong to a Python environment, in lower case."""
    marks = "|".join(map(re.escape, ENVIRONMENT_MARKS))
    homes = {it[1] for name in names if (it := re.match(rf"(|.*/)({marks})(/|$)", name.lower()))}
    return tuple(f"{home}{part}/" for home in homes for part in ENVIRONMENT_PARTS)


def _name(entry: zipfile.ZipInfo) -> str:
    """Only some versions of Python read the field that holds a name in Unicode, so this does."""
    name = entry.orig_filename
    if not entry.flag_bits & 0x800:
        raw, extra = name.encode("cp437"), entry.extra
        while len(extra) >= 4:
            kind, size = struct.unpack_from("<HH", extra)
            field, extra = extra[4 : 4 + size], extra[4 + size :]
            if kind == _UNICODE_PATH and field[:5] == struct.pack("<BL", 1, zlib.crc32(raw)):
                raw = field[5:] or raw
        name = raw.decode() if is_utf8(raw) else name  # macOS writes UTF-8 and does not say so.
    return name.replace("\\", "/")  # As some Windows tools write it.


def _leads_out(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> bool:
    with zipped.open(entry) as link:
        target = link.read(4096).decode(errors="replace").replace("\\", "/")
    reached = os.path.normpath(f"{name}/../{target}").replace("\\", "/")
    return bool(_ABSOLUTE.match(target)) or reached.split("/")[0] == ".."


def _places(entries: list[Parts], into: Path) -> dict[Parts, Path]:
    """Where each entry goes, and each folder above one."""
    places: dict[Parts, Path] = {(): into}
    taken: dict[Parts, FileNames] = {}
    for parts in (entry[:depth] for entry in entries for depth in range(1, len(entry) + 1)):
        if parts not in places:
            names = taken.setdefault(parts[:-1], FileNames())
            places[parts] = places[parts[:-1]] / names.add(parts[-1].removesuffix("/"))
    return places
