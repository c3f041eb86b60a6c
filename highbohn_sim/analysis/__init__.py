"""A folder for each command, whose docstring is the command's help.

A command that plays a run has `options.py` with its `Options`, `run.py` with its `Analysis`,
`result.py` and `report.py`. One line in `registry.py` makes it known.

A tool plays no run. Its `options.py` has a class for each of its commands, its `run.py` a function
for each that returns an `Answer`, and its `report.py` their text.
"""
