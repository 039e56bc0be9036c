"""The `Form` of Java."""

from collections.abc import Sequence

from boardwork._grading.languages.language import Signature
from boardwork._grading.run.replies import Class, Method

_BOXES = {"Integer": "int", "Boolean": "boolean"}


def is_interface(cls: Class) -> bool:
    return cls.kind == "interface"


def lacks_constructor(cls: Class) -> bool:
    return False


def plain_type(name: str) -> str:
    return _BOXES.get(name, name)


def undeclared(interface: Class, methods: Sequence[str]) -> list[str]:
    return [name for name in methods if not interface.named(name)]


def no_method(name: str) -> str:
    return f"there is no public method {name}."


def wrong_signature(declared: Sequence[Method], wanted: Signature) -> str | None:
    signatures = [Signature(it.returns, wanted.name, it.types) for it in declared]
    if wanted in map(_unboxed, signatures):
        return None
    actual, right = _written(signatures[0]), _written(wanted)
    return f"{wanted.name} is declared as `{actual}`. It must be `{right}`."


def _unboxed(signature: Signature) -> Signature:
    returns, *parameters = map(plain_type, (signature.returns, *signature.parameters))
    return Signature(returns, signature.name, tuple(parameters))


def _written(signature: Signature) -> str:
    return f"{signature.returns} {signature.name}({', '.join(signature.parameters)})"
