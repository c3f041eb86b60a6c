"""The versions that a run folder records."""

__version__ = "0.3.0"

# The layout of run.json and of everything that --json prints.
FORMAT = 1

# Rises whenever the same seed, rules and strategies would give other results.
RULES_VERSION = 3
