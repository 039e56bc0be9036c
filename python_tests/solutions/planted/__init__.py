"""Correct solutions in which each seeded fault can be planted, and test suites in students' styles.

All of it is model-written, from the assignments and the faults' descriptions, without sight of the
grader. A fault is planted where a student with that style would make the mistake: a check that
stands once is broken there, for all who use it, and a line that is copied is broken in every copy.

In a template, a line `=== path` starts a file. `{{right~key=>wrong~key;key=>wrong}}` is a place
where the text `right` gives way to `wrong` under any of the keys before it. In a style, a key is a
part of one fault's description. In a suite, it is the name of a style that needs other assertions.
"""

import re
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
GROUPS = {"fboard": "FBoard in Python", "python": "pieces in Python", "java": "pieces in Java"}

_MARKER = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)


def _read_marker(marker: str) -> tuple[str, dict[str, str]]:
    """The right text, and the wrong text for each key."""
    right, *choices = marker.split("~")
    pairs = [choice.split("=>") for choice in choices]
    return right, {key.strip(): wrong for keys, wrong in pairs for key in keys.split(";")}


@dataclass(frozen=True)
class Template:
    group: str
    name: str
    text: str

    def list_keys(self) -> set[str]:
        return {key for marker in _MARKER.findall(self.text) for key in _read_marker(marker)[1]}

    def render(self, key: str = "") -> dict[str, str]:
        """The files by relative path, with the key's text at every marker that has the key."""

        def choose(match: re.Match[str]) -> str:
            right, wrong = _read_marker(match[1])
            return wrong.get(key, right)

        _, *parts = re.split(r"^=== (.+)\n", _MARKER.sub(choose, self.text), flags=re.MULTILINE)
        return dict(zip(parts[::2], parts[1::2], strict=True))


def _load(group: str, folder: str) -> list[Template]:
    paths = sorted((HERE / group / folder).glob("*.txt"))
    return [Template(group, path.stem, path.read_text(encoding="utf-8")) for path in paths]


def load_styles(group: str) -> list[Template]:
    return _load(group, "styles")


def load_suites(group: str) -> list[Template]:
    """Each suite is one file, which has the suite's name in its own."""
    return _load(group, "suites")
