"""Gathers the files of one submission, however it is packed."""

import re
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from boardwork._errors import Unreadable, Unusable
from boardwork._grading.find import archives, files
from boardwork._grading.find.submission import MOST_ARCHIVES, Submission
from boardwork._grading.find.wanted import NOTEBOOK, Wanted
from boardwork._text import FileNames

_ARCHIVE_DEPTH = 2


def read(path: Path, scratch: Path, wanted: Wanted) -> Submission:
    """Reads a submission from a file, a folder or an archive. Nested archives are unpacked if no
    solution is found outside them. Otherwise only an archive of tests, such as `test.zip`, is."""
    if path.is_file() and archives.is_archive(path):
        archives.unpack(path, scratch / "outer/submission")
        path = scratch / "outer/submission"
    if not path.is_dir():
        return _read_named_file(path, wanted)
    found = _read_folder(path, wanted)
    for depth in range(_ARCHIVE_DEPTH):
        has_a_solution = found.has_a_solution()
        inner = [
            archive
            for archive in found.archives
            if not has_a_solution or re.match(r"(?i).*\btests?$", archives.strip_suffixes(archive))
        ]
        if not 0 < len(inner) <= MOST_ARCHIVES:
            break
        found = _open_archives(found, inner, scratch / f"inner{depth}/submission")
    return found


def _read_folder(folder: Path, wanted: Wanted) -> Submission:
    found = Submission(wanted, folder, [file.relative_to(folder) for file in files.walk(folder)])
    for file in found.paths:
        if wanted.is_source(file):
            found.read(file)
    if not found.has_a_solution():
        for file in found.paths:
            if file.suffix.lower() == NOTEBOOK:
                found.read(file)
    return found


def _open_archives(submission: Submission, inner: list[Path], into: Path) -> Submission:
    """Unpacks each nested archive into a folder beside the submission's other files. If there is
    just one archive and no other source file, its contents become the submission."""
    if len(inner) == 1 and not submission.sources:
        archives.unpack(submission.root / inner[0], into)
        return _read_folder(into, submission.wanted)
    into.mkdir(parents=True)
    names, unreadable = FileNames(), dict(submission.unreadable)
    for top in {path.parts[0] for path in submission.paths if path not in inner}:
        names.add(top)
    for path in submission.paths:
        if path in inner:
            try:
                archives.unpack(
                    submission.root / path, into / names.add(archives.strip_suffixes(path))
                )
            except Unusable as error:
                unreadable[path] = error
        elif (
            path in submission.sources
            or (submission.root / path).stat().st_size <= files.SOURCE_LIMIT
        ):
            (into / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(submission.root / path, into / path)
    found = _read_folder(into, submission.wanted)
    found.unreadable |= unreadable
    return found


def _read_named_file(path: Path, wanted: Wanted) -> Submission:
    """Reads the file that the user named, and the files beside it that it refers to, directly or
    indirectly. The rest of the folder is ignored, since it may be unrelated, like Downloads."""
    if not path.is_file():
        raise Unreadable(f"{path.name} is not an ordinary file.", "hand in the file itself")
    beside = sorted(path.parent.iterdir())
    # Use the file's name on disk. The user may have typed it in another letter case.
    if path.name not in [entry.name for entry in beside]:
        path = next((entry for entry in beside if entry.name.lower() == path.name.lower()), path)
    found = Submission(wanted, path.parent, [Path(path.name)], named=Path(path.name))
    waiting = [
        entry for entry in beside if entry.name != path.name and not files.is_clutter(entry.name)
    ]
    for file in found.paths:
        if file != found.named and not wanted.is_source(file):
            continue
        found.read(file)
        for other in [entry for entry in waiting if _refers_to(found, file, entry)]:
            waiting.remove(other)
            try:
                inside = files.walk(other) if other.is_dir() else [other]
            except (Unusable, OSError):
                # The folder is unreadable, or too large to be part of a submission.
                continue
            found.paths += [inner.relative_to(found.root) for inner in inside if inner.is_file()]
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
    own = [path for path in submission.sources if (submission.root / path).resolve() not in theirs]
    found = replace(submission, sources={path: submission.sources[path] for path in own})
    if submission.named is None:
        return found
    kind = submission.wanted.get_kind(submission.named)
    for folder in (submission.root, submission.root / "tests", submission.root / "test"):
        for file in sorted(folder.glob(f"[!.]*{kind.suffix}")):
            path = file.relative_to(submission.root)
            if path in found.sources or file.resolve() in theirs or not file.is_file():
                continue
            size = found.size
            found.read(path)
            is_a_test = path in found.find_tests() or (
                found.parse(path).has_tests and not found.defines(path, *found.wanted.classes)
            )
            if not is_a_test or not _refers_to(found, path, submission.named):
                del found.sources[path]
                found.size = size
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
