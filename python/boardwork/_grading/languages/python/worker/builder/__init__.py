"""Builds a suite from an instructor's reference solution. This runs in a worker.

`labels.py` instruments the source, and `interface.py` lists the calls. `machine.py` makes them,
`search.py` looks for positions, and `recording.py` writes the games. `changes.py` then tests the
suite with mutants of the reference.

The result must be the same on every machine. So all work is measured in steps and never in seconds,
and no set of strings or objects is iterated over.
"""
