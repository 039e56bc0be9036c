"""Keeps each submission's findings in a folder, so that a later run need not run its code.

An entry is a JSON file. Its name is a hash of everything that the findings depend on, and that
leaves out the points: those are applied to the findings afterwards. Which files the
instructor's tests depend on shows only when they run, so the entry itself lists those.
"""

import contextlib
import hashlib
import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from boardwork._files import write_atomically
from boardwork._grading.find import files, gathering
from boardwork._grading.find.own_output import is_ours
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.java import JAVA, jdk
from boardwork._grading.model.edition import Edition, Rules, get_file
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.settings import Settings
from boardwork._grading.suites import junit


class _Entry(msgspec.Struct):
    boardwork_cache: str
    """A checksum of the entry's name and its findings."""
    findings: msgspec.Raw


def _hash(parts: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(
            hashlib.sha256(part if isinstance(part, bytes) else ascii(part).encode()).digest()
        )
    return digest.hexdigest()


def _list_software() -> list[object]:
    """Our own files, Python's version, and the packages that a submission or test could import."""
    own = Path(__file__).parents[1].rglob("*.*")
    packages = (path.name for folder in sys.path for path in Path(folder).glob("*.dist-info"))
    return [
        *(path.read_bytes() for path in sorted(own) if path.suffix != ".pyc" and path.is_file()),
        sys.version,
        sorted(set(packages)),
    ]


class Cache:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self._folder, self._settings = folder, settings
        self.errors: list[OSError] = []
        """Errors from writing entries. They are raised later, so that the grades are not lost."""
        rules = settings.rules
        jars = junit.expand_classpath(settings.junit or "") if settings.runs_tests else []
        self._common = _hash(
            [
                *_list_software(),
                get_file(rules).identity if isinstance(rules, Rules) else None,
                (settings.exhaustive, settings.runs_tests),
                [float(limit) for limit in settings.list_limits()],
                [str(Path(file).absolute()) for file in settings.extra_tests],
                [(jar, files.hash_path(jar)) for jar in jars],
            ]
        )

    def fetch(
        self, student: str, submission: Submission, edition: Edition, grade: Callable[[], Findings]
    ) -> Findings:
        """The kept findings for a student's submission, or else those of `grade`, which are then
        kept. Two students never share an entry, even if their files are the same."""
        key = self._make_key(student, submission, edition)
        file = self._folder / f"{key[:32]}.json"
        findings = _read_entry(file, key)
        if findings is None or not self._is_current(findings):
            findings = grade()
            if not findings.is_disturbed and not findings.untried:
                self._write_entry(file, key, findings)
        return findings

    def _is_current(self, findings: Findings) -> bool:
        if findings.lacks_hints and self._settings.line_hints:
            return False
        read = findings.other_files.items()
        return all(files.hash_path(Path(path)) == checksum for path, checksum in read)

    def _make_key(self, student: str, submission: Submission, edition: Edition) -> str:
        if self._settings.runs_tests:
            submission = gathering.add_student_tests(submission, [])
        # The cache or an output file may lie in the submission's folder.
        listed = {path: file for path, file in submission.files.items() if not is_ours(file)}
        return _hash(
            [
                (self._common, student, edition.based_on, submission.named),
                [(path.as_posix(), files.hash_path(file)) for path, file in sorted(listed.items())],
                list(map(str, submission.errors)),
                jdk.describe_version() if submission.code(JAVA.sources) else None,
            ]
        )

    def _write_entry(self, file: Path, key: str, findings: Findings) -> None:
        data = json.dumps(msgspec.to_builtins(findings)).encode()
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            write_atomically(
                file, msgspec.json.encode(_Entry(_hash([key, data]), msgspec.Raw(data)))
            )
        except OSError as error:
            self.errors.append(error)


def _read_entry(file: Path, key: str) -> Findings | None:
    """None if there is no entry, or if it is damaged or was made for something else."""
    with contextlib.suppress(OSError, ValueError, RecursionError, msgspec.MsgspecError):
        entry = msgspec.json.decode(file.read_bytes(), type=_Entry)
        if entry.boardwork_cache == _hash([key, bytes(entry.findings)]):
            return msgspec.convert(json.loads(bytes(entry.findings)), Findings)
    return None
