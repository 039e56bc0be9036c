"""The `Form` of Python, which declares neither interfaces nor types."""

from collections.abc import Mapping, Sequence

from boardwork._grading.languages.language import Signature
from boardwork._grading.run.replies import Class


def is_interface(cls: Class) -> bool:
    return True


def undeclared(interface: Class, methods: Sequence[str]) -> list[str]:
    return []


def color_classes(classes: Mapping[str, Class]) -> list[str]:
    color = classes.get("Color")
    return ["Color"] if color and {"BLACK", "WHITE"} <= set(color.constants) else []


def wrong_constructor(cls: Class, colors: Sequence[str]) -> str | None:
    return None


def no_method(name: str) -> str:
    return f"there is no method {name}."


def wrong_signature(cls: Class, wanted: Signature) -> str | None:
    return None
