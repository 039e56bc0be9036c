"""Compiles a Java submission in a scratch folder, and starts a worker on it."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from pathlib import Path

from boardwork._errors import NotGraded
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.java import jdk, syntax, tidying
from boardwork._grading.languages.language import Program, make_loading_fault
from boardwork._grading.model.report import Fault, SourceLine
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.replies import Place
from boardwork._grading.run.subject import Subject
from boardwork._grading.run.worker import Launch
from boardwork._text import join_names, printable

OVERHEAD_MB = 256
_TRACES = ("-XX:-OmitStackTraceInFastThrow", "-XX:MaxJavaStackTraceDepth=12")


def load(
    submission: Submission, sources: list[Path], scratch: Path, settings: Settings
) -> AbstractContextManager[Program]:
    texts = {path: submission.sources[path] for path in sources}
    return load_texts(submission, texts, scratch, settings)


@contextmanager
def load_texts(
    submission: Submission, texts: dict[Path, str], scratch: Path, settings: Settings
) -> Iterator[Program]:
    """Compiles these texts of the submission's files, and starts a worker. Yields a program with
    the classes that compile, and faults for the files that do not."""
    base, sources = scratch / "run", list(texts)
    errors, bad_imports = compile_sources(base, texts, ["Worker.java", "Returns.java"], settings)
    if ours := [error for error in errors if error.source >= len(sources)]:
        raise NotGraded(f"the Java compiler failed on boardwork's own code: {ours[0].message}")
    names = list_class_names(base / "classes", submission)

    def command(copy: Path, exchange: Path, _skip: list[Place]) -> list[str]:
        java = [*jdk.make_java_command(int(settings.memory_limit)), *_TRACES]
        classes, file = (jdk.spell_path(path, copy) for path in (base / "classes", exchange))
        return [*java, "-cp", classes, "boardwork.Worker", file, *names]

    (scratch / "empty").mkdir()
    with Subject(
        Launch(scratch / "empty", Path(), command, OVERHEAD_MB), scratch, settings
    ) as subject:
        outline = subject.load()
        slips = (
            _describe_bad_import(submission, sources[error.source], error) for error in bad_imports
        )
        faults = [*_describe_errors(submission, sources, errors), *slips][:10]
        yield Program(subject, outline.index_classes() if outline else {}, faults)


def compile_sources(
    base: Path,
    texts: dict[Path, str],
    ours: list[str],
    settings: Settings,
    libraries: Sequence[str] = (),
    tests: int = 0,
) -> tuple[list[jdk.CompileError], list[jdk.CompileError]]:
    """Compiles the student's `texts`, and the worker's source files named in `ours`, into
    `base`/classes. The first `tests` entries of `texts` are test files.

    Returns two lists: the compile errors, and the errors in unused imports that were removed.
    """
    paths, texts = list(texts), tidying.tidy(texts)
    # Numbered folders keep the spaces and accents in folder names away from the compiler.
    copies = [
        f"{'tests' if n < tests else 'sources'}/{n}/{path.name}" for n, path in enumerate(paths)
    ]
    bad_imports: list[jdk.CompileError] = []
    while True:
        base.mkdir()
        for copy, text in zip(copies, texts.values(), strict=True):
            (base / copy).parent.mkdir(parents=True)
            (base / copy).write_text(text, encoding="utf-8", errors="replace")
        errors = jdk.compile_what_compiles(base, [*copies, *ours], settings, libraries)
        repaired = {
            error: shorter
            for error in errors
            if tests <= error.source < len(paths)
            if (shorter := _remove_unused_imports(texts[paths[error.source]], error.line))
        }
        if not repaired:
            failing = {error.source for error in errors}
            # A class that is missing now shows that a wildcard import was in use after all.
            removed = {error.source: error for error in bad_imports}
            errors = [removed.get(it.source, it) if it.missing else it for it in errors]
            return errors, [error for error in bad_imports if error.source not in failing]
        texts |= {paths[error.source]: text for error, text in repaired.items()}
        # An import that fails only in a later round refers to a class that was dropped for its own
        # errors, so do not report that import.
        bad_imports += [error for error in repaired if error.round == 0]
        shutil.rmtree(base)


def _remove_unused_imports(text: str, error_line: int) -> str | None:
    """The source without its unused imports, or None if the compile error is not on an unused
    import. Only the compiler can tell whether `import a.*` is used, so a wildcard import is removed
    only if the error is on its line."""
    file = syntax.parse(text)
    unused = [imported for imported in file.imports if not file.is_used(imported)]
    if not any(error_line in imported.lines for imported in unused):
        return None
    removed = [
        imported
        for imported in unused
        if imported.simple_name != "*" or error_line in imported.lines
    ]
    return file.rewrite(syntax.replace(imported.span, " ") for imported in removed)


def list_class_names(folder: Path, submission: Submission) -> list[str]:
    """The names of the student's compiled classes, except anonymous ones. Of two classes with one
    name a worker takes the first, so nested classes and namesakes come last."""
    compiled = sorted(path.relative_to(folder) for path in folder.rglob("*.class"))
    names = [
        ".".join(path.with_suffix("").parts) for path in compiled if path.parts[0] != "boardwork"
    ]
    named = [name for name in names if name.isascii() and not re.search(r"\$\d", name)]
    counts = Counter(name.rpartition(".")[2] for name in named)
    namesakes = {
        f"{syntax.parse(submission.sources[path]).package}.{name}".lstrip(".")
        for name, count in counts.items()
        if count > 1
        for path in submission.find_namesakes(name)
    }
    return sorted(named, key=lambda name: ("$" in name, name in namesakes))[:200]


def _describe_bad_import(submission: Submission, path: Path, error: jdk.CompileError) -> Fault:
    location = submission.line(path, error.line)
    message = (
        f"{location.place} does not compile: {printable(error.message[:300])}. Nothing uses that "
        "import, so delete it. The rest was graded without it."
    )
    return make_loading_fault(message, location)


def _describe_errors(
    submission: Submission, sources: list[Path], errors: list[jdk.CompileError]
) -> Iterator[Fault]:
    """Yields one fault for each cause of compile errors. All the files that need the same missing
    class share one fault."""
    by_cause: dict[object, list[jdk.CompileError]] = {}
    for error in errors:
        by_cause.setdefault(error.missing or error, []).append(error)
    for error, *others in by_cause.values():
        earlier = [
            submission.parse(sources[other.source]) for other in errors if other.round < error.round
        ]
        gone = {name for file in earlier for name in file.classes | file.nested_classes}
        location = submission.line(sources[error.source], error.line)
        # Report nothing for a file that fails only because it uses a class which did not compile.
        if gone.isdisjoint(re.findall(r"\w+", error.message)):
            cause = printable(error.message[:300])
            message = f"{location.place} does not compile with Java {error.java}: {cause}."
            if others:
                names = join_names(
                    printable(sources[failure.source].name) for failure in [error, *others]
                )
                message = (
                    f"There is no class {printable(str(error.missing))}, so {names} do not compile."
                )
            is_an_import = location.code.startswith("import ")
            fault = make_loading_fault(message, location, cause if is_an_import else None)
            slips = tuple(_find_typed_constructors(submission, sources[error.source]))
            yield replace(fault, lines=slips or fault.lines)


def _find_typed_constructors(submission: Submission, path: Path) -> Iterator[SourceLine]:
    """`public void Rook(...)` is a method, and javac then reports an error on another line."""
    for method in syntax.parse(submission.sources[path]).methods:
        if method.name == method.owner and method.returns:
            why = f"A constructor has no return type. Delete {printable(method.returns)}."
            yield SourceLine(submission.line(path, method.line).file, method.line, why)


def name_missing_package(fault: Fault) -> str | None:
    match = re.fullmatch(r"package (\w+)([\w.]*) does not exist", fault.actual or "")
    return match[1] + match[2] if match and match[1] != "java" else None
