"""Finds JUnit's jars: in `--junit`, Debian's packages, the Maven or Gradle cache, or the
submission."""

import contextlib
import os
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from boardwork._errors import UsageError
from boardwork._grading.languages.java import syntax

_DEBIAN = Path("/usr/share/java")
_LATER_API = """
    AutoClose ClassOrderer DisplayNameGeneration DisplayNameGenerator MethodOrderer Named Order
    TestClassOrder TestMethodOrder io/TempDir
"""
_LATER_PARAMS = """
    ParameterizedClass provider/EmptySource provider/FieldSource provider/NullAndEmptySource
    provider/NullSource
"""


@dataclass(frozen=True, eq=False)
class Framework:
    number: int
    packages: tuple[str, ...]
    """The Java packages whose use in a test identifies this version of JUnit."""
    classes: tuple[str, ...]
    """One class from each required jar, used to check that a set of jars is complete."""
    debian: tuple[str, ...]
    """The names of this version's jars in /usr/share/java, without `.jar`."""
    artifacts: tuple[tuple[str, ...], ...]
    """This version's Maven and Gradle artifacts, as group:name. The artifacts in one tuple must all
    have the same version."""
    additions: Mapping[str, str]
    """The names that older releases lack: each class, with those of its members that came later."""


FRAMEWORKS = (
    Framework(
        4,
        ("org.junit", "junit.framework"),
        ("org/junit/runner/JUnitCore", "org/hamcrest/SelfDescribing"),
        ("junit4", "hamcrest", "hamcrest-core", "hamcrest-library"),
        (("junit:junit",), ("org.hamcrest:hamcrest",), ("org.hamcrest:hamcrest-core",)),
        {"org/junit/Assert": "assertThrows", "org/junit/runner/OrderWith": ""},
    ),
    Framework(
        5,
        ("org.junit.jupiter", "org.junit.platform"),
        (
            "org/junit/jupiter/api/Test",
            "org/junit/jupiter/engine/JupiterTestEngine",
            "org/junit/platform/commons/JUnitException",
            "org/junit/platform/engine/TestEngine",
            "org/junit/platform/launcher/Launcher",
            "org/opentest4j/AssertionFailedError",
        ),
        (
            *(f"junit-jupiter-{part}" for part in ("api", "engine", "params")),
            *(f"junit-platform-{part}" for part in ("commons", "engine", "launcher")),
            *("opentest4j", "apiguardian-api", "univocity-parsers", "hamcrest"),
        ),
        (
            (
                *(
                    f"org.junit.jupiter:junit-jupiter-{part}"
                    for part in ("api", "engine", "params")
                ),
                *(
                    f"org.junit.platform:junit-platform-{part}"
                    for part in ("commons", "engine", "launcher")
                ),
            ),
            ("org.opentest4j:opentest4j",),
            ("org.apiguardian:apiguardian-api",),
            ("org.hamcrest:hamcrest",),
        ),
        {
            **{f"org/junit/jupiter/api/{name}": "" for name in _LATER_API.split()},
            **{f"org/junit/jupiter/params/{name}": "" for name in _LATER_PARAMS.split()},
            "org/junit/jupiter/api/Assertions": "assertInstanceOf assertThrowsExactly",
            "org/junit/jupiter/api/Timeout": "threadMode",
            "org/junit/jupiter/params/provider/Arguments": "argumentSet",
            "org/junit/jupiter/params/provider/CsvSource": "textBlock delimiterString nullValues",
            "org/junit/jupiter/params/provider/CsvFileSource": "files useHeadersInDisplayName",
            "org/junit/jupiter/params/provider/ValueSource": "booleans",
        },
    ),
)


def detect_frameworks(texts: Iterable[str]) -> list[Framework]:
    """The versions of JUnit that these sources name. `org.junit.jupiter.api.Test` is JUnit 5's,
    because the longest package that fits decides."""
    owners = {
        f"{package}.": framework for framework in FRAMEWORKS for package in framework.packages
    }
    used = set()
    for file in map(syntax.parse, texts):
        for name in file.qualified_names | file.declarations.imports:
            # A bare `org.junit` is also a prefix of JUnit 5's names.
            is_a_package = name.count(".") == 1
            fitting = [prefix for prefix in owners if f"{name}.".startswith(prefix)]
            if fitting and not is_a_package:
                used.add(owners[max(fitting, key=len)])
    return [framework for framework in FRAMEWORKS if framework in used]


def expand_classpath(classpath: str) -> list[Path]:
    """The jars and folders of a class path. A folder also stands for the jars in it."""
    found = []
    for entry in filter(None, classpath.split(os.pathsep)):
        path = Path(entry.removesuffix("*")).expanduser().absolute()
        if not path.exists():
            raise UsageError(f"--junit names {entry}, and there is no such file or folder")
        found += sorted(path.glob("*.jar")) or [path]
    return found


def find(framework: Framework, classpath: str | None, own: list[Path]) -> list[Path]:
    """The jars of a JUnit version. Those in `classpath` are used if they have any of its classes.
    Otherwise the newest complete set is. `own` are the jars in the submission."""
    named = expand_classpath(classpath or "")
    candidates = (
        [named] if has_any_part(framework, named) else list(_list_candidates(framework, own))
    )
    if complete := [jars for jars in candidates if not _list_missing_classes(framework, jars)]:
        return max(complete, key=lambda jars: _count_api_classes(framework, jars))
    missing = _list_missing_classes(framework, named)
    name = f"JUnit {framework.number}"
    where = (
        "" if classpath is None else f", and --junit has no class {missing[0].replace('/', '.')}"
    )
    raise UsageError(
        f"these tests need {name}{where}. Install it (on Debian and Ubuntu, apt-get install "
        f"junit{framework.number}), or name its jars with --junit CLASSPATH. Maven Central's "
        "junit-platform-console-standalone is one jar with both JUnit 4 and 5."
    )


def _list_candidates(framework: Framework, own: list[Path]) -> Iterator[list[Path]]:
    yield [jar for name in framework.debian if (jar := _DEBIAN / f"{name}.jar").is_file()]
    home = Path(os.path.expanduser("~"))  # noqa: PTH111 (`Path.home` raises if there is none)
    gradle = Path(os.environ.get("GRADLE_USER_HOME") or home / ".gradle")
    for cache in (home / ".m2/repository", gradle / "caches/modules-2/files-2.1"):
        yield [jar for group in framework.artifacts for jar in _find_cached_jars(cache, group)]
    yield own


def _find_cached_jars(cache: Path, artifacts: tuple[str, ...]) -> list[Path]:
    """The jars of these artifacts in a Maven or Gradle cache. It takes the version with the most
    jars, and the newest on a tie. JUnit Platform 1.N counts as the same version as Jupiter 5.N."""
    versions: dict[tuple[int, ...], list[Path]] = {}
    for group, name in (artifact.split(":") for artifact in artifacts):
        for folder in (cache / group / name, cache.joinpath(*group.split("."), name)):
            for jar in sorted(folder.glob(f"*/**/{name}-*[0-9].jar")):
                major, *rest = map(int, re.findall(r"\d+", jar.stem.removeprefix(name)))
                version = (5 if "platform" in name and major == 1 else major, *rest)
                versions.setdefault(version, []).append(jar)
    best = max(versions, key=lambda version: (len(set(versions[version])), version), default=None)
    return list(dict.fromkeys(versions[best])) if best else []


def has_any_part(framework: Framework, jars: list[Path]) -> bool:
    return _count_api_classes(framework, jars) > 0


def _list_missing_classes(framework: Framework, jars: list[Path]) -> list[str]:
    return sorted(set(framework.classes) - _index_classes(jars).keys())


def _count_api_classes(framework: Framework, jars: list[Path]) -> int:
    """A measure of how new a JUnit is. Not every jar states its version, but releases add
    classes."""
    folder = "org/junit/jupiter/" if framework.number == 5 else "org/junit/runner"
    return sum(name.startswith(folder) for name in _index_classes(jars))


def list_lacking_names(frameworks: list[Framework], jars: list[Path]) -> set[str]:
    """The names of JUnit's classes and members that are newer than these jars."""
    classes, lacking = _index_classes(jars), set()
    for framework in frameworks:
        for cls, members in framework.additions.items():
            if cls in classes:
                data = classes[cls].read_bytes()
                lacking |= {member for member in members.split() if member.encode() not in data}
            else:
                lacking |= {cls.rpartition("/")[2]}
    return lacking


def _index_classes(jars: list[Path]) -> dict[str, Path | zipfile.Path]:
    """The class files in these jars and folders, by a name such as `org/junit/Test`."""
    found: dict[str, Path | zipfile.Path] = {}
    for jar in jars:
        found |= {path.relative_to(jar).as_posix(): path for path in jar.rglob("*.class")}
        with contextlib.suppress(OSError, zipfile.BadZipFile):
            root = zipfile.Path(jar)
            found |= {name: root / name for name in root.root.namelist() if name.endswith(".class")}
    return {name.removesuffix(".class"): file for name, file in found.items()}
