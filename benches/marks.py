"""Measures whether a student's tests get credit for the faults that they would really catch.

Each seeded fault is planted in the source of a correct solution, and plain pytest or JUnit runs the
tests on it. The grader, given the correct solution and the same tests, should say the same.
"""

import os
import subprocess
import sys
import tempfile
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

from mutants import share
from solutions import planted, write
from solutions.planted import Template
from table import heading

import boardwork

TARGET = 0.95
JARS = [
    "junit4",
    "hamcrest",
    "junit-jupiter-api",
    "junit-jupiter-engine",
    "junit-vintage-engine",
    "junit-platform-commons",
    "junit-platform-console",
    "junit-platform-engine",
    "junit-platform-launcher",
    "junit-platform-reporting",
    "opentest4j",
    "opentest4j-reporting-events",
    "opentest4j-reporting-schema",
    "apiguardian-api",
    "picocli",
]
CLASS_PATH = os.pathsep.join(["classes", *(f"/usr/share/java/{jar}.jar" for jar in JARS)])
QUICK_START = "-XX:TieredStopAtLevel=1"


def run(command: list[str], folder: Path, exit_codes: tuple[int, ...]) -> None:
    environment = os.environ | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300
    )
    if done.returncode not in exit_codes:
        raise RuntimeError(f"{command[0]} ended with {done.returncode}\n{done.stdout}{done.stderr}")


def run_pytest(folder: Path) -> None:
    options = ["-p", "no:cacheprovider", "--tb=line", "--junitxml=reports/pytest.xml"]
    run([sys.executable, "-m", "pytest", *options], folder, (0, 1))


def run_junit(folder: Path) -> None:
    sources = [str(path) for path in folder.rglob("*.java")]
    run(["javac", f"-J{QUICK_START}", "-cp", CLASS_PATH, "-d", "classes", *sources], folder, (0,))
    launcher = "org.junit.platform.console.ConsoleLauncher"
    options = ["--scan-class-path=classes", "--reports-dir=reports"]
    run(["java", QUICK_START, "-cp", CLASS_PATH, launcher, *options], folder, (0, 1))


def find_failing_suites(style: Template, key: str = "") -> set[str]:
    """The names of the suites that fail under the plain runner, with the key's fault planted."""
    suites = planted.load_suites(style.group)
    with tempfile.TemporaryDirectory() as name:
        folder = write(Path(name), style.render(key))
        for suite in suites:
            write(folder, suite.render(style.name))
        (run_junit if style.group == "java" else run_pytest)(folder)
        reports = [ElementTree.parse(path) for path in folder.glob("reports/*.xml")]
    cases = [case for report in reports for case in report.iter("testcase")]
    failing = set()
    for suite in suites:
        own = [case for case in cases if suite.name in case.attrib["classname"].lower()]
        if not own:
            raise RuntimeError(f"{style.group}/{style.name}: no test of {suite.name} ran")
        if any(child.tag in ("failure", "error") for case in own for child in case):
            failing.add(suite.name)
    return failing


def list_missed(style: Template, suite: Template | None = None) -> tuple[str, ...]:
    """The faults for which the grader gives no credit. Without a suite, that is all of them."""
    files = style.render() | (suite.render(style.name) if suite else {})
    with tempfile.TemporaryDirectory() as folder:
        return boardwork.grade(write(Path(folder), files), tests=True, time_limit=0.1).tests.missed


def match_faults(style: Template) -> dict[str, str]:
    """The style's key for each of the grader's descriptions. They must pair off one to one."""
    keys, faults = style.list_keys(), {}
    for description in list_missed(style):
        matching = [key for key in keys if key in description]
        if len(matching) != 1:
            raise ValueError(f"{style.group}/{style.name}: keys {matching} for {description!r}")
        faults[description] = matching[0]
    if unpaired := [key for key in keys if list(faults.values()).count(key) != 1]:
        raise ValueError(f"{style.group}/{style.name}: {unpaired} must each match one description")
    return faults


def compare(pool: Executor, style: Template, faults: dict[str, str]) -> list[bool]:
    """Prints each disagreement, and returns whether the two agree for each fault and suite."""
    suites = planted.load_suites(style.group)
    graded = pool.map(partial(list_missed, style), suites)
    plain = list(pool.map(partial(find_failing_suites, style), faults.values()))
    agreements = []
    for suite, missed in zip(suites, graded, strict=True):
        for description, failing in zip(faults, plain, strict=True):
            credited = description not in missed
            agreements.append(credited == (suite.name in failing))
            if not agreements[-1]:
                fault = description.removeprefix("No test notices when ").removesuffix(".")
                side = "the grader" if credited else "the plain runner"
                print(f"{style.group}/{style.name}, {suite.name}: {fault}: only {side} caught it")
    return agreements


def measure(pool: Executor, _seed: int) -> bool:
    heading("Credit for students' tests, against faults planted in their source")
    styles = [style for group in planted.GROUPS for style in planted.load_styles(group)]
    for style, failing in zip(styles, pool.map(find_failing_suites, styles), strict=True):
        if failing:
            raise ValueError(f"{style.group}/{style.name} is correct but fails {sorted(failing)}")
    agreements = {group: [] for group in planted.GROUPS}
    for style, faults in zip(styles, list(pool.map(match_faults, styles)), strict=True):
        agreements[style.group] += compare(pool, style, faults)
    for group, title in planted.GROUPS.items():
        share(title, sum(agreements[group]), len(agreements[group]))
    every = [it for group in agreements.values() for it in group]
    return share("agreement in all", sum(every), len(every), TARGET)
