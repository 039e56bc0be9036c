"""Measures which faults the grader finds, and how exactly it charges them."""

import sys
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor

import correct
import editions
import hints
import marks
import mixes
import mutants
import references

PARTS = {
    "mutants": lambda pool, _: mutants.measure(pool),
    "mixes": mixes.measure,
    "editions": editions.measure,
    "correct": correct.measure,
    "hints": hints.measure,
    "marks": marks.measure,
    "references": references.measure,
}

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=list(PARTS))
    parser.add_argument("--seed", type=int, default=1, help="for all but the mutants")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        met = [PARTS[it](pool, options.seed) for it in ([options.only] if options.only else PARTS)]
    sys.exit(not all(met))
