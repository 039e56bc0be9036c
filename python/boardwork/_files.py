"""Writes the files that users ask for."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path


def write_atomically(path: Path, data: bytes) -> None:
    """Writes a whole file, or else leaves the existing one as it is."""
    if path.exists() and not path.is_file():  # Such as /dev/stdout, which must not be replaced.
        with _name_in_errors(path):
            path.write_bytes(data)
        return
    target = path.resolve()
    draft = target.with_name(f".boardwork-{os.urandom(8).hex()}")
    try:
        with _name_in_errors(path):
            draft.write_bytes(data)
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()


def require_writable(path: Path) -> None:
    """Raises the error that writing a file would, without changing it."""
    with _name_in_errors(path):
        if path.is_file() or path.is_dir():
            path.open("ab").close()
        elif not path.exists():
            path.open("ab").close()
            path.resolve().unlink()


@contextlib.contextmanager
def _name_in_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OSError(f"cannot write {path}: {error.strerror}") from error
