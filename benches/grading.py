"""Times the grader as a user runs it: one whole command, including start-up."""

import contextlib
import csv
import json
import runpy
import shutil
import struct
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from unittest import mock

import psutil
import released
from solutions import boards, edit, games, pieces, reference_games, slips, suites, write
from support import grade_without_hints
from table import heading, row

import boardwork
from boardwork import _core
from boardwork._grading.run.subject import Subject


@dataclass
class Run:
    seconds: float
    output: bytes
    parent_mb: float = 0
    largest_mb: float = 0

    @property
    def reports(self) -> Any:
        return json.loads(self.output)["submissions"]

    @property
    def scores(self) -> list[str]:
        return [it["score"] for it in csv.DictReader(self.output.decode().splitlines())]


def timed(command: list[Any], *, watch: bool = False) -> Run:
    """Runs and times a command. With `watch`, it also samples the memory of each process five times
    a second."""
    with tempfile.TemporaryFile() as output:
        start, parent, largest = time.perf_counter(), 0, 0
        process = psutil.Popen(command, stdout=output)
        while watch and process.poll() is None:
            with contextlib.suppress(psutil.Error, subprocess.TimeoutExpired):
                parent = max(parent, process.memory_info().rss)
                largest = max(largest, parent, *(it.memory_info().rss for it in process.children()))
                process.communicate(timeout=0.2)
        process.communicate()
        seconds = time.perf_counter() - start
        output.seek(0)
        return Run(seconds, output.read(), parent / 1e6, largest / 1e6)


def grade(*arguments: object, watch: bool = False, python: object = sys.executable) -> Run:
    command = [python, "-m", "boardwork", "grade", "--format", "json", *arguments]
    return timed(command, watch=watch)


def median(runs: list[Run]) -> Run:
    return sorted(runs, key=lambda it: it.seconds)[len(runs) // 2]


def median_grade(folder: Path, *options: str) -> Run:
    run = median([grade(folder, *options) for _ in range(5)])
    assert run.reports[0]["passed"]
    assert run.reports[0]["complete"]
    return run


@contextlib.contextmanager
def folder_of(files: dict[str, str]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as name:
        yield write(Path(name), files)


def bare_replay(folder: Path) -> tuple[int, float]:
    """How many calls a grade makes, and how long the same calls take in a plain Python script
    without the grader."""
    batches: list[bytes] = []
    run = Subject.run

    def record(subject: Subject, new: list[bytes], purpose: Any) -> list[bytes]:
        batches.extend(new)
        return run(subject, new, purpose)

    with mock.patch.object(Subject, "run", record):
        calls = boardwork.grade(folder).calls
    names = runpy.run_path(str(folder / "FBoard.py"))
    texts = {
        "LOAD": "pass",
        "MOVE_X": "b{}.move_x({}, {})",
        "MOVE_O": "b{}.move_o({}, {}, {}, {})",
        "GET_STATE": "b{}.get_game_state()",
        "NEW_BOARD": "b{} = FBoard()",
    }
    forms = {_core._operations()[name]: text for name, text in texts.items()}
    seconds = 0.0
    for batch in batches:
        lines = [forms[op].format(*rest) for op, *rest in struct.iter_unpack("6b", batch)]
        seconds += min(timeit.repeat("\n".join(lines), number=1, repeat=3, globals=names))
    return calls, seconds


def one_board() -> None:
    heading("Grading one FBoard")
    for style, source in boards.CORRECT.items():
        with folder_of({"FBoard.py": source}) as folder:
            run = median_grade(folder)
        calls = run.reports[0]["calls"]
        row(style, f"{run.seconds:.2f} s for {calls:,} calls", "2 s", run.seconds <= 2)

    with folder_of({"FBoard.py": boards.CLASSIC}) as folder:
        run, old = beside_the_release(folder, rounds=21)
        calls, bare = bare_replay(folder)
    against_the_release(run, old)
    own = (run.seconds - bare) / calls * 1e6
    measured = f"{own:.2f} us a call; the class alone {bare:.2f} s: {run.seconds / bare:.1f}x"
    row("the grader's own cost, classic", measured)
    with folder_of({"FBoard.py": boards.faulty("x leaves a trail", "o moves straight")}) as folder:
        without = min(timeit.repeat(lambda: grade_without_hints(folder), number=1, repeat=3))
        whole = min(timeit.repeat(lambda: boardwork.grade(folder), number=1, repeat=3))
    measured = f"{whole:.2f} s, without them {without:.2f} s: {whole - without:+.2f} s"
    row("lines for two faults", measured, "+1 s", whole - without <= 1)


def one_set_of_pieces() -> None:
    heading("Grading the chess pieces")
    with folder_of({"pieces.py": pieces.CLASSIC}) as folder:
        run = median_grade(folder)
    row(
        "Python",
        f"{run.seconds:.2f} s for {run.reports[0]['calls']:,} calls",
        "1 s",
        run.seconds <= 1,
    )
    if not shutil.which("javac"):
        row("Java", "not measured: there is no JDK")
        return
    with folder_of(pieces.JAVA) as folder, tempfile.TemporaryDirectory() as classes:
        command = ["javac", "-d", classes, *folder.iterdir()]
        javac = sorted(timed(command).seconds for _ in range(5))[2]
        seconds = median_grade(folder).seconds
    measured = f"{seconds:.2f} s, javac alone {javac:.2f} s: {seconds - javac:+.2f} s"
    row("Java", measured, "+1 s", seconds - javac <= 1)


def own_tests() -> None:
    heading("What --tests adds")
    cases = {
        "FBoard, unittest": (2, {"FBoard.py": boards.CLASSIC, "test_it.py": suites.BOARD["row7"]}),
        "pieces, pytest, a few squares": (2, {"pieces.py": pieces.CLASSIC} | suites.TYPICAL),
        "pieces, pytest": (2, {"pieces.py": pieces.CLASSIC} | suites.python_pieces()),
        "pieces, JUnit 4": (3, pieces.JAVA | suites.java_pieces(4)),
        "pieces, JUnit 5": (3, pieces.JAVA | suites.java_pieces(5)),
        "pieces, JUnit 4, every pair": (10, pieces.JAVA | suites.SWEEP),
    }
    for name, (target, files) in cases.items():
        if "JUnit" in name and not shutil.which("javac"):
            row(name, "not measured: there is no JDK")
            continue
        with folder_of(files) as folder:
            without, run = median_grade(folder).seconds, median_grade(folder, "--tests")
        added, tests = run.seconds - without, run.reports[0]["tests"]
        measured = f"{tests['ran']} tests catch {tests['caught']}: {without:.2f} s, {added:+.2f} s"
        row(name, measured, f"+{target} s", added <= target)


def own_editions() -> None:
    heading("Grading a correct file under an edition of one's own")
    with folder_of({"FBoard.py": slips.solution("checks", "row7")}) as folder:
        baseline = median_grade(folder).seconds
    # In this game the o pieces may move in all four directions, which gives the most positions.
    freest = games.game(7)
    for name, game in [("the largest sort of game", freest), ("another", games.game(0))]:
        files = {"it/FBoard.py": slips.solution("checks", game), "game.toml": games.toml(game)}
        with folder_of(files) as folder:
            seconds = median_grade(folder / "it", "--rules", str(folder / "game.toml")).seconds
        measured = f"{seconds:.2f} s, row7 {baseline:.2f} s: {seconds / baseline:.2f}x"
        row(name, measured, "1.5x", seconds <= 1.5 * baseline)


def exhaustive() -> None:
    heading("Grading one FBoard with --exhaustive")
    with folder_of({"FBoard.py": boards.CLASSIC}) as folder:
        run = median([grade(folder, "--exhaustive", "--jobs", "2", watch=True) for _ in range(3)])
    assert run.reports[0]["passed"]
    calls = run.reports[0]["calls"]
    row("two cores", f"{run.seconds:.1f} s for {calls:,} calls", "120 s", run.seconds <= 120)
    row("largest process", f"{run.largest_mb:.0f} MB", "300 MB", run.largest_mb <= 300)


def beside_the_release(*arguments: object, rounds: int) -> tuple[Run, Run]:
    """The median runs of this version and of the last release. They run alternately, since the
    machine's speed drifts."""
    new, old, python = [], [], released.python()
    for _ in range(rounds):
        new.append(grade(*arguments))
        old.append(grade(*arguments, python=python))
    return median(new), median(old)


def against_the_release(run: Run, old: Run) -> None:
    ratio = run.seconds / old.seconds
    measured = f"{run.seconds:.2f} s, {released.COMMIT} {old.seconds:.2f} s: {ratio:.2f}x as long"
    row("against the last release", measured, "1.1x", ratio <= 1.1)


def start_up() -> None:
    heading("Starting a command")
    script = Path(sys.executable).with_name("boardwork")
    won = "8/8/8/8/8/8/2o1o3/1o1x1o2"
    commands = {
        "bare Python": [sys.executable, "-c", "pass"],
        # This is the part of `play` and `analyze` that is not start-up.
        "solving": [sys.executable, "-c", "from boardwork import *; analyze(FBoard())"],
        "importing": [sys.executable, "-c", "from boardwork import *"],
        "--version": [script, "--version"],
        "--help": [script, "--help"],
        "play": [script, "play", won],
        "analyze": [script, "analyze"],
    }
    rounds = [[timed(command) for command in commands.values()] for _ in range(21)]
    bare, solving, importing, *others = (
        median(list(it)).seconds for it in zip(*rounds, strict=True)
    )
    for name, seconds in zip(list(commands)[3:], others, strict=True):
        seconds -= 0 if name.startswith("--") else solving - importing
        measured = (
            f"{1000 * seconds:.0f} ms, bare Python {1000 * bare:.0f} ms: {seconds / bare:.1f}x"
        )
        row(name, measured, "4x", seconds <= 4 * bare)


def from_a_reference() -> None:
    heading("Building a suite, and grading a correct file with it")
    for reference in reference_games.list_references("references"):
        (correct, *_), edition = (
            reference_games.list_solutions(reference),
            f"reference = '{reference}'",
        )
        with folder_of({f"it/{reference.name}": correct.source, "game.toml": edition}) as folder:
            rules = ["--rules", str(folder / "game.toml")]
            built = timed([sys.executable, "-m", "boardwork", "rules", *rules], watch=True)
            seconds = median_grade(folder / "it", *rules).seconds
            memory = max(built.largest_mb, grade(folder / "it", *rules, watch=True).largest_mb)
        is_met = built.seconds <= 60 and seconds <= 1.5 and memory <= 300
        measured = f"{built.seconds:.0f} s; {seconds:.2f} s; {memory:.0f} MB"
        row(reference.stem, measured, "60 s; 1.5 s; 300 MB", is_met)


def mixed_class(size: int) -> dict[str, str]:
    """A class of this size that repeats 30 submissions: correct, faulty, printing a lot, and
    broken."""
    noisy = edit(boards.CLASSIC, boards.in_move_x("print(row, col)"))
    others = [*boards.CORRECT.values(), noisy, f"{boards.CLASSIC}\ninput()", "class FBoard(:"]
    sources = [*others, *map(boards.faulty, list(boards.FAULTS)[::2])][:30]
    numbered = enumerate(islice(cycle(sources), size))
    return {f"student{number:03}/FBoard.py": source for number, source in numbered}


def whole_class() -> None:
    heading("Grading a class")
    with folder_of(mixed_class(30)) as small, folder_of(mixed_class(300)) as large:
        # CSV shows no hints, so the search for hints is skipped.
        table = ["--format", "csv", "--class"]
        one, two = (grade(*table, small, "--jobs", jobs, watch=True) for jobs in "12")
        with tempfile.TemporaryDirectory() as cache:
            options = [*table, large, "--jobs", "2"]
            many, second = (grade(*options, "--cache", cache, watch=True) for _ in "12")
        new, old = beside_the_release(*options, rounds=3)
    assert one.scores * 10 == many.scores
    assert second.output == many.output
    share = second.seconds / many.seconds
    measured = f"{many.seconds:.0f} s, and then {second.seconds:.1f} s: {share:.1%}"
    row("300 submissions, twice with --cache", measured, "5%", share <= 0.05)
    ratio = one.seconds / two.seconds
    measured = f"{one.seconds:.1f} s with one job, {two.seconds:.1f} s with two: {ratio:.2f}x"
    row("30 submissions", measured, "1.8x", ratio >= 1.8)
    ratio = many.seconds / two.seconds
    row("300 submissions", f"{many.seconds:.0f} s: {ratio:.1f}x as long as 30", "11x", ratio <= 11)
    row("memory of the grader", f"{two.parent_mb:.0f} MB for 30, {many.parent_mb:.0f} MB for 300")
    against_the_release(new, old)
