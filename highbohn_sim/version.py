"""The versions that a run folder records."""

__version__ = "0.2.0"

# The layout of run.json and of everything that --json prints.
FORMAT = 1

# Rises whenever the same seed, rules and strategies would give other results.
# A stored run of another version has its games played again, to see whether they are among those.
RULES_VERSION = 2
