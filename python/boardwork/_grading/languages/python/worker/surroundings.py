"""Sets up the worker process for the student's code: output, randomness, resource limits and the
import path."""

import contextlib
import os
import sys
import warnings
from collections.abc import Callable, Iterable
from importlib.machinery import PathFinder
from typing import Any


def silence() -> None:
    """Discards all that the student's code prints, and its warnings."""
    sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8", errors="replace")  # noqa: SIM115
    warnings.simplefilter("ignore")


def disconnect_standard_streams() -> None:
    """Points file descriptors 0, 1 and 2 at the null device: code may print, or ask for input."""
    for standard in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    silence()


def make_random_repeatable() -> Callable[[], None]:
    """Makes the `random` module deterministic. Returns a function that resets it to the start of
    the same sequence."""
    import random

    seed, seeds = random.Random.seed, random.Random(0)

    def seed_repeatably(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, seeds.getrandbits(64) if a is None else a, version)

    def reset() -> None:
        seeds.seed(0)
        random.seed()

    random.Random.seed = seed_repeatably  # type: ignore[method-assign]
    random.seed = vars(random)["_inst"].seed
    return reset


def set_home(folder: str) -> None:
    """Gives the student's code an empty home folder, in place of the instructor's."""
    os.mkdir(folder)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), folder))
    for name in [name for name in os.environ if name.startswith("XDG_")]:
        del os.environ[name]


def set_limits(memory: int, file_size: int) -> None:
    """Limits the worker's memory and file size. The parent also monitors both, since not every
    system enforces these limits."""
    if sys.platform == "win32":
        return
    import resource

    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: file_size}
    if sys.platform == "linux":
        limits[resource.RLIMIT_DATA] = memory
    for kind, limit in limits.items():
        with contextlib.suppress(ValueError):  # A lower hard limit is already in force.
            resource.setrlimit(kind, (limit, limit))


def set_import_path(path: list[str], later_path: list[str], ours: Iterable[str]) -> None:
    """Puts `path` before the standard library, and `later_path` after it. Then unloads each module
    that the worker imported and that a student's file shadows, such as `queue`, so that the
    student's import gets the student's file."""
    here, sys.path[:1] = sys.path[0], path
    installed = (
        n for n, folder in enumerate(sys.path) if folder.endswith("-packages") and n >= len(path)
    )
    end = next(installed, len(sys.path))
    sys.path[end:end] = later_path
    for name in ours:
        spec = PathFinder.find_spec(name.partition(".")[0], [*path, here])
        if spec and spec.origin and name not in sys.builtin_module_names:
            del sys.modules[name]
