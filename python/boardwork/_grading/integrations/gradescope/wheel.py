"""Whether a wheel suits Gradescope's default image."""

import re
import sys
import zipfile
from pathlib import Path

from packaging.tags import Tag, cpython_tags
from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from boardwork._errors import UsageError

_GLIBC_MINOR = 35  # Ubuntu 22.04
_PLATFORMS = [
    *(f"manylinux_2_{minor}_x86_64" for minor in range(5, _GLIBC_MINOR + 1)),
    *(f"{name}_x86_64" for name in ("manylinux1", "manylinux2010", "manylinux2014", "linux")),
]
_HOW_TO_BUILD = (
    "Build one on any system, in a clone of boardwork"
    ":\n  rustup target add x86_64-unknown-linux-gnu\n  pip install 'maturin[zig]'\n"
    "  maturin build --release --zig --compatibility manylinux2014 "
    "--target x86_64-unknown-linux-gnu --out dist"
)


def require_suitable(wheel: Path) -> None:
    if not wheel.is_file():
        raise UsageError(f"there is no file {wheel}")
    if problem := _find_problem(wheel):
        raise UsageError(
            f"Gradescope's default image cannot use {wheel.name}: {problem}. {_HOW_TO_BUILD}"
        )


def _read_tags(wheel: Path) -> frozenset[Tag]:
    """The compatibility tags in a wheel's file name. Empty if it is not the name of a boardwork
    wheel."""
    try:
        name, _, _, tags = parse_wheel_filename(wheel.name)
    except InvalidWheelFilename:
        return frozenset()
    return tags if name == "boardwork" else frozenset()


def _find_problem(wheel: Path) -> str | None:
    """Why our Python version on Ubuntu 22.04 for x86-64 could not install and import a wheel."""
    tags = _read_tags(wheel)
    if not tags:
        return "that is not the name of a boardwork wheel"
    major, minor = sys.version_info[:2]
    if tags.isdisjoint(cpython_tags((major, minor), [f"cp{major}{minor}"], _PLATFORMS)):
        return (
            f"it is for {min(map(str, tags))}, "
            f"not for Python {major}.{minor} on x86-64 Linux with glibc 2.{_GLIBC_MINOR}"
        )
    try:
        with zipfile.ZipFile(wheel) as archive:
            extension = archive.read("boardwork/_core.abi3.so")
    except (zipfile.BadZipFile, KeyError):
        return "it does not hold boardwork's compiled core"
    # `pip wheel` writes the tag linux_x86_64, which says nothing about glibc.
    needed = max(map(int, re.findall(rb"GLIBC_2\.(\d+)", extension)), default=None)
    if needed is None or needed > _GLIBC_MINOR:
        return f"it was not built for glibc 2.{_GLIBC_MINOR} or older"
    return None
