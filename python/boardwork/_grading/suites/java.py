"""Compiles the student's JUnit tests, with a copy of the pieces whose answers can be changed."""

import itertools
import os
import re
import shutil
from pathlib import Path

from boardwork._errors import Untried, UsageError
from boardwork._grading.find import copying
from boardwork._grading.find.submission import Submission
from boardwork._grading.languages.java import JAVA, build, jdk, syntax
from boardwork._grading.languages.language import Solution
from boardwork._grading.model.settings import Settings
from boardwork._grading.run.replies import Place
from boardwork._grading.run.worker import Launch
from boardwork._grading.suites import hooks, junit
from boardwork._grading.suites.runner import PreparedTests
from boardwork._text import printable

ADVICE = "A test is a method with JUnit's @Test."


def prepare_own(
    solution: Solution, has_faults: bool, scratch: Path, settings: Settings
) -> PreparedTests:
    submission, base = solution.submission, scratch / "run"
    paths = _select_test_files(submission)
    prepared = {path: _prepare_test_file(path, solution, has_faults) for path in paths}
    tests = {path: text for path, (text, _) in prepared.items()}
    code = {
        path: hooks.make_deterministic(submission.sources[path])
        for path in solution.files
        if path not in tests
    }
    code = {path: hooks.instrument(text, solution.subject.aliases) for path, text in code.items()}
    frameworks = junit.detect_frameworks(tests.values())
    libraries = _find_libraries(submission, frameworks, scratch, settings)
    adapters = [f"JUnit{framework.number}" for framework in frameworks]
    texts = tests | code
    errors = _compile(base, texts, len(tests), adapters, libraries, settings) if tests else []
    if failing := [list(texts)[error.source] for error in errors if error.source >= len(tests)]:
        _require_own_errors(failing, solution, scratch / "plain", settings)
    parsed = [syntax.parse(text).declarations for text in tests.values() if frameworks]
    declared = {name for file in parsed for name in file.classes}
    compiled = build.list_class_names(base / "classes", submission)
    units = [name for name in compiled if name.rpartition(".")[2].partition("$")[0] in declared]

    project, resources = _copy_data(submission, list(texts), scratch / "data")

    def command(copy: Path, _exchange: Path, _skip: list[Place]) -> list[str]:
        paths = [base / "classes", base / "worker", *map(Path, libraries)]
        paths += [copy / folder for folder in resources]
        classes, *entries = (jdk.spell_path(path, copy / project) for path in paths)
        path = os.pathsep.join(entries)
        java = [*jdk.make_java_command(int(settings.memory_limit)), "-ea", "-cp", path]
        return [*java, "boardwork.Tester", classes, ",".join(adapters), *units]

    launch = Launch(scratch / "data", project, command, build.OVERHEAD_MB)
    left_out = [sentence for _, sentences in prepared.values() for sentence in sentences]
    errors = [error for error in errors if error.source < len(paths)]
    lacking = junit.list_lacking_names(frameworks, list(map(Path, libraries))) if errors else set()
    untried = []
    for error in errors:
        path = paths[error.source]
        location = submission.line(path, error.line)
        what = f"{path.stem}.{error.member}" if error.member else "A part of the tests"
        if too_new := sorted(lacking.intersection(re.findall(r"\w+", location.code))):
            why = f"our JUnit is too old for {too_new[0]} ({location.place})"
            untried.append(printable(f"{what} was not tried, because {why}."))
        else:
            cause = f"{location.place}, with Java {error.java}: {error.message[:200]}"
            left_out.append(printable(f"{what} does not compile, so it catches nothing ({cause})."))
    return PreparedTests(launch, [unit.rpartition(".")[2] for unit in units], left_out, untried)


def _copy_data(submission: Submission, sources: list[Path], into: Path) -> tuple[Path, list[Path]]:
    """Copies the submission's data files. Returns the project's folder, in which an IDE or Maven
    would run the tests, and the folders that those would search for a class's resources."""
    into.mkdir()
    copying.copy_data(submission, into)
    for stale in into.rglob("*.class"):
        stale.unlink()
    roots = []
    for path in sources:
        package = syntax.parse(submission.sources[path]).package.split(".")
        is_in_place = list(path.parent.parts[-len(package) :]) == package
        roots.append(path.parents[len(package)] if is_in_place else path.parent)
    roots += [folder.relative_to(into) for folder in sorted(into.rglob("resources"))]
    parts = roots[0].parts if roots else ()
    project = Path(*itertools.takewhile(lambda part: part not in ("src", "test", "tests"), parts))
    (into / project).mkdir(parents=True, exist_ok=True)
    return project, list(dict.fromkeys(roots))


def _compile(
    base: Path,
    texts: dict[Path, str],
    tests: int,
    adapters: list[str],
    libraries: list[str],
    settings: Settings,
) -> list[jdk.CompileError]:
    """Compiles the student's files with the test worker, and returns their errors. The first
    `tests` entries of `texts` are test files."""
    ours = [f"{name}.java" for name in ("Tester", "Seeded", "Oracle", "FixedRandom", *adapters)]
    errors, _ = build.compile_sources(base, texts, ours, settings, libraries, tests)
    if unfit := [error for error in errors if error.source >= len(texts)]:
        raise UsageError(f"this version of JUnit is not one that works: {unfit[0].message}")
    # The student's classes get a new class loader for each run, so move the worker's classes to a
    # separate folder.
    (base / "worker").mkdir()
    (base / "classes/boardwork").rename(base / "worker/boardwork")
    return errors


def _require_own_errors(
    failing: list[Path], solution: Solution, folder: Path, settings: Settings
) -> None:
    """Raises Untried if a file compiles as the student wrote it, but not after we instrument it.
    The student's tests must not lose points for that."""
    texts = {path: solution.submission.sources[path] for path in solution.files}
    errors, _ = build.compile_sources(folder, texts, [], settings)
    failed_anyway = {solution.files[error.source] for error in errors}
    if spoilt := [path for path in failing if path not in failed_anyway]:
        raise Untried(
            "The tests were not run, because no fault could be seeded in "
            f"{printable(spoilt[0].name)}. To finish the grade, judge them by hand."
        )


def _prepare_test_file(path: Path, solution: Solution, has_faults: bool) -> tuple[str, list[str]]:
    """Rewrites a test file for running. Returns its text, and a message for each test that was
    disabled. A JUnit 4 test that is static or not public is disabled, or JUnit would reject its
    whole class."""
    text = hooks.make_deterministic(solution.submission.sources[path])
    file, edits, sentences = syntax.parse(text), [], []
    is_junit_5 = any(framework.number == 5 for framework in junit.detect_frameworks([text]))
    for method in () if is_junit_5 else file.methods:
        marks = [
            annotation.span for annotation in method.annotations if annotation.simple_name == "Test"
        ]
        if marks and ("public" not in method.modifiers or "static" in method.modifiers):
            edits += [syntax.replace(mark, " ") for mark in marks]
            why = "JUnit 4 runs only methods that are public and not static"
            sentences.append(
                printable(f"{path.stem}.{method.name} catches nothing, because {why}.")
            )
    text = file.rewrite(edits)
    if has_faults:
        text = hooks.intercept_constructors(text, solution.subject.aliases)
    return text, sentences


def _select_test_files(submission: Submission) -> list[Path]:
    """The student's Java test files. If a test class has several copies, only the best-ranked is
    kept."""
    by_class: dict[tuple[str, ...], Path] = {}
    for path in sorted(submission.list_test_files(JAVA.sources), key=submission.rank):
        by_class.setdefault((syntax.parse(submission.sources[path]).package, path.name), path)
    return sorted(path for path in by_class.values() if path.name != "module-info.java")


def _find_libraries(
    submission: Submission, frameworks: list[junit.Framework], scratch: Path, settings: Settings
) -> list[str]:
    """The class path for the tests: JUnit's jars, and then any jars that the student handed in."""
    handed_in = [file for path, file in submission.files.items() if path.suffix.lower() == ".jar"]
    found = [
        jar for framework in frameworks for jar in junit.find(framework, settings.junit, handed_in)
    ]
    jars = [jar.absolute() for jar in dict.fromkeys([*found, *handed_in])]
    if settings.user:  # The student's account may be unable to read the jars, so copy them.
        jars = [Path(shutil.copyfile(jar, scratch / f"{n}.jar")) for n, jar in enumerate(jars)]
    return list(map(str, jars))
