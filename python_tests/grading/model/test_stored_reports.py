"""Reports that a released version pickled must still load. `report-1.json` holds their expected
values."""

import json
import pickle
from dataclasses import asdict

import pytest
from support import ROOT, command

from boardwork import Fault, Report, RuleResult

STORED = ROOT / "python_tests/stored"


def holds(now, then):
    """Whether the value `now` contains all the stored data in `then`. Extra fields are allowed."""
    if isinstance(then, dict):
        return all(holds(now[name], value) for name, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("protocol", [0, 4])
def test_a_stored_report_opens_whole(protocol):
    report = pickle.loads((STORED / f"report-1-protocol-{protocol}.pickle").read_bytes())
    kinds = [type(it) for it in (report, report.faults[0], report.rules[0])]
    assert kinds == [Report, Fault, RuleResult]
    assert holds(asdict(report), json.loads((STORED / "report-1.json").read_text("utf-8")))
    assert pickle.loads(pickle.dumps(report)) == report


def test_a_stored_report_keeps_its_hints_tests_boards_and_source():
    report = pickle.loads((STORED / "report-1-full.pickle").read_bytes())
    assert holds(asdict(report), json.loads((STORED / "report-1-full.json").read_text("utf-8")))
    page = report._repr_html_()
    assert 'aria-label="your board: x on (0, 3); o on (5, 0), (7, 0), (7, 2), (7, 4)"' in page
    assert "if self._board[old[0]][old[1]] != piece:" in page


def test_a_stored_edition_of_the_pieces_opens():
    output = command("rules", "--rules", STORED / "edition-1-pieces.toml").stdout
    assert output.splitlines()[-1].split()[:2] == ["total", "120"]
