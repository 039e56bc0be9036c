"""Rewrites sources so that they compile and run anywhere. Each line keeps its number."""

import re
from collections.abc import Callable, Iterable

from boardwork._grading.languages.java.sources import masked

# Calls of Thread.sleep and of a TimeUnit's sleep, and a static import of the first.
_PAUSE = re.compile(
    r"\b(?:java\.lang\.)?Thread *\.(?: *currentThread *\( *\) *\.)? *sleep\b"
    r"|\b(?:java\.util\.concurrent\.)?(?:TimeUnit *\. *)?(?:[A-Z]*SECONDS|MINUTES) *\. *sleep\b"
)
# Editors add annotations from these packages, which only they have. None changes what code does.
_EDITORS = (
    r"(?:org\.(?:jetbrains|intellij\.lang|jspecify|checkerframework|eclipse\.jdt)|com\.sun\.istack"
    r"|edu\.umd\.cs\.findbugs|(?:javax|jakarta|androidx)\.annotation)(?:\.\w+)*"
)
_IMPORT = re.compile(rf"\bimport\s+{_EDITORS}\.(\w+|\*)\s*;")
_USUAL = ("NotNull", "NonNull", "Nonnull", "Nullable", "Contract", "Unmodifiable")


def tidier(texts: Iterable[str]) -> Callable[[str], str]:
    """A function for each of the texts of one submission."""
    packages = (name for it in texts for name in re.findall(r"\bpackage\s+([^;]+);", masked(it)))
    accented = {
        word for name in packages for word in re.findall(r"[^\s.]+", name) if not word.isascii()
    }

    def tidy(text: str) -> str:
        # A package is a folder, and javac cannot make one with accents in every locale.
        for word in accented:
            plain = "_" + word.encode("punycode").decode().replace("-", "_")
            text = re.sub(rf"(?<!\w){re.escape(word)}(?=\s*[.;])", plain, text)
        return _PAUSE.sub("boardwork.Pause.sleep", _without_annotations(text))

    return tidy


def _without_annotations(text: str) -> str:
    code = masked(text)
    imports = list(_IMPORT.finditer(code))
    names = [name for it in imports for name in (_USUAL if it[1] == "*" else [it[1]])]
    uses = re.finditer(rf"@(?:{'|'.join([_EDITORS, *names])})\b(?:\s*\([^()]*\))?", code)
    for it in [*imports, *uses]:
        text = text[: it.start()] + re.sub(r".", " ", it[0]) + text[it.end() :]
    return text
