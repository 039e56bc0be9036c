"""Checks that each definition that has to be duplicated, such as the protocol's constants, matches
its original."""

import inspect
import re
from importlib.resources import files

import pytest

from boardwork import Fault, _core, grade
from boardwork._grading.assignments import fboard, pieces
from boardwork._grading.languages.python.worker import protocol
from boardwork._grading.model.findings import Findings
from boardwork._grading.model.settings import OPTIONS

NUMBERS = _core._operations() | _core._codes()


def test_the_python_worker_follows_the_protocol():
    copied = {name: value for name, value in vars(protocol).items() if name.isupper()}
    assert copied == NUMBERS | {"PIECES": tuple(_core._piece_names())}


def test_the_java_worker_follows_the_protocol():
    source = (files("boardwork._grading.languages.java") / "worker/Protocol.java").read_text(
        "utf-8"
    )
    copied = {name: int(value) for name, value in re.findall(r"(\w+) = (\d+);", source)}
    assert len(copied) == source.count(" = ") - 1
    assert copied.items() <= NUMBERS.items()
    assert re.findall(r'"(\w+)"', source) == _core._piece_names()


@pytest.mark.parametrize(
    ("assignment", "tested", "form"),
    [
        (
            fboard.FBOARD,
            _core._board_rules("row7"),
            ["import", "private-data", "list-of-lists", "file-name"],
        ),
        (pieces.PIECES, _core._piece_rules(), ["import", "interface"]),
    ],
    ids=["fboard", "pieces"],
)
def test_the_rubrics_have_the_rules_that_the_exams_test(assignment, tested, form):
    for edition in assignment.editions:
        assert sorted(edition.rule_names) == sorted(tested + form)


def test_grade_has_a_keyword_for_each_flag():
    _path, *keywords = inspect.signature(grade).parameters
    assert sorted(keywords) == sorted(name for name in OPTIONS if OPTIONS[name].is_a_flag)


def test_a_fault_under_an_unknown_rule_is_never_a_pass():
    findings = Findings(faults=[Fault("x-move", "It is wrong.")])
    with pytest.raises(LookupError, match="no rule 'x-move'"):
        findings.build_report(fboard.FBOARD.editions[0], "FBoard.py")
