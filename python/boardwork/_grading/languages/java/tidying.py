"""Rewrites Java sources so that they compile anywhere and never sleep."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from boardwork._grading.languages.java import syntax
from boardwork._grading.languages.java.syntax import Edit, JavaFile, insert, replace

# IDEs add annotations such as @NotNull from these packages, which are not installed here. The
# annotations do not affect behaviour, so they are removed.
_EDITOR_PACKAGES = (
    "org.jetbrains.",
    "org.intellij.lang.",
    "org.jspecify.",
    "org.checkerframework.",
    "org.eclipse.jdt.",
    "com.sun.istack.",
    "edu.umd.cs.findbugs.",
    "javax.annotation.",
    "jakarta.annotation.",
    "androidx.annotation.",
)
_EDITOR_ANNOTATIONS = ("NotNull", "NonNull", "Nonnull", "Nullable", "Contract", "Unmodifiable")

_PAUSE = "boardwork.Pause"
_TIME_UNITS = ("NANOSECONDS", "MICROSECONDS", "MILLISECONDS", "SECONDS", "MINUTES")
_SLEEPERS = ("Thread", "currentThread()")
_SYSTEM_CLOCKS = ("currentTimeMillis", "nanoTime")
_DATE_CLASSES = ("Instant", "LocalTime", "LocalDateTime", "ZonedDateTime", "OffsetDateTime")


def tidy(texts: Mapping[Path, str]) -> dict[Path, str]:
    """Rewrites all the sources of one submission: removes IDE annotations, skips sleeps, and makes
    package names ASCII. Line numbers are preserved."""
    files = {path: syntax.parse(text) for path, text in texts.items()}
    packages = {part for file in files.values() for part in file.package.split(".")}
    own = {name for file in files.values() for name in file.declarations.classes}
    return {
        path: file.rewrite(
            [*_drop_annotations(file), *_skip_sleeps(file, own), *_drop_accents(file, packages)]
        )
        for path, file in files.items()
    }


def _drop_accents(file: JavaFile, packages: set[str]) -> Iterator[Edit]:
    """Renames non-ASCII packages to ASCII. A package becomes a folder, and in some locales javac
    cannot create a folder with accents."""
    for name in file.identifiers:
        if name.text in packages and not name.text.isascii():
            yield replace(name, "_" + name.text.encode("punycode").decode().replace("-", "_"))


def _drop_annotations(file: JavaFile) -> Iterator[Edit]:
    imports = [imported for imported in file.imports if imported.name.startswith(_EDITOR_PACKAGES)]
    names = {imported.simple_name for imported in imports}
    if "*" in names:
        names.update(_EDITOR_ANNOTATIONS)
    uses = [
        annotation
        for annotation in file.annotations
        if annotation.name in names or annotation.name.startswith(_EDITOR_PACKAGES)
    ]
    for span in [
        *(imported.span for imported in imports),
        *(annotation.span for annotation in uses),
    ]:
        yield replace(span, " ")


def _skip_sleeps(file: JavaFile, own_classes: set[str]) -> Iterator[Edit]:
    """Redirects each sleep and each clock reading to `Pause.java`, which advances the clocks
    instead of sleeping."""
    for imported in file.imports:
        owner, name = ["", *imported.name.split(".")][-2:]
        if (owner, name) == ("Thread", "sleep") or (owner == "System" and name in _SYSTEM_CLOCKS):
            yield replace(imported.span, f"import static {_PAUSE}.{name};")
    for call in file.calls:
        owner, name = ["", *call.name.removeprefix("new ").split(".")][-2:]
        inside = call.parentheses.start + 1
        if owner in own_classes or name in own_classes:
            continue
        if (owner in _SLEEPERS and name == "sleep") or (
            owner == "System" and name in _SYSTEM_CLOCKS
        ):
            yield replace(call.head, f"{_PAUSE}.{name}")
        elif owner in _TIME_UNITS and name == "sleep":
            yield replace(call.head, f"{_PAUSE}.{name}")
            yield insert(inside, f"java.util.concurrent.TimeUnit.{owner}, ")
        elif owner in _DATE_CLASSES and name == "now" and not call.arguments:
            yield insert(inside, f"{_PAUSE}.clock()")
        elif call.name in ("new Date", "new java.util.Date") and not call.arguments:
            yield insert(inside, f"{_PAUSE}.currentTimeMillis()")
