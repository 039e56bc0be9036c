"""Says why a submission has no solution, and what is wrong with how its files were saved."""

from collections.abc import Sequence
from pathlib import Path

from boardwork._errors import Unreadable, Unusable
from boardwork._grading.find.submission import (
    MOST_ARCHIVES,
    Submission,
    abbreviate_paths,
    is_in_other_language,
    refuse_language,
)
from boardwork._grading.find.wanted import NOTEBOOK


def make_missing_error(submission: Submission, what: str) -> Unusable:
    """The error for a submission that lacks `what`. It lists the files that were found, or
    explains why some could not be read."""
    if submission.errors:
        return submission.errors[0]
    if len(submission.archives) > MOST_ARCHIVES:
        cause = f"Cannot tell which archive is meant: {abbreviate_paths(submission.archives)}."
        return Unreadable(cause, "keep only the one that is meant")
    paths = list(submission.files)
    holds = f"It holds {abbreviate_paths(paths)}." if paths else "It is empty."
    return Unusable(f"Found no {what}. {holds}")


def find_unread(submission: Submission) -> Unreadable | None:
    """An error for the files that were not read as source code, since any of them might hold
    a solution. None if there are no such files."""
    for error in submission.errors:
        if isinstance(error, Unreadable):
            return error
    if foreign := list(filter(is_in_other_language, submission.files)):
        return refuse_language(foreign)
    unread = [path for path in submission.files if path not in submission.sources]
    if not submission.files:  # There may still be a link, or a folder such as `.git`.
        unread = [Path(entry.name) for entry in submission.folder.iterdir()]
    if not unread:
        return None
    cause = f"Found no solution, and cannot read {abbreviate_paths(unread)} as source code."
    return Unreadable(cause, "hand in the source file, with its usual name")


def describe_files(submission: Submission, paths: Sequence[Path]) -> list[str]:
    """Notes on how these files were saved, and on each archive that could not be opened."""
    notes = [
        f"{path.as_posix()} was passed over. {error}"
        for path, error in submission.broken_archives.items()
    ]
    notes += [
        f"{path.as_posix()} was read as one file of its code cells, and lines count from there."
        " A cell that Jupyter would reject is left out."
        for path in paths
        if path.suffix.lower() == NOTEBOOK
    ]
    notes += [
        f"{submission.wanted.get_kind(path).reader} itself would refuse {path.as_posix()} as it is "
        "saved. It was graded all the same; save it as plain UTF-8, without a byte-order mark "
        "or no-break spaces."
        for path in paths
        if _is_saved_wrongly(submission, path)
    ][:10]
    return notes


def _is_saved_wrongly(submission: Submission, path: Path) -> bool:
    """Whether a source file parses after our lenient decoding, although Python or javac would
    reject it as it was saved."""
    source = submission.decoded[path]
    if source.saved is None or source.declarations.error:
        return False
    return not submission.wanted.get_kind(path).accepts(source.saved)
