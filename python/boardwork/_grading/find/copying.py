"""Copies a submission's files to a scratch folder, where its code can run."""

import shutil
from pathlib import Path

from boardwork._grading.find import archives, files
from boardwork._grading.find.submission import Submission
from boardwork._grading.model.settings import MB

_DATA_LIMIT = 20 * MB
_DATA_FILES = 100


def copy_sources(submission: Submission, into: Path) -> None:
    """Writes the source files, in plain UTF-8, under `into`."""
    for path in submission.sources:
        (into / path).parent.mkdir(parents=True, exist_ok=True)
        (into / path).write_text(submission.sources[path], encoding="utf-8", errors="replace")


def copy_data(submission: Submission, into: Path) -> None:
    """Copies small data files under `into`, first those that the code names in a string."""
    parsed = list(map(submission.parse, submission.sources))
    data = [
        path
        for path in submission.files
        if path not in submission.sources and not archives.is_archive(path)
    ]
    data.sort(key=lambda path: not any(declared.opens(path) for declared in parsed))
    sizes = {path: submission.files[path].stat().st_size for path in data}
    room = _DATA_LIMIT
    for path in [path for path in data if sizes[path] <= files.SOURCE_LIMIT][:_DATA_FILES]:
        if sizes[path] <= room:
            room -= sizes[path]
            (into / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(submission.files[path], into / path)
