"""Reads who handed in what from the file that a Gradescope export carries."""

import base64
import contextlib
from pathlib import Path
from typing import Any

from boardwork._errors import UsageError
from boardwork._grading.model.results import Person
from boardwork._grading.model.settings import MB

METADATA = "submission_metadata.yml"
_LIMIT = 20 * MB
"""Parsing the file takes about 48 times its size in memory."""


def read_submitters(metadata: Path) -> dict[str, list[Person]]:
    """By folder. The file is Ruby's YAML, so it is read as nodes, and nothing in it is built."""
    import yaml

    if metadata.stat().st_size > _LIMIT:
        raise UsageError(
            f"{METADATA} is larger than the limit of {_LIMIT // MB} MB; remove it to use the "
            "folders' names"
        )
    with (
        contextlib.suppress(yaml.YAMLError, ValueError, TypeError, AttributeError),
        metadata.open("rb") as file,
    ):
        document: Any = yaml.compose(file, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        return {
            str(folder.value): list(map(_read_person, people.value))
            for folder, entry in document.value
            if (people := _get_field(entry, ":submitters"))
        }
    raise UsageError(
        f"cannot read the students' names from {metadata}; remove it to use the folders' names"
    )


def _get_field(node: Any, key: str) -> Any:
    return next((value for name, value in node.value if name.value == key), None)


def _read_person(node: Any) -> Person:
    name, number, email = (_read_text(_get_field(node, key)) for key in (":name", ":sid", ":email"))
    return Person(name or email or "(no name)", number, email)


def _read_text(node: Any) -> str | None:
    if node is None or node.tag.endswith("null"):
        return None
    is_binary = node.tag.endswith("binary")  # How Ruby writes some names with accents.
    return (
        base64.b64decode(node.value).decode(errors="replace")
        if is_binary
        else str(node.value) or None
    )
