"""Positions: a table written down in a file, and moves made on it by the engine's own functions."""
