"""Checks the imports that import-linter cannot see: the layers of the Rust modules, and that the
Python worker imports only the standard library and pytest."""

import ast
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# In each folder, a module may use only those that come after it.
RUST_LAYERS = {
    "src": ["bindings", "grading", "picture", "fboard", "chess", "square"],
    "src/grading/fboard": [
        *("exam", "start", "faults", "other_edition", "seeds", "search"),
        *("oracle", "reading", "data", "scripts", "model"),
    ],
    "src/grading/engine": [
        *("exam", "examples", "verdicts", "judges", "evidence", "experiments", "doubts"),
        *(
            "causes",
            "differences",
            "stuck",
            "comparing",
            "observe",
            "scripts",
            "driver",
            "game",
            "pairing",
            "oracle",
        ),
    ],
}
WORKER = Path("python/boardwork/_grading/languages/python/worker")


def find_rust_violations(folder: Path, layers: list[str]) -> Iterator[str]:
    parent = "::".join(["crate", *folder.parts[1:]])
    for place, layer in enumerate(layers):
        for file in [*folder.glob(f"{layer}.rs"), *folder.glob(f"{layer}/**/*.rs")]:
            depth = len(file.relative_to(folder).parts) - (file.name == "mod.rs")
            prefix = f"(?:{parent}|{'::'.join(['super'] * depth)})"
            text = file.read_text(encoding="utf-8")
            for names in re.findall(rf"\b{prefix}::(\w+|\{{[^;]*)", text):
                for higher in set(re.findall(r"\w+", names)) & set(layers[:place]):
                    yield f"{file} uses {higher}, which is above {layer}"


def find_worker_violations() -> Iterator[str]:
    allowed = {*sys.stdlib_module_names, "pytest"}
    for file in WORKER.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            modules = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom) and node.level == 0:
                modules = [node.module or ""]
            for module in modules:
                if module.partition(".")[0] not in allowed:
                    yield f"{file} imports {module}, which is neither pytest nor standard"


if __name__ == "__main__":
    found = [
        violation
        for name, order in RUST_LAYERS.items()
        for violation in find_rust_violations(Path(name), order)
    ]
    sys.exit("\n".join([*found, *find_worker_violations()]) or None)
