"""Unpacks a zip, within limits."""

import os
import re
import shutil
import stat
import zipfile
from pathlib import Path, PurePosixPath

from boardwork._grading.find.decoding import is_utf8
from boardwork._grading.find.files import SUBMISSION, Limits, is_clutter
from boardwork._grading.model.errors import TooMuch, Unusable, is_the_machines_fault
from boardwork._grading.model.settings import MB


def unpack(archive: Path, into: Path, limits: Limits = SUBMISSION) -> Path:
    """Unpacks a zip, unless it is too large or reaches outside its folder."""
    if archive.stat().st_size > limits.packed:
        raise TooMuch(f"The zip is larger than the limit of {limits.packed // MB} MB.")
    try:
        with zipfile.ZipFile(archive) as zipped:
            entries = zipped.infolist()
            if len(entries) > limits.entries:
                raise TooMuch(f"The zip has more than the limit of {limits.entries:,} entries.")
            # zipfile never reads more of an entry than it declares.
            if sum(entry.file_size for entry in entries) > limits.unpacked:
                raise TooMuch(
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
        if is_the_machines_fault(error):
            raise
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
        name = name.encode("cp437").decode() if is_utf8(name.encode("cp437")) else name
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
