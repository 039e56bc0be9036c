"""Reads one submission, however it is packed: lists its files, unpacks them and decodes them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from boardwork._errors import TooMuch, Unreadable, Unusable
from boardwork._grading.find import archives, decoding, files
from boardwork._grading.find.submission import (
    MOST_ARCHIVES,
    Source,
    Submission,
    is_in_other_language,
    refuse_language,
)
from boardwork._grading.find.wanted import NOTEBOOK, Wanted
from boardwork._grading.model.settings import MB
from boardwork._text import FileNames

_ARCHIVE_DEPTH = 2
_TOTAL_LIMIT = 20 * MB


def read(path: Path, scratch: Path, wanted: Wanted) -> Submission:
    """Reads a submission from a file, a folder or an archive."""
    if path.is_file() and archives.is_archive(path):
        archives.unpack(path, scratch / "outer/submission")
        path = scratch / "outer/submission"
    if not path.is_dir():
        return read_named_file(path, wanted)
    return read_files(path, _list_files(path), scratch, wanted)


def read_files(folder: Path, listed: dict[Path, Path], scratch: Path, wanted: Wanted) -> Submission:
    """Reads files as one submission. `listed` is as `Submission.files`. Nested archives are
    unpacked if no solution is found outside them. Otherwise only an archive of tests, such as
    `test.zip`, is."""
    found = _decode_sources(Submission(wanted, folder, listed, {}))
    for depth in range(_ARCHIVE_DEPTH):
        has_a_solution = found.has_a_solution()
        inner = [
            archive
            for archive in found.archives
            if not has_a_solution or re.match(r"(?i).*\btests?$", archives.strip_suffixes(archive))
        ]
        if not 0 < len(inner) <= MOST_ARCHIVES:
            break
        found = _decode_sources(_open_archives(found, inner, scratch / f"inner{depth}/submission"))
    return found


def _list_files(folder: Path, under: str = "") -> dict[Path, Path]:
    return {under / file.relative_to(folder): file for file in files.walk(folder)}


def _open_archives(submission: Submission, inner: list[Path], into: Path) -> Submission:
    """Replaces each nested archive with a folder of its contents. If there is just one archive and
    no other source file, its contents become the submission."""
    if len(inner) == 1 and not submission.sources:
        archives.unpack(submission.files[inner[0]], into)
        return Submission(submission.wanted, into, _list_files(into), {})
    listed = {path: file for path, file in submission.files.items() if path not in inner}
    names, broken = FileNames(), dict(submission.broken_archives)
    for top in {path.parts[0] for path in listed}:
        names.add(top)
    for archive in inner:
        name = names.add(archives.strip_suffixes(archive))
        try:
            archives.unpack(submission.files[archive], into / name)
            listed |= _list_files(into / name, under=name)
        except Unusable as error:
            broken[archive] = error
        files.require_few_entries(len(listed))
    shallowest_first = sorted(listed, key=lambda path: (len(path.parts), path))
    listed = {path: listed[path] for path in shallowest_first}
    return replace(submission, files=listed, broken_archives=broken)


def _decode_sources(submission: Submission) -> Submission:
    """The submission with its source files decoded. Notebooks count as source files only if no
    other file has a solution."""
    paths = list(filter(submission.wanted.is_source, submission.files))
    found = _decode(submission, paths)
    if found.has_a_solution():
        return found
    notebooks = [path for path in submission.files if path.suffix.lower() == NOTEBOOK]
    return _decode(found, paths + notebooks)


def _decode(submission: Submission, paths: Iterable[Path]) -> Submission:
    """The submission with exactly these files as its sources. It reads only those that are new."""
    decoded, size = {}, 0
    for path in paths:
        decoded[path] = submission.decoded.get(path) or _read_source(submission, path)
        size += decoded[path].size
        if size > _TOTAL_LIMIT:
            raise TooMuch(f"The source files exceed the limit of {_TOTAL_LIMIT // MB} MB.")
    return replace(submission, decoded=decoded)


def _read_source(submission: Submission, path: Path) -> Source:
    file, kind = submission.files[path], submission.wanted.get_kind(path)
    try:
        if is_in_other_language(path):
            raise refuse_language([path])
        if path.suffix.lower() == NOTEBOOK and kind.read_notebook:
            text = kind.read_notebook(file, submission.wanted.classes)
            return Source(text, kind.parse(text), min(file.stat().st_size, files.SOURCE_LIMIT))
        data = decoding.read_bytes(file)
    except Unusable as error:
        return Source("", kind.parse(""), error=error)
    text = decoding.decode_source(data, kind)
    return Source(text, kind.parse(text), len(data), data)


def _add_files(submission: Submission, added: Iterable[Path]) -> Submission:
    """The submission with more files from its folder. Those with source code are decoded."""
    new = {file.relative_to(submission.folder): file for file in added if file.is_file()}
    sources = [*submission.sources, *filter(submission.wanted.is_source, new)]
    return _decode(replace(submission, files={**submission.files, **new}), sources)


def read_named_file(path: Path, wanted: Wanted) -> Submission:
    """Reads the file that the user named, and the files beside it that it refers to, directly or
    indirectly. The rest of the folder is ignored, since it may be unrelated, like Downloads."""
    if not path.is_file():
        raise Unreadable(f"{path.name} is not an ordinary file.", "hand in the file itself")
    beside = sorted(path.parent.iterdir())
    # Use the file's name on disk. The user may have typed it in another letter case.
    if path.name not in [entry.name for entry in beside]:
        path = next((entry for entry in beside if entry.name.lower() == path.name.lower()), path)
    named = Path(path.name)
    found = _decode(Submission(wanted, path.parent, {named: path}, {}, named), [named])
    unused = [
        entry for entry in beside if entry.name != path.name and not files.is_clutter(entry.name)
    ]
    waiting = [named]
    for source in waiting:
        for other in [entry for entry in unused if _refers_to(found, source, entry)]:
            unused.remove(other)
            try:
                inside = files.walk(other) if other.is_dir() else [other]
            except (Unusable, OSError):
                # The folder is unreadable, or too large to be part of a submission.
                continue
            found = _add_files(found, inside)
        waiting += list(found.sources)[len(waiting) :]
    return found


def _refers_to(submission: Submission, source: Path, other: Path) -> bool:
    """Whether a source imports another file or folder, uses its class, or names it in a string."""
    declared = submission.parse(source)
    if submission.wanted.is_source(other):
        return other.stem in {*declared.identifiers, *declared.strings} or declared.opens(other)
    return declared.needs(other)


def add_student_tests(submission: Submission, others: Iterable[Path]) -> Submission:
    """The submission with the student's test files. If the user named a single file, this adds the
    test files beside it, or in `tests`, that refer to it. The files in `others` are the
    instructor's, and are always left out."""
    theirs = {path.resolve() for path in others}
    own = [path for path in submission.sources if submission.files[path].resolve() not in theirs]
    found = _decode(submission, own)
    if found.named is None:
        return found
    named, folder = found.named, found.folder
    for place in (folder, folder / "tests", folder / "test"):
        for file in sorted(place.glob(f"[!.]*{found.wanted.get_kind(named).suffix}")):
            if file.resolve() in theirs or not file.is_file():
                continue
            path, more = file.relative_to(folder), _add_files(found, [file])
            is_a_test = path in more.tests or (
                more.parse(path).has_tests and not more.defines(path, *more.wanted.classes)
            )
            if is_a_test and _refers_to(more, path, named):
                found = more
    return found


def looks_like_a_class(submission: Submission) -> bool:
    """Whether a path seems to hold the work of many students: several of its top-level files,
    folders and archives each hold a solution."""
    if submission.named:
        return False
    names = [name for name in submission.wanted.classes if submission.find_defining_files(name)]
    return (
        any(_has_several_solutions(submission, name) for name in names)
        if names
        else len(submission.archives) > MOST_ARCHIVES
    )


def _has_several_solutions(submission: Submission, cls: str) -> bool:
    """Whether the class `cls` seems to be defined by several students. One student may have a few
    old copies beside the solution, and any number of archives beside a `src` folder."""
    paths = submission.find_defining_files(cls) + submission.archives
    parts = [path.parts for path in paths if not files.is_old_copy(path)]
    while len({steps[0] for steps in parts}) == 1 and all(len(steps) > 1 for steps in parts):
        parts = [steps[1:] for steps in parts]
    loose = {steps[0] for steps in parts if not archives.is_archive(Path(steps[-1]))}
    if main := {top for top in loose if re.fullmatch(rf"(?i)src|{cls}([^.]*\.\w+)?", top)}:
        return len(loose - main) > 2
    return len(loose) > 1 or len({steps[0] for steps in parts} - loose) > 2
