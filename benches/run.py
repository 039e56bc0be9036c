"""Runs the benchmarks that are named, or all of them."""

import platform
import sys

import calls
import load
import solving

import grading

BENCHMARKS = {
    "calls": calls.main,
    "solver": solving.main,
    "start": grading.start_up,
    "grader": grading.one_board,
    "pieces": grading.one_set_of_pieces,
    "tests": grading.own_tests,
    "editions": grading.own_editions,
    "references": grading.from_a_reference,
    "exhaustive": grading.exhaustive,
    "class": grading.whole_class,
    "load": load.main,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"no benchmark {unknown.pop()}; there are {', '.join(BENCHMARKS)}")
    print(f"Python {platform.python_version()} on {platform.platform()}")
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()
