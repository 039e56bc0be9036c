"""Seeded changes to a correct solution that cannot alter what it does.

Each change takes a random generator and the files, as a dictionary of text by relative path.
"""

import io
import sys
import tarfile
from pathlib import PurePosixPath
from random import Random

from solutions import boards, packed, pieces, slips, suites

CORRECT = {
    **{f"fboard {it}": ("row7", {"FBoard.py": text}) for it, text in boards.CORRECT.items()},
    **{
        f"fboard {style} {edition}": (edition, {"FBoard.py": slips.solution(style, edition)})
        for style in slips.STYLES
        for edition in slips.EDITIONS
    },
    "python": ("single-step", {"pieces.py": pieces.CLASSIC}),
    "python tables": ("single-step", {"pieces.py": pieces.TABLES}),
    "python double-step": ("double-step", {"pieces.py": pieces.DOUBLE_STEP}),
    "python modules": ("single-step", pieces.python_package("")),
    "python relative": ("single-step", pieces.python_package(".")),
    "python package": ("single-step", pieces.python_package("chess.")),
    "java": ("single-step", pieces.JAVA),
    "java double-step": ("double-step", pieces.JAVA_DOUBLE_STEP),
}
"""Each correct solution, with its edition."""

_OUR_CODE = [
    *(text for _, files in CORRECT.values() for text in files.values()),
    *suites.java_pieces(4).values(),
    *suites.java_pieces(5).values(),
    *suites.python_pieces().values(),
    *suites.BOARD.values(),
    "import boardwork\nfrom . import FBoard\npackage other;\nThread.sleep(5);",
]
_FOREIGN_TEXT = ["Zoë \u2013 façade", "€ 5", "作者", "Автор", "♔♕♖♗♘♙", "┌─┬─┐" * 9, "a\xa0b"]
_HELPERS = [
    *("Kind", "Kin", "Kings", "Ring", "Rooks", "Rock", "Pawns", "Queens", "Knights", "Bishops"),
    *("Colors", "Colour", "ChessPieces", "Board", "FBoards", "Fboard", "TestBoard", "RookTest"),
    *("Test", "Main", "Piece", "Worker", "Json", "Pause", "Compiler"),
]
_FOLDERS = [
    *("copy", "time", "math", "random", "enum", "abc", "typing", "json", "test", "tests", "old"),
    *("backup", "src", "FBoard", "Rook", "chess", "boardwork", "My Project (2)", "v1.2", "作业"),
    *("hw.zip", "FBoard.py", "submission"),
]
_STANDARD = ("copy", "time", "math", "random", "json")


def _edit_some(rng, files, python, java):
    """Edits one to three files, with the function for their language."""
    chosen = rng.sample(sorted(files), min(len(files), rng.randint(1, 3)))
    return files | {it: (java if it.endswith(".java") else python)(files[it]) for it in chosen}


def _some_code(rng):
    code = rng.choice(_OUR_CODE).replace("\\", "/")
    return f"{rng.choice(_FOREIGN_TEXT)}\n{code}"


def add_comments(rng, files):
    code = _some_code(rng)
    block = f"/*\n{code.replace('*/', '')}\n*/\n"
    java = rng.choice([block, "".join(f"// {line}\n" for line in code.splitlines())])
    python = "".join(f"# {line}\n" for line in code.splitlines())
    return _edit_some(rng, files, lambda text: python + text, lambda text: java + text)


def add_strings(rng, files):
    code = _some_code(rng).replace('"', "'")
    python = f'\n{rng.choice(["", "NOTES = "])}"""\n{code}\n"""\n'
    quoted = code.replace("\n", "\\n")[:2000].rstrip("\\")
    field = f' String NOTES = "{quoted}"; }}\n'

    def java(text):
        return text if "enum " in text else text.rstrip().removesuffix("}") + field

    return _edit_some(rng, files, lambda text: text + python, java)


def add_helper(rng, files):
    """An enum or a class in a file of its own, or a class nested in one."""
    path, name = PurePosixPath(rng.choice(sorted(files))), rng.choice(_HELPERS)
    inner = rng.choice(["FBoard", "Rook", "Pawn", "Color", "Kind"])
    if path.suffix == ".java":
        package = "package chess;\n" if "package chess;" in files[str(path)] else ""
        body = rng.choice([f"enum {name} {{ A }}", f"class {name} {{ class {inner} {{}} }}"])
        return files | {str(path.with_name(f"{name}.java")): package + body}
    body = f"\nclass {name}:\n    class {inner}:\n        pass\n"
    if rng.random() < 0.5:
        return files | {str(path.with_name("helpers.py")): body}
    return files | {str(path): files[str(path)] + body}


def import_standard_modules(rng, files):
    uses = "copy.deepcopy(json.dumps([math.pi, random.random(), time.time()]))"
    python = f"\nimport {', '.join(_STANDARD)}\n{uses}\n"
    return _edit_some(rng, files, lambda text: text + python, lambda text: text)


def move_into_folders(rng, files):
    names = rng.choice([_FOLDERS, _FOLDERS, sorted(sys.stdlib_module_names)])
    return pieces.under("/".join(rng.sample(names, rng.randint(1, 2))), files)


def encode(rng, files):
    def save(text):
        encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "gbk", "cp1251"])
        return text.replace("\n", rng.choice(["\n", "\r\n"])).encode(encoding, "replace")

    return {name: save(text) for name, text in files.items()}


def tarred(files, compression=""):
    """The bytes of a tar archive. A value may also be a `TarInfo`, such as that of a link."""
    with tarfile.open(fileobj=(contents := io.BytesIO()), mode=f"w:{compression}") as archive:
        for name, data in files.items():
            info = data if isinstance(data, tarfile.TarInfo) else tarfile.TarInfo()
            raw = b"" if data is info else data if isinstance(data, bytes) else data.encode()
            info.name, info.size = name, len(raw)
            archive.addfile(info, io.BytesIO(raw))
    return contents.getvalue()


def pack(rng, files):
    suffix = rng.choice(["zip", "zip", "tar", "tar.gz", "tar.bz2", "tar.xz"])
    if suffix == "zip":
        return {"work.zip": packed(rng.choice([{}, {"/": ""}]) | files)}
    return {f"work.{suffix}": tarred(pieces.under(".", files), suffix[4:])}


_CHANGES = (
    add_comments,
    add_strings,
    add_helper,
    import_standard_modules,
    move_into_folders,
    encode,
    pack,
)


def disguise(solution, seed):
    """One of the `CORRECT` solutions after some random harmless changes, and a name for its top
    folder."""
    rng, (_, files) = Random(f"{solution} {seed}"), CORRECT[solution]
    for change in _CHANGES:
        if rng.random() < 0.7:
            files = change(rng, files)
    return rng.choice(_FOLDERS), files
