"""A Monte Carlo strategy simulator for High Bohn."""
