"""The commands that judge cards, rules and strategies.

Each has a folder, whose `__init__.py` has its help, `Options` and `Result`.

A command that plays a run has its `Analysis` in `run.py`, and its wording in `report.py`. A tool
plays no run, and its `run.py` returns an `Answer`. One line in the registry makes either known.
"""
