"""The `Form` of Java."""

import re
from collections.abc import Mapping, Sequence

from boardwork._grading.languages.language import Signature
from boardwork._grading.run.replies import Class


def is_interface(cls: Class) -> bool:
    return cls.kind == "interface"


def undeclared(interface: Class, methods: Sequence[str]) -> list[str]:
    return [name for name in methods if name not in interface.methods]


def color_classes(classes: Mapping[str, Class]) -> list[str]:
    return [name for name, cls in classes.items() if {"BLACK", "WHITE"} <= set(cls.constants)]


def wrong_constructor(cls: Class, colors: Sequence[str]) -> str | None:
    fits = rf"\((int|Integer), (int|Integer), ({'|'.join(map(re.escape, ['Color', *colors]))})\)"
    if any(re.fullmatch(fits, it) for it in cls.constructors):
        return None
    return " or ".join(cls.constructors)


def no_method(name: str) -> str:
    return f"there is no public method {name}."


def wrong_signature(cls: Class, wanted: Signature) -> str | None:
    right = f"{wanted.returns} {wanted.name}({', '.join(wanted.parameters)})"
    declared = [it for it in cls.signatures if f" {wanted.name}(" in it]
    if right in [it.replace("Integer", "int").replace("Boolean", "boolean") for it in declared]:
        return None
    return f"{wanted.name} is declared as `{declared[0]}`. It must be `{right}`."
