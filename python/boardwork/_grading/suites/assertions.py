"""Reads a student's tests to tell which of them have no assertion."""

import re
from collections.abc import Sequence

from boardwork._grading.languages.language import Function

_ASSERTING = ("assert", "fail", "raise", "throw", "expect", "verify")
"""How the name of an assertion starts: `assertEquals`, `pytest.raises`, `@Test(expected = ...)`."""


def is_missing(test_name: str, functions: Sequence[Function]) -> bool:
    """Whether neither a test, nor any of the `functions` that it uses, has an assertion. A test
    whose source is not among them is assumed to have one."""
    # A name is `RookTest.moves(int)` or `test_rook.py::TestRook::test_moves[3]`.
    name = re.split(r"[.:]", re.split(r"[(\[]", test_name)[0])[-1]
    reached = [function for function in functions if function.name == name]
    for function in reached:
        names = {use.rpartition(".")[2] for use in function.uses} | {*function.parameters}
        if any(name.lstrip("_").lower().startswith(_ASSERTING) for name in names):
            return False
        reached += [other for other in functions if other.name in names and other not in reached]
    return bool(reached)
