"""Builds a suite from an instructor's reference solution.

`building.py` starts `__main__.py` in a process of its own, and checks and keeps the result. There,
`labels.py` instruments the source, which then calls `hooks.py`. `interface.py` and `classes.py`
list the calls, and `machine.py` makes them. `search.py` looks for positions, beginning with those
of `examples.py`. `games.py` chooses the games, and `recording.py` writes them, with the calls that
`refusals.py` finds. `mutants.py` adds a game for each mutant of the reference that those miss, and
`detours.py` other ways to rare rules. `effects.py` notes what each move does to the data, and
`exporting.py` numbers it all. `stages.py` runs these in order.

The result must be the same on every machine. So all work is measured in steps and never in seconds,
and no set of strings or objects is iterated over.
"""
