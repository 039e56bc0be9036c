"""Finds the packages that the instructor's extra tests import, for `setup.sh` to install."""

import sys
from collections.abc import Collection
from importlib import metadata
from pathlib import Path

from boardwork._errors import UsageError
from boardwork._grading.find.decoding import read_source
from boardwork._grading.find.wanted import Declarations, Wanted
from boardwork._grading.languages.python import PYTHON, syntax

_ALWAYS_THERE = {"", "boardwork", "pytest", "_pytest", *sys.stdlib_module_names}


def list_for(files: Collection[Path], wanted: Wanted) -> list[str]:
    """The requirements of a test's files, such as `hypothesis==6.100.0`, in the versions that are
    installed here. Raises for a module that pip could not install."""
    carried = {
        name for file in files if file.suffix == ".py" for name in (file.stem, file.parent.name)
    }
    found = []
    for file in sorted(file for file in files if file.suffix == ".py"):
        declared = syntax.parse(read_source(file, PYTHON.sources))
        modules = {imported.partition(".")[0] for imported in declared.imports}
        for module in sorted(modules - _ALWAYS_THERE):
            if module not in carried and not _is_the_students(module, declared, wanted):
                found += _pin(module, file.name)
    return found


def _is_the_students(module: str, declared: Declarations, wanted: Wanted) -> bool:
    """Whether a module has the name of one of the assignment's files or classes, or one of those
    classes is imported from it."""
    names = {Path(name).stem.lower() for name in (*wanted.classes, *wanted.file_names)}
    inside = [name.split(".") for name in declared.imports if name.partition(".")[0] == module]
    return module.lower() in names or any(parts[-1] in wanted.classes for parts in inside)


def _pin(module: str, file: str) -> list[str]:
    # Python 3.10's `packages_distributions` misses each package that has no top_level.txt.
    packages = [
        package
        for package in metadata.distributions()
        if any(file.parts[0].partition(".")[0] == module for file in package.files or ())
    ]
    # Only a package that came from a file, a folder or a URL has a direct_url.json.
    if not packages or any(package.read_text("direct_url.json") for package in packages):
        raise UsageError(
            f"{file} imports {module}, which Gradescope would not have. If it is a package, "
            f"install it here with pip, by its name. If it is your own module, put it beside "
            f"{file}. If it is the student's, import their classes by name, as in: "
            "from boardwork import Rook"
        )
    return [f"{package.name}=={package.version}" for package in packages]
