"""The `Form` of Python, which declares neither interfaces nor types."""

from collections.abc import Sequence

from boardwork._grading.languages.language import Signature
from boardwork._grading.run.replies import Class, Method


def is_interface(cls: Class) -> bool:
    return True


def lacks_constructor(cls: Class) -> bool:
    return not cls.file


def plain_type(name: str) -> str:
    return name


def undeclared(interface: Class, methods: Sequence[str]) -> list[str]:
    return []


def no_method(name: str) -> str:
    return f"there is no method {name}."


def wrong_signature(declared: Sequence[Method], wanted: Signature) -> str | None:
    return None
