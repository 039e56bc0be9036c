"""Reads which students made each submission from the metadata file of a Gradescope export."""

import base64
import contextlib
from pathlib import Path
from typing import Any

from boardwork._errors import UsageError
from boardwork._grading.model.results import Person
from boardwork._grading.model.settings import MB

METADATA = "submission_metadata.yml"
_LIMIT = 20 * MB
"""The largest metadata file that is read, in bytes. Parsing takes about 48 times the file's size in
memory."""


def read_submitters(metadata: Path) -> dict[str, list[Person]]:
    """The students who made each submission, by folder name. The YAML has Ruby's own tags, so it is
    parsed into nodes only, and no objects are constructed."""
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
    is_binary = node.tag.endswith("binary")  # Ruby writes some names with accents as base64.
    return (
        base64.b64decode(node.value).decode(errors="replace")
        if is_binary
        else str(node.value) or None
    )
