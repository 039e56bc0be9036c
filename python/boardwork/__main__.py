"""`python -m boardwork`."""

import os
import sys

if __name__ == "__main__":
    # `-m` puts the working directory first, where a student's `random.py` would shadow Python's.
    if sys.path[0] == os.getcwd():  # noqa: PTH109
        del sys.path[0]

    from boardwork._cli import run

    sys.exit(run())
