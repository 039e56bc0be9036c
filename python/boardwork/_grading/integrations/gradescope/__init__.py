"""Writes the zip that an instructor uploads to Gradescope. `__main__` is what runs there."""

import json
import re
import zipfile
from pathlib import Path
from typing import Any

from boardwork._grading.model.rubric import BOARD_EDITIONS, UsageError
from boardwork._grading.model.settings import Settings

# What fits a run of 10 minutes and 768 MB, with the grader's own process beside the student's.
TIME_LIMIT = 300
CALL_LIMIT = 20
MEMORY_LIMIT = 400
_GLIBC_MINOR = 35  # Ubuntu 22.04
_OLD_MANYLINUX = ("manylinux1_x86_64", "manylinux2010_x86_64", "manylinux2014_x86_64")
_HOW_TO_BUILD = (
    "Take the manylinux x86_64 wheel of a release, or build one on any system, in a clone of "
    "boardwork:\n  rustup target add x86_64-unknown-linux-gnu\n  pip install 'maturin[zig]'\n"
    "  maturin build --release --zig --compatibility manylinux2014 "
    "--target x86_64-unknown-linux-gnu --out dist"
)


def write_zip(wheel: Path, output: Path, choices: dict[str, Any], visibility: str) -> Settings:
    """`choices` are arguments for `Settings`. Returns the settings that the zip holds."""
    defaults: dict[str, Any] = {"rules": "row7", "memory_limit": MEMORY_LIMIT}
    choices = defaults | ({"time_limit": TIME_LIMIT} if choices.get("exhaustive") else {}) | choices
    settings = Settings(**choices)
    for option, value, most in (
        ("--time-limit", settings.seconds, TIME_LIMIT),
        ("--call-limit", settings.call_limit, CALL_LIMIT),
        ("--memory-limit", settings.memory_limit, MEMORY_LIMIT),
    ):
        if value > most:
            raise UsageError(f"{option} can be at most {most}, to fit Gradescope's default limits")
    if problem := _problem_with(wheel):
        raise UsageError(
            f"Gradescope's default image cannot use {wheel.name}: {problem}. {_HOW_TO_BUILD}"
        )
    if output.exists() and output.samefile(wheel):
        raise UsageError("the zip would overwrite the wheel; give it another name")

    here = Path(__file__).parent
    needs_java = "no" if settings.rules in BOARD_EDITIONS else "yes"
    contents: dict[str, str | bytes] = {
        "setup.sh": (here / "setup.sh").read_text().replace("@NEEDS_JAVA@", needs_java),
        "run_autograder": (here / "run_autograder").read_text(),
        "settings.json": json.dumps({"visibility": visibility, "settings": choices}, indent=2),
        wheel.name: wheel.read_bytes(),
    }
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, or the mode would be ignored.
            entry.external_attr = (
                0o100755 if name in ("setup.sh", "run_autograder") else 0o100644
            ) << 16
            archive.writestr(entry, data)
    return settings


def _problem_with(wheel: Path) -> str | None:
    """Why Python 3.10 on Ubuntu 22.04 for x86-64 could not install and import a wheel."""
    if not wheel.is_file():
        raise UsageError(f"there is no file {wheel}")
    tags = re.fullmatch(
        r"boardwork-[\w.!+]+(?:-\d\w*)?-([\w.]+)-([\w.]+)-([\w.]+)\.whl", wheel.name
    )
    if not tags:
        return "that is not the name of a boardwork wheel"
    pythons, abis, platforms = (set(tag.split(".")) for tag in tags.groups())
    if "cp310" not in pythons or not abis & {"abi3", "cp310"}:
        return "it is not for Python 3.10"
    fitting = {f"manylinux_2_{minor}_x86_64" for minor in range(5, _GLIBC_MINOR + 1)}
    if not platforms & {*fitting, *_OLD_MANYLINUX, "linux_x86_64"}:
        return f"it is for {tags[3]}, not for x86-64 Linux with glibc 2.{_GLIBC_MINOR}"
    try:
        with zipfile.ZipFile(wheel) as archive:
            core = archive.read("boardwork/_core.abi3.so")
    except (zipfile.BadZipFile, KeyError):
        return "it does not hold boardwork's compiled core"
    # `pip wheel` writes the tag linux_x86_64, which says nothing about glibc.
    needed = max(map(int, re.findall(rb"GLIBC_2\.(\d+)", core)), default=None)
    if needed is None or needed > _GLIBC_MINOR:
        return f"it was not built for glibc 2.{_GLIBC_MINOR} or older"
    return None
