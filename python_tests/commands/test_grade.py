"""The command line and the pytest plugin, for one submission."""

import json

import pytest
from solutions import boards, write
from support import command, python

from boardwork._grading.assignments import EDITIONS


@pytest.fixture
def faulty(tmp_path):
    return write(
        tmp_path, {"FBoard.py": "print('noise')\n" + boards.faulty("negative target wraps")}
    )


def test_json_is_all_that_is_printed(faulty):
    result = command("grade", faulty, "--format", "json")
    (report,) = json.loads(result.stdout)["submissions"]
    assert (result.returncode, result.stderr) == (1, "")
    assert [report[key] for key in ("path", "passed", "score", "max_score")] == [
        str(faulty),
        False,
        93,
        100,
    ]
    assert (
        report["faults"][0]["reproduce"] == "fb = FBoard()\nassert fb.move_o(7, 0, 6, -1) is False"
    )


def test_a_pass_exits_with_0_even_beside_a_module_named_like_one_of_pythons(faulty):
    write(faulty, {"random.py": "raise SystemExit(9)"})
    result = command("grade", ".", "--points", "off-board-target=0", cwd=faulty)
    assert result.returncode == 0
    assert result.stdout.splitlines()[-1] == "PASSED: 93 of 93 points"


def test_gradescope_format_has_one_text_test_for_each_rule(faulty):
    results = json.loads(command("grade", faulty, "--format", "gradescope").stdout)
    assert results["score"] == sum(test["score"] for test in results["tests"]) == 93
    assert len(results["tests"]) == len(EDITIONS["row7"].rules)
    assert {it["output_format"] for it in [results, *results["tests"]]} == {"text"}
    (failed,) = [test for test in results["tests"] if test["status"] == "failed"]
    assert "move_o(7, 0, 6, -1)" in failed["output"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "no file or folder nowhere"),
        ([".", "--points", "strat=1"], "no rule 'strat'"),
        ([".", "--points", "start"], "RULE=N"),
        ([".", "--points", "start=-1"], "from 0"),
        ([".", "--time-limit", "nan"], "time limit"),
        ([".", "--jobs", "0"], "--jobs"),
        ([".", "--rules", "chess"], "single-step"),
    ],
)
def test_a_wrong_command_exits_with_2(faulty, arguments, words):
    result = command("grade", *arguments, cwd=faulty)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr


@pytest.mark.parametrize("edition", EDITIONS)
def test_the_listed_points_sum_to_100(edition):
    *rules, total = (
        line.split() for line in command("rules", "--rules", edition).stdout.splitlines()
    )
    assert sum(int(rule[1]) for rule in rules) == int(total[1]) == 100


@pytest.mark.long
def test_pytest_gives_the_same_verdicts_and_runs_nothing_of_the_students(faulty):
    write(faulty, {"conftest.py": "raise SystemExit", "test_mine.py": "raise SystemExit"})
    before = sorted(faulty.rglob("*"))
    result = python("-m", "pytest", "--grade", ".", cwd=faulty)
    assert "1 failed, 18 passed" in result.stdout
    assert "FAILED boardwork::off-board-target" in result.stdout
    assert sorted(faulty.rglob("*")) == before
    settings = ["--points", "off-board-target=0", "--rules", "row7"]
    assert python("-m", "pytest", f"--grade={faulty}", *settings, cwd=faulty.parent).returncode == 0


def test_without_its_option_the_plugin_loads_and_claims_nothing(tmp_path):
    files = {
        "conftest.py": "def pytest_addoption(parser): parser.addoption('--rules')",
        "test_mine.py": "import sys\ndef test(): assert 'boardwork._grading' not in sys.modules",
    }
    assert python("-m", "pytest", "--rules", "x", cwd=write(tmp_path, files)).returncode == 0
