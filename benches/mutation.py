"""Measures which faults the grader finds, and how exactly it charges them."""

import sys
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor

import mixes
import mutants

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["mutants", "mixes"])
    parser.add_argument("--seed", type=int, default=1, help="for the mixes")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        met = [
            options.only == "mixes" or mutants.measure(pool),
            options.only == "mutants" or mixes.measure(pool, options.seed),
        ]
    sys.exit(not all(met))
